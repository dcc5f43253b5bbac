import { PRIORITY_EVENTS, PRIORITY_PHYSICS } from '@tickwork/core';
import { expect, test } from 'vitest';
import { startGame } from './support/game.js';

test.each([20, 60, 144])('timers and behaviours keep to the same steps at %d Hz', async (rate) => {
  const { app, replay } = await startGame();
  const { steps } = replay;
  const seen = [];
  const note = (what) => seen.push(`${what} ${replay.step}`);
  const behaviour = { fixedUpdate: () => note('run') };
  steps.after(0.1, () => steps.start(behaviour));
  steps.after(0.15, () => steps.stop(behaviour));
  const ticker = steps.every(0.05, note, 'tick');
  steps.after(0.1, note, 'set later');
  steps.after(0.16, () => steps.cancel(ticker));
  steps.after(0, note, 'soon');
  while (replay.step < 20) app.step(1 / rate);
  expect(seen).toEqual(['soon 1', 'tick 3', 'tick 6', 'set later 6', 'run 7', 'run 8', 'tick 9']);
  expect([steps.cancel(ticker), steps.stop(behaviour)]).toEqual([false, false]);
});

test('behaviours run by their order, on either side of physics, and once however often they are started', async () => {
  const { app, replay, run } = await startGame();
  const seen = [];
  const named = (name, order) => ({ order, fixedUpdate: () => seen.push(name) });
  app.systems.add(named('physics', PRIORITY_PHYSICS));
  const plain = named('plain');
  for (const behaviour of [named('late', PRIORITY_EVENTS), plain, named('early', -1), plain])
    replay.steps.start(behaviour);
  run(1);
  expect(seen).toEqual(['early', 'plain', 'physics', 'late']);
});

test('a restore brings back what was due and what was running', async () => {
  const { replay, run } = await startGame();
  const seen = [];
  const behaviour = { fixedUpdate: () => seen.push('run') };
  replay.steps.start(behaviour);
  replay.steps.after(0.03, () => seen.push('timer') && replay.steps.stop(behaviour));
  const snapshot = replay.snapshot();
  run(3);
  replay.restore(snapshot);
  run(3);
  expect(seen).toEqual(['run', 'timer', 'run', 'timer']);
});

test('a timer that throws is not called again, and bad ones are refused', async () => {
  const { replay, run } = await startGame();
  replay.steps.after(0, () => JSON.parse('{'));
  expect(() => run(1)).toThrow(SyntaxError);
  run(1);
  expect(() => replay.steps.after(-1, () => {})).toThrow(RangeError);
  expect(() => replay.steps.every(1, 'action')).toThrow(/a Function/);
  expect(() => replay.steps.start({})).toThrow(/fixedUpdate/);
});

test('many timers run by step and then by age, whichever are cancelled, also after a restore', async () => {
  const { replay, run } = await startGame();
  const seen = [];
  const note = (index) => seen.push([replay.step, index]);
  const timers = Array.from({ length: 300 }, (_, index) => {
    const interval = replay.random.integer(1, 9);
    return { index, interval, id: replay.steps.every(interval / 60, note, index) };
  });
  const kept = timers.filter(({ id, index }) => index % 3 === 0 || !replay.steps.cancel(id));
  const expected = Array.from({ length: 20 }, (_, at) =>
    kept.filter(({ interval }) => (at + 1) % interval === 0).map(({ index }) => [at + 1, index]),
  ).flat();
  const snapshot = replay.snapshot();
  const checksum = run(20);
  expect(seen.splice(0)).toEqual(expected);
  replay.restore(snapshot);
  expect([run(20), seen]).toEqual([checksum, expected]);
});

test('cancelled timers and stopped behaviours are not held', async () => {
  const { replay, run } = await startGame();
  for (let count = 0; count < 9; count++) replay.steps.after(99, () => {});
  const spent = (() => {
    const [action, behaviour] = [() => {}, { fixedUpdate() {} }];
    const timer = replay.steps.after(99, action);
    replay.steps.start(behaviour);
    run(1);
    replay.steps.cancel(timer);
    replay.steps.stop(behaviour);
    return [new WeakRef(action), new WeakRef(behaviour)];
  })();
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect(spent.map((weak) => weak.deref() === undefined)).toEqual([true, true]);
});
