import { type Scheduler, Signal } from '@tickwork/core';
import { type Control, ControlSet, type Pace } from './control.js';
import { type ButtonControl, deviceOf, type InputDevice } from './control-names.js';
import { Gamepads } from './gamepads.js';
import { Pointers } from './pointers.js';

/** What all players share. */
export class Devices {
  /** Those of the keyboard and the pointers. Each seat has its own for its gamepad. */
  readonly controls: ControlSet;
  readonly pointers: Pointers;
  readonly gamepads: Gamepads;
  /** Deaf at the moment of a paused game's event, so that even the click that resumes it is kept from the steps. */
  readonly stepPace: Pace = {
    seconds: 0,
    isDeaf: (toDevice) => this.framePace.isDeaf(toDevice) || (this.scheduler !== null && isStill(this.scheduler)),
  };
  readonly framePace: Pace = { seconds: 0, isDeaf: (toDevice) => toDevice && this.#isStopped };
  readonly onDeviceChange: Signal<[device: InputDevice]> = new Signal();
  scheduler: Scheduler | null = null;
  lastDevice: InputDevice | null = null;
  isEnabled = true;
  /** Asks the application, once it has run a frame. */
  isRunning: (() => boolean) | undefined;
  /** Gets the next press in place of the actions, or null if there will be none. */
  #captor: ((control: ButtonControl | null) => void) | null = null;

  constructor(deadZone: number) {
    const takesPress = (control: Control): boolean => this.#notePress(control);
    this.controls = new ControlSet(takesPress);
    this.pointers = new Pointers(this.controls);
    this.gamepads = new Gamepads(deadZone, takesPress);
  }

  /** Whether the game has a use for a control, so that the page should not act on it too. */
  wants(name: string): boolean {
    return this.#captor !== null || (!this.#isStopped && this.controls.isBound(name));
  }

  noteDevice(device: InputDevice): void {
    if (device === this.lastDevice) return;
    this.lastDevice = device;
    this.onDeviceChange.dispatch(device);
  }

  capture(signal?: AbortSignal): Promise<ButtonControl | null> {
    this.endCapture();
    return new Promise((resolve) => {
      const abort = (): void => this.endCapture();
      this.#captor = (control) => {
        this.#captor = null;
        signal?.removeEventListener('abort', abort);
        resolve(control);
      };
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort);
    });
  }

  endCapture(): void {
    this.#captor?.(null);
  }

  /** For when releases will not be reported, as after a loss of focus. */
  releaseKeysAndPointers(): void {
    this.controls.release();
    this.pointers.cancel();
  }

  get #isStopped(): boolean {
    return this.isRunning?.() === false;
  }

  #notePress({ name }: Control): boolean {
    this.noteDevice(deviceOf(name));
    const captor = this.#captor;
    captor?.(name as ButtonControl);
    return captor !== null;
  }
}

export function isStill(clock: { readonly paused: boolean; readonly timeScale: number }): boolean {
  return clock.paused || clock.timeScale === 0;
}
