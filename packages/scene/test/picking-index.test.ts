// Rays that keep coming are answered from trees. They must hit just what a walk of the scene does.

import { flushPendingDisposals } from '@tickwork/lifetime';
import { createBox, createSphere, Mesh, raycast, raycastAll, Scene, SceneNode, UnlitMaterial } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { $slot } from '../src/keys.js';
import { RaySpace } from '../src/picking/ray-space.js';
import { TreeSearch } from '../src/picking/tree-search.js';

function createRandom(seed) {
  let state = seed;
  return (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
}

const down = (x, z) => ({ origin: [x, 50, z], direction: [0, -1, 0] });
const brief = (hits) => hits.map(({ node, triangle, distance }) => [node[$slot], triangle, distance.toFixed(6)]);

function warmUp(root) {
  for (let cast = 0; cast < 12; cast++) raycast(root, down(0, 0));
}

/** A cast into `world` is always a walk, since that is not the scene. */
function createField(count) {
  const number = createRandom(3);
  const scene = new Scene();
  const world = scene.add(new SceneNode());
  const [box, paint] = [scene.keep(createBox({ width: 3 })), scene.keep(new UnlitMaterial())];
  const spawn = () => world.add(new Mesh(box, paint)).setPosition(number(-40, 40), 0, number(-40, 40));
  return { scene, world, box, number, spawn, meshes: Array.from({ length: count }, spawn) };
}

test('after any edits, a large scene gives the hits of a walk, ties included', () => {
  const { scene, world, box, number, spawn, meshes } = createField(1500);
  const pick = () => meshes[Math.floor(number(0, meshes.length))];
  const wide = scene.keep(createBox({ width: 20, height: 3, depth: 20 }));
  const edits = [
    () => pick().setPosition(number(-40, 40), 0, number(-40, 40)),
    () => pick().setScale(number(-4, 4), 1, 2),
    () => meshes.push(spawn()),
    () => scene.keep(pick()).removeFromParent(),
    () => Object.assign(pick(), { visible: number(0, 1) < 0.5 }),
    () => Object.assign(pick(), { primitive: wide }),
    () => world.add(pick()),
    () => world.add(new SceneNode()).setPosition(5, 0, 0).add(pick()),
    () => Object.assign(pick(), { renderOrder: 1 }),
  ];
  const searches = vi.spyOn(TreeSearch.prototype, 'search');
  let hitCount = 0;
  for (let round = 0; round < 45; round++) {
    for (let edit = 0; edit < 25; edit++) edits[round % edits.length]();
    if (round === 20) world.x = 9;
    if (round === 40) box.update('position', [9, 1.5, 9]);
    flushPendingDisposals();
    for (let cast = 0; cast < 15; cast++) {
      const [ray, options] = [down(number(-40, 40), number(-40, 40)), { includeHidden: cast % 3 === 0 }];
      const expected = brief(raycastAll(world, ray, options));
      expect(brief(raycastAll(scene, ray, options))).toEqual(expected);
      expect(raycast(scene, ray, options)?.node[$slot]).toBe(expected[0]?.[0]);
      hitCount += expected.length;
    }
  }
  expect(hitCount).toBeGreaterThan(1000);
  expect(searches.mock.calls.length).toBeGreaterThan(1000);
  searches.mockRestore();
});

test('a ray into a still scene looks at a small share of its meshes', () => {
  const { scene } = createField(20_000);
  warmUp(scene);
  const tests = vi.spyOn(RaySpace.prototype, 'missesBall');
  expect(raycastAll(scene, down(3, 4)).length).toBeGreaterThan(5);
  expect(tests.mock.calls.length).toBeLessThan(1000);
  tests.mockRestore();
});

test('meshes that came after the tree was built join it once rays keep coming', () => {
  const { scene, spawn } = createField(2000);
  warmUp(scene);
  const late = Array.from({ length: 240 }, spawn)[0].setPosition(500, 0, 0);
  for (let round = 0; round < 8; round++) warmUp(scene);
  const tests = vi.spyOn(RaySpace.prototype, 'missesBall');
  expect(raycast(scene, down(500, 0)).node).toBe(late);
  expect(tests.mock.calls.length).toBeLessThan(120);
  tests.mockRestore();
});

test('a primitive with many triangles gives the hits of a scan, and follows its changes', () => {
  const number = createRandom(8);
  const ball = new Mesh(createSphere({ radius: 5, segments: 64 }), new UnlitMaterial({ doubleSided: true }));
  ball.setEuler(1, 2, 3).setScale(1, -2, 0.7);
  const expectHitsOfScan = () => {
    warmUp(ball);
    const steps = vi.spyOn(TreeSearch.prototype, 'next');
    for (let cast = 0; cast < 30; cast++) {
      const ray = down(number(-3, 3), number(-3, 3));
      const twin = Object.assign(ball.clone(), { primitive: ball.primitive.clone() });
      const expected = raycastAll(twin, ray).map(({ triangle, distance }) => [triangle, distance]);
      expect(expected.length).toBeGreaterThan(0);
      expect(raycastAll(ball, ray).map(({ triangle, distance }) => [triangle, distance])).toEqual(expected);
      twin.dispose();
    }
    expect(steps.mock.calls.length).toBeGreaterThan(0);
    expect(steps.mock.calls.length / 30).toBeLessThan(ball.primitive.triangleCount / 4);
    steps.mockRestore();
  };
  expectHitsOfScan();
  const { data } = ball.primitive.getAttribute('position').buffer;
  ball.primitive.update(
    'position',
    data.map((value) => value * 1.5),
  );
  expectHitsOfScan();
});
