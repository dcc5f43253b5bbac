import { getHeapCodeStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { liveMemory } from '@tickwork/lifetime';
import { Recording } from '@tickwork/replay';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, onTestFinished, test } from 'vitest';
import { Game } from '../src/games/glimmerwood/game.js';
import { findRoute } from './glimmerwood-route.js';
import { BACKENDS, useSite } from './harness.js';

/** Building the site also makes the art that the game reads in Node. */
const site = useSite();
const ART = new URL('../generated/pixel-art/', import.meta.url).href;
const routes = {};

async function openInNode(level) {
  const game = new Game(ART);
  onTestFinished(() => game.app.disposeAll());
  await game.app.initialize();
  await game.levels.open(level);
  game.app.start();
  return game;
}

/** The game in a page, at its title. It moves only when told to, and is drawn only for a look. */
async function openInPage(backend, options = {}) {
  const visit = await site.open(`example=glimmerwood&backend=${backend}`, {
    viewport: { width: 700, height: 520 },
    ...options,
  });
  const { page } = visit;
  await visit.step();
  const run = (frames) =>
    page.evaluate(async (count) => {
      const { app, levels } = game;
      while (levels.opening !== null) await new Promise((resolve) => setTimeout(resolve, 10));
      const draw = app.renderer.render;
      app.renderer.render = () => {};
      for (let frame = 0; frame < count; frame++) app.step(1 / 60);
      app.renderer.render = draw;
      const { x, y } = levels.current.find('fox');
      return { ...game.trip.state, x, y, level: levels.current.name, menu: flow.menu.title };
    }, frames);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(() => run(1));
    return run(0);
  };
  const look = async () => {
    await page.evaluate(() => game.app.renderer.prepare(game.app.scene, game.app.views));
    await visit.step();
    return visit.look();
  };
  return { visit, page, run, press, look };
}

// The quick run ends with the first level. The next test plays on WebGL2.
test.each(byLength(['webgpu'], BACKENDS))(
  'on %s, real keys win both levels through a lost GPU, and each trip replays in Node',
  async (backend) => {
    const { visit, page, run, press, look } = await openInPage(backend);
    expect([await visit.backend(), (await run(0)).menu]).toEqual([backend, 'Glimmerwood']);

    for (const [level, ending] of Object.entries({ glade: 'Level clear!', marsh: 'Home at last!' })) {
      expect(await press('Enter')).toMatchObject({ level, clock: 0, menu: '' });
      routes[level] ??= findRoute(await openInNode(level));
      let held = [];
      for (const [keys, steps] of [...routes[level], [[], 100]]) {
        for (const key of held) if (!keys.includes(key)) await page.keyboard.up(key);
        for (const key of keys) if (!held.includes(key)) await page.keyboard.down(key);
        held = keys;
        await run(steps);
      }
      const result = await run(0);
      expect(result).toMatchObject({ menu: ending, mishaps: 0 });
      expect(result.gems).toBeGreaterThan(2);

      const [bytes, checksum] = await page.evaluate(() => [flow.recording.toBytes(), flow.recording.checksum]);
      const { replay, trip } = await openInNode(level);
      const recording = Recording.fromBytes(bytes);
      replay.play(recording);
      replay.seek(recording.lastStep);
      expect([replay.divergence, replay.checksum(), trip.state.homeAt]).toEqual([null, checksum, result.homeAt]);
      if (!IS_LONG) return visit.expectNoErrors();

      const before = await look();
      await page.evaluate(() =>
        Promise.all([new Promise((done) => game.app.renderer.onRestored.once(done)), gpuProbe.loseGpu()]),
      );
      expect(new Set(before.pixels.map(String)).size).toBeGreaterThan(30);
      expect((await look()).differenceFrom(before)).toBe(0);
    }

    expect(await press('ArrowUp', 'Enter')).toMatchObject({ homeAt: null, gems: 0, menu: '' });
    await page.evaluate(() => game.replay.seek(flow.recording.lastStep));
    expect([(await run(1)).menu, await page.evaluate(() => game.replay.divergence)]).toEqual(['Home at last!', null]);
    for (const message of await visit.messages()) expect(message).toContain('The GPU was lost');
    await visit.expectNoErrors();
  },
);

test('fingers, keys and a gamepad play and work the menus, and level changes leave the GPU as it was', async () => {
  const { visit, page, run, press, look } = await openInPage('webgl2', { hasTouch: true });
  const canvas = await page.locator('canvas').boundingBox();
  const view = await page.evaluate(() => ['x', 'y', 'scale'].map((name) => game.app.views[1][name]));
  const onScreen = (x, y) => ({ x: canvas.x + view[0] + x * view[2], y: canvas.y + view[1] + y * view[2] });
  const tap = async (x, y) => {
    await page.touchscreen.tap(...Object.values(onScreen(x, y)));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return run(5);
  };
  await look();
  const start = await tap(160, 90);
  expect(start.menu).toBe('');

  const button = await page.locator('.tickwork-touch-button').boundingBox();
  const thumb = { id: 0, x: canvas.x + 80, y: canvas.y + canvas.height - 50 };
  const fingers = [
    { ...thumb, x: thumb.x + 60 },
    { id: 1, x: button.x + 20, y: button.y + 20 },
  ];
  const session = await page.context().newCDPSession(page);
  for (const [type, touchPoints] of [
    ['touchStart', [thumb]],
    ['touchMove', [fingers[0]]],
    ['touchStart', fingers],
  ]) {
    await session.send('Input.dispatchTouchEvent', { type, touchPoints });
  }
  await page.evaluate(() => new Promise(requestAnimationFrame));
  expect(await run(15)).toSatisfy(({ x, y }) => x > start.x + 10 && y < start.y - 30);
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });

  const paused = await tap(308, 12);
  expect(await run(9)).toMatchObject({ menu: 'Paused', clock: paused.clock });
  await press('Escape');
  const landed = await run(60);
  // Space chooses Resume, and is no jump.
  await press('KeyP', 'Space');
  expect(await run(5)).toMatchObject({ menu: '', y: landed.y });

  const useGamepad = async (pushed, stick = 0) => {
    await page.evaluate(
      ([index, x]) => {
        const buttons = Array.from({ length: 17 }, (_, at) => ({ value: Number(at === index) }));
        navigator.getGamepads = () => [{ index: 0, axes: [x, 0, 0, 0], buttons }];
      },
      [pushed, stick],
    );
    return run(10);
  };
  expect(await useGamepad(0, -1)).toSatisfy(({ x, y }) => x < landed.x - 3 && y < landed.y - 20);
  // Start, down to Restart, and choose it.
  for (const pushed of [9, 13, 0]) await useGamepad(pushed);
  expect(await useGamepad(-1)).toMatchObject({ x: start.x, y: start.y, menu: '' });

  const measureAfter = async (changes) => {
    const memory = await page.evaluate(async (count) => {
      const { app, levels } = game;
      for (let change = count; change > 0; change--) {
        await levels.open(change % 2 ? 'marsh' : 'glade');
        for (let frame = 0; frame < (change === 1 ? 3 : 1); frame++) app.step(1 / 60);
      }
      return [app.stats.textureMemory, app.stats.bufferMemory];
    }, changes);
    return { memory, objects: await visit.gpuObjects() };
  };
  await page.setViewportSize({ width: 340, height: 300 });
  await page.waitForFunction(() => game.app.width <= 340);
  const first = await measureAfter(4);
  expect(await measureAfter(byLength(6, 50))).toEqual(first);
  expect(await visit.messages()).toEqual([]);
  await visit.expectNoErrors();
});

test('fifty level changes in Node leave the heap flat, and no level, body or system behind', async () => {
  setFlagsFromString('--expose-gc');
  const { app, levels, controls } = await openInNode('glade');
  const past = [];
  controls.set('move', 1, 0);
  async function measureAfter(changes) {
    for (let change = 0; change < changes; change++) {
      past.push(new WeakRef(levels.current));
      await levels.open(levels.current.name === 'glade' ? 'marsh' : 'glade');
      for (let frame = 0; frame < 2; frame++) app.step(1 / 20);
    }
    // The second collection frees what the first one's finalizers let go.
    for (let round = 0; round < 2; round++) {
      await new Promise((resolve) => setTimeout(resolve));
      runInNewContext('gc')();
    }
    return [
      // The heap also holds compiled code, which grows as more of it gets hot.
      getHeapStatistics().used_heap_size - getHeapCodeStatistics().code_and_metadata_size,
      liveMemory('texture'),
      liveMemory('buffer'),
      app.systems.size,
      app.physics.bodyCount,
    ];
  }
  // Weak tables keep the size that they reached between collections, so both measures come after equal stretches.
  async function measureAfterTens(stretches) {
    for (let stretch = 1; stretch < stretches; stretch++) await measureAfter(10);
    return measureAfter(10);
  }
  const [heapBefore, ...before] = await measureAfterTens(4);
  const [heapAfter, ...after] = await measureAfterTens(5);
  expect(after).toEqual(before);
  expect(past.filter((level) => level.deref())).toEqual([]);
  expect(heapAfter - heapBefore).toBeLessThan(1e6);
});
