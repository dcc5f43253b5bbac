import { TickworkError } from '@tickwork/core';
import type { MemoryDescriptor } from './descriptors.js';
import type { Device, DeviceFactory, RenderCanvas } from './device.js';

/** The pause before each try to get a device after a loss, in milliseconds. After the last, it gives up. */
const RETRY_DELAYS = [0, 100, 300, 1000, 3000];
/** At the start a fallback may be waiting. */
const FIRST_DELAYS = [0, 100, 300];
/** After this many new devices in a row that failed at their first frame, it is the scene that breaks them. */
const MOST_FAILED_DEVICES = 8;

export interface DeviceListener {
  /** Take this device into use. */
  attach(device: Device): void;
  /** Stop using the device, which is about to be disposed. */
  detach(): void;
  outOfMemory(descriptor: MemoryDescriptor): void;
  lost(reason: string): void;
  restored(): void;
  gaveUp(error: unknown): void;
}

/** Keeps a renderer supplied with a working device: gets the first one, and a new one after each loss. */
export class DeviceLink {
  /** Settles when there is a device, or when there will never be one. Replaced at each loss. */
  ready: Promise<void>;
  /** Resolves when the present device is let go. A call on it can fail a little before its loss is announced. */
  dropped: Promise<void> | null = null;

  readonly #factory: DeviceFactory;
  readonly #listener: DeviceListener;
  readonly #closing = new AbortController();
  #device: Device | null = null;
  #announceDrop: (() => void) | null = null;
  /** Whether the device came after a loss and has not drawn yet. */
  #isUntried = false;
  #failedDevices = 0;

  constructor(
    factory: DeviceFactory,
    readonly canvas: RenderCanvas | null,
    listener: DeviceListener,
  ) {
    this.#factory = factory;
    this.#listener = listener;
    // A platform without this backend will not gain it by waiting, and a fallback should start at once.
    this.ready = this.#connect(FIRST_DELAYS, (error) => isLoss(error) || isLoss((error as Error).cause));
  }

  /** Call before each frame that draws something. */
  noteFrame(): void {
    const device = this.#device;
    if (!this.#isUntried || device === null) return;
    this.#isUntried = false;
    this.#failedDevices++;
    queueMicrotask(async () => {
      await device.finish();
      await device.verify();
      this.noteFinished(device);
    });
  }

  /** Call when a device has finished a frame, or is lost. */
  noteFinished(device: Device): void {
    if (!device.isLost) this.#failedDevices = 0;
  }

  close(): void {
    this.#closing.abort(new TickworkError('DISPOSED', 'The renderer was disposed while it was waiting for a GPU.'));
    this.#drop();
  }

  async #connect(delays: number[], isWorthRetrying: (error: unknown) => boolean): Promise<void> {
    const { signal } = this.#closing;
    let failure: unknown;
    for (const delay of delays) {
      if (delay > 0) await pause(delay, signal);
      signal.throwIfAborted();
      try {
        return await this.#tryToConnect();
      } catch (error) {
        signal.throwIfAborted();
        if (!isWorthRetrying(error)) throw error;
        failure = error;
      }
    }
    throw failure;
  }

  async #tryToConnect(): Promise<void> {
    const { signal } = this.#closing;
    let device: Device | null = null;
    let lossReason: string | null = null;
    const onLost = (reason: string): void => {
      lossReason = reason;
      if (device !== null && device === this.#device) this.#recover(reason);
    };
    const onOutOfMemory = (descriptor: MemoryDescriptor): void => {
      if (device === this.#device) this.#listener.outOfMemory(descriptor);
      // Starting over frees all that the scene no longer shows.
      if (!descriptor.leaveOut) onLost('it ran out of memory');
    };
    device = await this.#factory({ canvas: this.canvas, signal, onLost, onOutOfMemory });
    if (signal.aborted || lossReason !== null || device.isLost) {
      device.dispose();
      throw new TickworkError('DEVICE_LOST', 'The GPU was lost as soon as it was found.');
    }
    this.#device = device;
    this.dropped = new Promise((resolve) => {
      this.#announceDrop = resolve;
    });
    this.#listener.attach(device);
  }

  #recover(reason: string): void {
    this.#drop();
    this.#isUntried = true;
    this.ready =
      this.#failedDevices < MOST_FAILED_DEVICES
        ? this.#connect(RETRY_DELAYS, () => true)
        : Promise.reject(new TickworkError('DEVICE_LOST', 'The GPU fails whenever this scene is drawn. Draw less.'));
    this.ready.then(
      () => this.#device !== null && this.#listener.restored(),
      (error) => this.#closing.signal.aborted || this.#listener.gaveUp(error),
    );
    this.#listener.lost(reason);
  }

  #drop(): void {
    const device = this.#device;
    if (device === null) return;
    this.#device = null;
    this.#listener.detach();
    device.dispose();
    this.#announceDrop?.();
  }
}

export function isLoss(error: unknown): boolean {
  return (error as TickworkError | undefined)?.code === 'DEVICE_LOST';
}

/** Resolves after a time, or at once on abort, so that a disposed renderer leaves no timer. */
function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, milliseconds);
    signal.addEventListener('abort', finish);
  });
}
