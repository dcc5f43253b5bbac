import { Signal } from '@tickwork/core';
import type { DataBuffer } from '@tickwork/scene';
import type { BufferUsage } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { BufferHandle } from '../device/handles.js';
import { Residency } from './residency.js';

export interface ResidentBuffer {
  readonly handle: BufferHandle;
  /** The range of elements that changed since the last upload. */
  changedFirst: number;
  changedEnd: number;
  readonly stopListening: () => void;
  /** Sent when it turns out to have no memory. The next use tries again. */
  readonly onMissing: Signal<[]>;
}

/** Buffers of one usage; WebGL2 does not let one buffer have two. */
export class BufferResidency extends Residency<DataBuffer, ResidentBuffer> {
  /** What a new buffer without a name is called in messages. */
  ownerName = '';

  readonly #device: Device;
  readonly #usage: BufferUsage;

  constructor(device: Device, usage: BufferUsage) {
    super();
    this.#device = device;
    this.#usage = usage;
  }

  protected override create(buffer: DataBuffer): ResidentBuffer {
    const { byteLength, length } = buffer.data;
    const label = buffer.name || this.ownerName;
    const leaveOut = (): void => {
      entry.onMissing.dispatch();
      this.evict(buffer);
    };
    const entry: ResidentBuffer = {
      onMissing: new Signal(),
      handle: this.#device.createBuffer({ label, usage: this.#usage, byteLength, readOnly: buffer.readOnly, leaveOut }),
      changedFirst: 0,
      changedEnd: length,
      stopListening: buffer.onWrite.add((first, count) => {
        entry.changedFirst = Math.min(entry.changedFirst, first);
        entry.changedEnd = Math.max(entry.changedEnd, first + count);
      }),
    };
    this.refresh(buffer, entry);
    return entry;
  }

  protected override refresh({ data }: DataBuffer, entry: ResidentBuffer): void {
    // Uploads start and end on multiples of four bytes, and in a table on whole rows.
    const elementsPerWord = (this.#usage === 'table' ? 16 : 4) / data.BYTES_PER_ELEMENT;
    const first = entry.changedFirst - (entry.changedFirst % elementsPerWord);
    const end = Math.min(data.length, Math.ceil(entry.changedEnd / elementsPerWord) * elementsPerWord);
    if (end > first) this.#device.writeBuffer(entry.handle, first * data.BYTES_PER_ELEMENT, data, first, end - first);
    entry.changedFirst = data.length;
    entry.changedEnd = 0;
  }

  protected override free(entry: ResidentBuffer): void {
    entry.stopListening();
    this.#device.destroy(entry.handle);
  }
}
