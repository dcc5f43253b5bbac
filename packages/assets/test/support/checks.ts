import { setLogSink, TickworkError } from '@tickwork/core';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { afterEach, beforeEach, expect } from 'vitest';

const kept = [];

/** Disposes `object` at the end of the test. */
export function keep(object) {
  kept.push(object);
  return object;
}

export const memory = () => ({ buffer: liveMemory('buffer'), texture: liveMemory('texture') });
export const NO_MEMORY = { buffer: 0, texture: 0 };

/** Fails each test that leaks memory, or logs something that it does not take from the returned list. */
export function watchLeaksAndLog() {
  const logged = [];
  let before = NO_MEMORY;
  beforeEach(() => {
    before = memory();
    setLogSink((_level, message) => logged.push(message));
  });
  afterEach(() => {
    for (const object of kept.splice(0)) object.dispose();
    flushPendingDisposals();
    setLogSink(null);
    expect(logged.splice(0)).toEqual([]);
    expect(memory()).toEqual(before);
  });
  return logged;
}

/** The TickworkError that `promise` rejects with. */
export async function refusal(promise) {
  const error = await promise.then(
    (result) => keep(result) && 'it loaded',
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(TickworkError);
  return error;
}

export function expectClose(actual, expected, tolerance = 1e-6, label = 'values') {
  expect(actual.length, label).toBe(expected.length);
  const wrong = [...expected].findIndex((value, index) => !(Math.abs(actual[index] - value) <= tolerance));
  expect(wrong, `${label}: got ${actual[wrong]} for ${expected[wrong]}`).toBe(-1);
}
