// Exported as the namespace `nodeState`: what saving and restoring need of nodes, at a cost that does not depend on the
// size of the scene.
import { $arrival, $hooks, $lend, $make, $markMoved, $page, $rank, $slot } from '../keys.js';
import { TRS_LENGTH } from '../math/trs.js';
import { arrivals } from './arrivals.js';
import type { NodePool } from './node-pool.js';
import type { SceneNode } from './scene-node.js';

export { type StepWatcher, stepWatchers } from '../services/step-watchers.js';
export { poolOf } from './node-pool.js';

/** How often a subtree has entered a scene so far. */
export function countArrivals(): number {
  return arrivals.count;
}

/** What {@link countArrivals} became when a node last entered a scene, which tells whether it was there at an earlier count. */
export function arrivalOf(node: SceneNode): number {
  return node[$arrival];
}

/** A number that is higher for a later sibling, and stays while the node keeps its place. */
export function rankOf(node: SceneNode): number {
  return node[$rank];
}

/** A node's `userData` if it has any. Reading that property would make one. */
export function peekUserData(node: SceneNode): Record<string, unknown> | null {
  return node[$hooks]?.userData ?? null;
}

/** Counts one of a pool's nodes as in use, as `acquire` would have. */
export function lend(pool: NodePool, node: SceneNode): void {
  pool[$lend](node);
}

/** Has a pool make a new node, even if some are idle, and counts it as in use. `call` names the caller in errors. */
export function lendNew<Node extends SceneNode>(pool: NodePool<Node>, call: string): Node {
  const node = pool[$make](call);
  pool[$lend](node);
  return node;
}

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
