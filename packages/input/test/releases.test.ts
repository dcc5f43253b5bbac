// What is held ends once, whatever ends it.
import { expect, test } from 'vitest';
import { createGamepad, startGame, story } from './support.js';

const touch = (input, type, id, x = 50, y = 50) => input.sendPointer({ type, id, x, y, device: 'touch' });

test('disabling input under two fingers releases them, and is no press', async () => {
  const { input, steps, run } = await startGame();
  for (const id of [1, 2]) touch(input, 'down', id);
  run(2);
  input.enabled = false;
  run(2);
  expect(story(steps, 'fire')).toBe('P RP R .');
});

test('disabling input cancels each finger that is down where it last was, consumed or not', async () => {
  const { input } = await startGame();
  const cancelled = [];
  input.onPointer.add(({ type, device, id, x, consume }) => {
    if (id === 1) consume();
    if (type === 'cancel' && device === 'touch') cancelled.push([id, x]);
  });
  for (const id of [1, 2, 3]) touch(input, 'down', id);
  touch(input, 'move', 1, 70);
  touch(input, 'up', 3);
  touch(input, 'move', 4);
  input.enabled = false;
  expect(cancelled).toEqual([
    [1, 70],
    [2, 50],
  ]);
});

test.each(['mouse', 'touch'])('a %s press whose listener disables input is not left held', async (device) => {
  const { input, steps, run } = await startGame();
  input.onPointer.once(() => (input.enabled = false));
  input.sendPointer({ type: 'down', x: 5, y: 5, device });
  run(2);
  expect(story(steps, 'fire')).toBe('. .');
});

test('a listener that throws at a cancel leaves no finger and no key held', async () => {
  const { input, steps, run } = await startGame();
  input.setControl('Space', 1);
  for (const id of [1, 2]) touch(input, 'down', id);
  run(2);
  input.onPointer.add(({ type }) => type === 'cancel' && expect.fail('the listener'));
  expect(() => (input.enabled = false)).toThrow('the listener');
  run();
  input.enabled = true;
  touch(input, 'down', 3);
  touch(input, 'up', 3);
  run(2);
  expect([story(steps, 'fire'), story(steps, 'jump')]).toEqual(['P RP R P R', 'P D R . .']);
});

test('a button that is let go and pressed again during a pause is released on resuming', async () => {
  const { app, input, steps, run } = await startGame();
  input.setControl('MouseLeft', 1);
  input.setControl('Space', 1);
  run();
  app.pause();
  input.setControl('MouseLeft', 0);
  run();
  input.setControl('MouseLeft', 1);
  app.resume();
  run(2);
  expect([story(steps, 'fire'), story(steps, 'jump')]).toEqual(['P R .', 'P D D']);
});

test('a gamepad that was unplugged while in use is taken again at its first press', async () => {
  const pads = [createGamepad(0)];
  const { steps, run } = await startGame({ gamepads: () => pads });
  const [pad] = pads;
  pad.buttons[0].value = 1;
  for (const connected of [pad, null, pad]) {
    pads[0] = connected;
    run();
  }
  expect(story(steps, 'jump')).toBe('P R P');
});

test('a cancelled mouse lets go of every button and is off the canvas', async () => {
  const { input, steps, run } = await startGame();
  for (const button of [0, 2]) input.sendPointer({ type: 'down', x: 5, y: 5, button });
  run();
  input.sendPointer({ type: 'cancel', x: 5, y: 5 });
  run();
  expect([story(steps, 'fire'), story(steps, 'aim'), input.pointer.inside]).toEqual(['P R', 'P R', false]);
});

test('disabling input releases keys and gamepads, but not what code holds', async () => {
  const pad = createGamepad(0);
  const { input, steps, run } = await startGame({ gamepads: () => [pad] });
  pad.buttons[7].value = 1;
  input.setControl('Space', 1);
  input.press('aim');
  run();
  input.enabled = false;
  run();
  expect(['fire', 'jump', 'aim'].map((name) => story(steps, name))).toEqual(['P R', 'P R', 'P D']);
});

test('what devices do while the application is stopped does not pile up, and code still drives it', async () => {
  const { app, input, steps, frames, run } = await startGame();
  run();
  app.stop();
  for (const value of [1, 0, 1, 0]) input.setControl('Space', value);
  input.setControl('WheelY', 3);
  input.tap('fire');
  app.start();
  run(2);
  expect([story(steps, 'jump'), story(frames, 'jump'), steps[1].zoom.value]).toEqual(['. . .', '. . .', 0]);
  expect(story(steps, 'fire')).toBe('. P R');
});
