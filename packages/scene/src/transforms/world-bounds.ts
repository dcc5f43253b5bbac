import { type Bounds, emptyBounds, includePoints, includeTransformedBox } from '../math/bounds.js';
import type { Mesh } from '../nodes/mesh.js';
import type { SceneNode } from '../nodes/scene-node.js';
import { SubtreeCursor } from './subtree-cursor.js';

let idleCursor: SubtreeCursor | null = null;

/** Fills `out` with the world box around every mesh in a subtree. */
export function computeWorldBounds(root: SceneNode, out: Bounds): Bounds {
  // A subclass's `localBounds` may ask for bounds in turn.
  const cursor = idleCursor ?? new SubtreeCursor();
  idleCursor = null;
  emptyBounds(out);
  cursor.open(root, null, null);
  for (let node: SceneNode | null = root; node !== null; node = cursor.advance(node, true)) {
    const box = node.localBounds;
    const matrix = cursor.place(node);
    // Only a mesh has the property, and importing Mesh to test for it would be a cycle.
    const deformed = (node as Mesh).deformer?.computeWorldPositions(node as Mesh, null);
    if (deformed) includePoints(out, deformed);
    else if (box !== null) includeTransformedBox(out, box, matrix);
  }
  cursor.close();
  idleCursor = cursor;
  return out;
}
