// A sampler turns what an action's controls have done into its state, for one step or one frame.
import { type Control, type Pace, Reader } from '../devices/control.js';
import type { Route } from './bindings.js';

/** A button action, as one step or one frame sees it. */
export interface ButtonState {
  /** Whether it is held. The shortest tap is down for one step. */
  readonly down: boolean;
  /** True once for each press. */
  readonly pressed: boolean;
  /** True once after each press, when it has been let go. */
  readonly released: boolean;
}

/** An axis action, as one step or one frame sees it. */
export interface AxisState {
  /** From -1 to 1 for keys and sticks; for the mouse, a finger or the wheel, the motion since the last reading. */
  readonly value: number;
}

/** A vector action, as one step or one frame sees it. Keys and sticks give a length of at most 1. */
export interface VectorState {
  /** To the right. */
  readonly x: number;
  /** Up. */
  readonly y: number;
}

type Writable<State> = { -readonly [Key in keyof State]: State[Key] };

// Classes, because V8 boxes the numbers of a literal once any `{ x, y }` in the program has held something else.
class VectorRecord {
  x = 0;
  y = 0;
}

class AxisRecord {
  value = 0;
}

/** Presses wait their turn, one for each step. More than this many were made while the application stood still. */
const MOST_WAITING_PRESSES = 8;

export abstract class Sampler<State extends object = object> {
  /** What the game reads. */
  abstract readonly state: State;
  /** What the devices gave. In a playback, the state comes from the recording instead. */
  abstract readonly live: State;
  protected routes: Route<Reader>[] = [];
  protected readers: Reader[] = [];

  constructor(readonly pace: Pace) {}

  connect(routes: readonly Route<Control>[]): void {
    const previous = this.readers;
    const readerOf = (control: Control): Reader => {
      const index = previous.findIndex((reader) => reader.control === control);
      return index < 0 ? new Reader(control, this.pace) : previous.splice(index, 1)[0];
    };
    this.routes = routes.map((route) => ({ ...route, sources: route.sources.map((each) => each && readerOf(each)) }));
    this.readers = this.routes.flatMap(({ sources }) => sources.filter((reader) => reader !== null));
    for (const reader of previous) reader.detach();
  }

  /** Drops the presses and the motion that have not been seen yet. */
  forget(): void {
    for (let index = 0; index < this.readers.length; index++) this.readers[index].forget();
  }

  abstract sample(): void;
  abstract publish(source: State): void;
}

export class ButtonSampler extends Sampler<ButtonState> {
  readonly state: Writable<ButtonState> = { down: false, pressed: false, released: false };
  readonly live: Writable<ButtonState> = { ...this.state };
  #waitingPresses = 0;

  override forget(): void {
    super.forget();
    this.#waitingPresses = 0;
  }

  sample(): void {
    const { live, readers } = this;
    let isHeld = false;
    for (let index = 0; index < readers.length; index++) {
      this.#waitingPresses = Math.min(this.#waitingPresses + readers[index].presses, MOST_WAITING_PRESSES);
      isHeld ||= readers[index].control.isDown && readers[index].heardLastPress;
      readers[index].forget();
    }
    live.pressed = this.#waitingPresses > 0;
    live.released = live.down && (live.pressed || !isHeld);
    // Only a press that was seen puts it down, so a button that is held from a menu does nothing in the game.
    live.down = live.pressed || (live.down && isHeld);
    if (live.pressed) this.#waitingPresses--;
  }

  publish(source: ButtonState): void {
    this.state.down = source.down;
    this.state.pressed = source.pressed;
    this.state.released = source.released;
  }
}

/** Bindings add up, but those that are held only to the length of the strongest, so two are no faster than one. */
function combine(routes: readonly Route<Reader>[], pace: Pace, out: Writable<VectorState>): void {
  let heldX = 0;
  let heldY = 0;
  let strongestSquared = 0;
  out.x = out.y = 0;
  for (let index = 0; index < routes.length; index++) {
    const { sources, scaleX, scaleY, perSecond } = routes[index];
    let x = 0;
    let y = 0;
    for (let direction = 0; direction < sources.length; direction++) {
      const reader = sources[direction];
      if (reader === null) continue;
      reader.take();
      const push = direction % 2 === 0 ? reader.value : -reader.value;
      if (direction < 2) x += push;
      else y += push;
    }
    const { kind } = (sources[0] as Reader).control;
    const length = kind === 'button' ? Math.max(1, Math.sqrt(x * x + y * y)) : 1;
    const factor = (perSecond ? pace.seconds : 1) / length;
    x *= scaleX * factor;
    y *= scaleY * factor;
    if (kind === 'motion') {
      out.x += x;
      out.y += y;
    } else {
      heldX += x;
      heldY += y;
      strongestSquared = Math.max(strongestSquared, x * x + y * y);
    }
  }
  const heldSquared = heldX * heldX + heldY * heldY;
  const limit = heldSquared > strongestSquared ? Math.sqrt(strongestSquared / heldSquared) : 1;
  out.x += heldX * limit;
  out.y += heldY * limit;
}

export class VectorSampler extends Sampler<VectorState> {
  readonly state: Writable<VectorState> = new VectorRecord();
  readonly live: Writable<VectorState> = new VectorRecord();

  sample(): void {
    combine(this.routes, this.pace, this.live);
  }

  publish(source: VectorState): void {
    this.state.x = source.x;
    this.state.y = source.y;
  }
}

export class AxisSampler extends Sampler<AxisState> {
  readonly state: Writable<AxisState> = new AxisRecord();
  readonly live: Writable<AxisState> = new AxisRecord();
  readonly #vector = new VectorRecord();

  sample(): void {
    combine(this.routes, this.pace, this.#vector);
    this.live.value = this.#vector.x;
  }

  publish(source: AxisState): void {
    this.state.value = source.value;
  }
}
