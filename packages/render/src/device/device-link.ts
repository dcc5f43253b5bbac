import { TickworkError } from '@tickwork/core';
import type { Device, DeviceFactory, RenderCanvas } from './device.js';

/** The pause before each try to get a device after a loss, in milliseconds. After the last, it gives up. */
const RETRY_DELAYS = [0, 100, 300, 1000, 3000];

export interface DeviceListener {
  /** Take this device into use. */
  attach(device: Device): void;
  /** Stop using the device, which is about to be disposed. */
  detach(): void;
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

  constructor(
    factory: DeviceFactory,
    readonly canvas: RenderCanvas | null,
    listener: DeviceListener,
  ) {
    this.#factory = factory;
    this.#listener = listener;
    // A platform without this backend will not gain it by waiting, and a fallback should start at once.
    this.ready = this.#connect((error) => (error as TickworkError).code === 'DEVICE_LOST');
  }

  close(): void {
    this.#closing.abort(new TickworkError('DISPOSED', 'The renderer was disposed while it was waiting for a GPU.'));
    this.#drop();
  }

  async #connect(isWorthRetrying: (error: unknown) => boolean): Promise<void> {
    const { signal } = this.#closing;
    let failure: unknown;
    for (const delay of RETRY_DELAYS) {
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
    device = await this.#factory({ canvas: this.canvas, signal, onLost });
    if (signal.aborted || lossReason !== null) {
      device.dispose();
      throw new TickworkError('DEVICE_LOST', `The GPU was lost as soon as it was found: ${lossReason}`);
    }
    this.#device = device;
    this.dropped = new Promise((resolve) => {
      this.#announceDrop = resolve;
    });
    this.#listener.attach(device);
  }

  #recover(reason: string): void {
    this.#drop();
    this.ready = this.#connect(() => true);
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
