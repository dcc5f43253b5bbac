// Drawing on demand. Whether anything changed is read off what reaches the device, so no feature has to say so: a frame
// with the same commands as the last one, and nothing new uploaded in between, would draw the same picture.
import { CommandList } from './command-list.js';
import type { BufferData } from './descriptors.js';
import type { UploadObserver } from './device.js';
import type { BufferHandle, PipelineHandle } from './handles.js';

/** A view may show a frame buffer that a later view draws, so a change takes this many frames to show everywhere. */
const FRAMES_TO_SETTLE = 2;

/** A command list that leaves out each frame that repeats the last. */
export class OnDemandList extends CommandList implements UploadObserver {
  /** What each buffer holds, to tell a write that changes nothing. Null where that is not followed. */
  readonly #contents = new WeakMap<BufferHandle, Uint8Array | null>();
  #framesOwed = FRAMES_TO_SETTLE;

  /** Has the next frames drawn, whatever their commands. */
  invalidate(): void {
    this.#framesOwed = FRAMES_TO_SETTLE;
  }

  noteTexture(): void {
    this.invalidate();
  }

  noteBuffer(buffer: BufferHandle, byteOffset: number, data: BufferData, first: number, count: number): boolean {
    const held = this.#contentsOf(buffer);
    if (held !== null) {
      const size = data.BYTES_PER_ELEMENT;
      const bytes = new Uint8Array(data.buffer, data.byteOffset + first * size, count * size);
      let same = 0;
      while (same < bytes.length && bytes[same] === held[byteOffset + same]) same++;
      if (same === bytes.length) return false;
      held.set(bytes, byteOffset);
    }
    this.invalidate();
    return true;
  }

  override setPipeline(pipeline: PipelineHandle): void {
    if (pipeline.advancesState) this.invalidate();
    super.setPipeline(pipeline);
  }

  override copyBuffer(source: BufferHandle, from: number, destination: BufferHandle, to: number, length: number): void {
    this.#contents.set(destination, null);
    super.copyBuffer(source, from, destination, to, length);
  }

  protected override isWorthDrawing(differs: boolean): boolean {
    if (differs) this.invalidate();
    if (this.#framesOwed === 0) return false;
    this.#framesOwed--;
    return true;
  }

  #contentsOf(buffer: BufferHandle): Uint8Array | null {
    if (!this.#contents.has(buffer)) {
      const { readOnly, usage, byteLength } = buffer.descriptor;
      this.#contents.set(buffer, readOnly || usage === 'storage' ? null : new Uint8Array(byteLength));
    }
    return this.#contents.get(buffer) ?? null;
  }
}
