import type { GamepadState } from './gamepads.js';

/** How near to 0 a control is at rest. */
const REST = 0.15;
/** A pedal or a throttle passes through the middle, but only a stick stays there for this many readings. */
const READINGS_AT_REST = 30;

/**
 * What can be trusted of a device whose layout the browser does not know. Its first two axes are its main stick and its
 * first four buttons its main ones; beyond those, every maker has another order. Each counts once it was seen at rest,
 * since pedals and switches rest at an end.
 */
export class UnmappedGamepad implements GamepadState {
  readonly buttons = Array.from({ length: 4 }, () => ({ value: 0 }));
  readonly axes = [0, 0];

  readonly #wasReleased = [false, false, false, false];
  /** For each axis, the readings at rest that it still lacks. One is enough if it is the very first. */
  readonly #doubts = [1, 1];

  constructor(
    readonly index: number,
    readonly id: string | undefined,
  ) {}

  follow({ buttons, axes }: GamepadState): this {
    for (let index = 0; index < this.buttons.length; index++) {
      const value = buttons[index]?.value || 0;
      this.#wasReleased[index] ||= value <= REST;
      this.buttons[index].value = this.#wasReleased[index] ? value : 0;
    }
    const doubts = this.#doubts;
    for (let index = 0; index < this.axes.length; index++) {
      const value = axes[index] || 0;
      if (doubts[index] > 0) doubts[index] = Math.abs(value) <= REST ? doubts[index] - 1 : READINGS_AT_REST;
      this.axes[index] = doubts[index] > 0 ? 0 : value;
    }
    return this;
  }
}
