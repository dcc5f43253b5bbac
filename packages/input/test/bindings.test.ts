import { expect, test } from 'vitest';
import { ACTIONS, startGame, story, tap } from './support.js';

test.each([
  ['a key as a vector', ['Numpad8'], 'UNKNOWN_CONTROL'],
  ['a list with a gap', Object.assign([], { 1: 'Pointer' }), 'UNKNOWN_CONTROL'],
  ['what is not plain data', [{ control: 'Pointer', label: () => 'Aim' }], 'INVALID_ARGUMENT'],
])('a rebinding with %s is refused, and changes no action', async (_, move, code) => {
  const { input } = await startGame();
  const changes = { buttons: { jump: ['KeyJ'] }, vectors: { move } };
  expect(() => input.rebind(changes)).toThrow(expect.objectContaining({ code }));
  expect(input.bindings).toEqual(ACTIONS);
});

test('bindings are copied on the way in and on the way out', async () => {
  const { input } = await startGame();
  const jump = ['KeyJ'];
  input.rebind({ buttons: { jump } });
  jump.push('KeyK');
  input.bindings.buttons.jump.push('KeyL');
  expect(input.bindings.buttons.jump).toEqual(['KeyJ']);
});

test('a rebinding that keeps a control keeps its waiting press', async () => {
  const { input, steps, run } = await startGame();
  tap(input, 'Space');
  input.rebind({ buttons: { jump: ['KeyJ', 'Space'] } });
  run(2);
  expect(story(steps, 'jump')).toBe('P R');
});

test('eight presses wait for a step each, and more are dropped', async () => {
  const { input, steps, run } = await startGame();
  for (let press = 0; press < 12; press++) tap(input, 'Space');
  run(12);
  expect(steps.filter((step) => step.jump.pressed)).toHaveLength(8);
});

test('presses that wait when the game pauses are dropped', async () => {
  const { app, input, steps, run } = await startGame();
  for (let press = 0; press < 3; press++) tap(input, 'Space');
  run();
  app.pause();
  run();
  app.resume();
  run(2);
  expect(story(steps, 'jump')).toBe('P R .');
});

test('a frame turns by the real second, whatever the time scale', async () => {
  const { app, input } = await startGame();
  app.scheduler.timeScale = 0.5;
  input.setControl('GamepadRightStickX', 1);
  app.step(1 / 30);
  expect(input.frame.look.x).toBeCloseTo(2, 9);
});

test('set holds a vector or an axis until it is set to 0, and a refused one changes neither part', async () => {
  const { input, run } = await startGame();
  input.set('move', 0.25, -0.5);
  input.set('lean', 3);
  expect(() => input.set('move', 1, Number.NaN)).toThrow(RangeError);
  expect(run(2)).toMatchObject({ move: { x: 0.25, y: -0.5 }, lean: { value: 3 } });
  input.set('move', 0);
  expect(run().move).toEqual({ x: 0, y: 0 });
});
