import { withLength } from '@tickwork/scene/internal';
import type { BufferUsage } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { BufferHandle } from '../device/handles.js';
import { isOversized, ROW_LENGTH } from './table.js';

/** Data that is written afresh for each frame, of which only what differs from the last frame is uploaded. */
export class FrameStream<T extends Float32Array | Uint32Array> {
  /** Replaced by {@link reserve}. */
  data: T;
  /** How many elements this frame has written. */
  length = 0;
  /** A change to so many elements at the start is no reason to draw. */
  quietLength = 0;

  readonly #device: Device;
  readonly #label: string;
  readonly #usage: BufferUsage;
  #buffer: BufferHandle | null = null;
  /** `data`, and what the GPU has, as integers: one loop then serves both types, and NaN equals itself. */
  #bits = new Int32Array(0);
  #uploadedBits = new Int32Array(0);
  /** The most that a frame has written since the last {@link trim}. */
  #peak = 0;

  /** @param data Its length is a whole number of rows. */
  constructor(device: Device, label: string, usage: BufferUsage, data: T) {
    this.#device = device;
    this.#label = label;
    this.#usage = usage;
    this.data = data;
  }

  /** Replaced when the data is. There is none before the first upload. */
  get buffer(): BufferHandle {
    return this.#buffer as BufferHandle;
  }

  /** Makes room for `count` more elements, and returns {@link data}. */
  reserve(count: number): T {
    const needed = this.length + count;
    if (needed > this.data.length)
      this.data = withLength(this.data, Math.ceil((needed * 1.5) / ROW_LENGTH) * ROW_LENGTH);
    return this.data;
  }

  /** Gives back the room that no frame has needed since the last call. Call it before a frame writes. */
  trim(): void {
    if (isOversized(this.data.length, this.#peak))
      this.data = this.data.slice(0, ((this.#peak >> 1) + 64) * ROW_LENGTH) as T;
    this.#peak = 0;
  }

  upload(): void {
    this.#peak = Math.max(this.#peak, this.length);
    if (this.#bits.length !== this.data.length) this.#reallocate();
    const bits = this.#bits;
    const uploaded = this.#uploadedBits;
    let first = 0;
    let end = this.length;
    while (first < end && bits[first] === uploaded[first]) first++;
    if (first === end) return;
    while (bits[end - 1] === uploaded[end - 1]) end--;
    first -= first % ROW_LENGTH;
    end = Math.ceil(end / ROW_LENGTH) * ROW_LENGTH;
    for (let index = first; index < end; index++) uploaded[index] = bits[index];
    this.#device.writeBuffer(this.buffer, first * this.data.BYTES_PER_ELEMENT, this.data, first, end - first);
  }

  dispose(): void {
    if (this.#buffer !== null) this.#device.destroy(this.#buffer);
    this.#buffer = null;
  }

  #reallocate(): void {
    this.dispose();
    this.#buffer = this.#device.createBuffer({
      label: this.#label,
      usage: this.#usage,
      byteLength: this.data.byteLength,
      quietBytes: this.quietLength * this.data.BYTES_PER_ELEMENT,
    });
    this.#bits = new Int32Array(this.data.buffer as ArrayBuffer);
    this.#uploadedBits = new Int32Array(this.data.length);
  }
}
