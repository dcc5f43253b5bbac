import { describe, refuseArgument, Signal, TickworkError } from '@tickwork/core';
import { trackMemory } from '@tickwork/lifetime';
import { requireAlive } from '../require-alive.js';
import { Resource } from '../resource.js';

/** The typed arrays that a {@link DataBuffer} can hold. */
export type BufferArray = Float32Array | Uint32Array | Uint16Array | Int16Array | Uint8Array | Int8Array;

/** What a {@link DataBuffer} is made with. */
export interface DataBufferOptions {
  /** For messages and GPU debuggers. */
  name?: string;
  /** Promises that the data never changes, so that clones and loaded models can share it. Default false. */
  readOnly?: boolean;
}

/** Vertex or index data of a fixed length. It uses the array it is given, and only changed ranges are uploaded again. */
export class DataBuffer<T extends BufferArray = BufferArray> extends Resource {
  /** The numbers. After writing to them directly, call {@link markChanged}. */
  readonly data: T;
  /** Whether the data never changes. A primitive that updates such a buffer takes a copy first. */
  readonly readOnly: boolean;

  #onWrite: Signal<[first: number, count: number]> | null = null;
  /** Kept, since a transferred array reports a length of 0. */
  readonly #byteLength: number;

  constructor(data: T, options: DataBufferOptions = {}) {
    super();
    if (!isBufferArray(data)) {
      refuseArgument(
        'new DataBuffer',
        'data',
        data,
        'a Float32Array, a Uint32Array, or an array of 8- or 16-bit integers',
      );
    }
    if (__DEV__) {
      // Neither graphics interface takes such an array.
      const { resizable, growable } = data.buffer as { resizable?: boolean; growable?: boolean };
      if (resizable || growable)
        refuseArgument('new DataBuffer', 'data', data, 'an array whose buffer cannot be resized');
    }
    this.data = data;
    this.name = options.name ?? '';
    this.readOnly = options.readOnly ?? false;
    this.#byteLength = data.byteLength;
    trackMemory('buffer', this.#byteLength);
  }

  /** Sent with the range of elements that changed. */
  get onWrite(): Signal<[first: number, count: number]> {
    this.#onWrite ??= new Signal();
    return this.#onWrite;
  }

  /** Copies `values` in, starting at element `first`. */
  write(values: ArrayLike<number>, first = 0): void {
    this.#checkWrite('write', first, values.length);
    this.data.set(values, first);
    this.markChanged(first, values.length);
  }

  /** Reports that elements of {@link data} were written directly; by default all of them. */
  markChanged(first = 0, count: number = this.data.length - first): void {
    this.#checkWrite('markChanged', first, count);
    this.#onWrite?.dispatch(first, count);
    this.notifyChange();
  }

  /** Makes a writable copy. */
  clone(): DataBuffer<T> {
    requireAlive('clone', this);
    // The `slice` of Node's Buffer would share the bytes.
    return new DataBuffer(Uint8Array.prototype.slice.call(this.data) as T, { name: this.name });
  }

  protected override onDispose(): void {
    trackMemory('buffer', -this.#byteLength);
    this.#onWrite?.destroy();
    super.onDispose();
  }

  #checkWrite(call: string, first: number, count: number): void {
    requireAlive(call, this);
    if (this.readOnly) {
      throw new TickworkError(
        'READ_ONLY',
        `${call}: ${describe(this)} is shared and read-only. Use primitive.update(), which copies it first.`,
      );
    }
    requireRange(call, first, count, this.data.length);
  }
}

export function isBufferArray(data: unknown): data is BufferArray {
  return [Float32Array, Uint32Array, Uint16Array, Int16Array, Uint8Array, Int8Array].some(
    (type) => data instanceof type,
  );
}

/** Throws unless `count` items from `first` lie within `length`. */
export function requireRange(call: string, first: number, count: number, length: number): void {
  if (Number.isInteger(first) && Number.isInteger(count) && first >= 0 && count >= 0 && first + count <= length) return;
  throw new RangeError(`${call}: ${count} items from ${first} do not fit in ${length}. Pass whole numbers within it.`);
}
