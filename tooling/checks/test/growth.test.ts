// Ten times the work runs about ten times the code. V8 counts each block that runs, so no clock is read.
import { Session } from 'node:inspector/promises';
import { afterAll, expect, test } from 'vitest';

const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
afterAll(() => session.disconnect());

// Only code that is compiled from now on is counted block by block.
const { stopTweens, tween } = await import('@tickwork/animation');
const { Application } = await import('@tickwork/app');
const { EventEmitter, Signal } = await import('@tickwork/core');
const { Replay } = await import('@tickwork/replay');
const { NodePool, SceneNode, Texture } = await import('@tickwork/scene');
const { SpriteAtlas, SpriteFrame } = await import('@tickwork/sprites');

/** These walk an array without running any block. */
const WALKS = ['indexOf', 'includes', 'splice', 'slice', 'concat'];

async function countWork(work) {
  let count = 0;
  const originals = WALKS.map((name) => Array.prototype[name]);
  await session.post('Profiler.takePreciseCoverage');
  WALKS.forEach((name, index) => {
    Array.prototype[name] = function (...values) {
      count += this.length;
      return originals[index].apply(this, values);
    };
  });
  try {
    work();
  } finally {
    for (const [index, name] of WALKS.entries()) Array.prototype[name] = originals[index];
  }
  const { result } = await session.post('Profiler.takePreciseCoverage');
  const functions = result.filter(({ url }) => /packages\/.*\/src\//.test(url)).flatMap((script) => script.functions);
  return functions.flatMap(({ ranges }) => ranges).reduce((sum, range) => sum + range.count, count);
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const listeners = (count) => times(count, () => () => {});

const JOBS = {
  'listeners of a signal'(count) {
    const signal = new Signal();
    for (const stop of listeners(count).map((listener) => signal.add(listener))) stop();
  },
  'listeners of an emitter'(count) {
    const [emitter, all] = [new EventEmitter(), listeners(count)];
    for (const listener of all) emitter.on('hit', listener);
    for (const listener of all.reverse()) emitter.off('hit', listener);
  },
  'systems that each precede the last'(count, { app, step }) {
    const systems = times(count, () => ({ update() {} }));
    for (const [index, system] of systems.entries())
      app.systems.add(system, { before: index ? [systems[index - 1]] : [] });
    step();
    for (const system of systems) app.systems.remove(system);
  },
  'children that are read between removals'(count, { app: { scene } }) {
    times(count * 2, () => scene.add(new SceneNode()));
    for (let [child] = scene.children; child; [child] = scene.children) scene.remove(child);
  },
  'groups that each wrap the last'(count, { app, step }) {
    let inner = new SceneNode();
    times(count, () => (inner = new SceneNode().add(inner).parent));
    app.scene.add(inner);
    step();
  },
  'nodes of a pool'(count, { app: { scene } }) {
    const pool = scene.keep(new NodePool(() => new SceneNode()));
    for (const node of times(count, () => pool.acquire(scene))) pool.release(node);
  },
  'tweens of one node'(count, { app, step }) {
    const node = app.scene.add(new SceneNode());
    times(count, (index) => tween(node, { x: index }, { delay: index % 2 }));
    step();
    stopTweens(node);
  },
  timers(count, { steps, step }) {
    const timers = times(count, (index) => steps.every((1 + (index % 2)) / 60, () => {}));
    times(3, step);
    for (const timer of timers) steps.cancel(timer);
  },
  behaviours(count, { steps }) {
    const all = times(count, () => ({ fixedUpdate() {} }));
    for (const behaviour of all) steps.start(behaviour);
    for (const behaviour of all) steps.stop(behaviour);
  },
  'flip-books of an atlas'(count) {
    const texture = new Texture({ data: new Uint8Array(4), width: 1, height: 1 });
    const atlas = new SpriteAtlas(times(count, (index) => new SpriteFrame(texture, { name: `${index}_0` })));
    times(count, (index) => atlas.createFlipBook(`${index}_`));
    atlas.dispose();
  },
};

test.each(Object.keys(JOBS))('ten times as many %s are about ten times the work', async (job) => {
  const costs = [];
  for (const count of [150, 1500]) {
    const replay = new Replay();
    const app = new Application({ plugins: [replay] });
    await app.initialize();
    app.start();
    costs.push(await countWork(() => JOBS[job](count, { app, steps: replay.steps, step: () => app.step(1 / 60) })));
    app.disposeAll();
  }
  expect(costs[1] / costs[0]).toBeGreaterThan(3);
  expect(costs[1] / costs[0]).toBeLessThan(20);
});
