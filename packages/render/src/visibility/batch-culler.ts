import type { Batch } from '../batching/batch.js';
import { BOX_LENGTH, BRANCH_SHIFT, LEAF_SHIFT, type SlotData } from '../batching/batch-tree.js';
import type { SettledBatch } from '../batching/settled-batch.js';
import { SPHERE_LENGTH } from '../batching/world-sphere.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import type { DrawList } from './draw-list.js';
import { classifyBox, type Frustum, INSIDE, OUTSIDE, touchesSphere } from './frustum.js';

/** What decides whether a mesh is seen. */
export interface Viewpoint {
  readonly frustum: Frustum;
  readonly layers: number;
}

/** A run of visible slots at least this long gets a draw of its own, which is cheaper than copying it. */
const SHORTEST_DIRECT_RUN = 2048;

/** Lists the visible meshes of one batch. They are the same with a tree and without. */
export class BatchCuller {
  readonly #instances: FrameStream<Uint32Array>;
  /** Members that are known to be visible and have not been listed yet. */
  #runFirst = 0;
  #runEnd = 0;

  constructor(instances: FrameStream<Uint32Array>) {
    this.#instances = instances;
  }

  cull(data: SlotData, batch: Batch, viewpoint: Viewpoint, draws: DrawList): void {
    const first = this.#instances.length;
    if (batch.settled === null) {
      this.#testEach(data, batch, viewpoint, 0, batch.count);
    } else {
      this.#visit(data, batch, viewpoint, draws, batch.settled.tree.levels.length - 1, 0);
      this.#endRun(batch, draws);
    }
    if (this.#instances.length > first) draws.add(batch, first, this.#instances.length - first);
  }

  #visit(data: SlotData, batch: Batch, viewpoint: Viewpoint, draws: DrawList, level: number, node: number): void {
    const shift = LEAF_SHIFT + level * BRANCH_SHIFT;
    const first = node << shift;
    if (first >= batch.count) return;
    const { boxes, commonLayers } = (batch.settled as SettledBatch).tree.levels[level];
    const place = classifyBox(viewpoint.frustum.planes, boxes, node * BOX_LENGTH);
    if (place === OUTSIDE) return;
    const end = Math.min(batch.count, (node + 1) << shift);
    if (place === INSIDE && (commonLayers[node] & viewpoint.layers) !== 0) {
      if (first !== this.#runEnd) {
        this.#endRun(batch, draws);
        this.#runFirst = first;
      }
      this.#runEnd = end;
    } else if (level === 0) {
      this.#testEach(data, batch, viewpoint, first, end);
    } else {
      for (let child = node << BRANCH_SHIFT; child < (node + 1) << BRANCH_SHIFT; child++) {
        this.#visit(data, batch, viewpoint, draws, level - 1, child);
      }
    }
  }

  #endRun(batch: Batch, draws: DrawList): void {
    const count = this.#runEnd - this.#runFirst;
    if (count >= SHORTEST_DIRECT_RUN || count === batch.count) {
      draws.add(batch, this.#runFirst, count, batch.settled?.slotTable.buffer);
    } else {
      const { slots } = batch;
      const visible = this.#instances.reserve(count);
      const shift = this.#instances.length - this.#runFirst;
      for (let member = this.#runFirst; member < this.#runEnd; member++) visible[shift + member] = slots[member];
      this.#instances.length += count;
    }
    this.#runFirst = this.#runEnd = 0;
  }

  #testEach({ spheres, layers }: SlotData, { slots }: Batch, viewpoint: Viewpoint, first: number, end: number): void {
    const { planes } = viewpoint.frustum;
    const seenLayers = viewpoint.layers;
    const visible = this.#instances.reserve(end - first);
    let length = this.#instances.length;
    for (let member = first; member < end; member++) {
      const slot = slots[member];
      if ((layers[slot] & seenLayers) !== 0 && touchesSphere(planes, spheres, slot * SPHERE_LENGTH))
        visible[length++] = slot;
    }
    this.#instances.length = length;
  }
}
