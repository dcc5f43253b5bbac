import { BOX_LENGTH, BRANCH_SHIFT, LEAF_SHIFT, type SphereTree } from '../spatial/sphere-tree.js';
import { createBits, lowestSlot, setBit } from '../transforms/slot-bits.js';
import type { RaySpace } from './ray-space.js';

const box = { min: [0.5, 0.5, 0.5], max: [0.5, 0.5, 0.5] };

/** The members of a tree that a ray may meet. They are a set of bits, so they can be taken in their own order. */
export class TreeSearch {
  found: Int32Array = new Int32Array(0);

  constructor(readonly space: RaySpace) {}

  /** Empties {@link found}, with room for numbers below `end`. */
  clear(end: number): void {
    if (this.found.length << 5 < end) this.found = createBits(end);
    else this.found.fill(0, 0, (end + 31) >> 5);
  }

  /** Adds those of `members`, which are in the tree's order, whose leaf the ray meets. */
  search(tree: SphereTree, members: Int32Array, toRaySpace: Float64Array): void {
    this.#visit(tree, members, toRaySpace, tree.levels.length - 1, 0);
  }

  /** The first number that was found from `first` on; `end` if there is none below it. */
  next(first: number, end: number): number {
    for (let word = first >> 5, mask = -1 << first; word << 5 < end; word++, mask = -1) {
      const bits = this.found[word] & mask;
      if (bits !== 0) return Math.min(end, lowestSlot(word, bits));
    }
    return end;
  }

  #visit(tree: SphereTree, members: Int32Array, toRaySpace: Float64Array, level: number, node: number): void {
    const first = node << (LEAF_SHIFT + level * BRANCH_SHIFT);
    if (first >= members.length) return;
    const boxes = tree.levels[level];
    let isBounded = true;
    for (let axis = 0; axis < 3; axis++) {
      box.min[axis] = boxes[node * BOX_LENGTH + axis];
      box.max[axis] = boxes[node * BOX_LENGTH + 3 + axis];
      isBounded &&= Number.isFinite(box.max[axis] - box.min[axis]);
    }
    if (isBounded && this.space.missesBox(box, toRaySpace)) return;
    if (level === 0) {
      const end = Math.min(members.length, first + (1 << LEAF_SHIFT));
      for (let member = first; member < end; member++) setBit(this.found, members[member]);
      return;
    }
    for (let child = node << BRANCH_SHIFT; child < (node + 1) << BRANCH_SHIFT; child++) {
      this.#visit(tree, members, toRaySpace, level - 1, child);
    }
  }
}
