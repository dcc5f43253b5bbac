import { withLength } from '@tickwork/scene/internal';
import type { Batch } from '../batching/batch.js';
import type { BufferHandle } from '../device/handles.js';

/** A view's draws in order: each is a batch and a run of slots. */
export class DrawList {
  count = 0;
  /** It never shrinks, which would allocate. */
  readonly batches: (Batch | null)[] = [];
  /** Where a draw's slots are; null for the frame's instance stream. */
  readonly slotBuffers: (BufferHandle | null)[] = [];
  /** Where the GPU writes a draw's numbers, if it culls that draw. */
  readonly indirectBuffers: (BufferHandle | null)[] = [];
  firstInstances: Int32Array = new Int32Array(16);
  instanceCounts: Int32Array = new Int32Array(16);

  /** Empties it for reuse, letting go of batches that would keep disposed resources from the garbage collector. */
  dispose(): void {
    this.batches.fill(null, 0, this.count);
    this.count = 0;
  }

  /** A run of the frame's stream must follow the last one, and extends the last draw if that has the same batch. */
  add(
    batch: Batch,
    firstInstance: number,
    instanceCount: number,
    slotBuffer: BufferHandle | null = null,
    indirectBuffer: BufferHandle | null = null,
  ): void {
    if (instanceCount === 0) return;
    const index = this.count;
    if (index > 0 && this.batches[index - 1] === batch && (slotBuffer ?? this.slotBuffers[index - 1]) === null) {
      this.instanceCounts[index - 1] += instanceCount;
      return;
    }
    if (index === this.firstInstances.length) {
      this.firstInstances = withLength(this.firstInstances, index * 2);
      this.instanceCounts = withLength(this.instanceCounts, index * 2);
    }
    this.batches[index] = batch;
    this.slotBuffers[index] = slotBuffer;
    this.indirectBuffers[index] = indirectBuffer;
    this.firstInstances[index] = firstInstance;
    this.instanceCounts[index] = instanceCount;
    this.count++;
  }
}
