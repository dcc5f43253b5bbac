import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { BOX_LENGTH, BoxTree, type Path } from './box-tree.js';

/** One placing of a body. A later one makes it stale. */
interface Entry {
  body: BodyRecord;
  /** The body's place in the set. */
  rank: number;
  isFiled: boolean;
}

/** So many are quicker to look through than to file. */
const MOST_LOOSE = 16;
/** Allows for the rounding of a body's reach. */
const MARGIN = 1.001;

const offset = /* @__PURE__ */ new Float64Array(3);

/**
 * The bodies that were put somewhere since the last step. Placings and searches take turns, as when a crowd walks, so
 * they are filed in trees of doubling sizes, and only when a search needs that.
 */
export class DisplacedBodies {
  readonly #entries = new Map<BodyRecord, Entry>();
  #loose: Entry[] = [];
  #trees: { entries: Entry[]; tree: BoxTree }[] = [];
  #nextRank = 0;

  get size(): number {
    return this.#entries.size;
  }

  [Symbol.iterator](): Iterator<BodyRecord> {
    return this.#entries.keys();
  }

  has(body: BodyRecord): boolean {
    return this.#entries.has(body);
  }

  /** Call it again whenever the body's place or reach has changed. */
  add(body: BodyRecord): void {
    const earlier = this.#entries.get(body);
    if (earlier && !earlier.isFiled) return;
    const entry = { body, rank: earlier?.rank ?? this.#nextRank++, isFiled: false };
    this.#entries.set(body, entry);
    this.#loose.push(entry);
  }

  delete(body: BodyRecord): void {
    this.#entries.delete(body);
  }

  clear(): void {
    this.#entries.clear();
    this.#loose = [];
    this.#trees = [];
    this.#nextRank = 0;
  }

  /** The bodies that may come within a path's radius of it, in an order that does not depend on earlier searches. */
  findNear(path: Path): BodyRecord[] {
    if (this.#loose.length > MOST_LOOSE) this.#file();
    const near = this.#loose.filter((entry) => this.#isNear(entry, path));
    for (const { entries, tree } of this.#trees) {
      tree.search(path, (index) => this.#isNear(entries[index], path) && near.push(entries[index]));
    }
    return near.sort((one, another) => one.rank - another.rank).map(({ body }) => body);
  }

  #isNear(entry: Entry, { origin, direction, length, radius }: Path): boolean {
    const { placedAt, reach } = entry.body.state;
    vec3.subtract(offset, placedAt, origin as number[]);
    const along = Math.min(Math.max(vec3.dot(offset, direction as number[]), 0), length);
    vec3.scaleAndAdd(offset, offset, direction as number[], -along);
    const range = reach * MARGIN + radius;
    return vec3.squaredLength(offset) <= range * range && this.#entries.get(entry.body) === entry;
  }

  #file(): void {
    let entries = this.#loose;
    this.#loose = [];
    for (let last = this.#trees.at(-1); last && last.entries.length < 2 * entries.length; last = this.#trees.at(-1)) {
      entries = entries.concat(last.entries);
      this.#trees.pop();
    }
    entries = entries.filter((entry) => this.#entries.get(entry.body) === entry);
    const boxes = new Float64Array(entries.length * BOX_LENGTH);
    entries.forEach((entry, index) => {
      const { placedAt, reach } = entry.body.state;
      entry.isFiled = true;
      for (let axis = 0; axis < 3; axis++) {
        boxes[index * BOX_LENGTH + axis] = placedAt[axis] - reach * MARGIN;
        boxes[index * BOX_LENGTH + 3 + axis] = placedAt[axis] + reach * MARGIN;
      }
    });
    if (entries.length > 0) this.#trees.push({ entries, tree: new BoxTree(boxes) });
  }
}
