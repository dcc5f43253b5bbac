import { referenceCount } from '@tickwork/lifetime';
import type { SceneNode } from '@tickwork/scene';

/** Whether nothing counts the top of a node's hierarchy, as a pool or the loader of a level would. */
export function isUnheld(node: SceneNode): boolean {
  let root = node;
  while (root.parent !== null) root = root.parent;
  return referenceCount(root) === 0;
}
