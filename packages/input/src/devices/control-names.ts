// Every control that an action can be bound to, as types for the compiler and as tables for saved bindings.

const NAMED_KEYS =
  'Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown CapsLock NumLock ScrollLock Pause PrintScreen ContextMenu Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash';

const KEY_FAMILIES =
  /^(Key[A-Z]|Digit\d|F\d\d?|Arrow(Up|Down|Left|Right)|(Shift|Control|Alt|Meta)(Left|Right)|(Numpad|Intl)\w+)$/;

/** A key by its place on the keyboard, as in `KeyboardEvent.code`: `KeyW` is the same key on QWERTY and AZERTY. */
export type KeyControl =
  | `Key${Uppercase<string>}`
  | `${'Digit' | 'F'}${number}`
  | `Arrow${'Up' | 'Down' | 'Left' | 'Right'}`
  | `${'Shift' | 'Control' | 'Alt' | 'Meta' | 'Bracket'}${'Left' | 'Right'}`
  | `${'Numpad' | 'Intl'}${string}`
  | ('Space' | 'Enter' | 'Escape' | 'Tab' | 'Backspace' | 'Delete' | 'Insert' | 'Home' | 'End' | 'PageUp' | 'PageDown')
  | ('CapsLock' | 'NumLock' | 'ScrollLock' | 'Pause' | 'PrintScreen' | 'ContextMenu')
  | ('Backquote' | 'Minus' | 'Equal' | 'Backslash' | 'Semicolon' | 'Quote' | 'Comma' | 'Period' | 'Slash');

/** A control that goes from 0 to 1. A gamepad's face buttons are named by their place: `GamepadSouth` is A or cross. */
export type ButtonControl =
  | KeyControl
  | `Mouse${'Left' | 'Middle' | 'Right' | 'Back' | 'Forward'}`
  | `Wheel${'Up' | 'Down'}`
  | 'Touch'
  | `Gamepad${'South' | 'East' | 'West' | 'North' | 'Select' | 'Start' | 'Home' | 'Up' | 'Down' | 'Left' | 'Right'}`
  | `Gamepad${'Left' | 'Right'}${'Bumper' | 'Trigger' | `Stick${'Press' | 'Up' | 'Down' | 'Left' | 'Right'}`}`;

/** A control with two directions, x to the right and y up. */
export type VectorControl = 'GamepadLeftStick' | 'GamepadRightStick' | 'Pointer' | 'MouseMove' | 'TouchMove' | 'Wheel';

/** A control with one direction. */
export type AxisControl = `${VectorControl}${'X' | 'Y'}` | 'Pinch';

/** The kinds of thing that a player holds. */
export type InputDevice = 'keyboard' | 'mouse' | 'touch' | 'gamepad';

/** A button is pressed, a position stays where it is put, and a motion is the distance since it was last read. */
export type ControlKind = 'button' | 'position' | 'motion';

/** In the order of a pointer event's `button`. */
export const MOUSE_BUTTONS = ['MouseLeft', 'MouseMiddle', 'MouseRight', 'MouseBack', 'MouseForward'] as const;

/** In the order of the standard gamepad layout. */
export const GAMEPAD_BUTTONS = [
  'GamepadSouth',
  'GamepadEast',
  'GamepadWest',
  'GamepadNorth',
  'GamepadLeftBumper',
  'GamepadRightBumper',
  'GamepadLeftTrigger',
  'GamepadRightTrigger',
  'GamepadSelect',
  'GamepadStart',
  'GamepadLeftStickPress',
  'GamepadRightStickPress',
  'GamepadUp',
  'GamepadDown',
  'GamepadLeft',
  'GamepadRight',
  'GamepadHome',
] as const;

export function isKey(name: string): boolean {
  return KEY_FAMILIES.test(name) || NAMED_KEYS.split(' ').includes(name);
}

/** Null for a name that is no single control, which includes those of vectors. */
export function kindOf(name: string): ControlKind | null {
  if (/^(Gamepad(Left|Right)Stick|Pointer)[XY]$/.test(name)) return 'position';
  if (/^((MouseMove|TouchMove|Wheel)[XY]|Pinch)$/.test(name)) return 'motion';
  const isListed = ([...MOUSE_BUTTONS, ...GAMEPAD_BUTTONS, 'Touch', 'WheelUp', 'WheelDown'] as string[]).includes(name);
  return isListed || isKey(name) || /^Gamepad(Left|Right)Stick(Up|Down|Left|Right)$/.test(name) ? 'button' : null;
}

export function deviceOf(name: string): InputDevice {
  if (name.startsWith('Gamepad')) return 'gamepad';
  if (/^(Touch|Pinch)/.test(name)) return 'touch';
  return /^(Mouse|Wheel|Pointer)/.test(name) ? 'mouse' : 'keyboard';
}
