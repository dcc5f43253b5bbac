import { refuseArgument, requireAtLeast, requireFinite, running } from '@tickwork/core';
import type { Control } from '../devices/control.js';
import { type AxisControl, type ButtonControl, deviceOf, kindOf } from '../devices/control-names.js';
import type { Devices } from '../devices/devices.js';
import type { Seat } from '../devices/gamepads.js';
import { Action } from './action.js';
import { type ActionMap, GROUPS, type Group, parseBindings, type Route } from './bindings.js';
import type { AxisState, ButtonState, VectorState } from './samplers.js';

/** The state of each action by its name. Each is one record, rewritten in place. */
export type ActionStates<Buttons extends string, Axes extends string, Vectors extends string> = {
  readonly [Name in Buttons]: ButtonState;
} & { readonly [Name in Axes]: AxisState } & { readonly [Name in Vectors]: VectorState };

/** New bindings for some of the actions. */
export type Rebinding<Buttons extends string, Axes extends string, Vectors extends string> = {
  readonly [Key in keyof ActionMap<Buttons, Axes, Vectors>]?: Partial<ActionMap<Buttons, Axes, Vectors>[Key]>;
};

/** One person's actions, bindings and gamepad. The `Input` plugin is itself the first player. */
export class InputPlayer<Buttons extends string = never, Axes extends string = never, Vectors extends string = never> {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The actions as the current fixed step sees them. The simulation reads these, and replay records them. */
  readonly step: ActionStates<Buttons, Axes, Vectors>;
  /** The actions as the current frame sees them, also while paused: for menus and cameras. */
  readonly frame: ActionStates<Buttons, Axes, Vectors>;
  /** @internal */
  readonly actions: Action[] = [];

  readonly #devices: Devices;
  readonly #seat: Seat;

  /** @internal */
  constructor(devices: Devices, map: ActionMap<Buttons, Axes, Vectors>) {
    const call = 'new Input';
    this.#devices = devices;
    this.#seat = devices.gamepads.addSeat();
    for (const group of GROUPS) {
      for (const [name, given] of Object.entries<readonly unknown[]>(map[group] ?? {})) {
        if (this.actions.some((action) => action.name === name)) {
          refuseArgument(call, `a second action's name`, name, 'a name of its own for each', 'DUPLICATE_ACTION');
        }
        const routes = parseBindings(call, group, name, given);
        // The keyboard and the mouse are the first player's, until a rebinding shares them.
        const isOwn = (_: unknown, index: number): boolean =>
          this.#seat.player === 0 || routes[index].sources.every((source) => !source || deviceOf(source) === 'gamepad');
        const action = new Action(name, group, devices.stepPace, devices.framePace);
        action.bind(given.filter(isOwn), routes.filter(isOwn), this.#controlOf);
        this.actions.push(action);
      }
    }
    const statesOf = (pace: 'step' | 'frame'): object =>
      Object.fromEntries(this.actions.map((action) => [action.name, action[pace].state]));
    this.step = statesOf('step') as ActionStates<Buttons, Axes, Vectors>;
    this.frame = statesOf('frame') as ActionStates<Buttons, Axes, Vectors>;
  }

  /** A copy of the present bindings, to show or to save. {@link rebind} takes it back. */
  get bindings(): Required<ActionMap<Buttons, Axes, Vectors>> {
    const map: Record<Group, Record<string, unknown>> = { buttons: {}, axes: {}, vectors: {} };
    for (const { group, name, bindings } of this.actions) map[group][name] = structuredClone(bindings);
    return map as Required<ActionMap<Buttons, Axes, Vectors>>;
  }

  /** The `index` of this player's gamepad, or null. Setting it takes that gamepad from any other player. */
  get gamepad(): number | null {
    return this.#seat.gamepad;
  }
  set gamepad(index: number | null) {
    if (index !== null) requireAtLeast('player.gamepad', 'index', index, 0);
    this.#devices.gamepads.assign(this.#seat, index);
  }

  /** Replaces the bindings of the actions that are named. If any is refused, none changes. */
  rebind(changes: Rebinding<Buttons, Axes, Vectors>): void {
    const call = 'input.rebind';
    const checked: [Action, unknown[], Route[]][] = [];
    if (typeof changes !== 'object' || changes === null)
      refuseArgument(call, 'changes', changes, '{ buttons, axes, vectors }');
    for (const [group, actions] of Object.entries(changes) as [Group, object | undefined][]) {
      if (!GROUPS.includes(group)) refuseArgument(call, 'a key', group, 'actions under buttons, axes or vectors');
      for (const [name, given] of Object.entries(actions ?? {})) {
        checked.push([this.#find(call, name, [group]), given, parseBindings(call, group, name, given)]);
      }
    }
    for (const [action, given, routes] of checked) action.bind(given, routes, this.#controlOf);
  }

  /** Holds a button action down from code, as a bot, a test or an on-screen button does. */
  press(action: Buttons): void {
    this.#find('input.press', action, ['buttons']).injectedX.write(1);
  }

  /** Ends a {@link press}. */
  release(action: Buttons): void {
    this.#find('input.release', action, ['buttons']).injectedX.write(0);
  }

  /** Presses and releases a button action. */
  tap(action: Buttons): void {
    const { injectedX } = this.#find('input.tap', action, ['buttons']);
    injectedX.write(1);
    injectedX.write(0);
  }

  /** Holds an axis or a vector at a value from code, until it is set to 0. */
  set(action: Axes | Vectors, x: number, y = 0): void {
    const { injectedX, injectedY, group } = this.#find('input.set', action, ['axes', 'vectors']);
    requireFinite('input.set', 'y', y);
    injectedX.write(requireFinite('input.set', 'x', x));
    if (group === 'vectors') injectedY.write(y);
  }

  /** Acts as a device would, through the bindings: sets a button or a position, or adds to a motion. */
  setControl(control: ButtonControl | AxisControl, value: number): void {
    const call = 'input.setControl';
    if (typeof control !== 'string' || kindOf(control) === null) {
      refuseArgument(call, 'control', control, 'a name such as "Space" or "WheelY"', 'UNKNOWN_CONTROL');
    }
    this.#controlOf(control).write(requireFinite(call, 'value', value));
  }

  /** Shakes this player's gamepad, if it can. `strength` goes from 0 to 1. It replaces a rumble that is playing. */
  rumble(strength: number, seconds: number): void {
    requireAtLeast('input.rumble', 'strength', strength, 0);
    requireAtLeast('input.rumble', 'seconds', seconds, 0);
    if (!running.resimulating) this.#devices.gamepads.rumble(this.#seat, Math.min(strength, 1), seconds);
  }

  readonly #controlOf = (name: string): Control =>
    (deviceOf(name) === 'gamepad' ? this.#seat.controls : this.#devices.controls).get(name);

  #find(call: string, name: string, groups: readonly Group[]): Action {
    for (const action of this.actions) if (action.name === name && groups.includes(action.group)) return action;
    const names = this.actions.filter(({ group }) => groups.includes(group)).map((action) => action.name);
    return refuseArgument(
      call,
      'the action',
      name,
      `one of the ${groups.join(' or ')}: ${names.join(', ')}`,
      'UNKNOWN_ACTION',
    );
  }
}
