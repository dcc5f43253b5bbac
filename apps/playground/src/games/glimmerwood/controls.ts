import { ARROWS, DPAD, Input, WASD } from '@tickwork/input';

export type Controls = Input<'jump' | 'pause' | 'up' | 'down' | 'confirm', never, 'move'>;

export const createControls = (): Controls =>
  new Input({
    vectors: { move: [ARROWS, WASD, 'GamepadLeftStick', DPAD] },
    buttons: {
      jump: ['Space', 'KeyZ', 'ArrowUp', 'KeyW', 'GamepadSouth'],
      pause: ['Escape', 'KeyP', 'GamepadStart'],
      up: ['ArrowUp', 'KeyW', 'GamepadUp', 'GamepadLeftStickUp'],
      down: ['ArrowDown', 'KeyS', 'GamepadDown', 'GamepadLeftStickDown'],
      confirm: ['Enter', 'Space', 'KeyZ', 'GamepadSouth'],
    },
  });
