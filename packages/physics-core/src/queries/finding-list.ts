import type { BodyRecord } from '../bodies/records.js';
import type { Finding } from '../rapier/search-types.js';

/** A distance, a point and a normal. */
const ROW = 7;

/** The nearest finding for each body. They are rows of numbers, since collecting an object for each costs more than the search. */
export class FindingList {
  readonly #rows = new Map<BodyRecord, number>();
  #values = new Float64Array(8 * ROW);

  /** Keeps a finding unless its body has a nearer one, and empties it for the next. */
  take(finding: Finding): void {
    const { body, distance, point, normal } = finding;
    if (body === null) return;
    finding.body = null;
    const known = this.#rows.get(body);
    if (known !== undefined && this.#values[known] <= distance) return;
    const at = known ?? this.#rows.size * ROW;
    if (at === this.#values.length) {
      const grown = new Float64Array(2 * at);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#rows.set(body, at);
    this.#values[at] = distance;
    for (let axis = 0; axis < 3; axis++) {
      this.#values[at + 1 + axis] = point[axis];
      this.#values[at + 4 + axis] = normal[axis];
    }
  }

  /** Nearest first, and then in the order in which they entered the world. */
  listBodies(): BodyRecord[] {
    const bodies = [...this.#rows.keys()];
    const values = this.#values;
    const nearerFirst = (one: number, other: number): number => {
      if (values[one * ROW] === values[other * ROW]) return bodies[one].state.serial - bodies[other].state.serial;
      return values[one * ROW] < values[other * ROW] ? -1 : 1;
    };
    return [...bodies.keys()].sort(nearerFirst).map((row) => bodies[row]);
  }

  /** Fills all of `out` but its body. */
  read(body: BodyRecord, out: Finding): Finding {
    const at = this.#rows.get(body) as number;
    out.distance = this.#values[at];
    for (let axis = 0; axis < 3; axis++) {
      out.point[axis] = this.#values[at + 1 + axis];
      out.normal[axis] = this.#values[at + 4 + axis];
    }
    return out;
  }
}
