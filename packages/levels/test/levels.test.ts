import { Application } from '@tickwork/app';
import { AudioClip, AudioMixer } from '@tickwork/audio';
import { setLogSink } from '@tickwork/core';
import { Levels } from '@tickwork/levels';
import { liveMemory } from '@tickwork/lifetime';
import { PhysicsWorld } from '@tickwork/physics';
import { Recording, Replay } from '@tickwork/replay';
import {
  createBox,
  createFullscreenViewport,
  createStudioEnvironment,
  Fog,
  Mesh,
  PerspectiveCamera,
  Scene,
  Shadows,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, onTestFinished, test, vi } from 'vitest';

const STEP = 1 / 60;
const withCode = (code) => expect.objectContaining({ code });
const addBox = (level, material = new UnlitMaterial()) => level.add(new Mesh(createBox(), material));
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

async function start(builders, { plugins = [], ...options } = {}) {
  const levels = new Levels(builders);
  const app = new Application({ ...options, plugins: [levels, ...plugins] });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  app.start();
  return { app, levels };
}

function createGate() {
  const gate = {};
  gate.passed = new Promise((resolve) => (gate.open = resolve));
  return gate;
}

function captureLog() {
  const messages = [];
  const previous = setLogSink((_, message) => messages.push(message));
  onTestFinished(() => setLogSink(previous));
  return messages;
}

test('the old level runs while the next loads, and each frame belongs wholly to one of them', async () => {
  const gate = createGate();
  const ran = [];
  const addReporter = (level) =>
    level.addSystem({ fixedUpdate: () => ran.push(level.name), draw: () => ran.push(level.name.toUpperCase()) });
  const { app, levels } = await start({
    a(level) {
      addReporter(level);
      level.addSystem({ fixedUpdate: () => levels.open('b') });
    },
    async b(level) {
      addReporter(level);
      await gate.passed;
    },
  });
  await levels.open('a');
  app.step(STEP);
  await nextTask();
  app.step(STEP * 2);
  expect([levels.current.name, levels.opening]).toEqual(['a', 'b']);
  gate.open();
  await nextTask();
  app.step(STEP * 2);
  expect(ran.join('')).toBe('aAaaAbbB');
  expect([app.scene.children, levels.opening]).toEqual([[levels.current], null]);
});

test('what only the old level used is freed, with its systems, sounds and listeners; what is shared lives', async () => {
  const audio = new AudioMixer();
  const shared = new UnlitMaterial();
  const old = { destroy: vi.fn(), update: vi.fn() };
  const { app, levels } = await start(
    {
      a(level) {
        old.mesh = addBox(level, shared);
        old.clip = level.keep(new AudioClip({ channels: [new Float32Array(800)], sampleRate: 8000 }));
        level.addSystem(level.addSystem(old));
        level.onEnter.add(() => (old.music = audio.playMusic(old.clip, { scope: level.scope })));
      },
      b: (level) => addBox(level, shared),
    },
    { plugins: [audio] },
  );
  const { signal } = await levels.open('a');
  const { primitive } = old.mesh;
  await levels.preload('b');
  app.step(STEP);
  expect([old.music.state === 'stopped', signal.aborted]).toEqual([false, false]);
  await levels.open('b');
  expect([old.music.state, signal.aborted]).toEqual(['stopped', true]);
  app.step(STEP);
  expect([old.mesh, primitive, old.clip, shared].map((each) => each.disposed)).toEqual([true, true, true, false]);
  app.dispose();
  expect([old.update.mock.calls.length, old.destroy.mock.calls.length]).toEqual([1, 1]);
});

test("a level's fog and environment stand in for the scene's own, and are freed with it", async () => {
  const [own, its, fog] = [createStudioEnvironment(), createStudioEnvironment(), new Fog()];
  const { app, levels } = await start({ a: (level) => Object.assign(level, { environment: its, fog }), b() {} });
  app.scene.environment = own;
  await levels.preload('a');
  expect(app.scene.features).toEqual([own]);
  await levels.open('a');
  app.step(STEP);
  expect([app.scene.environment === its, app.scene.fog === fog]).toEqual([true, true]);
  const ended = levels.current;
  await levels.open('b');
  app.step(STEP);
  expect([app.scene.environment === own, app.scene.fog, own.disposed, its.disposed]).toEqual([true, null, false, true]);
  expect([ended.environment, ended.fog]).toEqual([null, null]);
});

test('a current level takes new systems and features at once, and lets go of those that are replaced', async () => {
  const [own, first, second] = [0, 1, 2].map(() => createStudioEnvironment());
  const shadows = new Shadows();
  const { app, levels } = await start({ a: (level) => (level.environment = first), b() {} });
  app.scene.environment = own;
  const level = await levels.open('a');
  Object.assign(level, { environment: second, shadows });
  const { update } = level.addSystem({ update: vi.fn() });
  app.step(STEP);
  expect([app.scene.environment === second, app.scene.shadows === shadows, first.disposed]).toEqual([true, true, true]);

  await levels.open('b');
  app.scene.environment = null;
  level.fog = new Fog();
  app.step(STEP);
  expect([app.scene.features, own.disposed, update.mock.calls.length]).toEqual([[], true, 1]);
});

test('opening a level twice swaps once, and one that was preloaded outlasts being overtaken', async () => {
  const gate = createGate();
  const slow = vi.fn(() => gate.passed);
  const { levels } = await start({ slow, quick() {} });
  const changes = [];
  levels.onChange.add((_, name) => changes.push(name));
  const preloaded = levels.preload('slow');
  const overtaken = levels.open('slow');
  const [one, other] = await Promise.all([levels.open('quick'), levels.open('quick')]);
  expect([one.name, one === other]).toEqual(['quick', true]);
  gate.open();
  expect([await preloaded, await overtaken]).toEqual([true, null]);
  await levels.open('slow');
  expect([changes, slow.mock.calls.length]).toEqual([['quick', 'slow'], 1]);
});

test.each(['onExit', 'onEnter'])('disposal from %s ends the swap, and nothing is built afterwards', async (moment) => {
  const b = vi.fn((level) => moment === 'onEnter' && level.onEnter.add(() => app.dispose()));
  const { app, levels } = await start({
    a: (level) => moment === 'onExit' && level.onExit.add(() => app.dispose()),
    b,
  });
  await levels.open('a');
  const onChange = vi.fn();
  levels.onChange.add(onChange);
  expect([await levels.open('b'), levels.current]).toEqual([null, null]);
  expect([await levels.open('b'), await levels.preload('b')]).toEqual([null, false]);
  expect([b.mock.calls.length, onChange.mock.calls.length]).toEqual([1, 0]);
});

test('a swap ends a playback', async () => {
  const replay = new Replay();
  const { app, levels } = await start({ a() {} }, { plugins: [replay] });
  await levels.open('a');
  replay.record();
  app.step(STEP * 3);
  const recording = replay.stopRecording();
  replay.play(recording);
  expect(replay.playing).toBe(true);
  await levels.open('a');
  expect(replay.playing).toBe(false);
  recording.dispose();
});

test('a preloaded level is built once, stands still, and outlasts a restart', async () => {
  let crate = null;
  const b = vi.fn((level) => {
    crate = addBox(level);
    app.physics.addBody(crate);
  });
  const { app, levels } = await start(
    { a: (level) => app.physics.addBody(addBox(level)), b },
    { physics: () => new PhysicsWorld() },
  );
  const first = await levels.open('a');
  expect(await levels.preload('b')).toBe(true);
  expect(await levels.open('a')).not.toBe(first);
  app.step(STEP * 3);
  expect([crate.y, first.disposed]).toEqual([0, true]);
  await levels.open('b');
  app.step(STEP * 3);
  expect([crate.y < 0, b.mock.calls.length]).toEqual([true, 1]);
});

test('a failed load leaves the old level running, leaks nothing, and can be tried again', async () => {
  const b = vi.fn(addBox).mockImplementationOnce(async (level) => {
    addBox(level);
    throw new Error('no such file');
  });
  const { app, levels } = await start({ a: addBox, b });
  await levels.open('a');
  const bytes = liveMemory('buffer');
  await expect(levels.open('b')).rejects.toThrow('no such file');
  app.step(STEP);
  expect([levels.current.name, levels.opening, liveMemory('buffer')]).toEqual(['a', null, bytes]);
  expect((await levels.open('b')).name).toBe('b');
});

test.each([
  ['opening another', ({ levels }) => levels.open('quick')],
  ['unloading', ({ levels }) => levels.unload('slow')],
  ['disposal', ({ app }) => app.dispose()],
])('a load that is called off by %s gives null at once, and what its builder still makes is freed', async (_, end) => {
  const gate = createGate();
  const late = { update: vi.fn(), dispose: vi.fn() };
  async function slow(level) {
    await gate.passed;
    late.mesh = addBox(level);
    late.environment = level.environment = createStudioEnvironment();
    level.addSystem(late);
    level.signal.throwIfAborted();
  }
  const game = await start({ slow, quick() {} });
  const other = await start({});
  const opened = game.levels.open('slow');
  await nextTask();
  end(game);
  expect(await opened).toBeNull();
  other.app.step(STEP);
  gate.open();
  await nextTask();
  other.app.step(STEP);
  expect([late.mesh.disposed, late.environment.disposed, late.dispose.mock.calls.length]).toEqual([true, true, 1]);
  expect(game.levels.current?.name).not.toBe('slow');
});

test('a level that throws as it ends is logged, and the next starts all the same', async () => {
  const messages = captureLog();
  const destroy = vi.fn();
  const { levels } = await start({
    a(level) {
      level.addSystem({ update() {}, destroy });
      level.onExit.add(() => expect.fail('the listener'));
    },
    b() {},
  });
  await levels.open('a');
  expect((await levels.open('b')).inScene).toBe(true);
  expect([messages, destroy.mock.calls.length]).toEqual([['The level "a" threw as it ended.'], 1]);
});

test('a level whose onEnter throws is current and announced all the same, and open rejects', async () => {
  const messages = captureLog();
  const replay = new Replay();
  const markStart = vi.spyOn(replay, 'markStart');
  const { levels } = await start(
    { a: (level) => level.onEnter.add(() => expect.fail('the listener')) },
    { plugins: [replay] },
  );
  levels.onChange.add((_, name) => expect.fail(name));
  await expect(levels.open('a')).rejects.toThrow('the listener');
  expect([levels.current.inScene, markStart.mock.calls.length, messages.length]).toEqual([true, 1, 1]);
});

test.each([
  ['a system without a phase', (level) => level.addSystem({ tick() {} }), 'system is an instance of Object'],
  ['an order that is no number', (level) => level.addSystem({ update() {} }, { order: NaN }), 'order is NaN'],
  ['settings in place of a fog', (level) => (level.fog = { color: 'red' }), 'level.fog'],
  ['a URL in place of an environment', (level) => (level.environment = 'sky.hdr'), 'level.environment'],
])('%s fails the builder, so the old level runs on', async (_, b, message) => {
  const { levels } = await start({ a() {}, b });
  await levels.open('a');
  await expect(levels.open('b')).rejects.toThrow(message);
  expect(levels.current.name).toBe('a');
});

test('a system that has only Symbol.dispose is destroyed with its level', async () => {
  const system = { update() {}, [Symbol.dispose]: vi.fn() };
  const { levels } = await start({ a: (level) => level.addSystem(system), b() {} });
  await levels.open('a');
  await levels.open('b');
  expect(system[Symbol.dispose]).toHaveBeenCalledOnce();
});

test.each([
  ["the scene's own, before the level hides it", 'own', 0],
  ["the scene's own, while it is hidden", 'own', 1],
  ["the level's, while that waits", 'its', 0],
  ["the level's, while it shows", 'its', 1],
])('an environment that is disposed by hand counts as none: %s', async (_, which, moment) => {
  captureLog();
  const both = { own: createStudioEnvironment(), its: createStudioEnvironment() };
  const update = vi.fn();
  const a = (level) => Object.assign(level, { environment: both.its, fog: new Fog() }).addSystem({ update });
  const { app, levels } = await start({ a, b() {} });
  app.scene.environment = both.own;
  await levels.preload('a');
  if (moment === 0) both[which].dispose();
  const { signal } = await levels.open('a');
  if (moment === 1) both[which].dispose();
  app.step(STEP);
  await levels.open('b');
  app.step(STEP);
  expect([update.mock.calls.length, signal.aborted, both.its.disposed]).toEqual([1, true, true]);
  expect(app.scene.features).toEqual(which === 'own' ? [] : [both.own]);
});

test('an overtaken open gives null at once, even if its level is preloading and then fails', async () => {
  const gate = createGate();
  const { levels } = await start({ slow: () => gate.passed.then(() => expect.fail('no such file')), quick() {} });
  const preloaded = levels.preload('slow');
  const overtaken = levels.open('slow');
  await levels.open('quick');
  expect(await Promise.race([overtaken, nextTask()])).toBeNull();
  gate.open();
  await expect(preloaded).rejects.toThrow('no such file');
});

test('an overtaken level that throws as it ends is logged, and the open that overtook it succeeds', async () => {
  const messages = captureLog();
  function slow(level) {
    level.scope.track(() => expect.fail('the clean-up'));
    return createGate().passed;
  }
  const { levels } = await start({ slow, quick() {} });
  levels.open('slow');
  await nextTask();
  expect((await levels.open('quick')).name).toBe('quick');
  expect(messages).toEqual(['The level "slow" threw as it ended.']);
});

test('the swap waits for the renderer to prepare the level, for the views of its scene', async () => {
  const gate = createGate();
  const prepare = vi.fn(() => gate.passed);
  const { app, levels } = await start(
    { a() {}, foggy: (level) => (level.fog = new Fog()) },
    { renderer: { initialize() {}, resize() {}, render() {}, prepare } },
  );
  const camera = app.scene.add(new PerspectiveCamera());
  app.views.push(
    createFullscreenViewport(camera),
    createFullscreenViewport(camera, { scene: camera.keep(new Scene()) }),
  );
  const opened = levels.open('a');
  await nextTask();
  expect(levels.current).toBeNull();
  gate.open();
  expect(prepare).toHaveBeenCalledWith(await opened, [app.views[0]]);
  await levels.open('foggy');
  expect(prepare).toHaveBeenCalledOnce();
});

test('only a level that is still wanted is built and prepared, and a failure to prepare it is no harm', async () => {
  const gate = createGate();
  const prepare = vi.fn(() => Promise.reject(new Error('no GPU')));
  const early = vi.fn();
  const { app, levels } = await start(
    { early, late: () => gate.passed, a: (level) => (level.fog = undefined) },
    { renderer: { initialize() {}, resize() {}, render() {}, prepare } },
  );
  app.views.push(createFullscreenViewport(new PerspectiveCamera()));
  app.views[0].camera.dispose();
  levels.open('early');
  levels.open('late');
  await nextTask();
  expect([levels.unload('late'), levels.unload('late')]).toEqual([true, false]);
  gate.open();
  const level = await levels.open('a');
  expect([early.mock.calls, prepare.mock.calls]).toEqual([[], [[level, []]]]);
});

test("a level's systems keep their options, and it leaves a fog that the game has set since", async () => {
  const ran = [];
  function a(level) {
    level.fog = new Fog();
    for (const order of [2, 1]) level.addSystem({ update: () => ran.push(order) }, { order });
  }
  const { app, levels } = await start({ a });
  const level = await levels.open('a');
  const fog = new Fog();
  app.scene.fog = fog;
  app.step(STEP);
  captureLog();
  level.dispose();
  expect([ran, app.scene.fog === fog, levels.current]).toEqual([[1, 2], true, null]);
});

test('a recording of the second level plays in an application that opens only that one', async () => {
  const messages = captureLog();
  const create = async () => {
    const replay = new Replay();
    const build = (count) => (level) => {
      const state = { pushes: 0 };
      const bodies = Array.from({ length: count }, (_, y) =>
        game.app.physics.addBody(addBox(level).setPosition(0, y, 0)),
      );
      level.addSystem({ fixedUpdate: () => bodies[state.pushes++ % count].applyImpulse(replay.random.next(), 1, 0) });
      level.onEnter.add(() => level.scope.track(replay.addObject('level', state)));
    };
    const game = await start({ a: build(5), b: build(3) }, { physics: () => new PhysicsWorld(), plugins: [replay] });
    return { ...game, replay };
  };
  const live = await create();
  let bytes = null;
  live.levels.onChange.add((level) => {
    live.replay.record();
    level.onExit.add(() => (bytes = live.replay.stopRecording().toBytes()));
  });
  for (const name of ['a', 'b']) {
    await Promise.all([live.levels.preload('a'), live.levels.preload('b')]);
    await live.levels.open(name);
    for (let frame = 0; frame < 20; frame++) live.app.step(STEP);
  }
  const checksum = live.replay.checksum();
  await live.levels.open('a');

  const { levels, replay } = await create();
  await levels.open('b');
  replay.play(Recording.fromBytes(bytes));
  replay.seek(40);
  expect([replay.divergence, replay.checksum(), messages]).toEqual([null, checksum, []]);
});

test('an unknown name, a missing builder and a plugin that is not installed are refused', async () => {
  const { levels } = await start({ a() {} });
  expect(() => levels.install({})).toThrow(withCode('ALREADY_INSTALLED'));
  expect(() => levels.open('toString')).toThrow(withCode('UNKNOWN_LEVEL'));
  expect(() => new Levels({ a: 'a.glb' })).toThrow(withCode('INVALID_ARGUMENT'));
  expect(() => new Levels({ a() {} }).preload('a')).toThrow(withCode('NOT_INSTALLED'));
});
