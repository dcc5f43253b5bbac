import { describe, expect, it } from 'vitest';
import { ENGINES } from '../src/engines/catalog.js';
import { createMeasurements } from '../src/measure/plan.js';
import { isTooSlowToWarmUp } from '../src/measure/timing.js';
import { median, summarize, summarizeRatios } from '../src/report/statistics.js';
import {
  atMost,
  GPU_TIME,
  garbageOfSnapshots,
  inSteps,
  LINEAR_GROWTH,
  onSameBackend,
  shareOf,
} from '../src/report/targets.js';

function measured(id, figures, count = 100) {
  return { ...createMeasurements({ engine: ENGINES.find((engine) => engine.id === id), count }), ...figures };
}

describe('statistics', () => {
  it('takes the median by value, between the middle two of an even number', () => {
    expect(median([100, 9, 20])).toBe(20);
    expect(median([4, 1, 10, 2])).toBe(3);
  });

  it('gives the quartiles as the spread, whatever an outlier is', () => {
    expect(summarize([5, 1, 1000, 2, 3])).toEqual({ low: 2, median: 3, high: 5 });
  });

  it('skips rounds that were sat out, and has no median of nothing', () => {
    expect(median([Number.NaN, 7, Number.NaN])).toBe(7);
    expect(median([])).toBeNaN();
    expect(summarizeRatios([1, 50, 3], [10, Number.NaN, 30]).median).toBe(0.1);
  });

  it('takes the median of ratios, not the ratio of medians', () => {
    expect(summarizeRatios([1, 4, 6], [10, 20, 60]).median).toBe(0.1);
  });
});

describe('warming up', () => {
  it('is cut short only for a peer that would take minutes, and not at once', () => {
    expect(isTooSlowToWarmUp(Array(100).fill(700), 150)).toBe(false);
    expect(isTooSlowToWarmUp(Array(10).fill(1000), 150)).toBe(false);
    expect(isTooSlowToWarmUp(Array(4).fill(9000), 150)).toBe(false);
    expect(isTooSlowToWarmUp(Array(16).fill(1000), 150)).toBe(true);
  });

  it('is not cut short by one slow first frame', () => {
    expect(isTooSlowToWarmUp([30_000, 50, 50, 50, 50], 150)).toBe(false);
  });
});

describe('targets', () => {
  const ours = measured('tickwork-webgpu', { mainThread: [2, 2, 2], drawCalls: 32 });
  const three = measured('three-webgl2', { mainThread: [40, 40, 40] });
  const babylon = measured('babylon-webgl2', { mainThread: [20, 20, 20] });
  const instanced = measured('instanced-webgl2', { mainThread: [1, 1, 1] });
  const all = [ours, three, babylon, instanced];

  it('are judged against the fastest peer of their group, on any backend', () => {
    expect(shareOf('mainThread', 'ordinary', 1, 15)(ours, all)).toMatchObject({ status: 'missed', value: 0.1 });
    expect(shareOf('mainThread', 'three', 1, 15)(ours, all)).toMatchObject({ status: 'met', value: 0.05 });
    expect(shareOf('mainThread', 'hand-tuned', 2, 3)(ours, all)).toMatchObject({ status: 'missed', value: 2 });
  });

  it('can be judged on the same backend as well, and then say so', () => {
    const target = onSameBackend(shareOf('mainThread', 'any-three', 1, 1));
    const twin = measured('three-webgpu', { mainThread: [4, 4, 4] });
    expect(target(ours, [...all, twin])).toMatchObject({ value: 0.5, target: expect.stringMatching(/same backend$/) });
    expect(target(ours, all).status).toBe('not judged');
  });

  it('are not judged without a peer, or when Tickwork or a peer of the group failed', () => {
    const target = shareOf('mainThread', 'ordinary', 1, 15);
    const problems = ['It drew nothing.'];
    expect(target(ours, [ours]).status).toBe('not judged');
    expect(target(ours, [ours, three, { ...babylon, problems }]).status).toBe('not judged');
    expect(target({ ...ours, problems }, all).status).toBe('not judged');
  });

  it('are met at their limit, and not by a figure that was not measured', () => {
    expect(atMost('drawCalls', 32)(ours, all).status).toBe('met');
    expect(atMost('drawCalls', (count) => count / 4)(ours, all).status).toBe('missed');
    expect(atMost('garbageBytes', 2000)(ours, all).status).toBe('not judged');
    expect(GPU_TIME(ours, all)).toBeNull();
  });

  it("count a snapshot in Tickwork's own steps, and its garbage in bare Rapier's bytes", () => {
    const tickwork = measured('tickwork-rollback', { step: [2], snapshot: [3], garbageBytes: 60, snapshotBytes: 150 });
    const bare = measured('rapier-rollback', { step: [4], snapshot: [1], garbageBytes: 9, snapshotBytes: 100 });
    expect(inSteps('snapshot', 1)(tickwork, [tickwork, bare])).toMatchObject({
      status: 'missed',
      value: 1.5,
      measured: expect.stringMatching(/bare Rapier 0.25$/),
    });
    expect(garbageOfSnapshots(2)(tickwork, [tickwork, bare])).toMatchObject({ status: 'missed', value: 2.1 });
    expect(garbageOfSnapshots(2)(tickwork, [tickwork]).status).toBe('not judged');
  });

  it('compare growth by the time per node', () => {
    const larger = (time) => measured('tickwork-webgpu', { mainThread: [time, time, time] }, 1000);
    expect(LINEAR_GROWTH(larger(19), [ours, larger(19)]).status).toBe('met');
    expect(LINEAR_GROWTH(larger(21), [ours, larger(21)]).status).toBe('missed');
  });
});
