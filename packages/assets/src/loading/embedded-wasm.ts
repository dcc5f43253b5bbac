import { bytesOfBinary } from '../files/text.js';

const PAGE_BYTES = 65_536;

/** A module that scripts/embed-decoders.js wrote. */
interface EmbeddedWasm<Exports> {
  /** Gzipped, in base64. */
  readonly packedWasm: string;
  start(settings: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Exports>;
}

/** @param approveGrowth Throws to refuse the module more bytes of memory, which it would never give back. */
export async function startEmbeddedWasm<Exports>(
  { packedWasm, start }: EmbeddedWasm<Exports>,
  approveGrowth?: (bytes: number) => void,
): Promise<Exports> {
  const unpacked = new Blob([bytesOfBinary(atob(packedWasm))]).stream().pipeThrough(new DecompressionStream('gzip'));
  const binary = await new Response(unpacked).arrayBuffer();
  const instantiate = async (imports: WebAssembly.Imports): Promise<WebAssembly.Instance> => {
    const { instance } = await WebAssembly.instantiate(binary, imports);
    const memory = Object.values(instance.exports).find(
      (each) => each instanceof WebAssembly.Memory,
    ) as WebAssembly.Memory;
    // Emscripten grows memory from JavaScript, and takes a throw to mean that there is no more.
    const grow = memory.grow.bind(memory);
    memory.grow = (pages): number => {
      approveGrowth?.(pages * PAGE_BYTES);
      return grow(pages);
    };
    return instance;
  };
  return new Promise((resolve, reject) => {
    start({ instantiateWasm: (imports, done) => instantiate(imports).then(done).catch(reject) }).then(resolve, reject);
  });
}

/** Runs `load` once for all callers, and again only after it has failed. */
export function loadOnce<Result>(load: () => Promise<Result>): () => Promise<Result> {
  let loading: Promise<Result> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
