import { setLogSink } from '@tickwork/core';
import { expect, onTestFinished, vi } from 'vitest';

/** Collects the log until the test ends. */
export function captureLog() {
  const sink = vi.fn();
  const previous = setLogSink(sink);
  onTestFinished(() => void setLogSink(previous));
  return sink;
}

/** Turns development checks off until the test ends. */
export function useProduction() {
  vi.stubEnv('NODE_ENV', 'production');
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Matches a TickworkError by code and by part of its message. */
export function errorWith(code, text = '') {
  return expect.objectContaining({ name: 'TickworkError', code, message: expect.stringContaining(text) });
}

/** A function that throws `error`. */
export function throwing(error) {
  return () => {
    throw error;
  };
}

/** A list of names, and a maker of functions that append to it. */
export function recorder() {
  const calls: string[] = [];
  return { calls, note: (name) => () => void calls.push(name) };
}
