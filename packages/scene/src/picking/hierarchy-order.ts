import type { SceneNode } from '../nodes/scene-node.js';

export function depthOf(node: SceneNode): number {
  let depth = 0;
  for (let ancestor = node.parent; ancestor !== null; ancestor = ancestor.parent) depth++;
  return depth;
}

/** Below 0 if a walk of their hierarchy, parents first, meets `one` before `other`. */
export function compareInHierarchy(one: SceneNode, other: SceneNode): number {
  const deeperBy = depthOf(one) - depthOf(other);
  let first = one;
  let second = other;
  for (let level = 0; level < deeperBy; level++) first = first.parent as SceneNode;
  for (let level = 0; level > deeperBy; level--) second = second.parent as SceneNode;
  if (first === second) return deeperBy;
  while (first.parent !== second.parent) {
    first = first.parent as SceneNode;
    second = second.parent as SceneNode;
  }
  // From both at once, so that near siblings are told apart soon.
  let afterFirst = first.nextSibling;
  let afterSecond = second.nextSibling;
  while (afterFirst !== second && afterSecond !== null) {
    if (afterSecond === first || afterFirst === null) return 1;
    afterFirst = afterFirst.nextSibling;
    afterSecond = afterSecond.nextSibling;
  }
  return -1;
}
