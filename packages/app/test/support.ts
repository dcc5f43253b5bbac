import { Application } from '@tickwork/app';
import { setLogSink } from '@tickwork/core';
import { Disposable } from '@tickwork/lifetime';
import { expect, onTestFinished, vi } from 'vitest';

export const STEP = 1 / 60;

/** An application that is disposed when the test ends. */
export function createApp(options?) {
  const app = new Application(options);
  onTestFinished(() => app.disposeAll());
  return app;
}

/** Like createApp, initialized and started. */
export async function startApp(options?) {
  const app = createApp(options);
  await app.initialize();
  app.start();
  return app;
}

/** A renderer whose methods are spies. */
export function fakeRenderer(overrides = {}) {
  return {
    backend: 'fake',
    lastGpuFrameTimeSeconds: NaN,
    initialize: vi.fn(async () => {}),
    resize: vi.fn(),
    render: vi.fn(),
    dispose: vi.fn(),
    ...overrides,
  };
}

/** A world that is a system and steps at most once per fixed step, as a real one does. */
export class FakeWorld {
  name = 'fake world';
  order = 100;
  poses = null;
  activeBodies = 3;
  contacts = 7;
  initialize = vi.fn(async () => {});
  step = vi.fn();
  dispose = vi.fn();
  #lastTime = null;
  #lastStep = -1;

  constructor(overrides = {}) {
    Object.assign(this, overrides);
  }

  fixedUpdate(time) {
    if (time === this.#lastTime && time.simulationStep === this.#lastStep) return;
    this.#lastTime = time;
    this.#lastStep = time.simulationStep;
    this.step(time.fixedDeltaTime);
  }
}

/** A driver that the test ticks. */
export function fakeDriver() {
  const driver = {
    tick: null,
    attached: 0,
    attach(step) {
      driver.tick = step;
      driver.attached++;
      return () => void driver.attached--;
    },
  };
  return driver;
}

/** A counted object that reports its disposal. */
export class Thing extends Disposable {
  constructor(readonly whenDisposed = () => {}) {
    super();
  }

  protected override onDispose() {
    this.whenDisposed();
  }
}

/** A system with all four phases, each of which appends "name phase" to `calls`. */
export function tracingSystem(name, calls, order?) {
  const phases = ['preFrame', 'fixedUpdate', 'update', 'draw'];
  return { name, order, ...Object.fromEntries(phases.map((phase) => [phase, () => calls.push(`${name} ${phase}`)])) };
}

/** A function that blocks its callers until `open` or `fail`. `reached` resolves when it is first called. */
export function createGate() {
  const gate: Record<string, unknown> = {};
  const opened = new Promise((open, fail) => Object.assign(gate, { open, fail }));
  gate.reached = new Promise((reach) => {
    gate.pass = () => {
      reach();
      return opened;
    };
  });
  return gate;
}

/** The messages, levels and details that are logged until the test ends. */
export function collectLog() {
  const entries = [];
  const replaced = setLogSink((level, message, ...details) => entries.push({ level, message, details }));
  onTestFinished(() => {
    setLogSink(replaced);
  });
  return entries;
}

/** Matches a TickworkError. */
export const coded = (code, text = '') =>
  expect.objectContaining({ code, name: 'TickworkError', message: expect.stringContaining(text) });

/** A function that throws an Error with this message. */
export const failWith = (message) => () => {
  throw new Error(message);
};
