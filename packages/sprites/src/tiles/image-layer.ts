import { defineSchema, property, type Schema, Texture } from '@tickwork/scene';
import { type Painter, REPEATS_PER_QUAD } from '../drawing/painter.js';
import type { Sight } from '../drawing/sight.js';
import { $adaptToSight, $paintQuads, $repaintQuads, $shift } from '../keys.js';
import { MapLayer } from './map-layer.js';

/** Along each axis, so that a view of the horizon asks for no endless number. */
const MOST_REPEATS = 256 * REPEATS_PER_QUAD;

/** One picture, which may repeat without end. */
export class ImageLayer extends MapLayer {
  static override readonly schema: Schema = defineSchema(
    this,
    'ImageLayer',
    {
      texture: property.reference(() => Texture, {
        nullable: false,
        readOnly: true,
        get: (layer: ImageLayer) => layer.#texture,
      }),
      repeatX: property.boolean(false, { readOnly: true, get: (layer: ImageLayer) => layer.#repeats[0] }),
      repeatY: property.boolean(false, { readOnly: true, get: (layer: ImageLayer) => layer.#repeats[1] }),
    },
    {
      create: (type: typeof ImageLayer, values: { texture: Texture; repeatX: boolean; repeatY: boolean }) =>
        new type(values.texture, [values.repeatX, values.repeatY]),
    },
  );

  readonly #texture: Texture;
  readonly #repeats: readonly [x: boolean, y: boolean];
  /** The copies that are painted: the first across and down, and those after the last. */
  readonly #range = Int32Array.of(0, 0, 1, 1);

  /** @param repeats Whether it repeats across, and down. */
  constructor(texture: Texture, repeats: readonly [x: boolean, y: boolean] = [false, false]) {
    super();
    this.#texture = this.keep(texture);
    this.#repeats = repeats;
  }

  /** @internal */
  override [$adaptToSight](sight: Sight): void {
    super[$adaptToSight](sight);
    if (sight.left > sight.right) return;
    const { width, height } = this.#texture;
    if (this.#repeats[0]) this.#cover(0, (sight.left - this[$shift].x) / width, (sight.right - this[$shift].x) / width);
    if (this.#repeats[1])
      this.#cover(1, (sight.top - this[$shift].y) / height, (sight.bottom - this[$shift].y) / height);
  }

  /** @internal */
  override [$paintQuads](painter: Painter): void {
    const { quad } = painter;
    const [left, top, right, bottom] = this.#range;
    const { width, height } = this.#texture;
    for (let row = top; row < bottom; row += REPEATS_PER_QUAD) {
      for (let column = left; column < right; column += REPEATS_PER_QUAD) {
        quad.repeatsX = Math.min(right - column, REPEATS_PER_QUAD);
        quad.repeatsY = Math.min(bottom - row, REPEATS_PER_QUAD);
        quad.x = this[$shift].x + column * width;
        quad.y = this[$shift].y + row * height;
        quad.width = quad.repeatsX * width;
        quad.height = quad.repeatsY * height;
        painter.addWhole(this.#texture);
      }
    }
  }

  #cover(axis: number, from: number, to: number): void {
    const middle = (from + to) / 2 || 0;
    const first = Math.floor(Math.max(from, middle - MOST_REPEATS / 2));
    const end = Math.ceil(Math.min(to, middle + MOST_REPEATS / 2));
    if (first === this.#range[axis] && end === this.#range[axis + 2]) return;
    this.#range[axis] = first;
    this.#range[axis + 2] = end;
    this[$repaintQuads]();
  }
}
