import { AnimatedNode, AnimationClip } from '@tickwork/animation';
import { Application } from '@tickwork/app';
import { setLogSink } from '@tickwork/core';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { SceneNode } from '@tickwork/scene';
import { afterEach, beforeEach, expect } from 'vitest';

export const BONES = ['hips', 'spine', 'head', 'leg'];

/** A root with hips, from which hang a leg and a spine, and from that a head. */
export function createCharacter(clips = []) {
  const root = new AnimatedNode({ name: 'hero', clips });
  const hips = root.add(new SceneNode({ name: 'hips' }));
  hips.add(new SceneNode({ name: 'spine' })).add(new SceneNode({ name: 'head' }));
  hips.add(new SceneNode({ name: 'leg' }));
  return root;
}

/** A clip that takes the x of some nodes from one number to another. */
export function slide(name, from, to, { nodes = ['hips'], duration = 1, events } = {}) {
  const values = [from, 0, 0, to, 0, 0];
  const tracks = nodes.map((node) => ({ node, property: 'position', times: [0, duration], values }));
  return new AnimationClip({ name, tracks, events });
}

export async function startApp(options) {
  const app = new Application({ driver: 'manual', maximumSubSteps: 100, ...options });
  await app.initialize();
  app.start();
  return app;
}

export function run(app, seconds, rate = 60) {
  for (let frame = 0; frame < Math.round(seconds * rate); frame++) app.step(1 / rate);
}

/** Gives each test an application, and fails it on a log line that it leaves in `logs` or on a leaked buffer. */
export function useApp(makeOptions = () => ({})) {
  const rig = { app: null, logs: [] };
  let memory;
  beforeEach(async () => {
    memory = liveMemory('buffer');
    rig.logs = [];
    setLogSink((_level, message) => rig.logs.push(message));
    rig.app = await startApp(makeOptions());
  });
  afterEach(() => {
    rig.app.disposeAll();
    flushPendingDisposals();
    setLogSink(null);
    expect(rig.logs).toEqual([]);
    expect(liveMemory('buffer')).toBe(memory);
  });
  return rig;
}

export function codeOf(action) {
  try {
    action();
  } catch (error) {
    return error.code ?? error.name;
  }
  return 'nothing thrown';
}

export function largestDifference(first, second) {
  expect(first.length).toBe(second.length);
  let largest = 0;
  for (let index = 0; index < first.length; index++)
    largest = Math.max(largest, Math.abs(first[index] - second[index]));
  return largest;
}

/** Numbers from -1 to 1 that are the same in every run. */
export function createRandom(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 31 - 1;
  };
  next.list = (length) => Array.from({ length }, () => Math.fround(next()));
  next.rotation = () => {
    const numbers = next.list(4);
    const length = Math.sqrt(numbers.reduce((sum, number) => sum + number * number, 0));
    return numbers.map((number) => Math.fround(number / length));
  };
  return next;
}

/** Keys for every part of every bone, at uneven times, with turns of any size between them. */
export function randomTracks(random, { nodes = BONES, interpolation = 'linear' } = {}) {
  return nodes.flatMap((node) =>
    ['position', 'rotation', 'scale'].map((property) => {
      const times = [0, Math.fround(0.3 + random() * 0.2), Math.fround(1.2 + random() * 0.5), 2];
      const values = times.flatMap(() => {
        const value = property === 'rotation' ? random.rotation() : random.list(3).map((number) => number + 2);
        return interpolation === 'cubic'
          ? [...random.list(value.length), ...value, ...random.list(value.length)]
          : value;
      });
      return { node, property, interpolation, times, values };
    }),
  );
}
