// Drawing on demand. Whether anything changed is read off what reaches the device, so no feature has to say so: a frame
// with the same commands as the last one, and nothing new uploaded in between, would draw the same picture.
import { CommandList } from './command-list.js';
import type { BufferData } from './descriptors.js';
import type { UploadObserver } from './device.js';
import type { BufferHandle, PipelineHandle } from './handles.js';

/** A view may show a frame buffer that a later view draws, so a change takes this many frames to show everywhere. */
const FRAMES_TO_SETTLE = 2;
/** Bytes up to which a loop copies them, since `set` needs a view and that allocates. */
const LONGEST_LOOP = 4096;

/** A command list that leaves out each frame that repeats the last. */
export class OnDemandList extends CommandList implements UploadObserver {
  /** What each buffer holds, to tell a write that changes nothing. Null where that is not followed. */
  readonly #contents = new WeakMap<BufferHandle, Uint8Array | null>();
  readonly #byteViews = new WeakMap<BufferData, Uint8Array>();
  #framesSinceChange = 0;

  /** Has the next frames drawn, whatever their commands. */
  invalidate(): void {
    this.#framesSinceChange = 0;
  }

  noteTexture(): void {
    this.invalidate();
  }

  noteBuffer(buffer: BufferHandle, byteOffset: number, data: BufferData, first: number, count: number): boolean {
    const held = this.#contentsOf(buffer);
    if (held !== null) {
      const bytes = this.#bytesOf(data);
      let at = first * data.BYTES_PER_ELEMENT;
      const end = at + count * data.BYTES_PER_ELEMENT;
      const shift = byteOffset - at;
      while (at < end && bytes[at] === held[at + shift]) at++;
      if (at === end) return false;
      let loud = Math.min(Math.max(at, (buffer.descriptor.quietBytes ?? 0) - shift), end);
      while (loud < end && bytes[loud] === held[loud + shift]) loud++;
      if (end - at > LONGEST_LOOP) held.set(bytes.subarray(at, end), at + shift);
      else for (; at < end; at++) held[at + shift] = bytes[at];
      if (loud === end) return true;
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
    if (this.#framesSinceChange >= Math.max(FRAMES_TO_SETTLE, this.framesToSettle)) return false;
    this.#framesSinceChange++;
    return true;
  }

  #bytesOf(data: BufferData): Uint8Array {
    const bytes = this.#byteViews.get(data) ?? new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.#byteViews.set(data, bytes);
    return bytes;
  }

  #contentsOf(buffer: BufferHandle): Uint8Array | null {
    if (!this.#contents.has(buffer)) {
      const { readOnly, writtenByGpu, usage, byteLength } = buffer.descriptor;
      this.#contents.set(buffer, readOnly || writtenByGpu || usage === 'storage' ? null : new Uint8Array(byteLength));
    }
    return this.#contents.get(buffer) ?? null;
  }
}
