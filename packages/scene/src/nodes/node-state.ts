// What snapshots need of nodes, at a cost that does not depend on the size of the scene.
import { $markMoved, $page, $slot } from '../keys.js';
import { TRS_LENGTH } from '../math/trs.js';
import type { SceneNode } from './scene-node.js';

/** How often a subtree has entered a scene. A node's `$arrival` tells whether it was there at an earlier count. */
export const arrivals = { count: 0 };

/** Copies a node's position, rotation and scale: ten numbers. */
export function readTransform(node: SceneNode, values: Float64Array, at: number): void {
  const { local } = node[$page];
  const from = node[$slot] * TRS_LENGTH;
  for (let index = 0; index < TRS_LENGTH; index++) values[at + index] = local[from + index];
}

/** Sets what {@link readTransform} read, unchecked and in one write. If that changes nothing, no listener hears of it. */
export function writeTransform(node: SceneNode, values: Float64Array, at: number): void {
  const { local } = node[$page];
  const to = node[$slot] * TRS_LENGTH;
  let index = 0;
  while (index < TRS_LENGTH && Object.is(local[to + index], values[at + index])) index++;
  if (index === TRS_LENGTH) return;
  for (; index < TRS_LENGTH; index++) local[to + index] = values[at + index];
  node[$markMoved]();
}
