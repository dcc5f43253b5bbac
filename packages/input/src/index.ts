export {
  type ActionMap,
  ARROWS,
  type AxisBinding,
  type BindingScale,
  DPAD,
  type VectorBinding,
  WASD,
} from './actions/bindings.js';
export type { ActionStates, InputPlayer, Rebinding } from './actions/player.js';
export type { AxisState, ButtonState, VectorState } from './actions/samplers.js';
export type { AxisControl, ButtonControl, InputDevice, KeyControl, VectorControl } from './devices/control-names.js';
export type { GamepadSource, GamepadState } from './devices/gamepads.js';
export type { PointerNotice, PointerReport, PointerState } from './devices/pointers.js';
export { INPUT, Input, type InputOptions } from './input.js';
export type { NodeEvent, NodeEventType } from './nodes/node-event.js';
export { NodeEvents, type NodeEventsOptions, type NodeHit } from './nodes/node-events.js';
export { TouchControls, type TouchControlsOptions } from './touch-controls.js';
