import { flushPendingDisposals } from '@tickwork/lifetime';
import { raycast, Scene, SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { $transforms } from '../src/keys.js';
import { createCube } from './support.js';

const fill = (parent, count) => Array.from({ length: count }, () => parent.add(new SceneNode()));
const isSameList = (one, other) => one.length === other.length && other.every((node, index) => one[index] === node);

test('the children of a large, changing parent are snapshots, however and whenever they are read', () => {
  const parent = new SceneNode();
  const expected = fill(parent, 400);
  const kept = [];
  let state = 1;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  while (expected.length > 0) {
    const { children } = parent;
    const index = below(expected.length);
    expect([children.length, children[expected.length]]).toEqual([expected.length, undefined]);
    expect(children[index] === expected[index] && children.at(-1) === expected.at(-1)).toBe(true);
    if (below(10) === 0) kept.push([children, [...expected]]);
    const choice = below(5);
    if (choice === 0) expected.push(parent.add(new SceneNode()));
    else if (choice === 1) expected.push(parent.add(expected.splice(index, 1)[0]));
    else parent.remove(expected.splice(index, 1)[0]);
  }
  const readers = [
    (children) => children,
    (children) => [...children],
    (children) => [].concat(children),
    (children) => Object.values(children),
    (children) => children.filter(() => true),
  ];
  for (const [index, [children, then]] of kept.entries()) {
    expect(Array.isArray(children) && isSameList(readers[index % readers.length](children), then)).toBe(true);
  }
});

test('removing the first child again and again does not copy the rest each time, and holds none', async () => {
  const parent = new SceneNode();
  const removed = fill(parent, 3000).map((child) => new WeakRef(child));
  gc();
  const lists = [];
  const before = process.memoryUsage().heapUsed;
  const firstOf = ([first]) => first;
  while (parent.children.length > 2000) {
    parent.remove(lists[lists.push(parent.children) - 1][0]);
    parent.remove(firstOf(lists[lists.push(parent.children) - 1]));
  }
  gc();
  // Copies would take 20 MB.
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(4e6);
  lists.length = 0;
  flushPendingDisposals();
  flushPendingDisposals();
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect(removed.filter((weak) => weak.deref()).length).toBe(parent.children.length);
});

test('a scene gives back the memory of a peak, and goes on working', () => {
  const scene = new Scene();
  const cube = scene.add(createCube()).setPosition(5, 0, 0);
  const hitAt = (x) => raycast(scene, { origin: [x, 0, 5], direction: [0, 0, -1] })?.node;
  for (let round = 0; round < 2; round++) {
    const crowd = scene.add(new SceneNode());
    fill(crowd, 17_000);
    const last = crowd.add(cube.clone()).setPosition(9, 0, 0);
    for (let cast = 0; cast < 12; cast++) expect(hitAt(9) === last).toBe(true);
    const peak = scene[$transforms].world.length;
    scene.remove(crowd);
    expect(scene[$transforms].world.length).toBeLessThan(peak / 50);
    expect([hitAt(5) === cube, hitAt(9), cube.x]).toEqual([true, undefined, 5]);
  }
  scene.dispose();
  flushPendingDisposals();
});
