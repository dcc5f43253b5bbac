import type { DetailLevel } from '@tickwork/scene';
import { SPHERE_LENGTH, withLength } from '@tickwork/scene/internal';
import { Batch } from '../batching/batch.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import type { GeometryResidency } from '../residency/geometry-residency.js';
import type { DrawList } from '../visibility/draw-list.js';
import type { Viewpoint } from '../visibility/viewpoint.js';

// What `split` sorts from.
let listedSlots: Int32Array = /* @__PURE__ */ new Int32Array(0);
let listedLevels: Int32Array = /* @__PURE__ */ new Int32Array(0);

/** A batch for each level of detail. They have no members: each view deals the first one's out among them. */
export class DetailBatches {
  /** The batch itself, and then one for each level; null for a level that draws nothing. */
  readonly batches: (Batch | null)[];
  readonly #squaredSizes: Float64Array;
  readonly #starts: Int32Array;

  constructor(
    batch: Batch,
    readonly levels: readonly DetailLevel[],
    geometries: GeometryResidency,
  ) {
    const simpler = levels.map(({ primitive }) =>
      primitive === null || primitive.disposed ? null : new Batch({ ...batch, geometry: geometries.get(primitive) }),
    );
    this.batches = [batch, ...simpler];
    this.#squaredSizes = Float64Array.from(levels, ({ screenSize }) => screenSize * screenSize);
    this.#starts = new Int32Array(this.batches.length);
  }

  /** Follows changes to the levels' geometry. */
  refresh(): void {
    for (let level = 1; level < this.batches.length; level++) this.batches[level]?.refresh();
  }

  /** The index in {@link batches} for a slot whose sphere is up to date. Distance decides, so turning changes nothing. */
  choose(spheres: Float32Array, slot: number, { origin, projection }: Viewpoint): number {
    const at = slot * SPHERE_LENGTH;
    const x = spheres[at] - origin[0];
    const y = spheres[at + 1] - origin[1];
    const z = spheres[at + 2] - origin[2];
    const squaredDistance = projection[11] === 0 ? 1 : x * x + y * y + z * z;
    const size = spheres[at + 3] * projection[5];
    const limits = this.#squaredSizes;
    let level = 0;
    while (level < limits.length && size * size < limits[level] * squaredDistance) level++;
    return level;
  }

  /** Sorts the slots that were listed from `first` on by their level, and adds a draw for each level. */
  split(
    spheres: Float32Array,
    viewpoint: Viewpoint,
    instances: FrameStream<Uint32Array>,
    first: number,
    draws: DrawList,
  ): void {
    const { data } = instances;
    const count = instances.length - first;
    if (count > listedSlots.length) {
      listedSlots = withLength(listedSlots, 2 * count);
      listedLevels = withLength(listedLevels, 2 * count);
    }
    const starts = this.#starts.fill(0);
    for (let index = 0; index < count; index++) {
      listedSlots[index] = data[first + index];
      listedLevels[index] = this.choose(spheres, listedSlots[index], viewpoint);
      starts[listedLevels[index]]++;
    }
    for (let level = 0, start = first; level < starts.length; level++) {
      const batch = this.batches[level];
      const size = starts[level];
      if (batch !== null) draws.add(batch, start, size);
      starts[level] = start;
      start += size;
    }
    for (let index = 0; index < count; index++) data[starts[listedLevels[index]]++] = listedSlots[index];
  }
}
