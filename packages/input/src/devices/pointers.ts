// The mouse, pens and fingers, whether their reports come from the page or from code.
import { refuseArgument, requireFinite, Signal, type Surface } from '@tickwork/core';
import type { PointerClaim } from '@tickwork/scene';
import type { ControlSet } from './control.js';
import { MOUSE_BUTTONS } from './control-names.js';

/** Something that a mouse, a pen or a finger did. */
export interface PointerReport {
  /** `cancel` ends a press without a click, and `leave` says that a mouse has left the canvas. */
  readonly type: 'down' | 'move' | 'up' | 'cancel' | 'leave';
  /** In CSS pixels from the left of the picture. */
  readonly x: number;
  /** In CSS pixels from the top of the picture. */
  readonly y: number;
  /** Default `mouse`, which a pen is too. */
  readonly device?: 'mouse' | 'touch';
  /** Tells fingers apart. Default 0. */
  readonly id?: number;
  /** As in the DOM: 0 for the left button or a finger, 1 for the middle and 2 for the right one. Default 0. */
  readonly button?: number;
}

/** A report on its way to the actions. */
export interface PointerNotice extends Required<PointerReport> {
  /** Keeps the rest of a drag from camera controls. On `down`, also keeps the press from the actions. */
  consume(): void;
  /** @internal Has camera controls wait, since a node may yet consume the drag. */
  defer(): void;
}

/** Where the mouse, or the first finger, is or last was. */
export interface PointerState {
  /** In CSS pixels from the left of the picture, as `pick` takes it. */
  readonly x: number;
  /** In CSS pixels from the top of the picture. */
  readonly y: number;
  /** Whether it is on the canvas. */
  readonly inside: boolean;
  /** Whether the mouse is locked to the canvas. It then counts as being in the middle. */
  readonly locked: boolean;
}

interface Finger {
  x: number;
  y: number;
}

const TYPES = ['down', 'move', 'up', 'cancel', 'leave'];

export class Pointers {
  readonly state = { x: 0, y: 0, inside: false, locked: false };
  readonly onReport: Signal<[notice: PointerNotice]> = new Signal();
  surface: Pick<Surface, 'width' | 'height'> = { width: 0, height: 0 };
  readonly #controls: ControlSet;
  /** Those that were not consumed, in the order they came down. */
  readonly #fingers = new Map<number, Finger>();
  /** The last report of every finger that is down, since listeners follow the consumed ones too. */
  readonly #touches = new Map<number, PointerReport>();
  #cancelCount = 0;
  #isMouseKnown = false;
  #wheelTurn = 0;

  constructor(controls: ControlSet) {
    this.#controls = controls;
  }

  /** @param onClaim Hears what listeners want of camera controls. */
  report(
    { type, x, y, device = 'mouse', id = 0, button = 0 }: PointerReport,
    onClaim?: (claim: PointerClaim) => void,
  ): void {
    const call = 'input.sendPointer';
    if (!TYPES.includes(type)) refuseArgument(call, 'type', type, `one of ${TYPES.join(', ')}`);
    requireFinite(call, 'x', x);
    requireFinite(call, 'y', y);
    let isConsumed = false;
    const consume = (): void => {
      isConsumed = true;
      onClaim?.('consumed');
    };
    const notice = { type, x, y, device, id, button, consume, defer: () => onClaim?.('undecided') };
    if (device === 'touch') this.#noteTouch(notice);
    const cancelCount = this.#cancelCount;
    try {
      this.onReport.dispatch(notice);
    } finally {
      // After a listener has disabled input, the release of this press would not be heard.
      isConsumed ||= cancelCount !== this.#cancelCount;
      // A listener's throw must not leave a button stuck.
      if (device === 'touch') this.#touch(notice, isConsumed);
      else this.#mouse(notice, isConsumed);
    }
  }

  /** In CSS pixels, with y down. */
  moveMouse(x: number, y: number): void {
    this.#write('MouseMoveX', x);
    this.#write('MouseMoveY', -y);
  }

  /** In notches, with y up. */
  turnWheel(x: number, y: number): void {
    this.#write('WheelX', x);
    this.#write('WheelY', y);
    // A touchpad sends many small turns, which add up to presses.
    this.#wheelTurn = this.#wheelTurn * y > 0 ? this.#wheelTurn + y : y;
    if (Math.abs(this.#wheelTurn) < 0.5) return;
    for (const value of [1, 0]) this.#write(y > 0 ? 'WheelUp' : 'WheelDown', value);
    this.#wheelTurn = 0;
  }

  setLocked(locked: boolean): void {
    this.state.locked = locked;
    if (locked) this.#place(this.surface.width / 2, this.surface.height / 2);
    this.#isMouseKnown = false;
  }

  /** Ends all that is held, as when the window loses focus. */
  cancel(): void {
    this.#cancelCount++;
    const [touch] = this.#touches.values();
    try {
      this.report({ ...(touch ?? { x: this.state.x, y: this.state.y }), type: 'cancel' });
    } finally {
      // The other fingers and then the mouse, whatever a listener throws.
      if (touch) this.cancel();
    }
  }

  #noteTouch(notice: PointerNotice): void {
    const { type, id } = notice;
    if (type === 'down' || (type === 'move' && this.#touches.has(id))) this.#touches.set(id, notice);
    else this.#touches.delete(id);
  }

  #mouse({ type, x, y, button }: PointerNotice, isConsumed: boolean): void {
    if (type === 'cancel' || type === 'leave') {
      if (type === 'cancel') for (const name of MOUSE_BUTTONS) this.#write(name, 0);
      this.#isMouseKnown = this.state.inside = false;
      return;
    }
    if (this.#isMouseKnown) this.moveMouse(x - this.state.x, y - this.state.y);
    this.#isMouseKnown = true;
    this.#place(x, y);
    if (type !== 'move' && button in MOUSE_BUTTONS) {
      this.#write(MOUSE_BUTTONS[button], Number(type === 'down' && !isConsumed));
    }
  }

  #touch({ type, id, x, y }: PointerNotice, isConsumed: boolean): void {
    const fingers = this.#fingers;
    const finger = fingers.get(id);
    if (type === 'down') {
      if (isConsumed) return;
      fingers.set(id, { x, y });
      // Each finger is a press of its own.
      this.#write('Touch', 0);
    } else if (finger === undefined) {
      return;
    } else if (type === 'move') {
      this.#moveFinger(finger, x, y);
    } else {
      fingers.delete(id);
    }
    const [first] = fingers.values();
    if (first) this.#place(first.x, first.y);
    else this.state.inside = false;
    this.#isMouseKnown = false;
    if (type === 'down' || fingers.size === 0) this.#write('Touch', Number(type === 'down'));
  }

  #moveFinger(finger: Finger, x: number, y: number): void {
    const spread = this.#spread();
    this.#write('TouchMoveX', (x - finger.x) / this.#fingers.size);
    this.#write('TouchMoveY', (finger.y - y) / this.#fingers.size);
    finger.x = x;
    finger.y = y;
    this.#write('Pinch', this.#spread() - spread);
  }

  #spread(): number {
    const [first, second] = this.#fingers.values();
    return second ? Math.hypot(first.x - second.x, first.y - second.y) : 0;
  }

  #place(x: number, y: number): void {
    const { width, height } = this.surface;
    Object.assign(this.state, { x, y, inside: x >= 0 && y >= 0 && x < width && y < height });
    this.#write('PointerX', width > 0 ? (2 * x) / width - 1 : 0);
    this.#write('PointerY', height > 0 ? 1 - (2 * y) / height : 0);
  }

  #write(name: string, value: number): void {
    this.#controls.get(name).write(value);
  }
}
