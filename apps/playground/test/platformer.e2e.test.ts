import { getHeapCodeStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { setLogSink } from '@tickwork/core';
import { liveMemory } from '@tickwork/lifetime';
import { Recording } from '@tickwork/replay';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, onTestFinished, test } from 'vitest';
import { Game } from '../src/games/platformer/game.js';
import { BACKENDS, useSite } from './harness.js';
import { playUntilKeysChange } from './platformer-bot.js';

/** Building the site also makes the art that the game reads in Node. */
const site = useSite();
/** Each one filters a sky on the software GPU. An even number. */
const DRAWN_LEVEL_CHANGES = Number(process.env.TICKWORK_LEVEL_CHANGES ?? 2);

async function startHeadless() {
  const game = new Game(new URL('..', import.meta.url));
  const messages = [];
  const previous = setLogSink((_, message) => messages.push(message));
  onTestFinished(() => {
    game.app.disposeAll();
    setLogSink(previous);
    expect(messages).toEqual([]);
  });
  await game.app.initialize();
  game.app.start();
  return game;
}

/** The game in a page. Frames are run without drawing, except for a look. */
async function startInPage(backend, options = {}) {
  const visit = await site.open(`example=platformer&backend=${backend}`, options);
  const { page } = visit;
  await page.evaluate(`globalThis.play = ${playUntilKeysChange}`);
  await page.evaluate(() => {
    const { app } = playground;
    globalThis.undrawn = (work) => {
      app.renderer.render = () => {};
      const result = work();
      delete app.renderer.render;
      return result;
    };
    app.start();
    undrawn(() => app.step(0));
  });
  const run = (frames) =>
    page.evaluate((count) => {
      undrawn(() => {
        for (let frame = 0; frame < count; frame++) game.app.step(1 / 30);
      });
      const { x, y, z } = game.levels.current.find('hero');
      return { ...game.run.state, x, y, z, paused: game.app.paused };
    }, frames);
  return {
    visit,
    page,
    run,
    menu: page.getByRole('dialog'),
    async press(key, frames = 1) {
      await page.keyboard.press(key);
      return run(frames);
    },
    async look() {
      await page.evaluate(() => game.app.renderer.prepare(game.app.scene, game.app.views));
      await visit.step();
      return visit.look();
    },
    opened: () => page.waitForFunction(() => game.levels.opening === null, null, { polling: 20 }),
    async win() {
      let turn = { held: [] };
      while (!turn.isOver) {
        const before = turn.held;
        turn = await page.evaluate((last) => undrawn(() => play(game, last)), turn);
        await Promise.all([
          ...before.filter((key) => !turn.held.includes(key)).map((key) => page.keyboard.up(key)),
          ...turn.held.filter((key) => !before.includes(key)).map((key) => page.keyboard.down(key)),
        ]);
      }
      return run(65);
    },
  };
}

// The quick run ends with the first level.
test.each(byLength(['webgpu'], BACKENDS))(
  'on %s, real keys win both levels through a lost GPU, and each run replays in Node',
  async (backend) => {
    const { visit, page, menu, run, press, look, opened, win } = await startInPage(backend);
    expect(await visit.backend()).toBe(backend);
    // The page has run for a while by itself.
    await page.evaluate(async () => void (await game.levels.open('meadow')));

    for (const [level, title] of [
      ['meadow', 'Level clear!'],
      ['dusk', 'You win!'],
    ]) {
      const { wonAt, cogs } = await win();
      expect([wonAt > 0, cogs > 5]).toEqual([true, true]);
      expect(await menu.textContent()).toContain(`${title}${cogs} of`);

      const [bytes, checksum] = await page.evaluate(() => [screens.recording.toBytes(), screens.recording.checksum]);
      const { levels, replay, ...headless } = await startHeadless();
      const recording = Recording.fromBytes(bytes);
      await levels.open(level);
      replay.play(recording);
      replay.seek(recording.lastStep);
      expect([replay.divergence, replay.checksum(), levels.current.findAll('cog').length > 0]).toEqual([
        null,
        checksum,
        true,
      ]);
      headless.app.disposeAll();

      if (!IS_LONG) return visit.expectNoErrors();
      if (level === 'dusk') break;
      await page.keyboard.press('Enter');
      await opened();
      await run(10);
      const before = await look();
      await page.evaluate(async () => {
        const restored = new Promise((resolve) => game.app.renderer.onRestored.once(resolve));
        await gpuProbe.loseGpu();
        await restored;
      });
      expect(before.coverage).toBeGreaterThan(0.8);
      expect((await look()).differenceFrom(before)).toBe(0);
      expect(await visit.messages()).toEqual([expect.stringContaining('The GPU was lost')]);
    }

    await press('ArrowDown');
    expect(await press('Enter', 30)).toMatchObject({ wonAt: null });
    await page.evaluate(() => game.replay.seek(screens.recording.lastStep));
    await run(1);
    expect([await page.evaluate(() => game.replay.divergence), await menu.isVisible()]).toEqual([null, true]);
    expect(await visit.messages()).toHaveLength(1);
    await visit.expectNoErrors();
  },
  300_000,
);

// Glimmerwood's tests do as these two do in the quick run.
test.runIf(IS_LONG)(
  'keys, a gamepad and fingers each play and work the menus, and changing levels leaves no GPU object',
  async () => {
    const { visit, page, menu, run, press, look, opened } = await startInPage('webgl2', { hasTouch: true });
    await run(5);
    const paused = await press('Escape', 2);
    expect([paused.paused, await menu.isVisible(), (await run(5)).clock]).toEqual([true, true, paused.clock]);
    // Space chooses Resume, and is no jump.
    expect(await press('Space', 5)).toMatchObject({ paused: false, y: expect.closeTo(paused.y, 3) });

    await page.evaluate(() => {
      globalThis.pad = { index: 0, axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ value: 0 })) };
      navigator.getGamepads = () => [pad];
    });
    const pushButton = async (index) => {
      await page.evaluate((button) => (pad.buttons[button].value = 1), index);
      const state = await run(4);
      await page.evaluate((button) => (pad.buttons[button].value = 0), index);
      await run(1);
      return state;
    };
    await page.evaluate(() => (pad.axes[0] = 1));
    expect(await pushButton(0)).toSatisfy(({ x, y }) => x > 0.1 && y > 0.5);
    await page.evaluate(() => (pad.axes[0] = 0));
    // Start, down to Restart, and choose it.
    for (const button of [9, 13, 0]) await pushButton(button);
    await opened();
    expect(await run(5)).toMatchObject({ paused: false, stopwatch: 0, x: 0 });

    const session = await page.context().newCDPSession(page);
    const touch = async (type, ...points) => {
      await session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      await page.evaluate(() => new Promise(requestAnimationFrame));
      return run(4);
    };
    const canvas = await page.locator('canvas').boundingBox();
    const [left, bottom] = [canvas.x + 100, canvas.y + canvas.height - 40];
    await touch('touchStart', [canvas.x + 300, canvas.y + 100]);
    await touch('touchEnd');
    const jump = await page.locator('.tickwork-touch-button').boundingBox();
    await touch('touchStart', [left, bottom]);
    await touch('touchMove', [left - 60, bottom]);
    expect(await touch('touchStart', [left - 60, bottom], [jump.x + 30, jump.y + 30])).toSatisfy(
      ({ x, y }) => x < -0.1 && y > 0.5,
    );
    await touch('touchEnd');
    await touch('touchStart', [canvas.x + 40, canvas.y + 40]);
    expect((await touch('touchEnd')).paused).toBe(true);
    await page.getByRole('button', { name: 'Resume' }).tap();
    expect((await run(1)).paused).toBe(false);

    // The next test counts what level changes leave, without drawing.
    if (!IS_LONG) return visit.expectNoErrors();
    const measureIn = async (level) => {
      await page.evaluate(async (name) => {
        await game.levels.open(name);
        await game.levels.preload('dusk');
      }, level);
      await run(2);
      await look();
      const { textureMemory, bufferMemory } = await visit.step();
      return { textureMemory, bufferMemory, objects: await visit.gpuObjects() };
    };
    await measureIn('dusk');
    const first = await measureIn('meadow');
    for (let change = 0; change < DRAWN_LEVEL_CHANGES; change += 2) {
      expect((await measureIn('dusk')).bufferMemory).toBeLessThan(first.bufferMemory);
      expect(await measureIn('meadow')).toEqual(first);
    }
    expect(await visit.messages()).toEqual([]);
    await visit.expectNoErrors();
  },
  150_000 + DRAWN_LEVEL_CHANGES * 30_000,
);

test.runIf(IS_LONG)('level changes leave memory, systems and bodies as they were', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const { app, levels, controls } = await startHeadless();
  controls.set('move', 0.3, 1);
  const opened = [];
  const changeLevel = async (times) => {
    for (let change = 0; change < times; change++) {
      opened.push(new WeakRef(await levels.open(change % 2 === 0 ? 'dusk' : 'meadow')));
      for (let frame = 0; frame < 3; frame++) app.step(1 / 30);
    }
    for (let round = 0; round < 2; round++) {
      await new Promise((resolve) => setTimeout(resolve));
      collect();
    }
    const { heapUsed, external } = process.memoryUsage();
    const counts = [
      liveMemory('buffer'),
      liveMemory('texture'),
      app.systems.size,
      app.scene.findAll(() => true).length,
      app.physics.bodyCount,
    ];
    // The heap also holds compiled code, which grows as more of it gets hot.
    return { counts, bytes: heapUsed + external - getHeapCodeStatistics().code_and_metadata_size };
  };
  const before = await changeLevel(6);
  // Weak tables keep the size that they reached between collections, so the run goes in equal stretches.
  for (let stretch = 1; stretch < 5; stretch++) await changeLevel(10);
  const after = await changeLevel(10);
  expect(after.counts).toEqual(before.counts);
  expect(opened.filter((level) => level.deref()).length).toBe(1);
  // One level's files alone are more than this.
  expect(after.bytes - before.bytes).toBeLessThan(3e6);
});
