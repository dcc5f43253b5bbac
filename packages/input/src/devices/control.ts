// Devices write to controls whenever something happens. Actions read them later, each through a reader of its own,
// which keeps what has happened since. That is how fixed steps and frames both see every press, at their own pace.
import { type ControlKind, kindOf } from './control-names.js';

/** The gap keeps a trigger that rests near its threshold from chattering. */
const PRESS_FROM = 0.5;
const RELEASE_BELOW = 0.4;

/** One of the two paces at which controls are read. */
export interface Pace {
  /** The length of the step or the frame that is being read. */
  seconds: number;
  /** While true, presses and motion are not kept: those of a device, or those from code. */
  isDeaf(toDevice: boolean): boolean;
}

/** Says whether a press is taken for something else than actions. */
export type PressFilter = (control: Control) => boolean;

export class Control {
  value = 0;
  isDown = false;
  readonly readers: Reader[] = [];
  /** The press was taken, so the control reads as untouched until it is let go. */
  #isTaken = false;

  constructor(
    readonly name: string,
    readonly kind: ControlKind,
    readonly takesPress: PressFilter | null = null,
  ) {}

  /** Sets a button or a position, or adds to a motion. */
  write(value: number): void {
    if (this.kind === 'motion') {
      for (const reader of this.readers) if (!reader.pace.isDeaf(true)) reader.travel += value;
    } else if (this.kind === 'position') {
      this.value = value;
    } else if (value !== this.value || this.#isTaken) {
      this.#writeButton(value);
    }
  }

  #writeButton(value: number): void {
    const wasDown = this.isDown || this.#isTaken;
    const isDown = value >= (wasDown ? RELEASE_BELOW : PRESS_FROM);
    const isPress = isDown && !wasDown;
    this.#isTaken = isPress ? this.takesPress?.(this) === true : isDown && this.#isTaken;
    this.isDown = isDown && !this.#isTaken;
    this.value = this.#isTaken ? 0 : value;
    if (!isPress || this.#isTaken) return;
    for (const reader of this.readers) {
      reader.heardLastPress = !reader.pace.isDeaf(this.takesPress !== null);
      if (reader.heardLastPress) reader.presses++;
    }
  }
}

export class Reader {
  presses = 0;
  /** A press that it was deaf to does not keep an action down. */
  heardLastPress = false;
  travel = 0;
  /** What {@link take} found. */
  value = 0;

  constructor(
    readonly control: Control,
    readonly pace: Pace,
  ) {
    control.readers.push(this);
  }

  /** A button that was tapped since the last time counts as held, so that a tap moves an axis too. */
  take(): void {
    const { control } = this;
    if (control.kind === 'motion') this.value = this.travel;
    else this.value = this.presses > 0 && !control.isDown ? 1 : control.value;
    this.forget();
  }

  forget(): void {
    this.presses = 0;
    this.travel = 0;
  }

  detach(): void {
    this.control.readers.splice(this.control.readers.indexOf(this), 1);
  }
}

/** The controls of some devices, made when they are first named. */
export class ControlSet {
  readonly #controls = new Map<string, Control>();
  readonly #takesPress: PressFilter;

  constructor(takesPress: PressFilter) {
    this.#takesPress = takesPress;
  }

  get(name: string): Control {
    const control = this.#controls.get(name) ?? new Control(name, kindOf(name) as ControlKind, this.#takesPress);
    this.#controls.set(name, control);
    return control;
  }

  isBound(name: string): boolean {
    return Boolean(this.#controls.get(name)?.readers.length);
  }

  /** Lets go of the buttons, or of those whose names pass a test. */
  release(test: (name: string) => boolean = () => true): void {
    for (const control of this.#controls.values())
      if (control.kind === 'button' && test(control.name)) control.write(0);
  }
}
