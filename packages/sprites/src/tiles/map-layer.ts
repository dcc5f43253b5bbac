import type { TimeState } from '@tickwork/core';
import { defineSchema, property, requireAlive, type Schema, type Texture } from '@tickwork/scene';
import { ClockSeat } from '../clock.js';
import type { Sight } from '../drawing/sight.js';
import type { FlipBook } from '../frames/flip-book.js';
import type { SpriteFrame } from '../frames/sprite-frame.js';
import {
  $adaptToSight,
  $adopt,
  $offset,
  $parallax,
  $repaintQuads,
  $requireTextures,
  $shift,
  $shownFrameOf,
} from '../keys.js';
import { Node2D } from '../nodes/node-2d.js';
import type { MapFields, MapPoint, MapProperties, Tile } from './tile.js';

const PROPERTIES = {
  type: property.string(''),
  properties: property.data({}),
  fields: property.data({}),
  offset: property.vector([0, 0]),
  parallax: property.vector([1, 1]),
  parallaxOrigin: property.vector([0, 0]),
};

/** A group layer of a map, and the base of the other kinds. */
export class MapLayer extends Node2D {
  static override readonly schema: Schema = defineSchema(this, 'MapLayer', PROPERTIES);

  /** Its class in Tiled. */
  type = '';
  /** Its custom properties. */
  properties: MapProperties = {};
  /** As it was saved, with its `id`, `locked` and `parallaxx`, say. */
  fields: MapFields = {};

  /** @internal Tiled's offset in pixels, with those of its groups. The node's own position is left to the user. */
  readonly [$offset]: MapPoint = { x: 0, y: 0 };
  /** @internal How fast it scrolls, with the factors of its groups; and the point of the map at which all layers agree. */
  readonly [$parallax] = { x: 1, y: 1, originX: 0, originY: 0 };
  /** @internal The offset, and what parallax adds to it in this frame. */
  readonly [$shift]: MapPoint = { x: 0, y: 0 };

  readonly #textures = new Set<Texture>();
  readonly #shownFrames = new Map<FlipBook, SpriteFrame>();
  #time = 0;
  readonly #seat = new ClockSeat((time) => this.#advanceFrames(time));

  /** Tiled's offset in pixels, with those of its groups. It moves cells and images; objects' places include it already. */
  get offset(): readonly [x: number, y: number] {
    return [this[$offset].x, this[$offset].y];
  }
  set offset(offset: readonly [x: number, y: number]) {
    [this[$offset].x, this[$offset].y] = PROPERTIES.offset.check(offset) as readonly number[];
    this[$repaintQuads]();
  }

  /** How fast it scrolls, with the factors of its groups. Default `[1, 1]`. */
  get parallax(): readonly [x: number, y: number] {
    return [this[$parallax].x, this[$parallax].y];
  }
  set parallax(factors: readonly [x: number, y: number]) {
    [this[$parallax].x, this[$parallax].y] = PROPERTIES.parallax.check(factors) as readonly number[];
  }

  /** With this point of the map in the middle of the view, parallax shifts nothing. */
  get parallaxOrigin(): readonly [x: number, y: number] {
    return [this[$parallax].originX, this[$parallax].originY];
  }
  set parallaxOrigin(point: readonly [x: number, y: number]) {
    [this[$parallax].originX, this[$parallax].originY] = PROPERTIES.parallaxOrigin.check(point) as readonly number[];
  }

  /** @internal */
  override [$adaptToSight](sight: Sight): void {
    const { [$offset]: offset, [$parallax]: parallax, [$shift]: shift } = this;
    const middleX = (sight.left + sight.right) / 2;
    const middleY = (sight.top + sight.bottom) / 2;
    if (sight.left > sight.right) return;
    const x = offset.x + (Number.isFinite(middleX) ? (middleX - parallax.originX) * (1 - parallax.x) : 0);
    const y = offset.y + (Number.isFinite(middleY) ? (middleY - parallax.originY) * (1 - parallax.y) : 0);
    // On a coarse grid sums are exact in float32, so the edges of neighbouring tiles stay the same numbers.
    const coarseX = Math.round(x * 64) / 64;
    const coarseY = Math.round(y * 64) / 64;
    if (coarseX === shift.x && coarseY === shift.y) return;
    shift.x = coarseX;
    shift.y = coarseY;
    this[$repaintQuads]();
  }

  #advanceFrames(time: TimeState): void {
    if (this.#shownFrames.size === 0) return;
    this.#time += time.deltaTime;
    for (const book of this.#shownFrames.keys()) {
      const frame = book.frames[book.indexAt(this.#time % book.duration)];
      if (frame === this.#shownFrames.get(book)) continue;
      this.#shownFrames.set(book, frame);
      this[$repaintQuads]();
    }
  }

  /** @internal Comes before {@link adopt}, so that a refused call holds nothing. */
  [$requireTextures](call: string, { frame, flipBook }: Tile): void {
    if (flipBook === null) requireAlive(call, frame.texture);
    else for (const { texture } of flipBook.frames) requireAlive(call, texture);
  }

  /** @internal Holds a tile's textures from now on, and animates it. */
  [$adopt]({ frame, flipBook }: Tile): void {
    for (const { texture } of flipBook?.frames ?? [frame]) {
      if (!this.#textures.has(texture)) this.#textures.add(this.keep(texture));
    }
    if (flipBook !== null && !this.#shownFrames.has(flipBook)) this.#shownFrames.set(flipBook, frame);
  }

  /** @internal */
  [$shownFrameOf](tile: Tile): SpriteFrame {
    return tile.flipBook === null ? tile.frame : (this.#shownFrames.get(tile.flipBook) as SpriteFrame);
  }

  protected override onPlaced(): void {
    super.onPlaced();
    this.#seat.moveTo(this.scene, 'inFrames');
  }
}
