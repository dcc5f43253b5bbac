import { animationFrameDriver, timerDriver } from '@tickwork/app';
import { copyTimeState } from '@tickwork/core';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { coded, collectLog, createApp, failWith, fakeDriver, fakeRenderer, STEP, startApp } from './support.js';

// Registered first so that it runs last: applications must be disposed while their platform is still faked.
beforeEach(() =>
  onTestFinished(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
    vi.restoreAllMocks();
  }),
);

describe('start and stop', () => {
  test('start() throws before initialization and after disposal', async () => {
    const app = createApp();
    expect(() => app.start()).toThrow(coded('NOT_INITIALIZED', 'initialize()'));
    await app.initialize();
    app.dispose();
    expect(() => app.start()).toThrow(coded('DISPOSED', 'Application.start'));
    expect(app.running).toBe(false);
  });

  test('start() again while running does nothing', async () => {
    const driver = fakeDriver();
    const app = await startApp({ driver });
    app.start();
    expect([app.running, driver.attached]).toEqual([true, 1]);
  });

  test('stop() detaches the driver and makes step throw; it is repeatable and legal before start()', async () => {
    const driver = fakeDriver();
    const app = createApp({ driver });
    app.stop();
    await app.initialize();
    app.start();
    app.stop();
    app.stop();
    expect([app.running, driver.attached]).toEqual([false, 0]);
    expect(() => app.step(STEP)).toThrow(coded('NOT_RUNNING'));
  });

  test('stop() tears nothing down: start() goes on exactly where it was', async () => {
    const [steady, interrupted] = [await startApp(), await startApp()];
    const system = interrupted.systems.add({ update: vi.fn(), destroy: vi.fn() });
    for (const app of [steady, interrupted]) app.step(1.6 * STEP);
    interrupted.stop();
    interrupted.start();
    for (const app of [steady, interrupted]) app.step(0.6 * STEP);
    expect(copyTimeState(interrupted.time)).toEqual(steady.time);
    expect(system.update).toHaveBeenCalledTimes(2);
    expect(system.destroy).not.toHaveBeenCalled();
  });
});

describe('a driver object', () => {
  test('steps the application, with or without a renderer', async () => {
    const driver = fakeDriver();
    const app = await startApp({ driver });
    driver.tick(0.02);
    driver.tick(0.02);
    expect([app.time.realTime, driver.attached]).toEqual([0.04, 1]);
  });

  test('is detached when the host calls step, so time never runs twice, until the next start after a stop', async () => {
    const driver = fakeDriver();
    const app = await startApp({ driver });
    const staleTick = driver.tick;
    app.step(0.01);
    app.start();
    staleTick(0.01);
    expect([app.running, driver.attached, app.time.realTime]).toEqual([true, 0, 0.01]);
    app.stop();
    app.start();
    staleTick(0.01);
    driver.tick(0.01);
    expect([driver.attached, app.time.realTime]).toEqual([1, 0.02]);
  });

  test('stays attached when a step is refused', async () => {
    const driver = fakeDriver();
    const app = await startApp({ driver, onError() {} });
    expect(() => app.step(NaN)).toThrow(RangeError);
    app.once('update', () => app.step(STEP));
    driver.tick(STEP);
    expect(driver.attached).toBe(1);
  });

  test('that steps from inside attach is detached if that frame stops the application', async () => {
    const detach = vi.fn();
    const attach = (step) => {
      step(STEP);
      return detach;
    };
    const app = createApp({ driver: { attach } });
    await app.initialize();
    app.on('update', () => app.stop());
    app.start();
    expect(detach).toHaveBeenCalledOnce();
  });

  test('that cannot attach leaves the application stopped', async () => {
    const app = createApp({ driver: animationFrameDriver() });
    await app.initialize();
    expect(() => app.start()).toThrow(coded('NO_ANIMATION_FRAMES', 'timerDriver'));
    expect(app.running).toBe(false);
  });
});

describe('a driven frame that throws', () => {
  async function startFailingApp(options = {}) {
    const driver = fakeDriver();
    const app = await startApp({ driver, ...options });
    const update = vi.fn(failWith('boom'));
    app.on('update', update);
    const tick = (count) => Array.from({ length: count }, () => driver.tick(STEP));
    return { app, driver, update, tick };
  }

  test('is logged by default, and three in a row stop the application', async () => {
    const logged = collectLog();
    const { app, driver, tick } = await startFailingApp();
    tick(2);
    expect(app.running).toBe(true);
    tick(1);
    expect([app.running, driver.attached]).toEqual([false, 0]);
    expect(logged.map(({ level }) => level)).toEqual(['error', 'error', 'error', 'warn']);
    expect(logged[0].details).toEqual([new Error('boom')]);
  });

  test('is forgotten after a good frame, and after a restart', async () => {
    const { app, update, tick } = await startFailingApp({ onError() {} });
    tick(2);
    update.mockImplementationOnce(() => {});
    tick(3);
    app.stop();
    app.start();
    tick(2);
    expect(app.running).toBe(true);
  });

  test('goes to onError in place of the log, which may restart what the third failure stopped', async () => {
    const logged = collectLog();
    const seen = [];
    const onError = (error) => {
      seen.push([error.message, app.running]);
      app.start();
    };
    const { app, driver, tick } = await startFailingApp({ onError });
    tick(4);
    expect(seen).toEqual([true, true, false, true].map((running) => ['boom', running]));
    expect([logged, driver.attached]).toEqual([[], 1]);
  });

  test('never reaches the driver, even if onError throws', async () => {
    const logged = collectLog();
    const { tick } = await startFailingApp({ onError: failWith('handler') });
    tick(1);
    expect(logged[0].details).toEqual([new Error('handler'), new Error('boom')]);
  });

  test("is the only kind that onError gets: a host's own step throws to the host and stops nothing", async () => {
    const onError = vi.fn();
    const { app } = await startFailingApp({ onError });
    for (let frame = 0; frame < 4; frame++) expect(() => app.step(STEP)).toThrow('boom');
    expect(onError).not.toHaveBeenCalled();
  });
});

describe('driver: "auto"', () => {
  const pending = new Map();
  let page = null;

  beforeEach(() => {
    let nextId = 0;
    pending.clear();
    page = Object.assign(new EventTarget(), { hidden: false });
    vi.stubGlobal('document', page);
    vi.stubGlobal('requestAnimationFrame', (callback) => pending.set(++nextId, callback) && nextId);
    vi.stubGlobal('cancelAnimationFrame', (id) => pending.delete(id));
  });

  function frameAt(milliseconds) {
    const callbacks = [...pending.values()];
    pending.clear();
    for (const callback of callbacks) callback(milliseconds);
  }

  function setHidden(hidden) {
    page.hidden = hidden;
    page.dispatchEvent(new Event('visibilitychange'));
  }

  test('attaches the frame driver given a renderer; its first frame takes no time', async () => {
    const app = await startApp({ renderer: fakeRenderer() });
    frameAt(5000);
    frameAt(5020);
    expect(app.time).toMatchObject({ frame: 2, realTime: 0.02 });
  });

  test('installs nothing without a renderer, nor does "manual" with one', async () => {
    await startApp();
    await startApp({ renderer: fakeRenderer(), driver: 'manual' });
    expect(pending.size).toBe(0);
  });

  test('installs nothing on a platform without animation frames', async () => {
    vi.unstubAllGlobals();
    vi.useFakeTimers();
    const app = await startApp({ renderer: fakeRenderer() });
    expect([app.running, vi.getTimerCount()]).toEqual([true, 0]);
  });

  test('caps a frame at 0.25 s', async () => {
    const app = await startApp({ renderer: fakeRenderer() });
    frameAt(0);
    frameAt(600_000);
    expect(app.time.unscaledDeltaTime).toBe(0.25);
  });

  test('counts no hidden-tab time, whether or not frames arrive meanwhile', async () => {
    const app = await startApp({ renderer: fakeRenderer() });
    frameAt(0);
    setHidden(true);
    frameAt(100);
    frameAt(200);
    setHidden(false);
    frameAt(300);
    frameAt(310);
    expect(app.time.realTime).toBe(0.01);
  });

  test('counts no stopped time', async () => {
    const app = await startApp({ renderer: fakeRenderer() });
    frameAt(0);
    app.stop();
    app.start();
    frameAt(200);
    expect(app.time).toMatchObject({ frame: 2, realTime: 0 });
  });

  test('works in a worker, which has frames and no document', async () => {
    vi.stubGlobal('document', undefined);
    const app = await startApp({ renderer: fakeRenderer() });
    frameAt(0);
    expect(app.time.frame).toBe(1);
  });

  test.each(['stop', 'dispose'])('%s() from inside a frame leaves no frame request and no listener', async (method) => {
    const [added, removed] = [vi.spyOn(page, 'addEventListener'), vi.spyOn(page, 'removeEventListener')];
    const app = await startApp({ renderer: fakeRenderer() });
    app.on('update', () => app[method]());
    frameAt(0);
    expect(pending.size).toBe(0);
    expect(added).toHaveBeenCalledOnce();
    expect(removed.mock.calls).toEqual(added.mock.calls);
  });

  test('a stop() and start() inside a frame leave one loop', async () => {
    const app = await startApp({ renderer: fakeRenderer() });
    app.on('update', () => app.stop());
    app.on('update', () => app.start());
    frameAt(0);
    expect(pending.size).toBe(1);
  });
});

describe('timerDriver', () => {
  beforeEach(() => void vi.useFakeTimers());

  test.each([20, 60, 128])('at %d Hz does not drift, and each tick is exactly one fixed step', async (hz) => {
    const app = await startApp({ driver: timerDriver(hz), fixedTimeStep: 1 / hz });
    const stepCounts = new Set();
    app.on('update', (time) => stepCounts.add(time.fixedSteps));
    vi.advanceTimersByTime(60_001);
    expect([app.time.frame, app.time.simulationStep]).toEqual([60 * hz, 60 * hz]);
    expect([...stepCounts]).toEqual([1]);
  });

  test('passes missed ticks as one frame, and runs none for a timer that fires early', async () => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(0);
    const app = await startApp({ driver: timerDriver(10) });
    now.mockReturnValue(99.5);
    vi.runOnlyPendingTimers();
    expect(app.time.frame).toBe(0);
    now.mockReturnValue(350);
    vi.runOnlyPendingTimers();
    expect(app.time).toMatchObject({ frame: 1, realTime: 0.3 });
  });

  test('serves several applications, and leaves no timer when they stop', async () => {
    const driver = timerDriver(10);
    const [first, second] = [await startApp({ driver }), await startApp({ driver })];
    first.on('update', () => first.stop());
    vi.advanceTimersByTime(300);
    second.dispose();
    expect([first.time.frame, second.time.frame, vi.getTimerCount()]).toEqual([1, 3, 0]);
  });

  test.each([0, -1, NaN, Infinity])('refuses %d Hz', (hz) => {
    expect(() => timerDriver(hz)).toThrow(RangeError);
  });
});
