import { ARROWS, DPAD, Input, WASD } from '@tickwork/input';

export type Controls = Input<'jump' | 'pause' | 'previous' | 'next' | 'choose', never, 'move'>;

export function createControls(): Controls {
  return new Input({
    buttons: {
      jump: ['Space', 'GamepadSouth'],
      pause: ['Escape', 'KeyP', 'GamepadStart'],
      previous: ['ArrowUp', 'KeyW', 'GamepadUp', 'GamepadLeftStickUp'],
      next: ['ArrowDown', 'KeyS', 'GamepadDown', 'GamepadLeftStickDown'],
      // A menu's buttons take Enter, Space and clicks by themselves.
      choose: ['GamepadSouth'],
    },
    vectors: { move: [WASD, ARROWS, DPAD, 'GamepadLeftStick'] },
  });
}
