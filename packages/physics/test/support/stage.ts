import { setLogSink } from '@tickwork/core';
import { PhysicsWorld } from '@tickwork/physics';
import { createBox, createSphere, Mesh, Scene, UnlitMaterial } from '@tickwork/scene';
import { expect, onTestFinished } from 'vitest';

export const STEP = 1 / 60;
export const GRAVITY = 9.81;

/** A world and a scene without an application, and short ways to fill them. */
export async function createStage(options = {}) {
  const world = new PhysicsWorld(options);
  await world.initialize();
  const scene = new Scene();
  onTestFinished(() => world.dispose());
  const material = scene.keep(new UnlitMaterial());
  const cube = scene.keep(createBox({ width: 1 }));
  const sphere = scene.keep(createSphere({ radius: 0.5 }));
  const mesh = (primitive, position = [0, 0, 0], parent = scene) => {
    const node = new Mesh(primitive, material).setPosition(...position);
    return parent ? parent.add(node) : node;
  };
  const box = (position, bodyOptions = {}, size = [1, 1, 1]) =>
    world.addBody(mesh(cube, position).setScale(...size), bodyOptions);
  return {
    world,
    scene,
    cube,
    sphere,
    mesh,
    box,
    ball: (position, bodyOptions = {}) => world.addBody(mesh(sphere, position), bodyOptions),
    /** Its top is at y = 0. */
    floor: (bodyOptions = {}) => box([0, -0.5, 0], { type: 'fixed', ...bodyOptions }, [100, 1, 100]),
    run(steps, each = (_step) => {}) {
      for (let step = 1; step <= steps; step++) {
        each(step);
        world.step(STEP);
      }
    },
  };
}

export function expectNear(actual, expected, tolerance = 1e-4) {
  const [actuals, wanted] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : [...value]));
  expect(actuals).toHaveLength(wanted.length);
  const error = Math.max(...wanted.map((value, index) => Math.abs(actuals[index] - value)));
  expect(error, `${actuals} should be ${wanted}`).toBeLessThanOrEqual(tolerance);
}

export const withCode = (code) => expect.objectContaining({ code });

export function captureLog() {
  const messages = [];
  const previous = setLogSink((_level, message) => messages.push(message));
  onTestFinished(() => void setLogSink(previous));
  return messages;
}
