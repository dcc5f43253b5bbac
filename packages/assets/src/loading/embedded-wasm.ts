import { bytesOfBinary } from '../files/text.js';

/** A module that scripts/embed-decoders.js wrote. */
interface EmbeddedWasm<Exports> {
  /** Gzipped, in base64. */
  readonly packedWasm: string;
  start(settings: { wasmBinary: ArrayBuffer }): Promise<Exports>;
}

export async function startEmbeddedWasm<Exports>({ packedWasm, start }: EmbeddedWasm<Exports>): Promise<Exports> {
  const unpacked = new Blob([bytesOfBinary(atob(packedWasm))]).stream().pipeThrough(new DecompressionStream('gzip'));
  return start({ wasmBinary: await new Response(unpacked).arrayBuffer() });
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
