import { PRIORITY_PHYSICS, requireAtLeast, requireFinite, type TimeState } from '@tickwork/core';
import { refuse, requireFunction } from '../checks.js';
import { copyData, Reference } from '../data/packing.js';
import { isIndex } from '../data/shape.js';
import type { StatePart } from '../state/state-part.js';

/** Game logic that runs in each fixed step from `replay.steps.start` until `stop`. */
export interface Behavior {
  /** Lower runs earlier. Above `PRIORITY_PHYSICS` it runs after physics. Default 0. */
  readonly order?: number;
  /** Runs once per fixed step. */
  fixedUpdate(time: TimeState): void;
}

/**
 * Starts, stops and delays things in fixed steps. Systems join at the end of a frame and `setTimeout` follows the
 * wall clock, so the step at which either takes effect depends on the frame rate. All of this is part of snapshots.
 */
export interface Steps {
  /** Runs a behaviour from the next fixed step on. Starting one that runs does nothing. */
  start(behavior: Behavior): void;
  /** Stops a behaviour at once. Returns whether it had been started. */
  stop(behavior: Behavior): boolean;
  /** Calls `action` with a copy of `data` once, before physics, in the first step at least `seconds` from this one. */
  after<Data = undefined>(seconds: number, action: (data: Data) => void, data?: Data): number;
  /** Like {@link after}, again and again, each time the same whole number of steps apart. */
  every<Data = undefined>(seconds: number, action: (data: Data) => void, data?: Data): number;
  /** Cancels a timer by the number that made it. Returns whether it was still due. */
  cancel(timer: number): boolean;
}

interface Timer {
  id: number;
  dueStep: number;
  /** In steps; 0 for a timer that does not repeat. */
  interval: number;
  action: (data: unknown) => void;
  data: unknown;
}

interface Running {
  behaviour: Reference<Behavior>;
  order: number;
  firstStep: number;
  isStopped: boolean;
}

interface Saved {
  nextId: number;
  timers: Timer[];
  running: Running[];
}

/** 0.1 s is six steps of 1/60 s, though the division says a little more. */
const ROUNDING_IN_STEPS = 1e-9;

/** A file could hold a timer that is due again in the step in which it runs, for ever. */
function isSound(saved: Saved | null): boolean {
  const isWhole = (count: number): boolean => Number.isInteger(count) && count >= 0;
  const isTimer = (timer: Timer | null): boolean =>
    typeof timer?.action === 'function' && [timer.id, timer.dueStep, timer.interval].every(isWhole);
  const isRunning = (entry: Running | null): boolean =>
    typeof entry?.behaviour?.target?.fixedUpdate === 'function' &&
    Number.isFinite(entry.order) &&
    isIndex(entry.firstStep);
  const { nextId, timers, running } = saved ?? {};
  return (
    isIndex(nextId) &&
    Array.isArray(timers) &&
    timers.every(isTimer) &&
    Array.isArray(running) &&
    running.every(isRunning)
  );
}

export class StepSchedule implements Steps, StatePart<Saved> {
  readonly #timeFor: (call: string) => TimeState;
  #nextId = 1;
  /** By due step, then by when they were set. */
  #timers: Timer[] = [];
  /** By order, then by when they started. It is replaced, never edited, so a run need not copy it. */
  #running: Running[] = [];

  constructor(timeFor: (call: string) => TimeState) {
    this.#timeFor = timeFor;
  }

  start(behaviour: Behavior): void {
    const call = 'replay.steps.start';
    requireFunction(call, "the behaviour's fixedUpdate", behaviour?.fixedUpdate);
    const order = requireFinite(call, 'order', behaviour.order ?? 0);
    const firstStep = this.#timeFor(call).simulationStep + 1;
    if (this.#running.some((entry) => entry.behaviour.target === behaviour)) return;
    const entry = { behaviour: new Reference(behaviour), order, firstStep, isStopped: false };
    this.#running = [...this.#running, entry].sort((one, another) => one.order - another.order);
  }

  stop(behaviour: Behavior): boolean {
    const stopped = this.#running.find((entry) => entry.behaviour.target === behaviour);
    if (!stopped) return false;
    stopped.isStopped = true;
    this.#running = this.#running.filter((entry) => entry !== stopped);
    return true;
  }

  after<Data>(seconds: number, action: (data: Data) => void, data?: Data): number {
    return this.#setTimer('replay.steps.after', seconds, false, action as Timer['action'], data);
  }

  every<Data>(seconds: number, action: (data: Data) => void, data?: Data): number {
    return this.#setTimer('replay.steps.every', seconds, true, action as Timer['action'], data);
  }

  cancel(timer: number): boolean {
    const index = this.#timers.findIndex(({ id }) => id === timer);
    if (index >= 0) this.#timers.splice(index, 1);
    return index >= 0;
  }

  runBeforePhysics(time: TimeState): void {
    while (this.#timers.length > 0 && this.#timers[0].dueStep <= time.simulationStep) {
      const timer = this.#timers.shift() as Timer;
      const { action, data, interval } = timer;
      timer.dueStep = time.simulationStep + interval;
      if (interval > 0) this.#insert(timer);
      action(data);
    }
    this.runBehaviours(time, false);
  }

  runBehaviours(time: TimeState, isAfterPhysics: boolean): void {
    const running = this.#running;
    for (let index = 0; index < running.length; index++) {
      const { behaviour, order, firstStep, isStopped } = running[index];
      const isDue = !isStopped && firstStep <= time.simulationStep && order > PRIORITY_PHYSICS === isAfterPhysics;
      if (isDue) behaviour.target.fixedUpdate(time);
    }
  }

  save(): Saved {
    return { nextId: this.#nextId, timers: this.#timers, running: this.#running };
  }

  load(saved: Saved): void {
    if (!isSound(saved)) refuse('replay.steps', 'the saved state', saved, 'a snapshot that is not damaged');
    this.#nextId = saved.nextId;
    this.#timers = saved.timers;
    this.#running = saved.running;
  }

  #setTimer(call: string, seconds: number, repeats: boolean, action: Timer['action'], data: unknown): number {
    requireAtLeast(call, 'seconds', seconds, 0);
    requireFunction(call, 'action', action);
    const { simulationStep, fixedDeltaTime } = this.#timeFor(call);
    const steps = Math.max(1, Math.ceil(seconds / fixedDeltaTime - ROUNDING_IN_STEPS));
    const timer = {
      dueStep: simulationStep + steps,
      interval: repeats ? steps : 0,
      action,
      data: copyData(call, data),
    };
    this.#insert({ id: this.#nextId, ...timer });
    return this.#nextId++;
  }

  #insert(timer: Timer): void {
    const timers = this.#timers;
    let index = timers.length;
    for (; index > 0; index--) {
      const earlier = timers[index - 1];
      if ((earlier.dueStep - timer.dueStep || earlier.id - timer.id) < 0) break;
      timers[index] = earlier;
    }
    timers[index] = timer;
  }
}
