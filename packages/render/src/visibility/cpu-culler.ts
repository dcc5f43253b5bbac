import { lowestSlot } from '@tickwork/scene/internal';
import type { Batch } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import { SPHERE_LENGTH } from '../batching/world-sphere.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import { BatchCuller, type Viewpoint } from './batch-culler.js';
import type { DrawList } from './draw-list.js';
import { touchesSphere } from './frustum.js';
import { RadixSorter } from './radix-sort.js';

/** A viewpoint from which blended meshes are sorted. */
export interface Eye extends Viewpoint {
  /** From world space to view space. */
  readonly viewMatrix: Float64Array;
}

const floatValue = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Int32Array(floatValue.buffer);

/** Finds the meshes that a view sees, and lists their slots in the order of drawing. */
export class CpuCuller {
  readonly #instances: FrameStream<Uint32Array>;
  readonly #batches: BatchCuller;
  #sorter = new RadixSorter(0);

  constructor(instances: FrameStream<Uint32Array>) {
    this.#instances = instances;
    this.#batches = new BatchCuller(instances);
  }

  /** Lists opaque meshes batch by batch, and then blended ones from far to near. */
  cull(scene: ResidentScene, viewpoint: Eye, draws: DrawList): void {
    const { list } = scene.batches;
    let blendedCount = 0;
    let hasOrders = false;
    for (let index = 0; index < list.length; index++) {
      const batch = list[index];
      if (batch.isBlended) {
        blendedCount += batch.count;
        hasOrders ||= batch.renderOrder !== 0;
      } else {
        this.#batches.cull(scene, batch, viewpoint, draws);
      }
    }
    if (blendedCount === 0) return;
    if (blendedCount > this.#sorter.items.length) this.#sorter = new RadixSorter(2 * blendedCount);
    this.#listBlended(scene, this.#sortBlended(scene, viewpoint, hasOrders), draws);
  }

  /** Lists the meshes that cast shadows, in any order. */
  cullCasters(scene: ResidentScene, viewpoint: Viewpoint, draws: DrawList): void {
    const { list } = scene.batches;
    for (let index = 0; index < list.length; index++) {
      if (list[index].castsShadow) this.#batches.cull(scene, list[index], viewpoint, draws);
    }
  }

  /** Leaves the visible blended slots in the sorter and returns their number. Ties stay in slot order, so never flicker. */
  #sortBlended(scene: ResidentScene, viewpoint: Eye, hasOrders: boolean): number {
    const { spheres, layers, blendedSlots, batchOf } = scene;
    const { viewMatrix, frustum } = viewpoint;
    const sorter = this.#sorter;
    let count = 0;
    for (let word = 0; word < blendedSlots.length; word++) {
      for (let bits = blendedSlots[word]; bits !== 0; bits &= bits - 1) {
        const slot = lowestSlot(word, bits);
        const at = slot * SPHERE_LENGTH;
        if ((layers[slot] & viewpoint.layers) === 0 || !touchesSphere(frustum.planes, spheres, at)) continue;
        // The middle of the geometry, not the node's origin. Farther is more negative.
        floatValue[0] =
          viewMatrix[2] * spheres[at] +
          viewMatrix[6] * spheres[at + 1] +
          viewMatrix[10] * spheres[at + 2] +
          viewMatrix[14];
        // A float's bits order as an integer's do once a negative one's magnitude is inverted.
        sorter.keys[count] = floatBits[0] ^ ((floatBits[0] >> 31) & 0x7fffffff);
        sorter.items[count++] = slot;
      }
    }
    sorter.sort(count);
    if (hasOrders) {
      for (let index = 0; index < count; index++)
        sorter.keys[index] = (batchOf[sorter.items[index]] as Batch).renderOrder;
      sorter.sort(count);
    }
    return count;
  }

  #listBlended(scene: ResidentScene, count: number, draws: DrawList): void {
    const visible = this.#instances.reserve(count);
    for (let index = 0; index < count; index++) {
      const slot = this.#sorter.items[index];
      draws.add(scene.batchOf[slot] as Batch, this.#instances.length, 1);
      visible[this.#instances.length++] = slot;
    }
  }
}
