// The arithmetic of a scene's table of world matrices.
import { TRS_POSITION, TRS_ROTATION, TRS_SCALE } from '../math/trs.js';

/** A world matrix is three rows of four numbers, each ending in a coordinate of the position. */
export const WORLD_LENGTH = 12;

/** Writes the matrix of the transform at `trs[from]` to a slot, and returns whether it mirrors. */
export function composeRows(world: Float32Array, slot: number, trs: Float64Array, from: number): boolean {
  const x = trs[from + TRS_ROTATION];
  const y = trs[from + TRS_ROTATION + 1];
  const z = trs[from + TRS_ROTATION + 2];
  const w = trs[from + TRS_ROTATION + 3];
  const two = 2 / (x * x + y * y + z * z + w * w);
  const scaleX = trs[from + TRS_SCALE];
  const scaleY = trs[from + TRS_SCALE + 1];
  const scaleZ = trs[from + TRS_SCALE + 2];
  const at = slot * WORLD_LENGTH;
  world[at] = (1 - two * (y * y + z * z)) * scaleX;
  world[at + 1] = two * (x * y - w * z) * scaleY;
  world[at + 2] = two * (x * z + w * y) * scaleZ;
  world[at + 3] = trs[from + TRS_POSITION];
  world[at + 4] = two * (x * y + w * z) * scaleX;
  world[at + 5] = (1 - two * (x * x + z * z)) * scaleY;
  world[at + 6] = two * (y * z - w * x) * scaleZ;
  world[at + 7] = trs[from + TRS_POSITION + 1];
  world[at + 8] = two * (x * z - w * y) * scaleX;
  world[at + 9] = two * (y * z + w * x) * scaleY;
  world[at + 10] = (1 - two * (x * x + y * y)) * scaleZ;
  world[at + 11] = trs[from + TRS_POSITION + 2];
  return scaleX * scaleY * scaleZ < 0;
}

/** Multiplies a slot's matrix by its parent's, from the left and in place. */
export function applyParent(world: Float32Array, slot: number, parentSlot: number): void {
  const at = slot * WORLD_LENGTH;
  const parentAt = parentSlot * WORLD_LENGTH;
  for (let column = 0; column < 4; column++) {
    const x = world[at + column];
    const y = world[at + 4 + column];
    const z = world[at + 8 + column];
    world[at + column] = world[parentAt] * x + world[parentAt + 1] * y + world[parentAt + 2] * z;
    world[at + 4 + column] = world[parentAt + 4] * x + world[parentAt + 5] * y + world[parentAt + 6] * z;
    world[at + 8 + column] = world[parentAt + 8] * x + world[parentAt + 9] * y + world[parentAt + 10] * z;
  }
  world[at + 3] += world[parentAt + 3];
  world[at + 7] += world[parentAt + 7];
  world[at + 11] += world[parentAt + 11];
}

export function isIdentity(world: Float32Array, slot: number): boolean {
  for (let index = 0; index < WORLD_LENGTH; index++) {
    const isDiagonal = index % 5 === 0;
    if (world[slot * WORLD_LENGTH + index] !== (isDiagonal ? 1 : 0)) return false;
  }
  return true;
}
