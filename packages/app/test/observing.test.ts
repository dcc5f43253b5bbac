// What can be attached to an application after it is made.
import { Application } from '@tickwork/app';
import { ERRORS, setLogSink } from '@tickwork/core';
import { readSystemTimes } from '@tickwork/diagnostics';
import { DRef, flushPendingDisposals, referenceCount } from '@tickwork/lifetime';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';

let logs: string[];
beforeEach(() => {
  logs = [];
  setLogSink((_, message) => logs.push(message));
});
afterEach(() => {
  setLogSink(null);
  vi.restoreAllMocks();
});

let step: (elapsed: number) => void;
const driver = {
  attach(callback) {
    step = callback;
  },
};

async function start(options = {}) {
  const app = new Application(options);
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  app.start();
  return app;
}

test('the onError signal gets what driven frames throw, after the option or the log', async () => {
  const heard = [];
  for (const onError of [undefined, (error) => heard.push(`option ${error}`)]) {
    const app = await start({ onError, driver });
    app.on('update', () => {
      throw 'oops';
    });
    app.onError.add((error) => heard.push(`signal ${error} ${app.running}`));
    for (let frame = 0; frame < (onError ? 1 : 3); frame++) step(0);
  }
  expect(heard).toEqual([
    'signal oops true',
    'signal oops true',
    'signal oops false',
    'option oops',
    'signal oops true',
  ]);
  expect(logs).toEqual([...Array(3).fill('Application: a frame threw.'), expect.stringContaining('stopped')]);
});

test('a plugin hears of failed frames through ERRORS', async () => {
  const heard = vi.fn();
  const app = await start({
    plugins: [{ name: 'reporter', install: (context) => void context.require(ERRORS).add(heard) }],
    driver,
  });
  app.on('update', () => {
    throw 'oops';
  });
  step(0);
  expect(heard.mock.calls).toEqual([['oops']]);
});

test('an onError listener that throws is logged, and never reaches the driver', async () => {
  const app = await start({ driver });
  const fail = () => {
    throw new Error('oops');
  };
  app.on('update', fail);
  app.onError.add(fail);
  step(0);
  expect(logs).toEqual(['Application: a frame threw.', 'Application: onError threw.']);
});

test('a DRef to the scene comes and goes without freeing it, and dispose() leaves it uncounted', async () => {
  const app = await start();
  new DRef(app.scene).dispose();
  app.step(0);
  app.dispose();
  flushPendingDisposals();
  expect([app.scene.disposed, referenceCount(app.scene)]).toEqual([false, 0]);
  app.scene.dispose();
  expect(logs).toEqual([]);
});

test("a DRef that outlives the application is the scene's last holder", async () => {
  const app = await start();
  const ref = new DRef(app.scene);
  app.dispose();
  ref.dispose();
  flushPendingDisposals();
  expect(app.scene.disposed).toBe(true);
});

test('each system has its own time, over all phases, from the first reading until it leaves', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const spend = (milliseconds) => () => {
    now += milliseconds;
  };
  class Flock {
    update() {
      now += 3;
    }
  }
  const renderer = { initialize: async () => {}, resize() {}, render: spend(6) };
  const app = await start({ stats: true, renderer, physics: { step: spend(1) }, poseInterpolation: false });
  const flock = app.scene.systems.add(new Flock());
  app.systems.add({ name: 'ai', fixedUpdate: spend(2), draw: spend(4) });
  app.on('update', spend(5));
  app.step(0);
  expect(Object.hasOwn(flock, 'update')).toBe(false);

  const read = () => Object.fromEntries(readSystemTimes(app.stats).map(({ name, seconds }) => [name, seconds * 1000]));
  expect(read().ai).toBeNaN();
  app.step(2 / 60);
  expect(read()).toEqual({ physics: 2, listeners: 5, scene: 0, events: 0, Flock: 3, ai: 8, renderer: 6 });
  expect(app.stats).toMatchObject({ cpuFrameTime: 0.024, physicsStepTime: 0.002 });

  app.scene.systems.remove(flock);
  expect(read()).not.toHaveProperty('Flock');
  app.scene.systems.add(flock);
  app.dispose();
  expect(Object.hasOwn(flock, 'update')).toBe(false);
  expect(readSystemTimes(null)).toEqual([]);
});
