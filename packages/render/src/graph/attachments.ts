import type { Attachment } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { ColorFormat } from '../device/formats.js';
import type { RenderTargetHandle, TextureHandle } from '../device/handles.js';
import type { GraphImage, ImageTextures } from './graph-image.js';

/** What a pipeline must know about the images it draws into. Equal ones are the same object. */
export interface TargetFormat {
  readonly colors: readonly ColorFormat[];
  readonly samples: 1 | 4;
  readonly hasDepth: boolean;
  /** Whether the first colour takes sRGB values. */
  readonly isEncoded: boolean;
  /** Whether the second is the first one's display copy. */
  readonly hasDisplayCopy: boolean;
  /** Small, so that a frame can find a pipeline without building a string. */
  readonly key: number;
}

export const MOST_COLORS = 4;
/** The place of the depth image, after the colours. */
export const DEPTH = MOST_COLORS;

const COLOR_FORMATS = ['rgba8unorm', 'rgba8unorm-srgb', 'rgba16float'];
const formats = /* @__PURE__ */ new Map<number, TargetFormat>();

/** The images that a pass draws into: colours from the first place on, and depth in the last. */
export class Attachments {
  readonly images: (GraphImage | null)[] = [null, null, null, null, null];

  get format(): TargetFormat {
    const { images } = this;
    const first = (images[0] ?? images[DEPTH]) as GraphImage;
    let key = 0;
    for (let index = 0; index < MOST_COLORS; index++)
      key = key * 4 + COLOR_FORMATS.indexOf(images[index]?.format ?? '') + 1;
    key = key * 2 + (images[1]?.isDisplayCopy ? 1 : 0);
    key = key * 8 + (first.samples > 1 ? 4 : 0) + (first.isEncoded ? 2 : 0) + (images[DEPTH] === null ? 0 : 1);
    return formats.get(key) ?? this.#describe(first, key);
  }

  set(color: GraphImage | null, depth: GraphImage | null, displayCopy: GraphImage | null = null): this {
    this.images.fill(null);
    this.images[0] = color;
    this.images[1] = displayCopy;
    this.images[DEPTH] = depth;
    return this;
  }

  equals({ images }: Attachments): boolean {
    for (let index = 0; index <= DEPTH; index++) if (images[index] !== this.images[index]) return false;
    return true;
  }

  #describe({ samples, isEncoded }: GraphImage, key: number): TargetFormat {
    const colors = this.images.slice(0, DEPTH).flatMap((image) => (image?.format as ColorFormat) ?? []);
    const hasDisplayCopy = this.images[1]?.isDisplayCopy === true;
    const format = { colors, samples, hasDepth: this.images[DEPTH] !== null, isEncoded, hasDisplayCopy, key };
    formats.set(key, format);
    return format;
  }
}

/** The device's target for a pass. It is made again only when the textures are not those of the last frame. */
export class TargetBinding {
  handle: RenderTargetHandle | null = null;

  readonly #device: Device;
  /** For each place, the attachment and then what it is resolved into. */
  readonly #textures: (TextureHandle | null)[] = new Array(2 * (DEPTH + 1)).fill(null);

  constructor(device: Device) {
    this.#device = device;
  }

  /** @param resolves A bit for each place whose image is read afterwards. */
  bind({ images }: Attachments, resolves: number): void {
    const bound = this.#textures;
    for (let index = 0; index <= DEPTH; index++) {
      const textures = images[index]?.textures as ImageTextures | undefined;
      const attachment = textures?.attachment ?? null;
      const resolve =
        textures && textures.shape.samples > 1 && resolves & (1 << index) ? textures.obtainPicture() : null;
      if (attachment !== bound[2 * index] || resolve !== bound[2 * index + 1]) this.dispose();
      bound[2 * index] = attachment;
      bound[2 * index + 1] = resolve;
    }
    this.handle ??= this.#create(images);
  }

  dispose(): void {
    if (this.handle !== null) this.#device.destroy(this.handle);
    this.handle = null;
  }

  #create(images: readonly (GraphImage | null)[]): RenderTargetHandle {
    const attachments = images.map((_, index): Attachment | null => {
      const texture = this.#textures[2 * index];
      return texture && { texture, resolve: this.#textures[2 * index + 1] ?? undefined };
    });
    const depth = attachments.pop() ?? null;
    const colors = attachments.filter((color) => color !== null);
    return this.#device.createRenderTarget({ label: (images[0] ?? images[DEPTH])?.name ?? '', colors, depth });
  }
}
