import { lowestSlot, nextWord, RadixSorter } from '@tickwork/scene/internal';
import type { Batch } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import type { GpuResources } from '../residency/gpu-resources.js';
import type { DrawList } from './draw-list.js';
import { touchesSphere } from './frustum.js';
import { listVisible } from './list-visible.js';
import type { Eye, Viewpoint } from './viewpoint.js';

const floatValue = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Int32Array(floatValue.buffer);

/** Finds the meshes that a view sees, and lists their slots in the order of drawing. */
export class Culler {
  readonly #instances: FrameStream<Uint32Array>;
  readonly #resources: GpuResources;
  #sorter = new RadixSorter(0);

  constructor(instances: FrameStream<Uint32Array>, resources: GpuResources) {
    this.#instances = instances;
    this.#resources = resources;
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
        this.#cullBatch(scene, batch, viewpoint, draws);
      }
    }
    if (blendedCount === 0) return;
    if (blendedCount > this.#sorter.items.length) this.#sorter = new RadixSorter(2 * blendedCount);
    this.#listBlended(scene, this.#sortBlended(scene, viewpoint, hasOrders), viewpoint, draws);
  }

  /** Gives back the room for sorting. */
  trim(): void {
    this.#sorter = new RadixSorter(0);
  }

  /** Lists the meshes that cast shadows, in any order. */
  cullCasters(scene: ResidentScene, viewpoint: Viewpoint, draws: DrawList): void {
    const { list } = scene.batches;
    for (let index = 0; index < list.length; index++) {
      if (list[index].castsShadow) this.#cullBatch(scene, list[index], viewpoint, draws);
    }
  }

  #cullBatch(scene: ResidentScene, batch: Batch, viewpoint: Viewpoint, draws: DrawList): void {
    if ((batch.layers & viewpoint.layers) === 0) return;
    const instances = this.#instances;
    const { shortcuts } = this.#resources;
    if (shortcuts !== null && batch.takesShortcuts) {
      shortcuts.cull(scene, batch, viewpoint, instances, draws);
      return;
    }
    const first = instances.length;
    listVisible(scene, batch, viewpoint.frustum.planes, 0, batch.count, instances);
    draws.add(batch, first, instances.length - first);
  }

  /** Leaves the visible blended slots in the sorter and returns their number. Ties stay in slot order, so never flicker. */
  #sortBlended(scene: ResidentScene, viewpoint: Eye, hasOrders: boolean): number {
    const { spheres, blendedSlots, batchOf } = scene;
    const { viewMatrix, frustum } = viewpoint;
    const sorter = this.#sorter;
    let count = 0;
    for (let word = nextWord(blendedSlots, 0); word < blendedSlots.length; word = nextWord(blendedSlots, word + 1)) {
      for (let bits = blendedSlots[word]; bits !== 0; bits &= bits - 1) {
        const slot = lowestSlot(word, bits);
        const batch = batchOf[slot] as Batch;
        const at = scene.freshen(slot, batch);
        if ((batch.layers & viewpoint.layers) === 0 || !touchesSphere(frustum.planes, spheres, at)) continue;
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

  #listBlended(scene: ResidentScene, count: number, viewpoint: Viewpoint, draws: DrawList): void {
    const visible = this.#instances.reserve(count);
    for (let index = 0; index < count; index++) {
      const slot = this.#sorter.items[index];
      const { shortcuts } = this.#resources;
      const batch = shortcuts === null ? scene.batchOf[slot] : shortcuts.chooseDetail(scene, slot, viewpoint);
      if (batch === null) continue;
      draws.add(batch, this.#instances.length, 1);
      visible[this.#instances.length++] = slot;
    }
  }
}
