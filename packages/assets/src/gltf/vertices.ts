import type { JsonValue } from '../files/json-value.js';
import type { AccessorData } from './accessors.js';
import type { ModelReader } from './model-reader.js';

/** Below this, measuring and uploading vertices that are not drawn costs less than copying those that are. */
const FEWEST_VERTICES_TO_NARROW = 256;

export interface Selection {
  /** The file's number of each vertex that is kept. */
  readonly vertices: Uint32Array;
  /** The indices, counting through `vertices`. */
  readonly indices: Uint32Array;
}

/** The vertices that `indices` use, in order of first use; null unless they are at most half of `total`. */
function selectUsed(indices: ArrayLike<number>, total: number): Selection | null {
  let lowest = Infinity;
  let highest = 0;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] < lowest) lowest = indices[at];
    if (indices[at] > highest) highest = indices[at];
  }
  // An index past the end is found when the primitive is made.
  if (highest >= total) return null;
  const vertices = new Uint32Array(Math.min(indices.length, total >>> 1));
  const renumbered = new Uint32Array(indices.length);
  // One more than each vertex's new number, so that 0 is a vertex that has none yet.
  const places = new Uint32Array(highest - lowest + 1);
  let count = 0;
  for (let at = 0; at < indices.length; at++) {
    const vertex = indices[at];
    if (places[vertex - lowest] === 0) {
      if (count === vertices.length) return null;
      vertices[count++] = vertex;
      places[vertex - lowest] = count;
    }
    renumbered[at] = places[vertex - lowest] - 1;
  }
  return { vertices: vertices.subarray(0, count), indices: renumbered };
}

/**
 * The vertices of one primitive. Some exporters give every primitive the whole model's; one that draws a small part of
 * them gets only that part, so that its bounds are tight and quick to measure.
 */
export class Vertices {
  readonly count: number;
  /** Whether only some of the file's vertices are kept. */
  readonly isNarrowed: boolean;
  /** Ends the keys of shared geometry. */
  readonly key: string;

  readonly #reader: ModelReader;
  readonly #total: number;
  readonly #selection: Selection | null;

  /**
   * @param origin Tells apart the sources that extensions supply accessors from, and any given `selection`.
   */
  constructor(
    reader: ModelReader,
    total: number,
    indices: JsonValue,
    origin: string,
    selection: Selection | null = null,
  ) {
    const { accessors, file } = reader;
    this.#reader = reader;
    this.#total = total;
    this.#selection = selection;
    const use = indices.exists ? `${indices.integer()} of ${total}` : '';
    if (!selection && use && total >= FEWEST_VERTICES_TO_NARROW && !file.wideIndices.has(use)) {
      const accessor = accessors.readIndices(indices, 'SCALAR');
      reader.spend(accessor.count, indices);
      const values = accessor.stride === 1 ? accessor.data : accessors.pack(accessor, indices);
      this.#selection = selectUsed(values, total);
      if (!this.#selection) file.wideIndices.add(use);
    }
    this.count = this.#selection?.vertices.length ?? total;
    this.isNarrowed = this.#selection !== null;
    this.key = `${origin} ${total} ${this.isNarrowed ? `within ${indices.value}` : ''}`;
  }

  /** Throws unless an accessor has an element for each of the file's vertices. */
  requireAll(reference: JsonValue): void {
    const count = this.#reader.accessors.countOf(reference);
    if (count < this.#total) reference.fail(`it has ${count} elements, but POSITION has ${this.#total}.`);
  }

  /** An accessor's elements for these vertices. */
  read(reference: JsonValue, shapes: readonly string[]): AccessorData {
    this.requireAll(reference);
    const { accessors } = this.#reader;
    const accessor = accessors.read(reference, shapes);
    if (this.#selection) return accessors.select(accessor, this.#selection.vertices, reference);
    if (accessor.count === this.#total) return accessor;
    return { ...accessor, count: this.#total, data: accessor.data.subarray(0, this.#total * accessor.stride) };
  }

  /** The primitive's indices, counting through these vertices. */
  readIndices(reference: JsonValue): AccessorData {
    const data = this.#selection?.indices;
    if (!data) return this.#reader.accessors.readIndices(reference, 'SCALAR');
    return { data, count: data.length, components: 1, offset: 0, stride: 1, normalized: false };
  }
}
