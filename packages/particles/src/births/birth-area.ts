const MAX = 3;
const STRETCH = 6;
const SPEED = 7;

/**
 * Bounds the births of living particles: where they were, how large and how fast. It keeps two generations and forgets
 * the older when its last particle has died, so a moving emitter's bounds follow it and no particle is visited twice.
 */
export class BirthArea {
  /** The box's least and greatest corner, the greatest scale and the greatest inherited speed. */
  #newer: Float64Array = empty(new Float64Array(8));
  #older: Float64Array = empty(new Float64Array(8));
  #olderCount = 0;

  /** Takes in a birth, from its rows in the table. */
  include(rows: Float32Array, at: number): void {
    const area = this.#newer;
    for (let axis = 0; axis < 3; axis++) {
      area[axis] = Math.min(area[axis], rows[at + axis * 4 + 3]);
      area[MAX + axis] = Math.max(area[MAX + axis], rows[at + axis * 4 + 3]);
    }
    includeStretch(area, STRETCH, rows, at);
    const speedSquared = rows[at + 12] * rows[at + 12] + rows[at + 13] * rows[at + 13] + rows[at + 14] * rows[at + 14];
    area[SPEED] = Math.max(area[SPEED], Math.sqrt(speedSquared));
  }

  move(axis: number, shift: number): void {
    for (const area of [this.#newer, this.#older]) {
      area[axis] += shift;
      area[MAX + axis] += shift;
    }
  }

  /** Notes that the oldest particles have gone. */
  retire(count: number, living: number): void {
    this.#olderCount -= count;
    if (this.#olderCount > 0) return;
    const spent = empty(this.#older);
    this.#older = living === 0 ? empty(this.#newer) : this.#newer;
    this.#newer = spent;
    this.#olderCount = living;
  }

  /** Fills `out` with a sphere's centre and radius, the greatest scale and the greatest speed. It needs a birth. */
  measure(out: Float64Array): void {
    const newer = this.#newer;
    const older = this.#older;
    let radiusSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const min = Math.min(newer[axis], older[axis]);
      const half = (Math.max(newer[MAX + axis], older[MAX + axis]) - min) / 2;
      out[axis] = min + half;
      radiusSquared += half * half;
    }
    out[3] = Math.sqrt(radiusSquared);
    out[4] = Math.max(newer[STRETCH], older[STRETCH]);
    out[5] = Math.max(newer[SPEED], older[SPEED]);
  }
}

/** Raises `out[to]` to the most that the 3x4 matrix at `rows[at]` lengthens any vector, or more if it shears. */
export function includeStretch(out: Float64Array, to: number, rows: Float32Array, at: number): void {
  // Gershgorin's bound on the eigenvalues of the matrix times its transpose.
  for (let row = at; row < at + 12; row += 4) {
    let sum = 0;
    for (let other = at; other < at + 12; other += 4) {
      sum += Math.abs(rows[row] * rows[other] + rows[row + 1] * rows[other + 1] + rows[row + 2] * rows[other + 2]);
    }
    out[to] = Math.max(out[to], Math.sqrt(sum));
  }
}

function empty(area: Float64Array): Float64Array {
  for (let axis = 0; axis < 3; axis++) {
    area[axis] = Infinity;
    area[MAX + axis] = -Infinity;
  }
  area[STRETCH] = area[SPEED] = 0;
  return area;
}
