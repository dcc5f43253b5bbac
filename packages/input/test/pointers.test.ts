import { expect, test } from 'vitest';
import { startGame } from './support.js';

test('a mouse that comes back to the canvas elsewhere has not moved in between', async () => {
  const { input, run } = await startGame();
  input.sendPointer({ type: 'move', x: 10, y: 10 });
  input.sendPointer({ type: 'move', x: 13, y: 14 });
  input.sendPointer({ type: 'leave', x: 13, y: 14 });
  input.sendPointer({ type: 'move', x: 150, y: 150 });
  expect(run().look).toEqual({ x: 3, y: -4 });
});

test('a mouse that moves after a touch has not moved from the finger', async () => {
  const { input, run } = await startGame();
  input.sendPointer({ type: 'move', x: 10, y: 10 });
  for (const type of ['down', 'up']) input.sendPointer({ type, x: 150, y: 150, device: 'touch' });
  expect(input.pointer.inside).toBe(false);
  input.sendPointer({ type: 'move', x: 10, y: 10 });
  expect(run().look).toEqual({ x: 0, y: 0 });
});

test('the left and top edges are on the canvas, and the right and bottom ones are not', async () => {
  const { input } = await startGame();
  const isInside = (x, y) => {
    input.sendPointer({ type: 'move', x, y });
    return input.pointer.inside;
  };
  expect([isInside(0, 0), isInside(199, 199)]).toEqual([true, true]);
  expect([isInside(200, 0), isInside(0, 200), isInside(-1, 0), isInside(0, -1)]).toEqual([false, false, false, false]);
});

test('onDeviceChange is sent once for each change of device', async () => {
  const { input } = await startGame();
  const devices = [];
  input.onDeviceChange.add((device) => devices.push(device));
  for (const control of ['KeyA', 'KeyB', 'MouseLeft', 'WheelUp', 'GamepadSouth']) input.setControl(control, 1);
  expect(devices).toEqual(['keyboard', 'mouse', 'gamepad']);
});
