import { Application } from '@tickwork/app';
import { ARROWS, Input, WASD } from '@tickwork/input';
import { onTestFinished } from 'vitest';

export const STEP = 1 / 60;

export const ACTIONS = {
  buttons: {
    jump: ['Space', 'GamepadSouth'],
    fire: ['MouseLeft', 'Touch', 'GamepadRightTrigger'],
    aim: ['MouseRight'],
    pause: ['Escape'],
    next: ['WheelUp'],
  },
  axes: { zoom: ['WheelY', 'Pinch'], lean: [{ negative: 'KeyQ', positive: 'KeyE' }] },
  vectors: {
    move: [WASD, ARROWS, 'GamepadLeftStick'],
    look: ['MouseMove', 'TouchMove', { control: 'GamepadRightStick', scale: [60, -60], perSecond: true }],
    target: ['Pointer'],
  },
};

/** A running application, and a copy of what each of its steps and frames saw. */
export async function startGame(inputOptions = {}, { plugins = () => [], ...appOptions } = {}) {
  const input = new Input({ ...ACTIONS, ...inputOptions });
  const app = new Application({ width: 200, height: 200, ...appOptions, plugins: [input, ...plugins(input)] });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  const [steps, frames] = [[], []];
  app.on('fixedUpdate', () => steps.push(structuredClone(input.step)));
  app.on('update', () => frames.push(structuredClone(input.frame)));
  app.start();
  const run = (count = 1) => {
    for (let frame = 0; frame < count; frame++) app.step(STEP);
    return steps.at(-1);
  };
  return { app, input, steps, frames, run };
}

/** One word for each reading: P pressed, D down, R released, and a dot for none. */
export function story(readings, action) {
  const word = ({ pressed, down, released }) => (released ? 'R' : '') + (pressed ? 'P' : down ? 'D' : '') || '.';
  return readings.map((reading) => word(reading[action])).join(' ');
}

export function tap(input, control) {
  input.setControl(control, 1);
  input.setControl(control, 0);
}

export function createGamepad(index) {
  return { index, buttons: Array.from({ length: 17 }, () => ({ value: 0 })), axes: [0, 0, 0, 0] };
}
