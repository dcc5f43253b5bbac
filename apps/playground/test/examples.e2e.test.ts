import { byLength, IS_LONG } from '@tickwork/testing/long';
import { readVitals } from '@tickwork/testing/vitals';
import { describe, expect, test } from 'vitest';
import { BACKENDS, EXAMPLES, useSite } from './harness.js';

const site = useSite();
/** The examples that no other test opens, and the one whose controls are tested below. */
const UNPLAYED = EXAMPLES.filter(
  (name) => !/^(crowd|glimmerwood|interpolation|platformer|replay|tower|viewer)$/.test(name),
);

describe.each(BACKENDS)('on %s', (backend) => {
  const examples = byLength(UNPLAYED, EXAMPLES).filter((_, index) => IS_LONG || BACKENDS[index % 2] === backend);

  test.each(examples)('%s runs, and leaves nothing behind', async (example) => {
    const visit = await site.prepare({ deviceScaleFactor: 0.5 });
    const { page } = visit;
    await page.goto(`${site.url}?example=${example}&backend=${backend}&stats&robots=50&meshes=3000&particles=5000`);
    await page.evaluate(async () => {
      while (!(playground.app?.time.frame > 0 || document.querySelector('.message')))
        await new Promise(requestAnimationFrame);
      playground.app?.stop();
    });
    await visit.settle();
    expect(await visit.messages()).toEqual([]);
    expect(await visit.backend()).toBe(backend);
    expect((await visit.step(1 / 60)).drawCalls).toBeGreaterThan(0);
    const before = await visit.look();
    expect(before.coverage).toBeGreaterThan(0.05);
    expect(await visit.messages()).toEqual([]);
    expect(await visit.gpuObjects()).not.toEqual({});
    await visit.expectNoErrors();

    // No frame runs, so what the canvas shows next is the renderer's own doing. Each feature has a test of loss too.
    if (IS_LONG || example === 'swarm') {
      // What a kernel has computed comes back only if it was saved.
      await page.evaluate(() => playground.app.scene.find('Attractor')?.primitive.vertexTable.save());
      await visit.loseGpu();
      expect((await visit.look()).differenceFrom(before, 0)).toBe(0);
      expect(await visit.messages()).toEqual([expect.stringContaining('The GPU was lost')]);
    }

    const isDisposed = await page.evaluate(() => {
      const { app } = playground;
      globalThis.closedApp = new WeakRef(app);
      playground.close();
      return app.disposed && app.scene.disposed;
    });
    expect(isDisposed).toBe(true);
    await visit.expectNoErrors();
    const { gpuObjects, timers, globalListeners } = await readVitals(page);
    // These listeners are the page's own.
    expect([gpuObjects, timers, globalListeners]).toEqual([{}, 0, ['keydown', 'popstate']]);
    expect(await page.evaluate(() => closedApp.deref() === undefined), 'the application is collected').toBe(true);
    expect(await page.locator('canvas, .bar, .overlay, .tickwork-stats').count()).toBe(0);
  });

  test.runIf(IS_LONG || backend === 'webgpu')(
    'switching away at any moment of a start leaks nothing and shows no error',
    async () => {
      const visit = await site.open(`example=swarm&meshes=1000&backend=${backend}`);
      const reference = await visit.step();
      await visit.page.evaluate(async () => {
        for (const milliseconds of [0, 5, 20, 60, 150, 400]) {
          for (const example of ['viewer', 'swarm']) {
            playground.open(example);
            await new Promise((resolve) => setTimeout(resolve, milliseconds));
            playground.app?.stop();
          }
        }
      });
      await visit.settle();
      const { textureMemory, bufferMemory } = reference;
      expect(await visit.step()).toMatchObject({ textureMemory, bufferMemory });
      expect(await visit.messages()).toEqual([]);
      await visit.page.evaluate(() => playground.close());
      await expect.poll(() => visit.gpuObjects(), { timeout: 30_000 }).toEqual({});
      await visit.expectNoErrors();
    },
  );
});

test("the swarm's slider adds and removes meshes, up to 200,000, in a few draws", async () => {
  const visit = await site.open('example=swarm&meshes=2000');
  const slider = visit.page.getByRole('slider', { name: 'Meshes' });
  const countMeshes = () => visit.page.evaluate(() => playground.app.scene.findAll((node) => node.primitive).length);
  expect(await countMeshes()).toBe(2000);

  await slider.press('ArrowRight');
  const { instances, drawCalls } = await visit.step();
  expect(await countMeshes()).toBe(3000);
  expect(instances).toBeGreaterThan(2000);
  expect(drawCalls).toBeLessThanOrEqual(3);
  expect(visit.page.url()).toContain('meshes=3000');

  await slider.press('End');
  expect(await countMeshes()).toBe(200_000);
  await slider.press('Home');
  expect(await countMeshes()).toBe(1000);
  expect((await visit.step()).instances).toBeLessThanOrEqual(1000);
  await visit.expectNoErrors();
});

test.each(byLength(['swarm'], ['viewer', 'swarm']))(
  '%s stands still for reduced motion, until the user turns it on',
  async (example) => {
    const visit = await site.open(`example=${example}&meshes=2000`, { reducedMotion: 'reduce' });
    await visit.step();
    const first = await visit.look();
    await visit.step(2);
    expect((await visit.look()).differenceFrom(first)).toBe(0);

    await visit.page.getByRole('switch', { name: 'Motion' }).check();
    await visit.step(2);
    expect((await visit.look()).differenceFrom(first)).toBeGreaterThan(0.01);
  },
);
