import { Application } from '@tickwork/app';
import { setLogSink } from '@tickwork/core';
import { PhysicsWorld } from '@tickwork/physics';
import { Replay } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, onTestFinished } from 'vitest';

export const STEP = 1 / 60;
export const CUBE = { type: 'box', width: 1, height: 1, depth: 1 };

/** A running application with the plugin; with a `solver`, also a world and a floor. */
export async function startGame({ solver = null, plugins = [], replayOptions = {}, ...options } = {}) {
  const replay = new Replay(replayOptions);
  const physics = solver && (() => new PhysicsWorld({ solver }));
  const app = new Application({ plugins: [...plugins, replay], ...(physics && { physics }), ...options });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  app.start();
  const { scene, physics: world } = app;
  const box = (x, y, bodyOptions = {}, parent = scene) =>
    world.addBody(parent.add(new SceneNode()).setPosition(x, y, 0), { collider: CUBE, ...bodyOptions });
  if (world) box(0, -0.5, { type: 'fixed', collider: { ...CUBE, width: 99, depth: 99 } });
  const run = (steps) => {
    for (let step = 0; step < steps; step++) app.step(app.time.fixedDeltaTime);
    return replay.checksum();
  };
  return { app, replay, scene, world, box, run };
}

export const withCode = (code) => expect.objectContaining({ code });

export function captureLog() {
  const messages = [];
  const previous = setLogSink((_level, message) => messages.push(message));
  onTestFinished(() => void setLogSink(previous));
  return messages;
}
