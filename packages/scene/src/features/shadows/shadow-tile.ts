// One square of the shadow atlas, and its six rows, which shadows.wgsl reads:
//   0 to 3   the matrix from positions relative to the eye to the tile's clip space
//   4        the tile's left, top and size in the atlas, in texels
//   5        a texel's width in the world (at distance 1 from a lamp) | the depth at which a cascade starts to fade | and ends
import type { Rectangle } from '../../cameras/viewport.js';
import { multiplyMatrices } from '../../math/matrix.js';
import type { PassImage, ViewPlanner } from '../view-planner.js';

export const TILE_ROWS = 6;

export class ShadowTile {
  /** From positions relative to the eye to the light's view space. */
  readonly view: Float64Array = new Float64Array(16);
  /** With depth 1 at the near plane. */
  readonly projection: Float64Array = new Float64Array(16);
  /** Row 5. */
  readonly values: Float64Array = new Float64Array(3);
  readonly rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };

  readonly #toClip = new Float64Array(16);

  /** Turns the view to look along a unit vector, with no offset. */
  lookAlong(direction: ArrayLike<number>, at: number): void {
    const view = this.view.fill(0);
    const x = direction[at];
    const y = direction[at + 1];
    const z = direction[at + 2];
    // Any perpendicular will do, provided that it is the same in every frame.
    const isUpright = Math.abs(y) > 0.99;
    const rightX = isUpright ? y : -z;
    const rightY = isUpright ? -x : 0;
    const rightZ = isUpright ? 0 : x;
    const scale = 1 / Math.sqrt(rightX * rightX + rightY * rightY + rightZ * rightZ);
    view[0] = rightX * scale;
    view[4] = rightY * scale;
    view[8] = rightZ * scale;
    view[1] = view[4] * z - view[8] * y;
    view[5] = view[8] * x - view[0] * z;
    view[9] = view[0] * y - view[4] * x;
    view[2] = -x;
    view[6] = -y;
    view[10] = -z;
    view[15] = 1;
  }

  /** Draws the casters into the tile, and writes its rows from `row` on. */
  draw(planner: ViewPlanner, atlas: PassImage, row: number): void {
    multiplyMatrices(this.#toClip, this.projection, this.view);
    planner.drawShadowCasters(atlas, this.#toClip, this.rectangle);
    const { data } = planner.rows;
    const at = row * 4;
    data.set(this.#toClip, at);
    data[at + 16] = this.rectangle.x;
    data[at + 17] = this.rectangle.y;
    data[at + 18] = this.rectangle.width;
    data.set(this.values, at + 20);
  }
}
