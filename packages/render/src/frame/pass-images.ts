import { TickworkError } from '@tickwork/core';
import type { PassImageKind, Resource } from '@tickwork/scene';
import type { Device } from '../device/device.js';
import { Residency } from '../residency/residency.js';
import { createTargetFormat, RenderTarget } from './render-target.js';

const COLOR_FORMATS = { hdr: 'rgba16float', srgb: 'rgba8unorm-srgb', linear: 'rgba8unorm', depth: null } as const;

interface Image {
  readonly kind: PassImageKind;
  readonly target: RenderTarget;
  /** The number of the view that last took it. */
  view: number;
}

/** The images that features draw into: those that a resource retains, and temporary ones that views take turns with. */
export class PassImages extends Residency<Resource, Image[]> {
  /** The feature that is being planned, which answers for the images made meanwhile. */
  feature: object | null = null;

  readonly #device: Device;
  readonly #temporary: Image[] = [];
  /** Retained images that were first handed out in a frame that has not been submitted. */
  #undrawn: RenderTarget[] = [];
  #view = 0;
  #featuresLeftOut = new WeakSet<object>();

  constructor(device: Device) {
    super();
    this.#device = device;
  }

  /** Makes all temporary images free again. */
  beginView(): void {
    this.#view++;
  }

  /** Makes `feature` the one being planned. False if it must be left out, because an image of its got no memory. */
  admit(feature: object): boolean {
    this.feature = feature;
    return !this.#featuresLeftOut.has(feature);
  }

  retryFeatures(): void {
    this.#featuresLeftOut = new WeakSet();
  }

  takeTemporary(kind: PassImageKind, width: number, height: number, samples: 1 | 4, frame: number): RenderTarget {
    const image = this.#obtain(this.#temporary, this.#view, kind, width, height, samples);
    image.view = this.#view;
    image.target.lastFrame = frame;
    image.target.drawn = false;
    return image.target;
  }

  takeRetained(owner: Resource, kind: PassImageKind, width: number, height: number): RenderTarget {
    const { target } = this.#obtain(this.get(owner), -1, kind, width, height, 1);
    if (!target.drawn) this.#undrawn.push(target);
    return target;
  }

  /** Frees the temporary images that a frame did without. */
  endFrame(frame: number, wasSubmitted: boolean): void {
    this.feature = null;
    for (let index = this.#temporary.length - 1; index >= 0; index--) {
      if (this.#temporary[index].target.lastFrame !== frame) this.#temporary.splice(index, 1)[0].target.dispose();
    }
    if (this.#undrawn.length === 0) return;
    for (const target of this.#undrawn) target.drawn &&= wasSubmitted;
    this.#undrawn = [];
  }

  override dispose(): void {
    super.dispose();
    this.free(this.#temporary);
  }

  protected override create(): Image[] {
    return [];
  }

  protected override refresh(_owner: Resource, images: Image[]): void {
    this.free(images);
  }

  protected override free(images: Image[]): void {
    for (const { target } of images.splice(0)) target.dispose();
  }

  #obtain(
    images: Image[],
    busyView: number,
    kind: PassImageKind,
    width: number,
    height: number,
    viewSamples: 1 | 4,
  ): Image {
    const samples = kind.antialias && kind.format !== 'depth' ? viewSamples : 1;
    for (let index = 0; index < images.length; index++) {
      const { target } = images[index];
      const fits = target.width === width && target.height === height && target.format.samples === samples;
      if (fits && images[index].kind === kind && images[index].view !== busyView) return images[index];
    }
    const image = this.#createImage(kind, width, height, samples);
    images.push(image);
    return image;
  }

  /** Apart from the search, since a function that holds a closure allocates on every call. */
  #createImage(kind: PassImageKind, width: number, height: number, samples: 1 | 4): Image {
    const { maxTextureSize, halfFloatTargets } = this.#device.limits;
    if (
      !(Number.isInteger(width + height) && Math.min(width, height) >= 1 && Math.max(width, height) <= maxTextureSize)
    ) {
      throw new TickworkError(
        'GPU_LIMIT',
        `"${kind.name}" is ${width} x ${height}. Use whole sizes from 1 to ${maxTextureSize}.`,
      );
    }
    // Without half floats, light above 1 is clipped but the picture still appears.
    const color = COLOR_FORMATS[kind.format === 'hdr' && !halfFloatTargets ? 'srgb' : kind.format];
    const format = createTargetFormat(color, samples, color === null || kind.hasDepth === true, kind.hasDisplayCopy);
    const mipLevels = kind.mipmaps ? 32 - Math.clz32(Math.max(width, height)) : 1;
    const { feature } = this;
    const leaveOut = (): void => void (feature && this.#featuresLeftOut.add(feature));
    return {
      kind,
      view: 0,
      target: new RenderTarget(this.#device, { label: kind.name, width, height, format, mipLevels, leaveOut }),
    };
  }
}
