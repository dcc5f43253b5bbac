// A tree over the triangles of each large primitive that rays keep meeting.
import type { Primitive } from '../geometry/primitive.js';
import { cornerOffset } from '../geometry/topology.js';
import type { Resource } from '../resource.js';
import { SphereTree } from '../spatial/sphere-tree.js';
import { coverRounding, SPHERE_LENGTH } from '../spatial/world-sphere.js';

const FEWEST_TRIANGLES = 512;
/** Building a tree costs about as much as this many scans, so a primitive that often changes never gets one. */
const SCANS_BEFORE_TREE = 8;

export interface TriangleIndex {
  readonly tree: SphereTree;
  /** In the tree's order. */
  readonly triangles: Int32Array;
}

/** A primitive's index, or how often it was scanned without one since it last changed. */
const states = /* @__PURE__ */ new WeakMap<Resource, TriangleIndex | number>();

/** Null if the triangles are to be tested one by one. */
export function obtainTriangleIndex(primitive: Primitive): TriangleIndex | null {
  if (primitive.triangleCount < FEWEST_TRIANGLES) return null;
  const state = states.get(primitive) ?? 0;
  if (typeof state !== 'number') return state;
  primitive.onChange.add(forget);
  const index = state < SCANS_BEFORE_TREE ? null : buildIndex(primitive);
  states.set(primitive, index ?? state + 1);
  return index;
}

function forget(primitive: Resource): void {
  states.delete(primitive);
}

function buildIndex(primitive: Primitive): TriangleIndex {
  const { buffer, offset, stride } = primitive.getAttribute('position');
  const { drawFirst, triangleCount } = primitive;
  const positions = buffer.data;
  const indices = primitive.indices?.data;
  const isStrip = primitive.topology === 'triangle-strip';
  const triangles = new Int32Array(triangleCount);
  const spheres = new Float32Array(triangleCount * SPHERE_LENGTH);
  for (let triangle = 0; triangle < triangleCount; triangle++) {
    const at = triangle * SPHERE_LENGTH;
    triangles[triangle] = triangle;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let corner = 0; corner < 3; corner++) {
        const index = drawFirst + cornerOffset(isStrip, triangle, corner);
        const coordinate = positions[offset + (indices === undefined ? index : indices[index]) * stride + axis];
        low = Math.min(low, coordinate);
        high = Math.max(high, coordinate);
      }
      spheres[at + axis] = (low + high) / 2;
      // The tree takes the cube about each sphere, so the longest half side will do.
      spheres[at + 3] = Math.max(spheres[at + 3], (high - low) / 2);
    }
    coverRounding(spheres, at);
  }
  return { tree: new SphereTree(triangles, triangleCount, spheres), triangles };
}
