import * as mat4 from 'gl-matrix/esm/mat4.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from './pose-store.js';
import { composeLocal, computeWorldMatrix } from './world-matrix.js';

/** Matrices for a hierarchy deeper than this are not kept between walks. */
const KEPT_LEVELS = 64;

const localMatrix = /* @__PURE__ */ new Float64Array(16);

/** Walks a subtree, parents first, and works out in float64 only the matrices that are asked for. */
export class SubtreeCursor {
  /** One for the root's parent, and one for each level from the root to the current node. */
  readonly #matrices: Float64Array[] = [new Float64Array(16)];
  #depth = 0;
  #poses: PoseStore | null = null;

  /** The matrix of the current node's parent. */
  get parentMatrix(): Float64Array {
    return this.#matrices[this.#depth];
  }

  /** Starts at `root`. Matrices lead to world space, or on from there through `fromWorld`. */
  open(root: SceneNode, poses: PoseStore | null, fromWorld: Float64Array | null): void {
    const base = this.#matrices[0];
    if (root.parent === null) mat4.identity(base);
    else base.set(computeWorldMatrix(root.parent, poses));
    if (fromWorld !== null) mat4.multiply(base, fromWorld, base);
    this.#depth = 0;
    this.#poses = poses;
  }

  /** The matrix of the current node. Its children's depend on it, so call this before descending. */
  place(node: SceneNode): Float64Array {
    const matrices = this.#matrices;
    if (matrices.length === this.#depth + 1) matrices.push(new Float64Array(16));
    composeLocal(localMatrix, node, this.#poses);
    mat4.multiply(matrices[this.#depth + 1], matrices[this.#depth], localMatrix);
    return matrices[this.#depth + 1];
  }

  /** Moves on from the current node, to its children if `descend` is set. Returns null at the end. */
  advance(current: SceneNode, descend: boolean): SceneNode | null {
    if (descend && current.firstChild !== null) {
      this.#depth++;
      return current.firstChild;
    }
    for (let node: SceneNode | null = current; node !== null && this.#depth > 0; node = node.parent) {
      if (node.nextSibling !== null) return node.nextSibling;
      this.#depth--;
    }
    return null;
  }

  /** Lets go of what the walk used. */
  close(): void {
    this.#poses = null;
    if (this.#matrices.length > KEPT_LEVELS) this.#matrices.length = KEPT_LEVELS;
  }
}
