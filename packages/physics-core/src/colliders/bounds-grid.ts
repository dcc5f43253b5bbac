/** A box along the world's axes: its least corner, then its greatest. */
export type Bounds = Float64Array;

/** Writes the bounds of a sphere that moves from one point to another. */
export function boundPath(out: Bounds, from: ArrayLike<number>, to: ArrayLike<number>, radius: number): Bounds {
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = Math.min(from[axis], to[axis]) - radius;
    out[3 + axis] = Math.max(from[axis], to[axis]) + radius;
  }
  return out;
}

export function boundsMeet(a: Bounds, b: Bounds): boolean {
  return a[1] <= b[4] && b[1] <= a[4] && a[0] <= b[3] && b[0] <= a[3] && a[2] <= b[5] && b[2] <= a[5];
}

interface Entry<Item> {
  item: Item;
  bounds: Bounds;
  level: Level<Item>;
  cell: number;
  /** Its place in its level's list. */
  index: number;
}

/** The items that are no larger than one size of cell, each filed under the cell of its least corner. */
interface Level<Item> {
  size: number;
  /** Holds all that it ever held. */
  bounds: Bounds;
  entries: Entry<Item>[];
  cells: Map<number, Entry<Item>[]>;
}

/** Cells repeat after this many along an axis, which only adds candidates. */
const PERIOD = 1024;

const keyOf = (x: number, y: number, z: number): number =>
  ((x & (PERIOD - 1)) * PERIOD + (y & (PERIOD - 1))) * PERIOD + (z & (PERIOD - 1));

const range = /* @__PURE__ */ new Float64Array(6);

/** Finds items of any size by their bounds. Unlike the solver's tree it is up to date between steps. */
export class BoundsGrid<Item> {
  readonly #entries = new Map<Item, Entry<Item>>();
  #levels: Level<Item>[] = [];

  get size(): number {
    return this.#entries.size;
  }

  /** Adds or moves an item. */
  set(item: Item, bounds: Bounds): void {
    const old = this.#entries.get(item);
    if (old) this.#unfile(old);
    const extent = Math.max(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]);
    let size = 1 / 64;
    while (size < extent) size *= 2;
    let level = this.#levels.find((candidate) => candidate.size === size);
    if (!level) {
      level = { size, bounds: bounds.slice(), entries: [], cells: new Map() };
      this.#levels.push(level);
    }
    for (let axis = 0; axis < 3; axis++) {
      level.bounds[axis] = Math.min(level.bounds[axis], bounds[axis]);
      level.bounds[3 + axis] = Math.max(level.bounds[3 + axis], bounds[3 + axis]);
    }
    const cell = keyOf(Math.floor(bounds[0] / size), Math.floor(bounds[1] / size), Math.floor(bounds[2] / size));
    const entry = { item, bounds: old?.bounds ?? new Float64Array(6), level, cell, index: level.entries.length };
    entry.bounds.set(bounds);
    this.#entries.set(item, entry);
    level.entries.push(entry);
    if (!level.cells.get(cell)?.push(entry)) level.cells.set(cell, [entry]);
  }

  delete(item: Item): void {
    const entry = this.#entries.get(item);
    if (entry) this.#unfile(entry);
    this.#entries.delete(item);
  }

  /** Fills `out` with the items that meet some bounds, in an order that must not matter. */
  find(bounds: Bounds, out: Item[]): Item[] {
    // Setting the length to 0 would give up the array's memory.
    while (out.length > 0) out.pop();
    for (const level of this.#levels) if (boundsMeet(level.bounds, bounds)) this.#search(level, bounds, out);
    return out;
  }

  #search({ size, bounds: whole, entries, cells }: Level<Item>, bounds: Bounds, out: Item[]): void {
    // A few are quicker to try one by one.
    const isFew = entries.length <= 8;
    let count = 1;
    for (let axis = 0; axis < 3 && !isFew; axis++) {
      range[axis] = Math.floor(Math.max(bounds[axis] - size, whole[axis]) / size);
      range[3 + axis] = Math.floor(Math.min(bounds[3 + axis], whole[3 + axis]) / size);
      count *= range[3 + axis] - range[axis] + 1;
    }
    if (isFew || count >= Math.min(entries.length, PERIOD)) {
      for (const entry of entries) if (boundsMeet(entry.bounds, bounds)) out.push(entry.item);
      return;
    }
    for (let x = range[0]; x <= range[3]; x++) {
      for (let y = range[1]; y <= range[4]; y++) {
        for (let z = range[2]; z <= range[5]; z++) {
          const cell = cells.get(keyOf(x, y, z));
          if (cell) for (const entry of cell) if (boundsMeet(entry.bounds, bounds)) out.push(entry.item);
        }
      }
    }
  }

  #unfile(entry: Entry<Item>): void {
    const { level } = entry;
    const cell = level.cells.get(entry.cell) as Entry<Item>[];
    cell.splice(cell.indexOf(entry), 1);
    if (cell.length === 0) level.cells.delete(entry.cell);
    const last = level.entries.pop() as Entry<Item>;
    if (last !== entry) {
      last.index = entry.index;
      level.entries[last.index] = last;
    }
    if (level.entries.length === 0) this.#levels = this.#levels.filter((other) => other !== level);
  }
}
