import { GraphImage, type ImageShape } from './graph-image.js';

/** What a viewport draws into: the canvas's picture, or a frame buffer. Each image takes memory only once it is used. */
export class RenderTarget {
  readonly width: number;
  readonly height: number;
  /** For views that blend in linear light. */
  readonly linear: GraphImage;
  /** For those that blend in sRGB. No GPU interface has one texture that does both on every backend. */
  readonly encoded: GraphImage;
  readonly depth: GraphImage;
  /** Of the two colour images, the one that has the picture. */
  current: GraphImage;
  /** The last frame that drew into it. */
  lastFrame = -1;

  /**
   * @param isOpaque Whether its alpha is never looked at.
   * @param leaveOut Called for each of its textures that gets no memory.
   */
  constructor(
    name: string,
    shape: ImageShape,
    readonly isOpaque: boolean,
    leaveOut: () => void,
  ) {
    const create = (changes: Partial<GraphImage>): GraphImage =>
      Object.assign(new GraphImage(), shape, { name, leaveOut }, changes);
    const format = shape.format === 'rgba16float' ? shape.format : 'rgba8unorm';
    this.width = shape.width;
    this.height = shape.height;
    this.current = this.linear = create({ isResult: true });
    this.encoded = create({ format, mipLevels: 1, isEncoded: true, isResult: true });
    this.depth = create({ format: 'depth32float', mipLevels: 1 });
  }

  /** The first view of a frame starts from nothing. */
  open(frame: number): void {
    if (this.lastFrame !== frame) this.linear.drawn = this.encoded.drawn = false;
    this.lastFrame = frame;
  }

  dispose(): void {
    for (const image of [this.linear, this.encoded, this.depth]) image.dispose();
  }
}
