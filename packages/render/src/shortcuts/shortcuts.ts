// What makes large scenes cheap to cull and draw. It is loaded when a scene first needs it; until then the plain culler
// tests each mesh and draws it in full detail.

import { log } from '@tickwork/core';
import { $detailLevels } from '@tickwork/scene/internal';
import { type Batch, LARGE_BATCH } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import type { Commands } from '../device/commands.js';
import { isLoss } from '../device/device-link.js';
import type { GpuResources } from '../residency/gpu-resources.js';
import type { DrawList } from '../visibility/draw-list.js';
import { listVisible } from '../visibility/list-visible.js';
import type { Viewpoint } from '../visibility/viewpoint.js';
import { DetailBatches } from './detail-batches.js';
import { CullingPass } from './gpu-culling.js';
import { LargeBatch } from './large-batch.js';
import { walkTree } from './tree-walk.js';

/** Below this, the processor has tested each mesh by the time that it could have asked the GPU. */
const FEWEST_FOR_GPU = 2048;

export class Shortcuts {
  readonly #resources: GpuResources;
  #gpuCuller: CullingPass | null = null;
  #wantsGpuCuller = false;
  /** Only one batch is sorted in a frame. */
  #hasSorted = false;

  constructor(resources: GpuResources) {
    this.#resources = resources;
  }

  beginFrame(): void {
    this.#hasSorted = false;
    this.#gpuCuller?.clear();
  }

  /** Before the frame's first pass. */
  encode(commands: Commands): void {
    this.#gpuCuller?.encode(commands);
  }

  /** Adds the draws of one batch, in the cheapest way that fits it. */
  cull(
    scene: ResidentScene,
    batch: Batch,
    viewpoint: Viewpoint,
    instances: FrameStream<Uint32Array>,
    draws: DrawList,
  ): void {
    const { planes } = viewpoint.frustum;
    const details = this.#detailsOf(batch);
    const large = this.#keepLarge(scene, batch);
    if (large !== null && details === null && this.#drawsUnlisted(large, planes, draws)) return;

    const first = instances.length;
    if (large !== null) large.wasCulled = true;
    if (large?.tree) walkTree(large, planes, instances, details === null ? draws : null);
    else listVisible(scene, batch, planes, 0, batch.count, instances);
    if (details === null) draws.add(batch, first, instances.length - first);
    else details.split(scene.spheres, viewpoint, instances, first, draws);
  }

  /** The batch that one visible mesh is drawn with; null if it is too small to draw. */
  chooseDetail(scene: ResidentScene, slot: number, viewpoint: Viewpoint): Batch | null {
    const batch = scene.batchOf[slot] as Batch;
    const details = this.#detailsOf(batch);
    return details === null ? batch : details.batches[details.choose(scene.spheres, slot, viewpoint)];
  }

  /** Draws a batch whole, or has the GPU cull it, if either fits. */
  #drawsUnlisted(large: LargeBatch, planes: Float64Array, draws: DrawList): boolean {
    const { batch, scene } = large;
    const slots = large.slotTable.buffer;
    if (large.looksWhollyVisible(planes)) {
      draws.add(batch, 0, batch.count, slots);
      return true;
    }
    if (large.tree !== null || batch.deform !== null || batch.count < FEWEST_FOR_GPU) return false;
    if (this.#gpuCuller === null) {
      if (!this.#wantsGpuCuller) this.#loadGpuCuller();
      return false;
    }
    large.wasCulled = true;
    const job = large.takeJob(this.#resources.device);
    const visible = job.prepare(scene.transformTable.buffer, slots, batch, planes);
    this.#gpuCuller.add(job);
    draws.add(batch, 0, batch.count, visible, job.indirect);
    return true;
  }

  #loadGpuCuller(): void {
    const { device, compiler } = this.#resources;
    this.#wantsGpuCuller = true;
    if (!device.supports('compute')) return;
    const loading = CullingPass.create(device)
      .then((culler) => {
        this.#gpuCuller = culler;
      })
      .catch((error) => {
        if (!isLoss(error)) log.warn('Meshes are culled by the processor: the GPU could not take that on.', error);
      })
      .finally(() => compiler.pending.delete(loading));
    compiler.pending.add(loading);
  }

  /** A batch stays large until it has halved, so that one near the limit does not go back and forth. */
  #keepLarge(scene: ResidentScene, batch: Batch): LargeBatch | null {
    if (batch.count < LARGE_BATCH / 2) batch.large?.dispose();
    else if (batch.count >= LARGE_BATCH) batch.large ??= new LargeBatch(this.#resources.device, scene, batch);
    const { large } = batch;
    if (large !== null && large.lastFrame !== scene.lastFrame && large.keepUp(!this.#hasSorted)) this.#hasSorted = true;
    return large;
  }

  #detailsOf(batch: Batch): DetailBatches | null {
    const levels = batch.geometry.primitive[$detailLevels];
    if (levels === null) batch.details = null;
    else if (levels !== batch.details?.levels)
      batch.details = new DetailBatches(batch, levels, this.#resources.geometries);
    batch.details?.refresh();
    return batch.details;
  }
}
