// One square of the shadow atlas.
import type { Rectangle } from '../../cameras/viewport.js';
import { multiplyMatrices } from '../../math/matrix.js';
import { RowStruct } from '../row-struct.js';
import type { PassImage, ViewPlanner } from '../view-planner.js';

export const TILE: RowStruct<'toClip' | 'corner' | 'size' | 'texelWidth' | 'fade'> = /* @__PURE__ */ new RowStruct(
  'ShadowTile',
  {
    // From positions relative to the eye.
    toClip: 'mat4x4f',
    // Its top left and its width in the atlas, in texels.
    corner: 'vec2f',
    size: 'f32',
    // In the world; for a lamp, at a distance of 1.
    texelWidth: 'f32',
    // The depths at which a cascade starts to fade, and ends.
    fade: 'vec2f',
  },
);

export class ShadowTile {
  /** From positions relative to the eye to the light's view space. */
  readonly view: Float64Array = new Float64Array(16);
  /** With depth 1 at the near plane. */
  readonly projection: Float64Array = new Float64Array(16);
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

  /** Draws the casters into the tile, and writes its rows from `row` on. Whoever fits it fills in the other fields. */
  draw(planner: ViewPlanner, atlas: PassImage, row: number): void {
    multiplyMatrices(this.#toClip, this.projection, this.view);
    planner.drawShadowCasters(atlas, this.#toClip, this.rectangle);
    const { fields } = TILE;
    fields.toClip.set(this.#toClip);
    fields.corner[0] = this.rectangle.x;
    fields.corner[1] = this.rectangle.y;
    fields.size[0] = this.rectangle.width;
    TILE.write(planner.rows, row);
  }
}
