import { expect, test } from 'vitest';
import { createEmitter } from './support.js';

test('a burst before the first frame of a prewarmed emitter comes on top of its steady state', () => {
  const snow = createEmitter({ rate: 10, lifetime: 5, prewarm: true }).burst(7);
  expect(snow.advance(0.01).particleCount).toBe(57);
});

test('a burst outlives a prewarming that stop() has called off', () => {
  const snow = createEmitter({ rate: 10, lifetime: 5, prewarm: true }).stop().burst(7);
  expect(snow.advance(0.01).particleCount).toBe(7);
});

test.each([1, 8])('a trail ends with the duration, in %i frames', (frames) => {
  const trail = createEmitter({ ratePerDistance: 4, duration: 0.3, lifetime: 9 }).advance(0);
  for (let frame = 1; frame <= frames; frame++) trail.setPosition((10 * frame) / frames, 0, 0).advance(1 / frames);
  expect(trail.particleCount).toBe(12);
});

test('bursts that are set while it plays come at their times, and none comes twice', () => {
  const later = createEmitter({ bursts: [{ count: 1 }], lifetime: 9 }).advance(1);
  later.set({ bursts: [{ count: 10, time: 2 }] });
  expect([later.advance(0.5).particleCount, later.advance(0.5).particleCount]).toEqual([1, 11]);
  const earlier = createEmitter({ bursts: [{ count: 1, time: 0.5 }], lifetime: 9 }).advance(1);
  earlier.set({ bursts: [{ count: 10 }, { count: 1, time: 0.5 }] });
  expect(earlier.advance(1).particleCount).toBe(1);
});

test('a change of settings at the start of a loop or of play() keeps the bursts that are to come', () => {
  const emitter = createEmitter({ bursts: [{ count: 1, time: 0.5 }], duration: 1, loop: true, lifetime: 9 });
  expect(emitter.advance(1.25).set({ size: 1 }).advance(0.5).particleCount).toBe(2);
  expect(emitter.play().set({ size: 2 }).advance(0.5).particleCount).toBe(3);
});

test('play() starts the duration, the bursts and the rate from the beginning', () => {
  const emitter = createEmitter({ rate: 1, bursts: [{ count: 10, time: 0.5 }], duration: 2, lifetime: 99 });
  expect(emitter.advance(1.75).particleCount).toBe(11);
  expect(emitter.play().advance(0.25).particleCount).toBe(11);
  expect([emitter.advance(1.5).particleCount, emitter.playing]).toEqual([22, true]);
});

test('stop() ends births and keeps the living, and clear() removes the living and keeps births', () => {
  const [stopped, cleared] = [0, 1].map(() => createEmitter({ rate: 4, lifetime: 9 }).advance(1));
  expect([stopped.stop().advance(1).particleCount, stopped.playing]).toEqual([4, false]);
  expect([cleared.clear().particleCount, cleared.advance(0.5).particleCount]).toEqual([0, 2]);
});

test('a particle is gone at the very end of its lifetime', () => {
  const emitter = createEmitter({ lifetime: 1 }).burst(1);
  expect([emitter.advance(0.75).particleCount, emitter.advance(0.25).particleCount]).toEqual([1, 0]);
});

test('short moves add up to a birth', () => {
  const trail = createEmitter({ ratePerDistance: 1, lifetime: 9 }).advance(0);
  for (let frame = 1; frame <= 10; frame++) trail.setPosition(0, 0, frame / 4).advance(0.1);
  expect(trail.particleCount).toBe(2);
});

test('play() does not prewarm while particles live', () => {
  const snow = createEmitter({ rate: 10, lifetime: 5, prewarm: true, playing: false }).burst(3);
  expect(snow.play().advance(0.1).particleCount).toBe(4);
});

test.each([
  ['looping bursts', { bursts: [{ count: 1 }], duration: 2, loop: true }],
  ['a trail that stands still', { ratePerDistance: 1 }],
])('%s will give birth again, so only stop() finishes it', (_, options) => {
  const emitter = createEmitter({ ...options, lifetime: 0.5 });
  let finishes = 0;
  emitter.onFinished.add(() => finishes++);
  emitter.advance(0.25).advance(1);
  expect([emitter.particleCount, finishes]).toEqual([0, 0]);
  emitter.stop().advance(0.1).advance(0.1);
  expect(finishes).toBe(1);
});

test('a reducedMotion function is asked at each burst and each frame', () => {
  let isReduced = true;
  const emitter = createEmitter({ rate: 4, lifetime: 9, reducedMotion: () => isReduced }).burst(5);
  expect(emitter.advance(1).particleCount).toBe(0);
  isReduced = false;
  expect(emitter.burst(5).advance(1).particleCount).toBe(9);
});
