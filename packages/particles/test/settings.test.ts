import { expect, test } from 'vitest';
import { createEmitter } from './support.js';

test('settings keep the values that they were given, when the caller reuses its lists and objects', () => {
  const given = () => ({
    wind: Float32Array.of(1, 0, 0),
    gravity: [0, -1, 0],
    shape: { type: 'sphere', radius: 1 },
    colorOverLife: [{ at: 0, value: [1, 0, 0] }],
  });
  const options = given();
  const emitter = createEmitter(options);
  options.wind[0] = options.gravity[1] = options.shape.radius = options.colorOverLife[0].value[1] = 5;
  expect(emitter.set({ size: 1 }).settings).toMatchObject(given());
});

test("a write into one emitter's settings cannot change the defaults of the next", () => {
  Reflect.set(createEmitter().settings.gravity, 1, -9);
  expect(createEmitter().settings.gravity).toEqual([0, 0, 0]);
});

test('set() changes the rate if it names it, and otherwise keeps the present one', () => {
  const emitter = createEmitter({ rate: 1, lifetime: 9 });
  emitter.rate = 4;
  expect(emitter.set({ size: 1, lifetime: undefined }).advance(1).particleCount).toBe(4);
  expect(emitter.set({ rate: 10 }).advance(1).particleCount).toBe(14);
});

test('a clone has the tint and the render order', () => {
  const original = createEmitter();
  original.renderOrder = 3;
  original.tint = [1, 0, 0, 1];
  const copy = original.clone();
  expect([copy.renderOrder, [...copy.tint]]).toEqual([3, [1, 0, 0, 1]]);
  copy.dispose();
});
