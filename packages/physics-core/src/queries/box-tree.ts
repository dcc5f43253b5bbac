/** Where a search goes: all that is within `radius` of a line, along each axis. */
export interface Path {
  origin: ArrayLike<number>;
  direction: ArrayLike<number>;
  /** A search may shorten it as it goes. */
  length: number;
  radius: number;
}

/** The numbers of a box: its least corner, then its greatest. */
export const BOX_LENGTH = 6;
const LEAF_SIZE = 8;
/** From this depth on, lists are halved as they are, so that no spread of boxes makes a tree deep. */
const DEEPEST_SORT = 48;

interface Branch {
  box: number[];
  start: number;
  end: number;
  children: Branch[] | null;
}

function meets(boxes: ArrayLike<number>, at: number, { origin, direction, length, radius }: Path): boolean {
  let enters = 0;
  let leaves = length;
  for (let axis = 0; axis < 3; axis++) {
    const low = boxes[at + axis] - radius - origin[axis];
    const high = boxes[at + 3 + axis] + radius - origin[axis];
    const along = direction[axis];
    if (along === 0) {
      if (low > 0 || high < 0) return false;
    } else {
      enters = Math.max(enters, (along > 0 ? low : high) / along);
      leaves = Math.min(leaves, (along > 0 ? high : low) / along);
    }
  }
  return enters <= leaves;
}

/** A bounding volume hierarchy of boxes that stay where they are. */
export class BoxTree {
  readonly #boxes: ArrayLike<number>;
  readonly #order: Uint32Array;
  readonly #root: Branch;

  constructor(boxes: ArrayLike<number>) {
    this.#boxes = boxes;
    this.#order = new Uint32Array(boxes.length / BOX_LENGTH).map((_, index) => index);
    this.#root = this.#build(0, this.#order.length, 0);
  }

  /** Visits the index of each box that a path meets. */
  search(path: Path, visit: (index: number) => void, branch: Branch = this.#root): void {
    if (!meets(branch.box, 0, path)) return;
    if (branch.children) {
      for (const child of branch.children) this.search(path, visit, child);
      return;
    }
    for (let at = branch.start; at < branch.end; at++) {
      if (meets(this.#boxes, this.#order[at] * BOX_LENGTH, path)) visit(this.#order[at]);
    }
  }

  #build(start: number, end: number, depth: number): Branch {
    const boxes = this.#boxes;
    const order = this.#order;
    const box = [0, 0, 0, 0, 0, 0];
    let widest = 0;
    let splitAxis = 0;
    let split = 0;
    for (let axis = 0; axis < 3; axis++) {
      let [low, high, leastSum, mostSum] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let at = start; at < end; at++) {
        const from = boxes[order[at] * BOX_LENGTH + axis];
        const to = boxes[order[at] * BOX_LENGTH + 3 + axis];
        low = Math.min(low, from);
        high = Math.max(high, to);
        leastSum = Math.min(leastSum, from + to);
        mostSum = Math.max(mostSum, from + to);
      }
      box[axis] = low;
      box[3 + axis] = high;
      if (mostSum - leastSum > widest)
        [widest, splitAxis, split] = [mostSum - leastSum, axis, (leastSum + mostSum) / 2];
    }
    if (end - start <= LEAF_SIZE) return { box, start, end, children: null };

    let middle = start;
    for (let at = start; at < end && depth < DEEPEST_SORT; at++) {
      const index = order[at];
      if (boxes[index * BOX_LENGTH + splitAxis] + boxes[index * BOX_LENGTH + 3 + splitAxis] >= split) continue;
      order[at] = order[middle];
      order[middle++] = index;
    }
    if (middle === start || middle === end) middle = (start + end) >> 1;
    return { box, start, end, children: [this.#build(start, middle, depth + 1), this.#build(middle, end, depth + 1)] };
  }
}
