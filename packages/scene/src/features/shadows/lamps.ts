// The shadows of point and spot lights: one map down a cone, or one for each face of a cube.
import {
  LIGHT_DIRECTION,
  LIGHT_EXTRA,
  LIGHT_INVERSE_RANGE,
  LIGHT_KIND,
  LIGHT_POSITION,
  LightKind,
} from '../../lights/light.js';
import type { ViewGeometry } from '../view-planner.js';
import { type ShadowTile, TILE } from './shadow-tile.js';

/** +X, -X, +Y, -Y, +Z and -Z, as shadows.wgsl numbers them. */
const FACE_DIRECTIONS = [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1];
/** Past 60 degrees from its axis a cone stretches one map too thin, and takes a cube. */
const WIDEST_CONE_COSINE = 0.5;
/** What is nearer to a lamp than this, or than a hundredth of its range, casts no shadow. */
const NEAR = 0.05;

/** How many tiles the lamp whose rows start at `data[at]` needs. */
export function countLampTiles(data: Float32Array, at: number): number {
  const isNarrow =
    data[at + LIGHT_KIND] === LightKind.spot &&
    -data[at + LIGHT_EXTRA + 1] / data[at + LIGHT_EXTRA] >= WIDEST_CONE_COSINE;
  return isNarrow ? 1 : 6;
}

/** Whether a lamp's range reaches into the view. */
export function isLampInView(data: Float32Array, at: number, { toClip }: ViewGeometry): boolean {
  for (let side = 0; side < 4; side++) {
    const sign = side & 1 ? -1 : 1;
    let distance = toClip[15] + sign * toClip[12 + (side >> 1)];
    let lengthSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const normal = toClip[axis * 4 + 3] + sign * toClip[axis * 4 + (side >> 1)];
      distance += normal * data[at + LIGHT_POSITION + axis];
      lengthSquared += normal * normal;
    }
    if (distance * data[at + LIGHT_INVERSE_RANGE] < -Math.sqrt(lengthSquared)) return false;
  }
  return true;
}

/** Sets a tile to look out of a lamp, with `margin` texels to spare. */
export function fitLampTile(tile: ShadowTile, data: Float32Array, at: number, face: number, margin: number): void {
  const { view, projection } = tile;
  const isCone = countLampTiles(data, at) === 1;
  if (isCone) tile.lookAlong(data, at + LIGHT_DIRECTION);
  else tile.lookAlong(FACE_DIRECTIONS, face * 3);
  for (let axis = 0; axis < 3; axis++) {
    for (let world = 0; world < 3; world++)
      view[12 + axis] -= view[world * 4 + axis] * data[at + LIGHT_POSITION + world];
  }

  const cosine = isCone ? Math.min(-data[at + LIGHT_EXTRA + 1] / data[at + LIGHT_EXTRA], 0.99999) : Math.SQRT1_2;
  const size = tile.rectangle.width;
  const tangent = ((Math.sqrt(1 - cosine * cosine) / cosine) * size) / (size - 2 * margin);
  const inverseRange = data[at + LIGHT_INVERSE_RANGE];
  const near = Math.min(NEAR, 0.01 / inverseRange);
  const nearShare = near * inverseRange;
  projection.fill(0);
  projection[0] = projection[5] = 1 / tangent;
  projection[10] = nearShare / (1 - nearShare);
  projection[11] = -1;
  projection[14] = near / (1 - nearShare);
  TILE.fields.fade.fill(0);
  TILE.fields.texelWidth[0] = (2 * tangent) / size;
}
