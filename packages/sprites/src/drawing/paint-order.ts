import type { SceneNode } from '@tickwork/scene';
import type { $paintSheet } from '../keys.js';
import type { Node2D } from '../nodes/node-2d.js';

/** Any node, with what only 2D nodes have. Importing Node2D to test for it would be a cycle. */
export type AnyNode = SceneNode & Partial<Pick<Node2D, typeof $paintSheet | 'zIndex' | 'sortByY'>>;

/**
 * The children of a node from back to front; null if that is simply their own order.
 * @param down 1 where Y points down, and -1 where it points up.
 */
export function sortChildren(parent: AnyNode, down: number): AnyNode[] | null {
  let child: AnyNode | null = parent.firstChild;
  while (child !== null && !child.zIndex) child = child.nextSibling;
  if (child === null && !parent.sortByY) return null;
  const weight = parent.sortByY ? down : 0;
  return (parent.children as AnyNode[]).toSorted((one, other) => compareSiblings(one, other, weight));
}

export function compareSiblings(one: AnyNode, other: AnyNode, weightOfY: number): number {
  return (one.zIndex ?? 0) - (other.zIndex ?? 0) || (one.y - other.y) * weightOfY;
}
