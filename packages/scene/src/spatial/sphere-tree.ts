// A tree of boxes over many spheres, so that a search costs what lies near its edge and not what there is. It needs no
// pointers: the members are sorted along a space-filling curve, a leaf is the next 32 of them, and a node the next 8
// nodes of the level below. A subtree is therefore one run of members.
import { RadixSorter } from './radix-sort.js';
import { ABSURD_SIZE, SPHERE_LENGTH } from './world-sphere.js';

export const LEAF_SHIFT = 5;
export const BRANCH_SHIFT = 3;
/** The lowest x, y and z, and then the highest. */
export const BOX_LENGTH = 6;

const GRID_SIZE = 1 << 10;

export class SphereTree {
  /** Boxes, from the leaves up to the one root. Float64, since a sum that is rounded to float32 could cut into a sphere. */
  readonly levels: Float64Array[] = [];
  /** How many members it has room for. */
  readonly capacity: number;
  /** How often a leaf has grown. Boxes never shrink, so the tree is built again once this is high. */
  growths = 0;

  /** Puts the first `count` of `slots`, which are indices of `spheres`, in the tree's order. */
  constructor(slots: Int32Array, count: number, spheres: Float32Array) {
    sortAlongCurve(slots, count, spheres);
    const leafCount = (count >> LEAF_SHIFT) + (count >> (LEAF_SHIFT + 3)) + 1;
    this.capacity = leafCount << LEAF_SHIFT;
    for (let nodeCount = leafCount; ; nodeCount = Math.ceil(nodeCount / (1 << BRANCH_SHIFT))) {
      const boxes = new Float64Array(nodeCount * BOX_LENGTH).map((_, at) =>
        at % BOX_LENGTH < 3 ? Infinity : -Infinity,
      );
      this.levels.push(boxes);
      if (nodeCount === 1) break;
    }
    for (let member = 0; member < count; member++) this.include(member, slots[member], spheres);
    this.growths = 0;
  }

  /** Makes the boxes above a member hold it as it is now. */
  include(member: number, slot: number, spheres: Float32Array): void {
    const sphere = slot * SPHERE_LENGTH;
    const radius = spheres[sphere + 3];
    for (let level = 0, node = member >> LEAF_SHIFT; level < this.levels.length; level++, node >>= BRANCH_SHIFT) {
      const boxes = this.levels[level];
      let hasGrown = false;
      for (let axis = 0, at = node * BOX_LENGTH; axis < 3; axis++, at++) {
        const low = spheres[sphere + axis] - radius;
        const high = spheres[sphere + axis] + radius;
        if (low >= boxes[at] && high <= boxes[at + 3]) continue;
        // A NaN spreads to the root, where it makes every test inconclusive, which is safe.
        boxes[at] = Math.min(boxes[at], low);
        boxes[at + 3] = Math.max(boxes[at + 3], high);
        hasGrown = true;
      }
      if (!hasGrown) return;
      if (level === 0) this.growths++;
    }
  }
}

/** Morton order on a cubic grid over the spheres' centres. */
function sortAlongCurve(slots: Int32Array, count: number, spheres: Float32Array): void {
  const lows = [Infinity, Infinity, Infinity];
  const highs = [-Infinity, -Infinity, -Infinity];
  for (let member = 0; member < count; member++) {
    for (let axis = 0; axis < 3; axis++) {
      const centre = spheres[slots[member] * SPHERE_LENGTH + axis];
      // One stray member would put all the others in one cell.
      if (Math.abs(centre) > ABSURD_SIZE) continue;
      if (centre < lows[axis]) lows[axis] = centre;
      if (centre > highs[axis]) highs[axis] = centre;
    }
  }
  const cellsPerUnit = (GRID_SIZE - 1) / Math.max(highs[0] - lows[0], highs[1] - lows[1], highs[2] - lows[2]);
  const sorter = new RadixSorter(count);
  for (let member = 0; member < count; member++) {
    let key = 0;
    for (let axis = 0; axis < 3; axis++) {
      key |= spreadBits(((spheres[slots[member] * SPHERE_LENGTH + axis] - lows[axis]) * cellsPerUnit) | 0) << axis;
    }
    sorter.keys[member] = key;
    sorter.items[member] = slots[member];
  }
  sorter.sort(count);
  slots.set(sorter.items);
}

/** Puts two zeros after each of ten bits. */
function spreadBits(cell: number): number {
  let bits = (cell | (cell << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}
