// Bindings as users write and save them, and the one form into which they are all checked and turned.
import { refuseArgument, requireFinite } from '@tickwork/core';
import { type AxisControl, type ButtonControl, kindOf, type VectorControl } from '../devices/control-names.js';

/** How a binding's value is changed before the action gets it. */
export interface BindingScale {
  /** What it is multiplied by; for a vector, one number or one for each of x and y. Default 1. */
  readonly scale?: number | readonly [x: number, y: number];
  /** Also multiplies it by the length of the step or frame, so that a stick can share an action with the mouse. */
  readonly perSecond?: boolean;
}

/** One way to move an axis: a control, or a button for each direction. */
export type AxisBinding =
  | AxisControl
  | ButtonControl
  | (BindingScale & { readonly control: AxisControl | ButtonControl })
  | (BindingScale & { readonly negative: ButtonControl; readonly positive: ButtonControl });

/** One way to move a vector: a control, or a button for each direction. Diagonals of buttons have length 1. */
export type VectorBinding =
  | VectorControl
  | (BindingScale & { readonly control: VectorControl })
  | (BindingScale & Readonly<Record<'up' | 'down' | 'left' | 'right', ButtonControl>>);

/** A game's actions by name, each with its bindings. It is plain data, so JSON can save it. */
export interface ActionMap<Buttons extends string, Axes extends string, Vectors extends string> {
  /** Actions that are pressed and released. */
  readonly buttons?: { readonly [Name in Buttons]: readonly ButtonControl[] };
  /** Actions with one number. */
  readonly axes?: { readonly [Name in Axes]: readonly AxisBinding[] };
  /** Actions with an x and a y. */
  readonly vectors?: { readonly [Name in Vectors]: readonly VectorBinding[] };
}

/** The four keys under the left hand. */
export const WASD: VectorBinding = { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' };
/** The arrow keys. */
export const ARROWS: VectorBinding = { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' };
/** A gamepad's cross. */
export const DPAD: VectorBinding = { up: 'GamepadUp', down: 'GamepadDown', left: 'GamepadLeft', right: 'GamepadRight' };

export const GROUPS = ['buttons', 'axes', 'vectors'] as const;
export type Group = (typeof GROUPS)[number];

/** The controls that push right, left, up and down. One with a sign of its own stands under right or up. */
export interface Route<Source = string> {
  readonly sources: readonly (Source | null)[];
  readonly scaleX: number;
  readonly scaleY: number;
  readonly perSecond: boolean;
}

const EXAMPLES = { buttons: '"Space" or "KeyW"', axes: '"WheelY"', vectors: '"GamepadLeftStick"' };

export function parseBindings(call: string, group: Group, action: string, bindings: unknown): Route[] {
  if (!Array.isArray(bindings)) refuseArgument(call, `${group}.${action}`, bindings, 'an array of bindings');
  // Unlike map, this visits the gaps in a list.
  const routes = Array.from(bindings, (binding) => parseBinding(call, group, `a binding of "${action}"`, binding));
  try {
    // The action keeps a copy, and by then it is too late to refuse.
    structuredClone(bindings);
  } catch {
    refuseArgument(call, `${group}.${action}`, bindings, 'plain data, with no function or proxy in it');
  }
  return routes;
}

function parseBinding(call: string, group: Group, subject: string, binding: unknown): Route {
  const isRecord = typeof binding === 'object' && binding !== null && group !== 'buttons';
  const fields = (isRecord ? binding : { control: binding }) as Record<string, unknown> & BindingScale;
  const requireControl = (name: unknown, mustBeButton: boolean, field = 'control'): string => {
    const kind = typeof name === 'string' ? kindOf(name) : null;
    if (kind === 'button' || (kind !== null && !mustBeButton)) return name as string;
    const example = EXAMPLES[mustBeButton ? 'buttons' : group];
    const place = isRecord ? `"${field}" in ${subject}` : subject;
    return refuseArgument(call, place, fields[field], `controls with names such as ${example}`, 'UNKNOWN_CONTROL');
  };

  let sources: (string | null)[];
  if (!('control' in fields)) {
    const directions = group === 'axes' ? ['positive', 'negative'] : ['right', 'left', 'up', 'down'];
    sources = directions.map((direction) => requireControl(fields[direction], true, direction));
  } else if (group === 'vectors') {
    if (typeof fields.control !== 'string') requireControl(null, false);
    sources = [requireControl(`${fields.control}X`, false), null, requireControl(`${fields.control}Y`, false)];
    // "Key" or "Numpad8" and an X make a key's name, not a direction.
    if (kindOf(`${fields.control}X`) === 'button') requireControl(null, false);
  } else {
    sources = [requireControl(fields.control, group === 'buttons')];
  }
  const { scale = 1, perSecond } = fields;
  const [scaleX, scaleY] = Array.isArray(scale) ? scale : [scale, scale];
  if (typeof scaleX !== 'number' || typeof scaleY !== 'number') {
    refuseArgument(call, `the scale of ${subject}`, scale, 'a number, or two');
  }
  return {
    sources,
    scaleX: requireFinite(call, `the scale of ${subject}`, scaleX),
    scaleY: requireFinite(call, `the scale of ${subject}`, scaleY),
    perSecond: perSecond === true,
  };
}
