import { setLogSink } from '@tickwork/core';
import { Disposable, flushPendingDisposals, release, retain } from '@tickwork/lifetime';
import { afterEach, beforeEach, vi } from 'vitest';

/** A resource that holds others, as a node holds its children. */
export class Resource extends Disposable {
  disposals = 0;
  held = [];
  whenDisposed = () => {};

  constructor(public name = '') {
    super();
  }

  keep(other) {
    this.held.push(retain(other));
    return other;
  }

  protected override onDispose() {
    this.disposals++;
    for (const other of this.held) release(other);
    this.whenDisposed();
  }
}

/** Gives each test of a file an empty queue and an empty log, and returns the log's sink. */
export function isolateTests() {
  const sink = vi.fn();
  beforeEach(() => {
    setLogSink(sink);
    flushPendingDisposals();
    sink.mockClear();
  });
  afterEach(() => {
    setLogSink(null);
    vi.unstubAllEnvs();
    vi.unstubAllGlobals();
  });
  return sink;
}

/** The error that `action` throws. */
export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
