import { copyFrameStats, StatsOverlay } from '@tickwork/diagnostics';
import { createFrameStats, FrameStatsRecorder } from '@tickwork/diagnostics/internal';
import { trackMemory } from '@tickwork/lifetime';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';

const renderer = { lastGpuFrameTimeSeconds: 0.004, frameCounts: { drawCalls: 2, triangles: 36, instances: 3 } };
const world = { activeBodies: 5, contacts: 7 };
let recorder: FrameStatsRecorder;

beforeEach(() => {
  vi.useFakeTimers();
  recorder = new FrameStatsRecorder();
});
afterEach(() => void vi.useRealTimers());

function stepPhysics(milliseconds) {
  recorder.beginPhysicsStep();
  vi.advanceTimersByTime(milliseconds);
  recorder.endPhysicsStep();
}

function frame(...sources) {
  recorder.beginFrame();
  recorder.publish(...sources);
  return recorder.stats;
}

test('all fields are NaN before the first frame', () => {
  expect(Object.values(recorder.stats)).toEqual(Array(10).fill(NaN));
});

test("a frame publishes its time, its fixed steps' physics time, counts and memory", () => {
  vi.advanceTimersByTime(99);
  recorder.beginFrame();
  stepPhysics(250);
  vi.advanceTimersByTime(125);
  stepPhysics(500);
  trackMemory('texture', 1024);
  trackMemory('buffer', 64);
  recorder.publish(renderer, world);
  trackMemory('texture', -1024);
  trackMemory('buffer', -64);
  expect(recorder.stats).toEqual({
    cpuFrameTime: 0.875,
    gpuFrameTime: 0.004,
    physicsStepTime: 0.75,
    textureMemory: 1024,
    bufferMemory: 64,
    ...renderer.frameCounts,
    ...world,
  });
});

test('NaN means not measured, and 0 measured as zero', () => {
  frame(renderer, world);
  const bare = { ...createFrameStats(), cpuFrameTime: 0, textureMemory: 0, bufferMemory: 0 };
  expect(frame(null, null)).toEqual(bare);
  expect(frame({ lastGpuFrameTimeSeconds: NaN }, null)).toEqual(bare);
  expect(frame(null, { activeBodies: 0, contacts: 0 })).toMatchObject({
    physicsStepTime: 0,
    activeBodies: 0,
    contacts: 0,
  });
});

test("the renderer's timer is read once a frame, which arms it", () => {
  const read = vi.fn(() => NaN);
  frame(Object.defineProperty({}, 'lastGpuFrameTimeSeconds', { get: read }), null);
  expect(read).toHaveBeenCalledOnce();
});

test('a frame that throws changes nothing, then or in the next frame', () => {
  const before = copyFrameStats(frame(null, world));
  recorder.beginFrame();
  stepPhysics(5);
  const broken = Object.defineProperty({}, 'contacts', { get: () => expect.unreachable('boom') });
  expect(() => recorder.publish(renderer, broken)).toThrow('boom');
  expect(recorder.stats).toEqual(before);
  expect(frame(null, world)).toEqual(before);
});

test("the record is rewritten in place, and copyFrameStats keeps a frame's values", () => {
  const stats = frame(renderer, null);
  const kept = copyFrameStats(stats);
  expect(frame(null, null)).toBe(stats);
  expect([kept.drawCalls, stats.drawCalls]).toEqual([2, NaN]);
  expect(copyFrameStats(stats, kept)).toBe(kept);
  expect(kept).toEqual(stats);
});

test('the overlay says what to do where there is no page', () => {
  expect(() => new StatsOverlay()).toThrow(expect.objectContaining({ code: 'NO_DOCUMENT' }));
});
