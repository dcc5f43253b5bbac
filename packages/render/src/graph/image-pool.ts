import { TickworkError } from '@tickwork/core';
import type { PassImageKind, Resource } from '@tickwork/scene';
import type { Device } from '../device/device.js';
import { Residency } from '../residency/residency.js';
import { GraphImage, hasShape, ImageTextures } from './graph-image.js';

const FORMATS = { hdr: 'rgba16float', srgb: 'rgba8unorm-srgb', linear: 'rgba8unorm', depth: 'depth32float' } as const;

/** A history outlasts so many frames without its view, as when two applications take turns with a renderer. */
const HISTORY_FRAMES = 8;

interface KeptImage {
  readonly kind: PassImageKind;
  /** For a history, what stands for its view. */
  readonly view: object | null;
  readonly image: GraphImage;
}

/** The images that features draw into: transient ones, which share textures, those that a resource retains, and histories. */
export class ImagePool extends Residency<Resource, KeptImage[]> {
  /** The feature that is being planned, which answers for the images made meanwhile. */
  feature: object | null = null;

  readonly #device: Device;
  readonly #transients: GraphImage[] = [];
  #transientCount = 0;
  readonly #textures: ImageTextures[] = [];
  readonly #histories: KeptImage[] = [];
  /** Kept images that were first handed out in a frame that has not been submitted. */
  #undrawn: GraphImage[] = [];
  #frame = 0;
  #featuresLeftOut = new WeakSet<object>();

  constructor(device: Device) {
    super();
    this.#device = device;
  }

  /** Makes `feature` the one being planned. False if it must be left out, because an image of its got no memory. */
  admit(feature: object): boolean {
    this.feature = feature;
    return !this.#featuresLeftOut.has(feature);
  }

  retryFeatures(): void {
    this.#featuresLeftOut = new WeakSet();
  }

  takeTransient(kind: PassImageKind, width: number, height: number, viewSamples: 1 | 4): GraphImage {
    this.#transients[this.#transientCount] ??= new GraphImage();
    const image = this.#describe(this.#transients[this.#transientCount++], kind, width, height);
    image.samples = kind.antialias ? viewSamples : 1;
    image.feature = this.feature;
    image.textures = null;
    image.drawn = image.isNeeded = image.wantsResolve = image.isEncoded = image.isDisplayCopy = false;
    image.lastUse = -1;
    return image;
  }

  takeRetained(owner: Resource, kind: PassImageKind, width: number, height: number): GraphImage {
    return this.#takeKept(this.get(owner), null, kind, width, height);
  }

  takeHistory(view: object, kind: PassImageKind, width: number, height: number): GraphImage {
    return this.#takeKept(this.#histories, view, kind, width, height);
  }

  /** Gives an image textures for the step at `at` and those after it, unless it has them. */
  allocate(image: GraphImage, at: number): ImageTextures {
    image.textures ??=
      image.leaveOut === null ? this.#borrow(image, at) : new ImageTextures(this.#device, image, image.leaveOut);
    return image.textures;
  }

  releaseTransients(): void {
    for (let index = 0; index < this.#textures.length; index++) this.#textures[index].busyUntil = -1;
  }

  beginFrame(frame: number): void {
    this.#frame = frame;
    this.flush();
  }

  /** Frees the textures that the frame did without. */
  endFrame(wasSubmitted: boolean): void {
    const frame = this.#frame;
    this.feature = null;
    this.releaseTransients();
    // An image may outlive this in a feature's hands, and must not keep the device alive.
    while (this.#transientCount > 0) {
      const image = this.#transients[--this.#transientCount];
      image.textures = image.feature = null;
    }
    for (let index = this.#textures.length - 1; index >= 0; index--) {
      if (this.#textures[index].lastFrame !== frame) this.#textures.splice(index, 1)[0].dispose();
    }
    for (let index = this.#histories.length - 1; index >= 0; index--) {
      if (frame - this.#histories[index].image.lastFrame > HISTORY_FRAMES) this.free(this.#histories.splice(index, 1));
    }
    if (this.#undrawn.length === 0) return;
    for (const image of this.#undrawn) image.drawn &&= wasSubmitted;
    this.#undrawn = [];
  }

  override dispose(): void {
    super.dispose();
    this.free(this.#histories);
    for (const textures of this.#textures.splice(0)) textures.dispose();
  }

  protected override create(): KeptImage[] {
    return [];
  }

  protected override refresh(_owner: Resource, images: KeptImage[]): void {
    this.free(images);
  }

  protected override free(images: KeptImage[]): void {
    for (const { image } of images.splice(0)) image.dispose();
  }

  #takeKept(list: KeptImage[], view: object | null, kind: PassImageKind, width: number, height: number): GraphImage {
    let found: GraphImage | null = null;
    for (let index = list.length - 1; index >= 0; index--) {
      const kept = list[index];
      if (kept.kind !== kind || kept.view !== view) continue;
      if (kept.image.width === width && kept.image.height === height) found = kept.image;
      // A window that is being resized would otherwise leave a history behind in each frame.
      else if (view !== null && kept.image.lastFrame !== this.#frame) this.free(list.splice(index, 1));
    }
    if (found === null) {
      found = this.#createKept(kind, width, height);
      list.push({ kind, view, image: found });
    }
    found.lastFrame = this.#frame;
    if (!found.drawn) this.#undrawn.push(found);
    return found;
  }

  // What holds a closure stands apart, since such a function allocates on every call.

  #createKept(kind: PassImageKind, width: number, height: number): GraphImage {
    const { feature } = this;
    const leaveOut = (): void => this.#leaveOut(feature);
    return Object.assign(this.#describe(new GraphImage(), kind, width, height), { isResult: true, leaveOut });
  }

  #createTextures(image: GraphImage): ImageTextures {
    const textures: ImageTextures = new ImageTextures(this.#device, image, () => this.#leaveOut(textures.feature));
    this.#textures.push(textures);
    return textures;
  }

  #leaveOut(feature: object | null): void {
    if (feature !== null) this.#featuresLeftOut.add(feature);
  }

  #borrow(image: GraphImage, at: number): ImageTextures {
    const pool = this.#textures;
    let index = 0;
    while (index < pool.length && !(pool[index].busyUntil < at && hasShape(pool[index].shape, image))) index++;
    const textures = index < pool.length ? pool[index] : this.#createTextures(image);
    textures.busyUntil = image.lastUse;
    textures.lastFrame = this.#frame;
    textures.feature = image.feature;
    return textures;
  }

  #describe(image: GraphImage, kind: PassImageKind, width: number, height: number): GraphImage {
    const { maxTextureSize, halfFloatTargets } = this.#device.limits;
    if (
      !(Number.isInteger(width + height) && Math.min(width, height) >= 1 && Math.max(width, height) <= maxTextureSize)
    ) {
      throw new TickworkError(
        'GPU_LIMIT',
        `"${kind.name}" is ${width} x ${height}. Use whole sizes from 1 to ${maxTextureSize}.`,
      );
    }
    image.name = kind.name;
    image.width = width;
    image.height = height;
    // Without half floats, light above 1 is clipped but the picture still appears.
    image.format = FORMATS[kind.format === 'hdr' && !halfFloatTargets ? 'srgb' : kind.format];
    image.mipLevels = kind.mipmaps ? 32 - Math.clz32(Math.max(width, height)) : 1;
    return image;
  }
}
