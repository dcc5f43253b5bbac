import { TickworkError } from '@tickwork/core';
import { lowestSlot, nextWord } from '@tickwork/scene/internal';
import type { BufferUsage } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { BufferHandle } from '../device/handles.js';

export const ROW_LENGTH = 4;

/** Whether an array of 32-bit numbers is worth making smaller. The margins are wide, so that none goes back and forth. */
export function isOversized(length: number, neededLength: number): boolean {
  return length > 4 * neededLength + 16_384;
}

/** Unchanged bytes up to this many are uploaded with their neighbours, which is cheaper than another call. */
const LARGEST_BRIDGED_GAP = 4096;

/** The GPU's copy of an array of equal items, of which only marked ones are uploaded. */
export class Table {
  readonly #device: Device;
  readonly #label: string;
  readonly #itemLength: number;
  readonly #usage: BufferUsage;
  #buffer: BufferHandle | null = null;
  #length = 0;

  /** @param itemLength For the usage `table`, a whole number of rows. */
  constructor(device: Device, label: string, itemLength: number, usage: BufferUsage = 'table') {
    this.#usage = usage;
    this.#device = device;
    this.#label = label;
    this.#itemLength = itemLength;
  }

  /** Replaced when the array grows. There is none before the first upload. */
  get buffer(): BufferHandle {
    return this.#buffer as BufferHandle;
  }

  /** Uploads those of the first `itemCount` items whose bit is set in `marks`, and clears the bits. */
  upload(data: Float32Array | Int32Array, itemCount: number, marks: Int32Array): void {
    const wordCount = Math.min(marks.length, (itemCount + 31) >> 5);
    if (this.#buffer === null || itemCount * this.#itemLength > this.#length) {
      this.#reallocate(data.length, itemCount);
      this.#write(data, 0, itemCount);
      marks.fill(0, 0, wordCount);
      return;
    }

    const largestGap = LARGEST_BRIDGED_GAP / (this.#itemLength * Float32Array.BYTES_PER_ELEMENT);
    let runStart = 0;
    let runEnd = 0;
    for (let word = nextWord(marks, 0); word < wordCount; word = nextWord(marks, word + 1)) {
      const bits = marks[word];
      marks[word] = 0;
      const first = lowestSlot(word, bits);
      if (runEnd === 0 || first - runEnd > largestGap) {
        this.#write(data, runStart, runEnd);
        runStart = first;
      }
      runEnd = Math.min(itemCount, (word << 5) + 32 - Math.clz32(bits));
    }
    this.#write(data, runStart, runEnd);
  }

  dispose(): void {
    if (this.#buffer !== null) this.#device.destroy(this.#buffer);
    this.#buffer = null;
  }

  #write(data: Float32Array | Int32Array, firstItem: number, endItem: number): void {
    if (endItem <= firstItem) return;
    const first = firstItem * this.#itemLength;
    const count = (endItem - firstItem) * this.#itemLength;
    this.#device.writeBuffer(this.buffer, first * Float32Array.BYTES_PER_ELEMENT, data, first, count);
  }

  #reallocate(wantedLength: number, itemCount: number): void {
    const { maxTableRows } = this.#device.limits;
    const mostItems = Math.floor((maxTableRows * ROW_LENGTH) / this.#itemLength);
    if (itemCount > mostItems) {
      throw new TickworkError(
        'GPU_LIMIT',
        `render: ${itemCount} ${this.#label} are needed, but this GPU can hold ${mostItems}. Use fewer, or several scenes.`,
      );
    }
    this.dispose();
    this.#length = Math.min(wantedLength, maxTableRows * ROW_LENGTH);
    const byteLength = this.#length * Float32Array.BYTES_PER_ELEMENT;
    this.#buffer = this.#device.createBuffer({ label: this.#label, usage: this.#usage, byteLength });
  }
}
