// KTX2 files: Basis Universal, which becomes whichever compressed format a GPU has; one such format; or plain pixels.
import type { CompressedFormat, CompressedImage, EncodedImage, PixelData, TranscodedImage } from '@tickwork/scene';
import type { Basis, Ktx2File } from '../../decoders/basis.js';
import { AssetError, reasonOf } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';
import { loadOnce, startEmbeddedWasm } from '../loading/embedded-wasm.js';
import { type BlockLayout, createBlockImage, describeFormat, findBlockLayout } from './ktx2-blocks.js';
import { PLAIN_FORMATS, type PlainLayout, toRgba } from './ktx2-plain.js';
import type { ImageFormat } from './load-image.js';

type Target = readonly [format: CompressedFormat | 'rgba8unorm', basisNumber: number];

const ASTC: Target = ['astc-4x4-unorm', 10];
const BC7: Target = ['bc7-rgba-unorm', 6];
const BC3: Target = ['bc3-rgba-unorm', 3];
const BC1: Target = ['bc1-rgba-unorm', 2];
const ETC2_RGBA: Target = ['etc2-rgba8unorm', 1];
const ETC2_RGB: Target = ['etc2-rgb8unorm', 0];
const RGBA: Target = ['rgba8unorm', 13];

const BLOCK_SIZE = 4;
const HEADER_BYTES = 80;
const LEVEL_ENTRY_BYTES = 24;
const ETC1S_MODEL = 163;
const UASTC_MODEL = 166;
const UASTC_BLOCKS = { blockWidth: BLOCK_SIZE, blockHeight: BLOCK_SIZE, blockBytes: 16 };
const BASIS_LZ = 1;
const ZSTANDARD = 2;
/** A larger image must have a byte for so many pixels, since the transcoder takes memory by the header's word. */
const PIXELS_ON_TRUST = 4096 * 4096;
const MOST_PIXELS_A_BYTE = 16_384;

interface Header extends EncodedImage {
  readonly levelCount: number;
  /** What the levels take as blocks, once their supercompression is undone. */
  readonly inflatedBytes: number;
  /** Null for Basis Universal. */
  readonly layout: PlainLayout | BlockLayout | null;
  /** Of plain pixels, only the largest. */
  readonly levels: readonly { readonly bytes: Uint8Array; readonly inflatedLength: number }[];
  /** With Zstandard. */
  readonly isPacked: boolean;
}

const loadBasis = /* @__PURE__ */ loadOnce(async () => {
  const basis = await startEmbeddedWasm(await import('../../decoders/basis.js'));
  basis.initializeBasis();
  return basis;
});

function readHeader(encoded: Uint8Array): Header {
  const view = new DataView(encoded.buffer, encoded.byteOffset, encoded.length);
  const requireBytes = (part: string, end: number): void => {
    if (end > encoded.length) throw new Error(`${part} ends at byte ${end}, but the file has ${encoded.length}`);
  };
  const longAt = (at: number): number => Number(view.getBigUint64(at, true));
  requireBytes('the KTX2 header', HEADER_BYTES);
  const [vkFormat, , width, height, depth, layers, faces, statedLevels, scheme, descriptorAt] = Array.from(
    { length: 10 },
    (_, field) => view.getUint32(12 + 4 * field, true),
  );
  requireBytes('the format descriptor', descriptorAt + 16);
  const model = encoded[descriptorAt + 12];
  const layout = PLAIN_FORMATS[vkFormat] ?? findBlockLayout(vkFormat) ?? null;
  if (!layout && (vkFormat !== 0 || (model !== ETC1S_MODEL && model !== UASTC_MODEL))) {
    throw new Error(
      `it has ${describeFormat(vkFormat)} and colour model ${model}; encode it as ETC1S, UASTC or plain RGBA`,
    );
  }
  if (width === 0 || height === 0 || depth > 0 || layers > 1 || faces !== 1) {
    throw new Error(
      `it is ${width} x ${height} x ${depth}, with ${layers} layers and ${faces} faces; give one flat image`,
    );
  }
  if (layout || model === UASTC_MODEL ? scheme !== 0 && scheme !== ZSTANDARD : scheme !== BASIS_LZ) {
    throw new Error(`it has supercompression scheme ${scheme}; use BasisLZ for ETC1S, and otherwise Zstandard or none`);
  }
  const levelCount = Math.max(1, statedLevels);
  if (levelCount > 32 - Math.clz32(Math.max(width, height))) {
    throw new Error(`${width} x ${height} pixels cannot have ${levelCount} levels`);
  }
  requireBytes('the list of levels', HEADER_BYTES + levelCount * LEVEL_ENTRY_BYTES);
  const isPacked = scheme === ZSTANDARD;
  const isPlain = layout !== null && 'channels' in layout;
  const { blockWidth, blockHeight, blockBytes } = isPlain
    ? { blockWidth: 1, blockHeight: 1, blockBytes: layout.pixelBytes }
    : (layout ?? UASTC_BLOCKS);
  const levels = Array.from({ length: isPlain ? 1 : levelCount }, (_, level) => {
    const [start, length, inflated] = [0, 8, 16].map((at) => longAt(HEADER_BYTES + level * LEVEL_ENTRY_BYTES + at));
    requireBytes(`level ${level}`, start + length);
    const columns = Math.ceil(Math.max(1, width >>> level) / blockWidth);
    const rows = Math.ceil(Math.max(1, height >>> level) / blockHeight);
    const needed = columns * rows * blockBytes;
    const stated = isPacked ? inflated : length;
    if (scheme !== BASIS_LZ && stated !== needed) {
      const parts = isPlain ? 'pixels' : `${columns} x ${rows} blocks`;
      throw new Error(`level ${level} states ${stated} bytes, but its ${parts} take ${needed}`);
    }
    return { bytes: encoded.subarray(start, start + length), inflatedLength: needed };
  });
  const inflatedBytes = isPlain
    ? width * height * 4 * layout.channelBytes
    : levels.reduce((sum, level) => sum + level.inflatedLength, 0);
  return { encoded, mimeType: 'image/ktx2', width, height, levelCount, inflatedBytes, layout, levels, isPacked };
}

/** It keeps only the file's bytes, so it takes no memory of the transcoder's between uploads. */
class BasisImage implements CompressedImage {
  readonly width: number;
  readonly height: number;
  readonly levelCount: number;
  readonly bytesPerPixel: number;

  readonly #basis: Basis;
  readonly #bytes: Uint8Array;
  /** Best first. */
  readonly #targets: readonly Target[];

  constructor(basis: Basis, { encoded, width, height, levelCount }: Header) {
    this.width = width;
    this.height = height;
    this.levelCount = levelCount;
    this.#basis = basis;
    this.#bytes = encoded;
    const isWholeBlocks = width % BLOCK_SIZE === 0 && height % BLOCK_SIZE === 0;
    this.bytesPerPixel = isWholeBlocks ? 1 : 4;
    this.#targets = this.#open((file) => {
      const [etc2, s3tc] = file.getHasAlpha() ? [ETC2_RGBA, BC3] : [ETC2_RGB, BC1];
      // UASTC is a subset of ASTC and ETC1S one of ETC2, so those lose nothing.
      return !isWholeBlocks ? [] : file.isUASTC() ? [ASTC, BC7, etc2, s3tc] : [etc2, BC7, s3tc, ASTC];
    });
  }

  transcode(formats: readonly CompressedFormat[], levelCount: number): TranscodedImage {
    const [format, target] = this.#targets.find(([each]) => formats.includes(each as CompressedFormat)) ?? RGBA;
    const levels = this.#open((file) =>
      Array.from({ length: levelCount }, (_, level) => {
        const data = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, target));
        if (!file.transcodeImage(data, level, 0, 0, target, 0, -1, -1)) throw new Error(`level ${level} is damaged`);
        return data;
      }),
    );
    return { format, levels };
  }

  #open<Result>(use: (file: Ktx2File) => Result): Result {
    const file = new this.#basis.KTX2File(this.#bytes);
    try {
      if (!file.isValid() || !file.startTranscoding()) throw new Error('its Basis Universal data is damaged');
      return use(file);
    } finally {
      file.close();
      file.delete();
    }
  }
}

/** Reads the .ktx2 file at `url`. */
export function ktx2Format(limits: AssetLimits, url: string): ImageFormat {
  return {
    readHeader,
    async decode(header): Promise<CompressedImage | PixelData> {
      requireWithin(limits, 'decodedBytes', (header as Header).inflatedBytes, { url });
      const { width, height, encoded, layout, levels, isPacked } = header as Header;
      if (width * height > Math.max(PIXELS_ON_TRUST, encoded.length * MOST_PIXELS_A_BYTE)) {
        throw new Error(`${encoded.length} bytes are too few for ${width} x ${height} pixels`);
      }
      const failToLoad = (cause: unknown): never => {
        throw new AssetError('READ_FAILED', url, `the KTX2 decoder did not load (${reasonOf(cause)}).`, { cause });
      };
      if (!layout) return new BasisImage(await loadBasis().catch(failToLoad), header as Header);
      const zstd = isPacked ? await import('fzstd').catch(failToLoad) : null;
      const inflated = levels.map(({ bytes, inflatedLength }) => {
        const data = new Uint8Array(inflatedLength);
        if (zstd) zstd.decompress(bytes, data);
        else data.set(bytes);
        return data;
      });
      if ('format' in layout) return createBlockImage(layout, width, height, inflated);
      return { data: toRgba(inflated[0], layout), width, height };
    },
  };
}
