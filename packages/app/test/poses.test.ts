import { PRIORITY_CAMERA, PRIORITY_SNAPSHOT } from '@tickwork/core';
import { PerspectiveCamera, SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { failWith, fakeRenderer, startApp } from './support.js';

/** A tracked node that moves one unit in each fixed step of one second. */
async function startWalker(options = { poseInterpolation: true }, order = 0) {
  const app = await startApp({ fixedTimeStep: 1, ...options });
  const node = app.poses.track(app.scene.add(new SceneNode()));
  const walk = app.systems.add({ order, fixedUpdate: () => node.x++ });
  return { app, node, walk, drawnX: () => app.poses.getDrawnPosition(node, [0, 0, 0])[0] };
}

test.each([
  ['on with a renderer', { renderer: fakeRenderer() }, 1.25],
  ['off without one', {}, 2],
  ['off when told so', { renderer: fakeRenderer(), poseInterpolation: false }, 2],
  ['on when told so', { poseInterpolation: true }, 1.25],
])('poseInterpolation is %s, and never writes to the node', async (_, options, expected) => {
  const { app, node, drawnX } = await startWalker(options);
  app.step(2.25);
  expect([drawnX(), node.x]).toEqual([expected, 2]);
});

test.each([
  [true, 3],
  [false, 0],
])('poses are captured once per fixed step, only with poseInterpolation (%s)', async (poseInterpolation, count) => {
  const { app } = await startWalker({ poseInterpolation });
  const capture = vi.spyOn(app.poses, 'capture');
  app.step(3.5);
  expect(capture).toHaveBeenCalledTimes(count);
});

test.each([
  [PRIORITY_SNAPSHOT - 1, 0.5],
  [PRIORITY_SNAPSHOT + 1, 1],
])('the capture is at PRIORITY_SNAPSHOT: a write at order %d is drawn at %d', async (order, expected) => {
  const { app, drawnX } = await startWalker(undefined, order);
  app.step(1.5);
  expect(drawnX()).toBe(expected);
});

test("from update on, the drawn pose is this frame's, and the renderer and picking get the same", async () => {
  const renderer = fakeRenderer();
  const { app, drawnX } = await startWalker({ renderer });
  const seen = [];
  app.systems.add({ order: -1000, update: () => seen.push(drawnX()) });
  app.step(1.25);
  app.step(0.5);
  expect(seen).toEqual([0.25, 0.75]);
  expect(renderer.render.mock.lastCall[2].alpha).toBe(0.75);
  expect(app.scene.poses).toBe(app.poses);
});

test('a teleport skips the blend, as does a write outside a fixed step', async () => {
  const { app, node, drawnX } = await startWalker();
  app.once('fixedUpdate', () => app.poses.teleport(node));
  app.step(1.5);
  expect(drawnX()).toBe(1);
  app.once('update', () => node.setPosition(50, 0, 0));
  app.step(1);
  expect(drawnX()).toBe(50);
});

test('a fixed step that throws is not left open', async () => {
  const { app, node, drawnX } = await startWalker();
  app.once('fixedUpdate', failWith('boom'));
  expect(() => app.step(1.5)).toThrow('boom');
  node.x = 50;
  app.step(0);
  expect(drawnX()).toBe(50);
});

test('a pause holds the drawn pose still', async () => {
  const { app, drawnX } = await startWalker();
  app.step(1.25);
  app.pause();
  app.step(0.5);
  expect(drawnX()).toBe(0.25);
});

test.each([30, 59.94, 60, 144])('a camera that follows a body does not shake at %d Hz', async (hz) => {
  const { app, node } = await startWalker({ poseInterpolation: true, fixedTimeStep: 1 / 50 });
  const camera = app.scene.add(new PerspectiveCamera());
  const target = [0, 0, 0];
  app.systems.add({ order: PRIORITY_CAMERA, update: () => (camera.x = app.poses.getDrawnPosition(node, target)[0]) });
  app.step(0.05);
  for (let frame = 0; frame < 200; frame++) {
    const before = camera.x;
    app.step(1 / hz);
    expect(camera.x - before).toBeCloseTo(50 / hz, 9);
  }
});
