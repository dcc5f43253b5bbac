import { IS_LONG } from '@tickwork/testing/long';
import { readHeap, readVitals } from '@tickwork/testing/vitals';
import { describe, test } from 'vitest';
import { BACKENDS, useSite } from './site.js';

const SOAK_MINUTES = Number(process.env.TICKWORK_SOAK_MINUTES ?? 0);
const SOAK_SEED = Number(process.env.TICKWORK_SOAK_SEED ?? 1);
const TIMEOUT = (10 + SOAK_MINUTES) * 60_000;
const KIB = 1024;
const LOADS = 1000;
const APPLICATIONS = 200;

const visit = useSite();

const measure = async (page) => ({ ...(await readVitals(page)), heap: await readHeap(page) });

/** Everything is exactly as it was but the heap, whose tables and caches may have grown by a step. */
function expectFlat(expect, title, { heap: heapBefore, ...before }, { heap, ...after }, mostGrowth = 64 * KIB) {
  const sum = (classes) => Object.values(classes).reduce((total, bytes) => total + bytes, 0);
  const growth = Object.entries(heap).map(([kind, bytes]) => [kind, bytes - (heapBefore[kind] ?? 0)]);
  const largest = growth.sort(([, one], [, other]) => other - one).slice(0, 6);
  const summary = `${title}: the heap of ${sum(heapBefore)} bytes changed by ${sum(heap) - sum(heapBefore)}`;
  console.info(summary, largest.join(' '));
  expect(after).toEqual(before);
  expect(sum(heap) - sum(heapBefore), `${summary}, most in ${largest.join(' ')}`).toBeLessThan(mostGrowth);
}

describe.each(BACKENDS)('on %s', { timeout: TIMEOUT }, (backend) => {
  const on = (quickBackend) => test.runIf(IS_LONG || SOAK_MINUTES > 0 || backend === quickBackend);

  on('webgpu')(
    'under a policy without unsafe-eval, a page and a worker draw the same, also after a loss',
    ({ expect }) =>
      visit(expect, async (page) => {
        const inPage = await page.evaluate((name) => tourInPage(name), backend);
        expect(inPage).toMatchObject({ backend, isEvalRefused: true, errors: [], pixelsAfterLoss: inPage.pixels });
        expect(inPage.fall).toBeGreaterThan(1);
        expect(new Set(inPage.pixels).size).toBeGreaterThan(100);
        expect(await page.evaluate((name) => tourInWorker(name), backend)).toEqual(inPage);
        const [shown, shownByWorker] = await Promise.all(
          [0, 1].map((at) => page.locator('canvas').nth(at).screenshot()),
        );
        expect(shownByWorker.equals(shown)).toBe(true);
      }),
  );

  test.runIf(IS_LONG)(`${LOADS} cycles of load, draw and unload leave everything flat`, ({ expect }) =>
    visit(expect, async (page) => {
      const run = await page.evaluateHandle((name) => openLoadCycles(name), backend);
      const cycle = (count) => run.evaluate((runCycles, cycles) => runCycles(cycles), count);
      await cycle(100);
      const before = await measure(page);
      expect(before.wasmBytes).toBeGreaterThan(0);
      // The model, and the copy to the canvas.
      expect(await cycle(LOADS)).toBeGreaterThanOrEqual(2 * LOADS);
      expectFlat(expect, `${LOADS} loads on ${backend}`, before, await measure(page));
    }),
  );

  test.runIf(IS_LONG)(`${APPLICATIONS} cycles of create and disposeAll leave everything flat`, ({ expect }) =>
    visit(expect, async (page) => {
      const cycle = (count) => page.evaluate((given) => cycleApplications(...given), [backend, count]);
      await cycle(20);
      const before = await measure(page);
      expect(before).toMatchObject({ timers: 0, globalListeners: [] });
      expect(before.gpuObjects).toEqual({});
      expect(await cycle(APPLICATIONS)).toBeGreaterThanOrEqual(2 * APPLICATIONS);
      expectFlat(expect, `${APPLICATIONS} applications on ${backend}`, before, await measure(page));
      expect(await page.evaluate(() => countUncollected())).toBe(0);
    }),
  );

  on('webgl2')(
    'a soak of random edits, loads, aborts, resizes, pauses, throws and losses ends where it began',
    ({ expect }) =>
      visit(expect, async (page) => {
        const soak = await page.evaluateHandle((given) => Soak.open(...given), [backend, SOAK_SEED]);
        const reference = await soak.evaluate((it) => it.rest());
        const end = Date.now() + SOAK_MINUTES * 60_000;
        let atHalfTime = null;
        do {
          await soak.evaluate((it, frames) => it.run(frames), SOAK_MINUTES ? 100 : 40);
          expect.soft(await soak.evaluate((it) => it.rest())).toEqual(reference);
          expect.soft(await page.evaluate(() => gpuProbe.takeErrors())).toEqual([]);
          if (!SOAK_MINUTES) break;
          // By half time every table has grown to the largest scene and every decoder has loaded.
          if (end - Date.now() < SOAK_MINUTES * 30_000) atHalfTime ??= await measure(page);
        } while (Date.now() < end);

        const counts = await soak.evaluate((it) => it.counts);
        for (const outcome of ['loaded', 'refused', 'threw', 'restored']) expect(counts[outcome]).toBeGreaterThan(0);
        const atEnd = SOAK_MINUTES ? await measure(page) : null;
        await soak.evaluate(({ app }) => app.disposeAll());
        const { gpuObjects, timers, globalListeners } = await readVitals(page);
        expect([gpuObjects, timers, globalListeners]).toEqual([{}, 0, []]);
        if (!SOAK_MINUTES) return;

        console.info(backend, counts, ...[atHalfTime, atEnd].map(({ heap: _, ...vitals }) => vitals));
        // Which pipelines are kept depends on the last round, so GPU objects are judged by their end at 0.
        const steady = ({ heap, listeners, timers, nodes }) => ({ heap, listeners, timers, nodes });
        expectFlat(expect, `The soak's second half on ${backend}`, steady(atHalfTime), steady(atEnd), 1024 * KIB);
        expect(atEnd.wasmBytes - atHalfTime.wasmBytes).toBeLessThanOrEqual(256 * KIB);
      }),
  );
});
