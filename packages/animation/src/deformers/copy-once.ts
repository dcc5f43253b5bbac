import type { SceneNode } from '@tickwork/scene';

/** The map that one `clone()` makes from each node to its copy. */
export type NodeCopies = ReadonlyMap<SceneNode, SceneNode>;

const madeByClone = /* @__PURE__ */ new WeakMap<NodeCopies, Map<object, object>>();

/** Copies an object once in each `clone()`, so that what meshes share, their copies share too. */
export function copyOnce<T extends object>(copies: NodeCopies, original: T, make: () => T): T {
  const made = madeByClone.get(copies) ?? new Map<object, object>();
  madeByClone.set(copies, made);
  if (!made.has(original)) made.set(original, make());
  return made.get(original) as T;
}
