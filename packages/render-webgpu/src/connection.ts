import { TickworkError } from '@tickwork/core';
import { Verdicts } from './verdicts.js';

/** Those that further canvases can join. */
const joinable = /* @__PURE__ */ new Set<Connection>();

async function requestDevice(gpu: GPU, powerPreference: GPUPowerPreference | undefined): Promise<GPUDevice> {
  const adapter = await gpu.requestAdapter({ powerPreference });
  if (!adapter) throw new Error('there is no adapter (the GPU may be blocked or switched off)');
  const { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: ([...adapter.features] as GPUFeatureName[]).filter((name) =>
      /^(timestamp-query|float32-blendable|depth32float-stencil8|texture-compression-(astc|bc|etc2))$/.test(name),
    ),
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D },
  });
  // An adapter that cannot make a device hands out a lost one instead of rejecting.
  const loss = await Promise.race([device.lost, null]);
  if (loss) throw new TickworkError('DEVICE_LOST', `the device arrived lost (${loss.message})`);
  return device;
}

/** One GPUDevice, which all canvases of a page share. It is destroyed when its last user leaves. */
export class Connection {
  /** Resolves when {@link device} and {@link verdicts} are there. */
  readonly ready: Promise<void>;
  device!: GPUDevice;
  verdicts!: Verdicts;
  isLost = false;
  readonly lossListeners = new Set<(reason: string) => void>();
  canvasFramesBegun = 0;
  canvasFramesFinished = 0;

  #users = 0;

  /** @param gpu Held because Dawn in Node hangs on a call to a device, even a destroyed one, after this is collected. */
  private constructor(
    readonly gpu: GPU,
    readonly powerPreference: GPUPowerPreference | undefined,
  ) {
    this.ready = requestDevice(gpu, powerPreference).then((device) => this.#adopt(device));
    this.ready.catch(() => joinable.delete(this));
  }

  /** Call {@link leave} once for each call of this. */
  static join(gpu: GPU, powerPreference: GPUPowerPreference | undefined, isShared: boolean): Connection {
    const fits = (other: Connection): boolean =>
      isShared && other.gpu === gpu && other.powerPreference === powerPreference;
    const connection = [...joinable].find(fits) ?? new Connection(gpu, powerPreference);
    if (isShared) joinable.add(connection);
    connection.#users++;
    return connection;
  }

  leave(): void {
    if (--this.#users > 0) return;
    joinable.delete(this);
    const { device } = this;
    if (!device) return;
    device.onuncapturederror = null;
    const destroy = (): void => device.destroy();
    // Browsers can stop painting for good when a device is destroyed with frames for a canvas in flight.
    if (this.canvasFramesFinished === this.canvasFramesBegun) destroy();
    else device.queue.onSubmittedWorkDone().then(destroy, destroy);
  }

  #adopt(device: GPUDevice): void {
    if (this.#users === 0) {
      device.destroy();
      return;
    }
    this.device = device;
    this.verdicts = new Verdicts(device);
    device.lost.then(({ reason, message }) => {
      this.isLost = true;
      joinable.delete(this);
      for (const listener of this.lossListeners) listener(`The WebGPU device was lost: ${message || reason}`);
    });
  }
}
