import { refuseArgument, requireAtLeast, requireFinite, requirePositive } from '@tickwork/core';
import { defineSchema, property, type Rectangle, type Schema, Texture } from '@tickwork/scene';
import { BORDERS, bordersProperty, readFields, rectangleProperty } from './frame-properties.js';

/** A point as fractions of a width and a height, from the top left. */
export type Pivot = readonly [x: number, y: number];

/** The widths of a picture's edges, in its pixels, that keep their size when it is stretched. */
export type Borders = Readonly<Record<'left' | 'top' | 'right' | 'bottom', number>>;

/** Where a {@link SpriteFrame} is in its texture. By default it is all of it. */
export interface SpriteFrameOptions extends Partial<Rectangle> {
  /** For people. */
  name?: string;
  /** True if it is stored turned a quarter clockwise. `width` and `height` are still the upright ones. */
  rotated?: boolean;
  /** If empty edges were cut off: where the rest starts in the whole picture, and the size of the whole. */
  trim?: Rectangle;
  /** Texels in a pixel: at 2 the picture shows half as large. Only `borders` are given in pixels. Default 1. */
  resolution?: number;
  /** Default: the middle. */
  pivot?: Pivot;
  /** Makes it a nine-slice. One number stands for all four. */
  borders?: Borders | number | null;
}

export const MIDDLE: Pivot = [0.5, 0.5];

const $trim: unique symbol = /* @__PURE__ */ Symbol('trim');

const PROPERTIES = {
  name: property.string('', { readOnly: true }),
  texture: property.reference(() => Texture, { nullable: false, readOnly: true }),
  region: rectangleProperty({ readOnly: true }),
  rotated: property.boolean(false, { readOnly: true }),
  trim: rectangleProperty({ readOnly: true, get: (frame: SpriteFrame): Record<string, number> | null => frame[$trim] }),
  resolution: property.number(1, { above: 0, readOnly: true }),
  pivot: property.vector(MIDDLE, { readOnly: true }),
  borders: bordersProperty({ readOnly: true }),
};

/** A picture in a texture. It never changes, and holds nothing: a sprite that shows it holds the texture. */
export class SpriteFrame {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'SpriteFrame', PROPERTIES, {
    create: (type: typeof SpriteFrame, { texture, region, ...options }: SpriteFrame) =>
      new type(texture, { ...options, ...region }),
  });

  /** For people. */
  readonly name: string;
  /** What it is a part of. */
  readonly texture: Texture;
  /** The width of the whole picture, with any edges that were trimmed. */
  readonly width: number;
  /** The height of the whole picture, with any edges that were trimmed. */
  readonly height: number;
  /** The point that a sprite puts at its own position. */
  readonly pivot: Pivot;
  /** Set if it is a nine-slice. */
  readonly borders: Borders | null;
  /** Its top left in the texture, and its upright size there, in texels. */
  readonly region: Readonly<Rectangle>;
  /** Texels in a pixel. */
  readonly resolution: number;
  /** Whether it is stored turned a quarter clockwise. */
  readonly rotated: boolean;
  /** How much was trimmed off the left. */
  readonly offsetX: number;
  /** How much was trimmed off the top. */
  readonly offsetY: number;
  /** @internal The size that `region` is measured in, should the texture be given another. */
  readonly textureSize: Readonly<Record<'width' | 'height', number>>;

  /** @internal */
  readonly [$trim]: Readonly<Record<keyof Rectangle, number>> | null;

  constructor(texture: Texture, options: SpriteFrameOptions = {}) {
    const call = 'new SpriteFrame';
    PROPERTIES.texture.check(texture);
    const { x = 0, y = 0, width = texture.width - x, height = texture.height - y, rotated = false, trim } = options;
    for (const [name, value] of Object.entries({ x, y, width, height })) requireAtLeast(call, name, value, 0);
    if (x + (rotated ? height : width) > texture.width || y + (rotated ? width : height) > texture.height) {
      throw new RangeError(
        `${call}: ${width} x ${height} at ${x}, ${y} does not fit in a texture of ${texture.width} x ${texture.height}. Pass a part of it.`,
      );
    }
    this.name = options.name ?? '';
    this.texture = texture;
    this.textureSize = { width: texture.width, height: texture.height };
    this.region = Object.freeze({ x, y, width, height });
    this.rotated = rotated;
    this[$trim] = trim ? { x: trim.x, y: trim.y, width: trim.width, height: trim.height } : null;
    const resolution = PROPERTIES.resolution.check(options.resolution ?? 1);
    this.resolution = resolution;
    this.offsetX = requireFinite(call, 'trim.x', trim ? trim.x : 0) / resolution;
    this.offsetY = requireFinite(call, 'trim.y', trim ? trim.y : 0) / resolution;
    this.width = requirePositive(call, 'the whole width', trim ? trim.width : width) / resolution;
    this.height = requirePositive(call, 'the whole height', trim ? trim.height : height) / resolution;
    this.pivot = readPivot(call, options.pivot ?? MIDDLE);
    this.borders = readBorders(call, options.borders ?? null);
  }

  /** A part of this picture, as a frame of its own. */
  crop(part: Rectangle, options: Pick<SpriteFrameOptions, 'name' | 'pivot' | 'borders'> = {}): SpriteFrame {
    const { region, rotated, resolution } = this;
    const within = (value: number, size: number): number => Math.min(Math.max(value * resolution, 0), size);
    const left = within(part.x - this.offsetX, region.width);
    const right = within(part.x + part.width - this.offsetX, region.width);
    const top = within(part.y - this.offsetY, region.height);
    const bottom = within(part.y + part.height - this.offsetY, region.height);
    return new SpriteFrame(this.texture, {
      ...options,
      x: region.x + (rotated ? region.height - bottom : left),
      y: region.y + (rotated ? left : top),
      width: right - left,
      height: bottom - top,
      rotated,
      resolution,
      trim: {
        x: left + (this.offsetX - part.x) * resolution,
        y: top + (this.offsetY - part.y) * resolution,
        width: part.width * resolution,
        height: part.height * resolution,
      },
    });
  }
}

/** How a sheet is divided into cells, in pixels. */
export interface SliceGridOptions extends Pick<SpriteFrameOptions, 'pivot' | 'borders'> {
  /** Of a cell. */
  width: number;
  /** Of a cell. Default: the width. */
  height?: number;
  /** Before the first cell. Default 0. */
  margin?: number;
  /** Between cells. Default 0. */
  spacing?: number;
}

/** Cuts a sheet into frames of one size, row by row. */
export function sliceGrid(texture: Texture, options: SliceGridOptions): SpriteFrame[] {
  const { width, height = width, margin = 0, spacing = 0, pivot, borders } = options;
  if (!(texture instanceof Texture)) refuseArgument('sliceGrid', 'texture', texture, 'a Texture');
  requireAtLeast('sliceGrid', 'width', width, 1);
  requireAtLeast('sliceGrid', 'height', height, 1);
  requireAtLeast('sliceGrid', 'margin', margin, 0);
  requireAtLeast('sliceGrid', 'spacing', spacing, 0);
  const frames: SpriteFrame[] = [];
  for (let y = margin; y + height <= texture.height; y += height + spacing) {
    for (let x = margin; x + width <= texture.width; x += width + spacing) {
      frames.push(new SpriteFrame(texture, { x, y, width, height, pivot, borders }));
    }
  }
  return frames;
}

const wholeFrames = /* @__PURE__ */ new WeakMap<Texture, SpriteFrame>();

/** One frame serves all the sprites that show a whole texture. */
export function wholeFrameOf(texture: Texture): SpriteFrame {
  let frame = wholeFrames.get(texture);
  if (frame?.width !== texture.width || frame.height !== texture.height) {
    frame = new SpriteFrame(texture, { name: texture.name });
    wholeFrames.set(texture, frame);
  }
  return frame;
}

export function readPivot(call: string, pivot: Pivot): Pivot {
  if (pivot === MIDDLE) return pivot;
  return [requireFinite(call, 'pivot[0]', pivot?.[0]), requireFinite(call, 'pivot[1]', pivot[1])];
}

export function readBorders(call: string, borders: Borders | number | null): Borders | null {
  if (borders === null) return null;
  const sides =
    typeof borders === 'number' ? { left: borders, top: borders, right: borders, bottom: borders } : borders;
  return readFields(`${call}: borders`, BORDERS, sides);
}
