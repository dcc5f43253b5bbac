import { describe, log, Signal, TickworkError } from '@tickwork/core';
import type { Texture, TextureImage, TranscodedImage } from '@tickwork/scene';
import { blockSizeOf, hasSrgbTwin } from '../device/compressed-formats.js';
import type { Device } from '../device/device.js';
import type { ColorFormat, TextureFormat } from '../device/formats.js';
import type { TextureHandle } from '../device/handles.js';
import type { Faults } from '../faults.js';
import { Residency } from './residency.js';
import { atShownSize } from './shown-size.js';

type Reading = `${ColorFormat}${'' | ' premultiplied'}`;

export interface ResidentImage {
  readonly image: TextureImage;
  /** One for each way in which the bytes are read, which is usually one. Null where it could not be uploaded. */
  readonly textures: Map<Reading, TextureHandle | null>;
  /** Sent when the textures are destroyed, because the image is disposed or changed its shape. */
  readonly onRetired: Signal<[]>;
  width: number;
  height: number;
  hdr: boolean;
  /** Such an image chose its textures' format, so no other pixels fit them. */
  isCompressed: boolean;
}

export class ImageResidency extends Residency<TextureImage, ResidentImage> {
  readonly #device: Device;
  readonly #faults: Faults;
  /** Those that are on the GPU both as they are and premultiplied. */
  readonly #doubled = new Set<ResidentImage>();

  constructor(device: Device, faults: Faults) {
    super();
    this.#device = device;
    this.#faults = faults;
  }

  /** The image as a texture, uploaded on first use; null, after one logged error, if that cannot be done. */
  textureOf(entry: ResidentImage, isSrgb: boolean, premultiplies = false): TextureHandle | null {
    const format = formatOf(entry.image, isSrgb);
    const reading: Reading = premultiplies ? `${format} premultiplied` : format;
    const { textures } = entry;
    if (!textures.has(reading)) {
      textures.set(reading, this.#createTexture(entry, format, reading));
      if (textures.has(format) && textures.has(`${format} premultiplied`)) this.#doubled.add(entry);
    }
    return textures.get(reading) ?? null;
  }

  /** Frees the premultiplied second copies that are not among those in use. */
  freeSpareCopies(inUse: ReadonlySet<TextureHandle>): void {
    for (const { textures } of this.#doubled) {
      for (const [reading, texture] of textures) {
        if (texture === null || !reading.endsWith('premultiplied') || inUse.has(texture)) continue;
        this.#device.destroy(texture);
        textures.delete(reading);
      }
    }
    for (const entry of this.#doubled) if (entry.textures.size < 2) this.#doubled.delete(entry);
  }

  /** Whether the GPU can multiply an image's colour by its alpha, and has not drawn it so already. */
  canPremultiply({ source, hdr }: TextureImage): boolean {
    return !('transcode' in source || 'drawn' in source) && (!hdr || this.#device.limits.halfFloatTargets);
  }

  /** What a shader that expects a colour space reads for a texture. */
  sampledAs({ image, sampling }: Texture, expectedSpace: string, premultiplies = false): TextureHandle | null {
    if (image.disposed) return null;
    return this.textureOf(
      this.get(image),
      (sampling.colorSpace === 'auto' ? expectedSpace : sampling.colorSpace) === 'srgb',
      premultiplies,
    );
  }

  protected override create(image: TextureImage): ResidentImage {
    const { width, height, hdr } = image;
    return {
      image,
      textures: new Map(),
      onRetired: new Signal(),
      width,
      height,
      hdr,
      isCompressed: 'transcode' in image.source,
    };
  }

  protected override refresh(image: TextureImage, entry: ResidentImage): void {
    let fits = image.width === entry.width && image.height === entry.height && image.hdr === entry.hdr;
    const isCompressed = 'transcode' in image.source;
    fits &&= !isCompressed && !entry.isCompressed;
    for (const [reading, texture] of entry.textures) fits &&= texture !== null && this.#upload(image, texture, reading);
    if (fits) return;
    entry.width = image.width;
    entry.height = image.height;
    entry.hdr = image.hdr;
    entry.isCompressed = isCompressed;
    this.free(entry);
  }

  protected override free(entry: ResidentImage): void {
    for (const texture of entry.textures.values()) if (texture !== null) this.#device.destroy(texture);
    entry.textures.clear();
    this.#doubled.delete(entry);
    entry.onRetired.dispatch();
  }

  #createTexture(entry: ResidentImage, plainFormat: ColorFormat, reading: Reading): TextureHandle | null {
    const { image } = entry;
    const device = this.#device;
    const { width, height, mipLevels, source } = image;
    const { maxTextureSize, compressedFormats, partialBlocks } = device.limits;
    if (Math.max(width, height) > maxTextureSize) {
      const message = `${describe(image)} is ${width} x ${height} and is left out. This GPU's limit is ${maxTextureSize}.`;
      this.#faults.report(new TickworkError('GPU_LIMIT', message));
      return null;
    }
    let handle: TextureHandle | null = null;
    const leaveOut = (): void => {
      if (entry.textures.get(reading) !== handle) return;
      this.free(entry);
      entry.textures.set(reading, null);
    };
    const create = (format: TextureFormat): TextureHandle =>
      device.createTexture({ label: image.name, width, height, format, mipLevels, samples: 1, leaveOut });
    if ('transcode' in source) {
      try {
        const { format, levels } = requireFitting(source.transcode(compressedFormats, mipLevels), image, partialBlocks);
        handle = create(
          plainFormat === 'rgba8unorm' || !hasSrgbTwin(format) ? format : (`${format}-srgb` as TextureFormat),
        );
        for (let level = 0; level < mipLevels; level++) device.writeTexture(handle, levels[level], { level });
        return handle;
      } catch (error) {
        if (handle) device.destroy(handle);
        this.#reportUpload(image, error);
        return null;
      }
    }
    handle = create(plainFormat);
    if (this.#upload(image, handle, reading)) return handle;
    device.destroy(handle);
    return null;
  }

  #upload(image: TextureImage, handle: TextureHandle, reading: Reading): boolean {
    const { source } = image;
    if ('drawn' in source) return true;
    if ('encoded' in source) {
      log.warn(`${describe(image)} was loaded with no image decoder and is left out. Give AssetManager a decodeImage.`);
      return false;
    }
    try {
      const premultiplies = reading.endsWith('premultiplied');
      this.#device.writeTexture(handle, 'data' in source ? source.data : atShownSize(image, premultiplies));
      if (premultiplies) this.#device.premultiplyAlpha(handle);
      if (image.mipLevels > 1) this.#device.generateMipmaps(handle);
    } catch (error) {
      this.#reportUpload(image, error);
      return false;
    }
    return true;
  }

  /** A closed bitmap, an image from another origin or a damaged file must not take the rest of the frame with it. */
  #reportUpload(image: TextureImage, cause: unknown): void {
    const message = `${describe(image)} could not be uploaded and is left out: ${(cause as Error).message}`;
    this.#faults.report(new TickworkError('UPLOAD_FAILED', message, { cause }));
  }
}

/** A GPU refuses levels of the wrong size without saying whose they are. */
function requireFitting(
  transcoded: TranscodedImage,
  { width, height, mipLevels }: TextureImage,
  partialBlocks?: boolean,
): TranscodedImage {
  const { format, levels } = transcoded;
  const [blockWidth, blockHeight] = blockSizeOf(format);
  const blockBytes = blockWidth === 1 ? 4 : /^bc[14]|-r11|rgb8/.test(format) ? 8 : 16;
  if ((width % blockWidth || height % blockHeight) && (!partialBlocks || format.startsWith('bc')))
    throw new Error(`${format} needs whole blocks of ${blockWidth} x ${blockHeight}.`);
  for (let level = 0; level < mipLevels; level++) {
    const countBlocks = (side: number, block: number): number => Math.ceil((side >> level || 1) / block);
    const expected = countBlocks(width, blockWidth) * countBlocks(height, blockHeight) * blockBytes;
    const actual = levels[level]?.byteLength ?? 0;
    if (actual !== expected) throw new Error(`level ${level} has ${actual} bytes, not ${expected}.`);
  }
  return transcoded;
}

/** What was drawn is stored as sRGB whichever map reads it, and so reads back as the light that was drawn. */
export function formatOf(image: TextureImage, isSrgb: boolean): ColorFormat {
  if (image.hdr) return 'rgba16float';
  return isSrgb || 'drawn' in image.source ? 'rgba8unorm-srgb' : 'rgba8unorm';
}
