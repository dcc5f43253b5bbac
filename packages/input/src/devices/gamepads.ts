// Browsers report gamepads only when asked, so they are read once a frame, each into the controls of its player.
import { Signal } from '@tickwork/core';
import { type Control, ControlSet, type PressFilter } from './control.js';
import { GAMEPAD_BUTTONS } from './control-names.js';
import { UnmappedGamepad } from './unmapped-gamepad.js';

/** The part of a browser's `Gamepad` that is read. */
export interface GamepadState {
  /** Tells it from other gamepads for as long as it is connected. */
  readonly index: number;
  /** Names the device. */
  readonly id?: string;
  /** Default `standard`. With any other, only the first stick and the first four buttons are read. */
  readonly mapping?: string;
  /** Each from 0 to 1. */
  readonly buttons: readonly { readonly value: number }[];
  /** The left stick's x and y, then the right one's, with y down. */
  readonly axes: readonly number[];
  /** What makes it shake. */
  readonly vibrationActuator?: Pick<GamepadHapticActuator, 'playEffect'> | null;
}

/** Lists the connected gamepads, as `navigator.getGamepads` does. */
export type GamepadSource = () => readonly (GamepadState | null)[];

const STICK_PARTS = ['X', 'Y', 'Right', 'Left', 'Up', 'Down'];
const AT_REST: GamepadState = { index: -1, buttons: [], axes: [] };
/** How far a control has to go for its gamepad to count as in use. */
const IN_USE_FROM = 0.5;
/** Browsers refuse or cut short a longer effect, so a long rumble is played in pieces. */
const LONGEST_EFFECT_SECONDS = 5;

/** A player's place: the gamepad in it, and the controls that it writes to. */
export class Seat {
  gamepad: number | null = null;
  /** What is left of a rumble after the piece that is playing. */
  rumble: { strength: number; seconds: number } | null = null;
  readonly #buttons: Control[];
  readonly #sticks: Control[][];

  constructor(
    readonly player: number,
    readonly controls: ControlSet,
  ) {
    this.#buttons = GAMEPAD_BUTTONS.map((name) => controls.get(name));
    this.#sticks = ['Left', 'Right'].map((side) =>
      STICK_PARTS.map((part) => controls.get(`Gamepad${side}Stick${part}`)),
    );
  }

  read({ buttons, axes }: GamepadState, deadZone: number): void {
    for (let index = 0; index < this.#buttons.length; index++) this.#buttons[index].write(buttons[index]?.value || 0);
    for (let side = 0; side < 2; side++) {
      const rawX = axes[side * 2] || 0;
      const rawY = -axes[side * 2 + 1] || 0;
      // A round dead zone keeps directions true, and the rest of the way is stretched so that it starts from 0.
      const length = Math.sqrt(rawX * rawX + rawY * rawY);
      const gain = length > deadZone ? (Math.min(length, 1) - deadZone) / (1 - deadZone) / length : 0;
      const x = rawX * gain;
      const y = rawY * gain;
      const stick = this.#sticks[side];
      stick[0].write(x);
      stick[1].write(y);
      stick[2].write(Math.max(x, 0));
      stick[3].write(Math.max(-x, 0));
      stick[4].write(Math.max(y, 0));
      stick[5].write(Math.max(-y, 0));
    }
  }
}

export class Gamepads {
  readonly onChange: Signal<[player: number, gamepad: number | null]> = new Signal();
  source: GamepadSource | null = null;
  readonly #seats: Seat[] = [];
  readonly #deadZone: number;
  readonly #takesPress: PressFilter;
  /** By gamepad. Only a change claims a seat: some devices rest with an axis at its end. */
  readonly #wasInUse: boolean[] = [];
  /** By gamepad, for those without the standard layout. */
  readonly #unmapped: (UnmappedGamepad | undefined)[] = [];

  constructor(deadZone: number, takesPress: PressFilter) {
    this.#deadZone = deadZone;
    this.#takesPress = takesPress;
  }

  addSeat(): Seat {
    const seat = new Seat(this.#seats.length, new ControlSet(this.#takesPress));
    this.#seats.push(seat);
    return seat;
  }

  assign(seat: Seat, gamepad: number | null): void {
    if (seat.gamepad === gamepad) return;
    const holder = gamepad === null ? null : this.#seatOf(gamepad);
    if (holder) this.assign(holder, null);
    seat.gamepad = gamepad;
    seat.rumble = null;
    seat.read(AT_REST, 0);
    this.onChange.dispatch(seat.player, gamepad);
  }

  poll(): void {
    const connected = this.source?.();
    if (!connected) return;
    for (let index = 0; index < this.#seats.length; index++) {
      const seat = this.#seats[index];
      if (seat.gamepad !== null && find(connected, seat.gamepad) === null) this.assign(seat, null);
    }
    for (let index = 0; index < this.#wasInUse.length; index++) {
      if (find(connected, index) !== null) continue;
      this.#wasInUse[index] = false;
      this.#unmapped[index] = undefined;
    }
    for (let index = 0; index < connected.length; index++) {
      const reported = connected[index];
      if (!reported) continue;
      const gamepad = this.#inStandardLayout(reported);
      const inUse = isInUse(gamepad);
      if (inUse && !this.#wasInUse[gamepad.index] && this.#seatOf(gamepad.index) === null) {
        // Someone who plays alone may pick up any gamepad.
        const free = this.#seats.length === 1 ? this.#seats[0] : this.#seatOf(null);
        if (free) this.assign(free, gamepad.index);
      }
      this.#wasInUse[gamepad.index] = inUse;
      this.#seatOf(gamepad.index)?.read(gamepad, this.#deadZone);
    }
  }

  release(): void {
    for (const seat of this.#seats) seat.read(AT_REST, 0);
  }

  rumble(seat: Seat, strength: number, seconds: number): void {
    seat.rumble = { strength, seconds };
    // It is refused in a hidden page, which is no concern of the game's.
    this.#playRumble(seat, seat.rumble).catch(() => {});
  }

  async #playRumble(seat: Seat, rumble: NonNullable<Seat['rumble']>): Promise<void> {
    do {
      const seconds = Math.min(rumble.seconds, LONGEST_EFFECT_SECONDS);
      rumble.seconds -= seconds;
      const effect = { duration: seconds * 1000, strongMagnitude: rumble.strength, weakMagnitude: rumble.strength };
      const actuator = find(this.source?.() ?? [], seat.gamepad)?.vibrationActuator;
      if (!actuator || (await actuator.playEffect('dual-rumble', effect)) === 'preempted') return;
    } while (rumble.seconds > 0 && seat.rumble === rumble);
  }

  #inStandardLayout(gamepad: GamepadState): GamepadState {
    const { index, id, mapping = 'standard' } = gamepad;
    if (mapping === 'standard') return gamepad;
    let unmapped = this.#unmapped[index];
    if (!unmapped || unmapped.id !== id) unmapped = this.#unmapped[index] = new UnmappedGamepad(index, id);
    return unmapped.follow(gamepad);
  }

  #seatOf(gamepad: number | null): Seat | null {
    const seats = this.#seats;
    for (let index = 0; index < seats.length; index++) if (seats[index].gamepad === gamepad) return seats[index];
    return null;
  }
}

function find(gamepads: readonly (GamepadState | null)[], wanted: number | null): GamepadState | null {
  for (let index = 0; index < gamepads.length; index++) if (gamepads[index]?.index === wanted) return gamepads[index];
  return null;
}

function isInUse({ buttons, axes }: GamepadState): boolean {
  for (let index = 0; index < buttons.length; index++) if (buttons[index].value >= IN_USE_FROM) return true;
  for (let index = 0; index < Math.min(axes.length, 4); index++) if (Math.abs(axes[index]) >= IN_USE_FROM) return true;
  return false;
}

/** The browser's gamepads, or null where there are none or a permissions policy forbids them. */
export function browserGamepads(): GamepadSource | null {
  try {
    navigator.getGamepads();
    return () => navigator.getGamepads();
  } catch {
    return null;
  }
}
