// Ten times the work takes about ten times the calls.

import { BroadPhase, Collider, NarrowPhase } from '@dimforge/rapier3d-deterministic-compat';
import { SceneNode } from '@tickwork/scene';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createStage } from './support/stage.js';

const CUBE = { type: 'box', width: 1, height: 1, depth: 1 };

function spy(prototype, method) {
  const watched = vi.spyOn(prototype, method);
  onTestFinished(() => watched.mockRestore());
  return watched.mock.calls;
}

test.each([0, 1])('casts along a row of bodies search a few times, after %d steps', async (steps) => {
  const { world, box, run } = await createStage();
  const row = Array.from({ length: 100 }, (_, at) => box([200 - 2 * at, 0, 0], { type: 'fixed' })).reverse();
  run(steps);
  const searches = ['castRayAndGetNormal', 'intersectionsWithRay', 'castShape'].map((name) =>
    spy(BroadPhase.prototype, name),
  );
  const hits = world.raycastAll([0, 0, 0], [1, 0, 0]);
  expect(hits.map(({ body, point }) => [row.indexOf(body), point[0]])).toEqual(row.map((_, at) => [at, 2 * at + 1.5]));
  const asked = [];
  const filter = (body) => asked.push(row.indexOf(body)) > 90;
  expect(world.raycast([0, 0, 0], [1, 0, 0], { filter }).distance).toBe(181.5);
  expect(asked.splice(0)).toEqual([...row.keys()].slice(0, 91));
  expect(world.shapeCast(CUBE, [0, 0, 0], [1, 0, 0], { filter }).distance).toBeCloseTo(181, 2);
  expect(searches.flat().length).toBeLessThan(15);
});

test('bodies that are placed and sought by turns are all found where they are now', async () => {
  const { world, box } = await createStage();
  const bodies = Array.from({ length: 150 }, (_, at) => box([2 * at, 0, 0]));
  for (const round of [1, 2]) {
    bodies.forEach((body, at) => {
      expect(world.overlapPoint([2 * at, 5 * (round - 1), 0]).map(({ node }) => node.x)).toEqual([2 * at]);
      body.teleport(2 * at, 5 * round, 0);
    });
  }
  expect([0, 5, 10].map((y) => world.raycastAll([-5, y, 0], [1, 0, 0]).length)).toEqual([0, 0, 150]);
});

test('a character of a crowd looks only at its neighbours', async () => {
  const countLooks = async (count) => {
    const { world, scene, run } = await createStage({ gravity: [0, 0, 0] });
    for (let at = 0; at < count; at++) {
      world.addCharacter(scene.add(new SceneNode()).setPosition(3 * at, 0, 0), { height: 1.8, radius: 0.4 }).walk(1, 0);
    }
    run(1);
    let looks = 0;
    // A body's distance from a search is clamped to the search's length.
    const { min } = Math;
    Math.min = (...values) => ++looks && min(...values);
    try {
      run(1);
    } finally {
      Math.min = min;
    }
    return looks;
  };
  expect((await countLooks(600)) / (await countLooks(60))).toBeLessThan(25);
});

test('a character on a level of many colliders measures only those that are near', async () => {
  const { world, scene, run } = await createStage();
  const shapes = Array.from({ length: 300 }, (_, at) => ({ ...CUBE, position: [at, -0.5, 0] }));
  world.addBody(scene.add(new SceneNode()), { type: 'fixed', collider: { type: 'compound', shapes } });
  const hero = world.addCharacter(scene.add(new SceneNode()).setPosition(150, 0.9, 0), { height: 1.8, radius: 0.4 });
  run(2);
  const measures = spy(Collider.prototype, 'contactShape');
  run(1);
  expect([hero.touching.length, measures.length < 10]).toEqual([1, true]);
});

test('each contact with a level of many colliders is described in a call or two', async () => {
  const { world, scene, box, run } = await createStage();
  const shapes = Array.from({ length: 100 }, (_, at) => ({ ...CUBE, position: [3 * at, -0.5, 0] }));
  const level = world.addBody(scene.add(new SceneNode()), { type: 'fixed', collider: { type: 'compound', shapes } });
  for (const { position } of shapes) box([position[0], 0.5, 0]);
  const contacts = [];
  level.onContactBegin.add((_, { point, normal }) => contacts.push([Math.round(point[0]) + 0, Math.round(normal[1])]));
  const calls = spy(NarrowPhase.prototype, 'contactPair');
  run(1);
  expect(contacts).toEqual(shapes.map(({ position }) => [position[0], -1]));
  expect(calls.length).toBeLessThanOrEqual(200);
});
