// A float32 holds 6,000 km to half a metre. Where a child's position takes it back from so far away, that error is all
// that is left of the sum, so such a child is placed again in float64.
import { $hooks, $page, $slot } from '../keys.js';
import { TRS_LENGTH, TRS_POSITION } from '../math/trs.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from './pose-store.js';
import { computeWorldMatrix } from './world-matrix.js';
import { WORLD_LENGTH } from './world-rows.js';

/** Within this distance a float32 is good to a quarter of a millimetre. */
export const PRECISE_REACH = 4096;

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Whether a slot lies much nearer to the origin of `world` than its far parent does. */
export function hasCancelled(world: Float32Array, slot: number, parentSlot: number): boolean {
  const parentAt = parentSlot * WORLD_LENGTH;
  const parentReach = Math.abs(world[parentAt + 3]) + Math.abs(world[parentAt + 7]) + Math.abs(world[parentAt + 11]);
  if (parentReach < PRECISE_REACH) return false;
  const at = slot * WORLD_LENGTH;
  return parentReach > 2 * (Math.abs(world[at + 3]) + Math.abs(world[at + 7]) + Math.abs(world[at + 11]));
}

export class PrecisePlacer {
  /** The point of the world from which positions are counted. */
  readonly anchor: Float64Array = new Float64Array(3);

  #poses: PoseStore | null = null;
  /** Siblings tend to come together, so the last parent's matrix is kept. */
  readonly #parentMatrix = new Float64Array(16);
  #parentSlot = -1;

  /** Starts a pass, during which no node moves. */
  begin(poses: PoseStore | null): void {
    this.#poses = poses;
    this.#parentSlot = -1;
  }

  /** Rewrites a node's position in `world`. */
  place(world: Float32Array, node: SceneNode, isBlended: boolean): void {
    const { parent, [$slot]: slot } = node;
    const matrix = this.#parentMatrix;
    if (parent === null || parent[$slot] !== this.#parentSlot) {
      matrix.set(parent === null ? IDENTITY : computeWorldMatrix(parent, this.#poses));
      this.#parentSlot = parent === null ? -1 : parent[$slot];
    }
    const pose = isBlended ? node[$hooks]?.pose : null;
    const trs = pose ? pose.values : node[$page].local;
    const from = (pose ? 0 : slot * TRS_LENGTH) + TRS_POSITION;
    for (let axis = 0; axis < 3; axis++) {
      const offset = matrix[axis] * trs[from] + matrix[4 + axis] * trs[from + 1] + matrix[8 + axis] * trs[from + 2];
      world[slot * WORLD_LENGTH + axis * 4 + 3] = matrix[12 + axis] - this.anchor[axis] + offset;
    }
  }
}
