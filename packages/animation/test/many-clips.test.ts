import { AnimationPlayer, tween } from '@tickwork/animation';
import { SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { ClipSampler } from '../src/clips/clip-sampler.js';
import { slide, useApp } from './support/rig.js';

const rig = useApp();

/** A root with one clip for each child. */
function createParts(count) {
  const root = rig.app.scene.add(new SceneNode());
  const parts = Array.from({ length: count }, (_, index) => root.add(new SceneNode({ name: `part ${index}` })));
  const clips = parts.map(({ name }) => slide(name, 1, 3, { nodes: [name] }));
  return { root, parts, clips, player: new AnimationPlayer(root, { clips }) };
}

function countReadsToStartAndStop(count) {
  const { parts, player } = createParts(count);
  const names = parts.map(({ name }) => name);
  let reads = 0;
  for (const part of parts) {
    for (const key of ['name', 'slot']) {
      let value = part[key];
      Object.defineProperty(part, key, {
        get() {
          reads++;
          return value;
        },
        set(newValue) {
          value = newValue;
        },
      });
    }
  }
  for (const name of names) player.blend(name);
  expect(parts.every(({ x }) => x === 1)).toBe(true);
  for (const name of names) player.find(name).stop();
  expect(parts.every(({ x }) => x === 0)).toBe(true);
  return reads;
}

test('starting and stopping a clip for each of many nodes looks at each node a fixed number of times', () => {
  expect(countReadsToStartAndStop(500)).toBeLessThan(countReadsToStartAndStop(50) * 12);
});

/** Starts clips on one node in a way that `choose` varies, and returns its x after each. */
function startOnOneNode(count, choose) {
  const { player, parts } = createParts(1);
  return Array.from({ length: count }, (_, index) => {
    choose(player, slide(`clip ${index}`, index, -index, { nodes: ['part 0'] }), index);
    return parts[0].x;
  });
}

test.each([
  ['one layer', (player, clip) => player.blend(clip)],
  [
    'one layer, and then weighed and moved',
    (player, clip) => Object.assign(player.blend(clip), { weight: 2, time: 1 }),
  ],
  ['a layer each', (player, clip, index) => player.addLayer({ additive: index % 2 === 0 }).play(clip)],
])('clips that start on one node in %s are each sampled a few times', (_, choose) => {
  const sampling = vi.spyOn(ClipSampler.prototype, 'sampleChanging');
  startOnOneNode(300, choose);
  expect(sampling.mock.calls.length).toBeLessThan(300 * 5);
  sampling.mockRestore();
});

test('many clips on one node pose it as they start, with the bits that a frame gives', () => {
  const play = (isRemixed) =>
    startOnOneNode(120, (player, clip, index) => {
      if (index % 40 === 20) player.addLayer({ additive: index === 60, weight: 0.5 });
      const { layers, current } = player;
      if (index % 7 === 6) layers[0].playbacks[1].weight = index / 50;
      if (index % 11 === 10) layers.at(-1).weight = index / 200;
      if (index % 13 === 12) current.stop(index % 2);
      if (index % 17 === 16) player.advance(0.1);
      const layer = index % 10 < 5 ? layers.at(-1) : layers[0];
      layer.blend(clip, { weight: (index % 4) / 8, time: (index % 3) / 4 });
      if (isRemixed) player.advance(0);
    });
  expect(play(false)).toEqual(play(true));
  expect(startOnOneNode(21, (player, clip) => player.blend(clip)).at(-1)).toBeCloseTo(10, 9);
});

test('a clip that spans the nodes of others blends with each, and all go back to rest', () => {
  const { parts, player } = createParts(3);
  for (const [index, part] of parts.entries()) part.x = -1 - index;
  const xs = () => parts.map(({ x }) => x);
  const [first] = [player.blend(0), player.blend(1)];
  const wide = player.blend(slide('wide', 5, 5, { nodes: parts.map(({ name }) => name) }));
  expect(xs()).toEqual([3, 3, 5]);
  first.stop();
  expect(xs()).toEqual([5, 3, 5]);
  wide.stop();
  expect(xs()).toEqual([-1, 1, -3]);
  player.blend(2);
  rig.app.step(0.5);
  expect(xs()).toEqual([-1, 2, 2]);
  player.stop();
  expect(xs()).toEqual([-1, -2, -3]);
});

test('among many, renamed clips and replaced nodes are found', () => {
  const { root, parts, clips, player } = createParts(200);
  for (let index = 1; index < 100; index++) player.blend(`part ${index}`);
  expect(player.find('part 7').clip).toBe(clips[7]);
  clips[7].name = 'door';
  expect([player.find('part 7'), player.clips.has('part 7')]).toEqual([null, false]);
  expect([player.find('door').clip, player.clips.get('door')]).toEqual([clips[7], clips[7]]);
  root.remove(parts[0]);
  const replacement = root.add(new SceneNode({ name: 'part 0' }));
  player.blend(0);
  expect([parts[0].x, replacement.x]).toEqual([0, 1]);
});

test('finished tweens and stopped playbacks are not held by what lives on', async () => {
  const { root, player } = createParts(2);
  tween(root, { y: 1 }, { loop: true });
  player.blend(1);
  const spent = [tween(root, { x: 1 }), player.blend(0, { loop: false })].map((object) => new WeakRef(object));
  rig.app.step(1.5);
  rig.app.step(0);
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect(spent.map((weak) => weak.deref() === undefined)).toEqual([true, true]);
});
