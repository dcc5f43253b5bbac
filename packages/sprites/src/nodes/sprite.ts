import { refuseArgument } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import {
  type Bounds,
  defineSchema,
  property,
  type Rectangle,
  requireAlive,
  type Schema,
  Texture,
} from '@tickwork/scene';
import type { Painter } from '../drawing/painter.js';
import { paintSlices } from '../drawing/slices.js';
import { bordersProperty } from '../frames/frame-properties.js';
import {
  type Borders,
  MIDDLE,
  type Pivot,
  readBorders,
  readPivot,
  SpriteFrame,
  wholeFrameOf,
} from '../frames/sprite-frame.js';
import { $measureArea, $paintQuads, $paintSheet, $repaintQuads } from '../keys.js';
import { applyOptions } from './apply-options.js';
import { boundsOf } from './bounds.js';
import { Node2D, type Node2DOptions } from './node-2d.js';

/** What a {@link Sprite} is made with. Each is also a property. */
export interface SpriteOptions extends Node2DOptions {
  /** Default: the frame's. */
  width?: number;
  /** Default: the frame's. */
  height?: number;
  /** Default: the frame's, which is usually the middle. */
  pivot?: Pivot;
  /** Default false. */
  flipX?: boolean;
  /** Default false. */
  flipY?: boolean;
  /** Default: the frame's. */
  borders?: Borders | number;
  /** Default `stretch`. */
  fill?: 'stretch' | 'repeat';
}

const area: Rectangle = { x: 0, y: 0, width: 0, height: 0 };

/** A picture, or with none a rectangle of its tint. It holds the picture's texture. With `borders` it is a nine-slice. */
export class Sprite extends Node2D {
  static readonly #properties = {
    frame: property.reference(() => SpriteFrame),
    // Null while they follow the frame.
    width: property.number(null, { min: 0, get: (sprite: Sprite) => sprite.#width }),
    height: property.number(null, { min: 0, get: (sprite: Sprite) => sprite.#height }),
    pivot: property.vector(MIDDLE, { nullable: true, get: (sprite: Sprite) => sprite.#pivot }),
    borders: bordersProperty({ get: (sprite: Sprite) => sprite.#borders }),
    flipX: property.boolean(false),
    flipY: property.boolean(false),
    fill: property.choice(['stretch', 'repeat']),
  };
  static override readonly schema: Schema = defineSchema(this, 'Sprite', this.#properties);

  #frame: SpriteFrame | null = null;
  #width: number | null = null;
  #height: number | null = null;
  #pivot: Pivot | null = null;
  #borders: Borders | null = null;
  #flipX = false;
  #flipY = false;
  #repeats = false;

  constructor(picture: SpriteFrame | Texture | null = null, options?: SpriteOptions) {
    super();
    if (options !== undefined) applyOptions(this, options);
    this.frame = picture;
  }

  /** What it shows. A texture stands for the frame that covers it. */
  get frame(): SpriteFrame | null {
    return this.#frame;
  }
  set frame(picture: SpriteFrame | Texture | null) {
    const frame = picture instanceof Texture ? wholeFrameOf(picture) : picture;
    if (frame === this.#frame) return;
    if (frame !== null && !(frame instanceof SpriteFrame))
      refuseArgument('Sprite', 'frame', frame, 'a SpriteFrame, a Texture or null');
    requireAlive('sprite.frame', this);
    if (frame?.texture !== this.#frame?.texture) {
      if (frame !== null) retain(frame.texture);
      if (this.#frame !== null) release(this.#frame.texture);
      // Its batch must let go of the old texture too.
      this[$paintSheet]?.invalidate();
    }
    this.#frame = frame;
    this[$repaintQuads]();
  }

  /** In pixels, before the node's scale. Null follows the frame. */
  get width(): number {
    return this.#width ?? this.#frame?.width ?? 0;
  }
  set width(width: number | null) {
    if (width === this.#width) return;
    this.#width = Sprite.#properties.width.check(width);
    this[$repaintQuads]();
  }

  /** In pixels, before the node's scale. Null follows the frame. */
  get height(): number {
    return this.#height ?? this.#frame?.height ?? 0;
  }
  set height(height: number | null) {
    if (height === this.#height) return;
    this.#height = Sprite.#properties.height.check(height);
    this[$repaintQuads]();
  }

  /** The point of the picture that lies at the node's position, and about which it turns. Null follows the frame. */
  get pivot(): Pivot {
    return this.#pivot ?? this.#frame?.pivot ?? MIDDLE;
  }
  set pivot(pivot: Pivot | null) {
    this.#pivot = pivot === null ? null : readPivot('Sprite', pivot);
    this[$repaintQuads]();
  }

  /** Mirrors the picture about its pivot, and leaves the children alone. */
  get flipX(): boolean {
    return this.#flipX;
  }
  set flipX(flipX: boolean) {
    if (flipX === this.#flipX) return;
    this.#flipX = Boolean(flipX);
    this[$repaintQuads]();
  }

  /** Like {@link flipX}, upside down. */
  get flipY(): boolean {
    return this.#flipY;
  }
  set flipY(flipY: boolean) {
    if (flipY === this.#flipY) return;
    this.#flipY = Boolean(flipY);
    this[$repaintQuads]();
  }

  /** The edges that keep their size whatever `width` and `height` are. Null follows the frame. */
  get borders(): Borders | null {
    return this.#borders ?? this.#frame?.borders ?? null;
  }
  set borders(borders: Borders | number | null) {
    this.#borders = readBorders('Sprite', borders);
    this[$repaintQuads]();
  }

  /** How the picture, or what lies between its borders, covers `width` and `height`. */
  get fill(): 'stretch' | 'repeat' {
    return this.#repeats ? 'repeat' : 'stretch';
  }
  set fill(fill: 'stretch' | 'repeat') {
    this.#repeats = Sprite.#properties.fill.check(fill) === 'repeat';
    this[$repaintQuads]();
  }

  override get localBounds(): Readonly<Bounds> {
    return boundsOf(this, this[$measureArea](area));
  }

  /** @internal */
  override [$measureArea](out: Rectangle): Rectangle {
    const { pivot, width, height } = this;
    out.x = (this.#flipX ? pivot[0] - 1 : -pivot[0]) * width;
    out.y = (this.#flipY ? pivot[1] - 1 : -pivot[1]) * height;
    out.width = width;
    out.height = height;
    return out;
  }

  /** @internal */
  override [$paintQuads](painter: Painter): void {
    const { pivot, width, height, borders } = this;
    const { quad } = painter;
    const frame = this.#frame;
    // A negative size mirrors.
    quad.width = this.#flipX ? -width : width;
    quad.height = this.#flipY ? -height : height;
    quad.x = -pivot[0] * quad.width;
    quad.y = -pivot[1] * quad.height;
    if (frame === null) painter.addWhole(null);
    else if (borders === null && !this.#repeats) painter.addFrame(frame);
    else paintSlices(painter, frame, borders, this.#repeats);
  }

  protected override onDispose(): void {
    if (this.#frame !== null) release(this.#frame.texture);
    super.onDispose();
  }
}
