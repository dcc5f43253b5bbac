// A compute buffer's memory on the device.
import { Signal, TickworkError } from '@tickwork/core';
import { trackMemory } from '@tickwork/lifetime';
import type {
  BufferHandle,
  Device,
  GpuAccess,
  Handle,
  RenderTargetHandle,
  TextureCopy,
} from '@tickwork/render/internal';
import type { Queue, Resident } from './queue.js';

/** Where a fragment pass puts a kernel's results, since it cannot draw into the table that it reads. */
export interface Canvas {
  readonly target: RenderTargetHandle;
  readonly copyBack: TextureCopy;
}

export class Table implements Resident {
  /** Null without a device. */
  device: Device | null = null;
  /** Null too if it got no memory. */
  handle: BufferHandle | null = null;
  /** Why it does not hold what was asked for. */
  failure: Error | null = null;
  /** Rises with each change that is made on the GPU. */
  version = 0;
  readonly onMissing: Signal<[]> = new Signal();

  readonly #owner: { onOpen(): void; onComputed(): void };
  readonly #owned: Handle[] = [];
  #spare: BufferHandle | null = null;
  #canvas: Canvas | null = null;

  constructor(
    readonly queue: Queue,
    readonly label: string,
    readonly byteLength: number,
    owner: { onOpen(): void; onComputed(): void },
  ) {
    this.#owner = owner;
  }

  /** A second buffer, to hold what this one was before a dispatch. */
  get spare(): BufferHandle {
    if (this.#spare === null) trackMemory('buffer', this.byteLength);
    this.#spare ??= this.#createBuffer();
    return this.#spare;
  }

  get canvas(): Canvas {
    this.#canvas ??= this.#createCanvas();
    return this.#canvas;
  }

  open({ resources: { device } }: GpuAccess): void {
    this.device = device;
    this.failure = null;
    this.handle = this.#createBuffer();
    this.#owner.onOpen();
  }

  close(): void {
    if (this.#spare !== null || this.#canvas !== null) trackMemory('buffer', -this.byteLength);
    for (const handle of this.#owned.splice(0).reverse()) this.device?.destroy(handle);
    this.device = this.handle = this.#spare = this.#canvas = null;
  }

  noteComputed(): void {
    this.version++;
    this.#owner.onComputed();
  }

  /** Uploads whole rows, after the dispatches that are queued. */
  write(data: Float32Array, first: number, count: number): void {
    const { queue } = this;
    if (queue.connect() === null) return;
    queue.flush();
    if (queue.isIdle) this.#upload(first, data, first, count);
    else this.#writeLater(first, data.slice(first, first + count));
  }

  /** Takes what another table holds after the dispatches that are queued. */
  copy(source: Table): void {
    this.queue.inTurn(() => {
      const { device, handle } = this;
      this.failure ??= source.failure;
      if (!device || !handle || !source.handle) return;
      device.beginFrame(false);
      device.copyBuffer(source.handle, 0, handle, 0, this.byteLength);
      device.endFrame();
    });
    this.noteComputed();
  }

  /** Floats, as they are after the dispatches that are queued. */
  read(call: string, first: number, count: number): Promise<Float32Array> {
    this.queue.connect();
    return new Promise((resolve) => this.queue.inTurn(() => resolve(this.#readNow(call, first, count))));
  }

  async #readNow(call: string, first: number, count: number): Promise<Float32Array> {
    const { device, handle } = this;
    if (device === null || device.isLost || !this.queue.isConnected) throw this.queue.explainAbsence(call);
    if (this.failure !== null || handle === null) throw this.failure;
    if (count === 0) return new Float32Array(0);
    try {
      const [bytes] = await Promise.all([device.readBuffer(handle, first * 4, count * 4), device.verify()]);
      if (this.device === device && this.handle === null) throw this.failure;
      return new Float32Array(bytes);
    } catch (error) {
      throw device.isLost ? this.queue.explainAbsence(call) : error;
    }
  }

  #writeLater(first: number, values: Float32Array): void {
    this.queue.inTurn(() => this.#upload(first, values, 0, values.length));
  }

  #upload(at: number, data: Float32Array, first: number, count: number): void {
    if (this.handle !== null) this.device?.writeBuffer(this.handle, at * 4, data, first, count);
  }

  #createBuffer(): BufferHandle {
    const device = this.device as Device;
    const { label, byteLength } = this;
    const usage = device.supports('compute') ? 'storage' : 'table';
    return this.#own(device.createBuffer({ label, usage, byteLength, writtenByGpu: true, leaveOut: this.#leaveOut }));
  }

  #createCanvas(): Canvas {
    const device = this.device as Device;
    const { label } = this;
    const destination = this.handle as BufferHandle;
    const width = destination.tableWidth as number;
    const height = Math.ceil(this.byteLength / 16 / width);
    const leaveOut = this.#leaveOut;
    const texture = this.#own(
      device.createTexture({ label, width, height, format: 'rgba32float', mipLevels: 1, samples: 1, leaveOut }),
    );
    const target = this.#own(device.createRenderTarget({ label, colors: [{ texture }], depth: null }));
    trackMemory('buffer', this.byteLength);
    return { target, copyBack: { source: texture, destination, width, height } };
  }

  #own<Made extends Handle>(handle: Made): Made {
    this.#owned.push(handle);
    return handle;
  }

  readonly #leaveOut = (): void => {
    this.handle = null;
    this.failure = new TickworkError('OUT_OF_MEMORY', `The GPU has no memory for "${this.label}". Make it smaller.`);
    this.onMissing.dispatch();
  };
}
