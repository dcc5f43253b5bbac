import { copyTimeState, Scheduler } from '@tickwork/core';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { errorWith, throwing } from './support.js';

test('the defaults are 60 steps a second and 5 a frame', () => {
  expect(new Scheduler()).toMatchObject({ fixedTimeStep: 1 / 60, maximumSubSteps: 5, timeScale: 1, paused: false });
});

test('callbacks run in order, and simulation time advances before each fixed callback', () => {
  const scheduler = new Scheduler({ fixedTimeStep: 0.25 });
  const seen = [];
  for (const name of ['onRender', 'onUpdate', 'onFixedStep', 'onPreFrame']) {
    scheduler[name] = (time) => {
      expect(time).toBe(scheduler.time);
      seen.push([name, time.frame, time.deltaTime, time.simulationStep, time.simulationTime]);
    };
  }
  scheduler.step(0.5);
  expect(seen).toEqual([
    ['onPreFrame', 1, 0.5, 0, 0],
    ['onFixedStep', 1, 0.5, 1, 0.25],
    ['onFixedStep', 1, 0.5, 2, 0.5],
    ['onUpdate', 1, 0.5, 2, 0.5],
    ['onRender', 1, 0.5, 2, 0.5],
  ]);
});

test('time has scaled and unscaled clocks', () => {
  const scheduler = new Scheduler({ fixedTimeStep: 0.25 });
  scheduler.step(0.25);
  scheduler.timeScale = 0.5;
  scheduler.step(1.25);
  expect(scheduler.time).toEqual({
    frame: 2,
    realTime: 1.5,
    unscaledDeltaTime: 1.25,
    renderTime: 0.875,
    deltaTime: 0.625,
    fixedDeltaTime: 0.25,
    simulationTime: 0.75,
    simulationStep: 3,
    fixedSteps: 2,
    droppedTime: 0,
    interpolationAlpha: 0.5,
    timeScale: 0.5,
    paused: false,
  });
});

test('it reads no clock', () => {
  const clocks = [vi.spyOn(performance, 'now'), vi.spyOn(Date, 'now')];
  new Scheduler().step(1);
  const reads = clocks.map((clock) => clock.mock.calls.length);
  vi.restoreAllMocks();
  expect(reads).toEqual([0, 0]);
});

test("time is rewritten in place, and copyTimeState keeps a frame's values", () => {
  const scheduler = new Scheduler();
  const { time } = scheduler;
  scheduler.step(0.1);
  const kept = copyTimeState(time);
  scheduler.step(0.1);
  expect([kept.frame, time.frame]).toEqual([1, 2]);
  expect(copyTimeState(time, kept)).toBe(kept);
  expect(kept).toEqual(time);
});

test.each([30, 60, 120, 144, 50, 75, 90, 165, 240])(
  'ten seconds at %i Hz give exactly 600 steps, for an hour',
  (hertz) => {
    const scheduler = new Scheduler();
    for (let tens = 1; tens <= 360; tens++) {
      for (let frame = 0; frame < hertz * 10; frame++) scheduler.step(1 / hertz);
      expect(scheduler.time.simulationStep).toBe(600 * tens);
    }
  },
);

test('differences of large timestamps give one step in each frame', () => {
  const scheduler = new Scheduler();
  const timestamp = (frame) => 3_600_000 + (frame * 1000) / 60;
  for (let frame = 0; frame < 600; frame++) {
    scheduler.step((timestamp(frame + 1) - timestamp(frame)) / 1000);
    expect(scheduler.time.fixedSteps).toBe(1);
  }
});

test('a frame a nanosecond short of a step runs none', () => {
  const scheduler = new Scheduler();
  scheduler.step(1 / 60 - 1e-9);
  expect(scheduler.time.fixedSteps).toBe(0);
});

test('past maximumSubSteps whole steps are dropped and counted, the fraction is kept, and no backlog survives', () => {
  const scheduler = new Scheduler({ fixedTimeStep: 0.25, maximumSubSteps: 2 });
  scheduler.step(600.125);
  expect(scheduler.time).toMatchObject({ fixedSteps: 2, droppedTime: 599.5, interpolationAlpha: 0.5 });
  scheduler.step(0);
  expect(scheduler.time.fixedSteps).toBe(0);
  scheduler.step(0.625);
  expect(scheduler.time).toMatchObject({ fixedSteps: 2, droppedTime: 599.75, interpolationAlpha: 0 });
});

test('the largest elapsed leaves the scheduler working', () => {
  const scheduler = new Scheduler();
  scheduler.step(Number.MAX_VALUE);
  scheduler.step(1 / 60);
  expect(scheduler.time).toMatchObject({ simulationStep: 6, interpolationAlpha: 0 });
});

test('a paused frame equals a timeScale = 0 frame with timeScale left as it was', () => {
  const [paused, stopped] = [new Scheduler(), new Scheduler()];
  for (const scheduler of [paused, stopped]) scheduler.step(0.025);
  Object.assign(paused, { timeScale: 2, paused: true, onFixedStep: vi.fn(), onUpdate: vi.fn(), onRender: vi.fn() });
  stopped.timeScale = 0;
  for (const scheduler of [paused, stopped]) scheduler.step(1);
  expect(paused.time).toEqual({ ...stopped.time, timeScale: 2, paused: true });
  expect(paused.time).toMatchObject({ deltaTime: 0, unscaledDeltaTime: 1, fixedSteps: 0 });
  expect([paused.onFixedStep, paused.onUpdate, paused.onRender].map(({ mock }) => mock.calls.length)).toEqual([
    0, 1, 1,
  ]);
});

test.each([-1, NaN, Infinity, undefined])('%s is refused as elapsed and as timeScale, and changes nothing', (value) => {
  const scheduler = new Scheduler();
  expect(() => scheduler.step(value)).toThrow(RangeError);
  expect(() => Object.assign(scheduler, { timeScale: value })).toThrow(RangeError);
  expect([scheduler.time.frame, scheduler.timeScale]).toEqual([0, 1]);
});

test('a step of 0 or less and a fractional maximumSubSteps are refused', () => {
  for (const fixedTimeStep of [0, -1, NaN, Infinity])
    expect(() => new Scheduler({ fixedTimeStep })).toThrow(RangeError);
  for (const maximumSubSteps of [2.5, 0, NaN]) expect(() => new Scheduler({ maximumSubSteps })).toThrow(RangeError);
});

test('a throw propagates, the steps it cut off count as dropped, and the next frame works', () => {
  const scheduler = new Scheduler({ fixedTimeStep: 1 });
  scheduler.onFixedStep = throwing(new Error('boom'));
  expect(() => scheduler.step(3)).toThrow('boom');
  scheduler.onFixedStep = null;
  scheduler.step(1);
  expect(scheduler.time).toMatchObject({ simulationStep: 2, droppedTime: 2 });
});

test('step is refused from inside a frame', () => {
  const scheduler = new Scheduler();
  scheduler.onUpdate = () => scheduler.step(0);
  expect(() => scheduler.step(0)).toThrow(errorWith('REENTRANT_FRAME'));
});

test('a callback cleared inside a frame is not called again', () => {
  const scheduler = new Scheduler();
  const callback = vi.fn(() => Object.assign(scheduler, { onFixedStep: null, onUpdate: null }));
  Object.assign(scheduler, { onFixedStep: callback, onUpdate: callback }).step(1);
  expect(callback).toHaveBeenCalledOnce();
});

test('all scaled time is simulated, dropped or in the fraction, which stays in [0, 1)', () => {
  const elapsed = fc.oneof(fc.double({ min: 0, max: 1, noNaN: true }), fc.constantFrom(1 / 60, 1 / 144, 0.1));
  const frames = fc.array(fc.tuple(elapsed, fc.constantFrom(0, 0.1, 1, 3)), { maxLength: 60 });
  const property = fc.property(frames, (list) => {
    const scheduler = new Scheduler();
    for (const [seconds, timeScale] of list) {
      scheduler.timeScale = timeScale;
      scheduler.step(seconds);
      const { simulationTime, droppedTime, interpolationAlpha, renderTime } = scheduler.time;
      expect(interpolationAlpha >= 0 && interpolationAlpha < 1).toBe(true);
      expect(simulationTime + droppedTime + interpolationAlpha / 60).toBeCloseTo(renderTime, 9);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('steps run on request, between their signals, and leave the frame alone', () => {
  const scheduler = new Scheduler({ fixedTimeStep: 0.5 });
  const seen = [];
  scheduler.paused = true;
  scheduler.onStepStart.add((time) => seen.push(['start', time.simulationTime, scheduler.inStep]));
  scheduler.onFixedStep = () => seen.push(['step', scheduler.resimulating]);
  scheduler.onStepEnd.add(() => seen.push(['end', scheduler.inStep]));
  scheduler.setStep(7);
  scheduler.resimulate(() => scheduler.runSteps(1));
  expect(seen.flat()).toEqual(['start', 4, true, 'step', true, 'end', false]);
  expect([scheduler.time.frame, scheduler.time.fixedSteps, scheduler.resimulating]).toEqual([0, 0, false]);
  expect(() => scheduler.runSteps(0.5)).toThrow(RangeError);
  scheduler.onFixedStep = () => scheduler.runSteps(1);
  expect(() => scheduler.runSteps(1)).toThrow(/a step is running/);
  expect([seen.length, scheduler.inStep]).toEqual([4, false]);
});

test('a scheduler that is waiting drops its steps from the very next one', () => {
  const scheduler = new Scheduler({ fixedTimeStep: 0.5 });
  scheduler.onFixedStep = () => (scheduler.waiting = true);
  scheduler.step(2);
  expect([scheduler.time.simulationStep, scheduler.time.droppedTime]).toEqual([1, 1.5]);
});
