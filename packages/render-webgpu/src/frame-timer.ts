import {
  BUFFER_COPY_DESTINATION,
  BUFFER_COPY_SOURCE,
  BUFFER_MAP_READ,
  BUFFER_QUERY_RESOLVE,
  MAP_MODE_READ,
} from './constants.js';

/** Frames whose results can be in flight at once. A frame that finds none free goes unmeasured. */
const RING_SIZE = 4;
const TIMESTAMP_PAIR_BYTES = 16;

interface Readback {
  readonly buffer: GPUBuffer;
  readonly onMapped: () => void;
}

function ignore(): void {}

/** Measures from the start of a frame's first pass to the end of its last. */
export class FrameTimer {
  seconds = Number.NaN;

  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  readonly #firstPassWrites: GPURenderPassTimestampWrites;
  readonly #laterPassWrites: GPURenderPassTimestampWrites;
  readonly #ring: Readback[] = [];
  #next = 0;

  constructor(device: GPUDevice) {
    const size = TIMESTAMP_PAIR_BYTES;
    const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
    this.#querySet = querySet;
    this.#resolved = device.createBuffer({ size, usage: BUFFER_QUERY_RESOLVE | BUFFER_COPY_SOURCE });
    // Which pass is the last is not known in advance, so each overwrites the end of the one before.
    this.#laterPassWrites = { querySet, endOfPassWriteIndex: 1 };
    this.#firstPassWrites = { ...this.#laterPassWrites, beginningOfPassWriteIndex: 0 };

    while (this.#ring.length < RING_SIZE) {
      const buffer = device.createBuffer({ size, usage: BUFFER_MAP_READ | BUFFER_COPY_DESTINATION });
      const onMapped = (): void => {
        // The device can be destroyed between the mapping and this callback.
        if (buffer.mapState !== 'mapped') return;
        const [start, end] = new BigUint64Array(buffer.getMappedRange());
        // The clock may be reset in mid-frame.
        this.seconds = end >= start ? Number(end - start) / 1e9 : Number.NaN;
        buffer.unmap();
      };
      this.#ring.push({ buffer, onMapped });
    }
  }

  /** Whether there is room for another frame's result. */
  get ready(): boolean {
    return this.#ring[this.#next].buffer.mapState === 'unmapped';
  }

  getTimestampWrites(isFirstPass: boolean): GPURenderPassTimestampWrites {
    return isFirstPass ? this.#firstPassWrites : this.#laterPassWrites;
  }

  /** Call after the frame's last pass. */
  resolve(encoder: GPUCommandEncoder): void {
    encoder.resolveQuerySet(this.#querySet, 0, 2, this.#resolved, 0);
    encoder.copyBufferToBuffer(this.#resolved, 0, this.#ring[this.#next].buffer, 0, TIMESTAMP_PAIR_BYTES);
  }

  /** Call after the frame is submitted. */
  read(): void {
    const { buffer, onMapped } = this.#ring[this.#next];
    this.#next = (this.#next + 1) % RING_SIZE;
    buffer.mapAsync(MAP_MODE_READ).then(onMapped, ignore);
  }

  dispose(): void {
    this.#querySet.destroy();
    this.#resolved.destroy();
    for (const { buffer } of this.#ring) buffer.destroy();
  }
}
