import {
  PRIORITY_PHYSICS,
  refuseArgument,
  requireAtLeast,
  requireFinite,
  requireInstance,
  type TimeState,
} from '@tickwork/core';
import { copyData, Reference } from '../data/packing.js';
import { isIndex } from '../data/shape.js';
import type { StatePart } from '../state/state-part.js';
import { type Timer, TimerQueue } from './timer-queue.js';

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
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly #timeFor: (call: string) => TimeState;
  #nextId = 1;
  #timers = new TimerQueue();
  #running = new Map<Behavior, Running>();
  /** By order, then by when they started; null after a change. It is never edited, so a run need not copy it. */
  #sorted: Running[] | null = null;

  constructor(timeFor: (call: string) => TimeState) {
    this.#timeFor = timeFor;
  }

  start(behaviour: Behavior): void {
    const call = 'replay.steps.start';
    requireInstance(call, "the behaviour's fixedUpdate", behaviour?.fixedUpdate, Function);
    const order = requireFinite(call, 'order', behaviour.order ?? 0);
    const firstStep = this.#timeFor(call).simulationStep + 1;
    if (this.#running.has(behaviour)) return;
    this.#running.set(behaviour, { behaviour: new Reference(behaviour), order, firstStep, isStopped: false });
    this.#sorted = null;
  }

  stop(behaviour: Behavior): boolean {
    const stopped = this.#running.get(behaviour);
    if (!stopped) return false;
    stopped.isStopped = true;
    this.#sorted = null;
    return this.#running.delete(behaviour);
  }

  after<Data>(seconds: number, action: (data: Data) => void, data?: Data): number {
    return this.#setTimer('replay.steps.after', seconds, false, action as Timer['action'], data);
  }

  every<Data>(seconds: number, action: (data: Data) => void, data?: Data): number {
    return this.#setTimer('replay.steps.every', seconds, true, action as Timer['action'], data);
  }

  cancel(timer: number): boolean {
    return this.#timers.cancel(timer);
  }

  runBeforePhysics(time: TimeState): void {
    const step = time.simulationStep;
    for (let timer = this.#timers.takeDue(step); timer !== null; timer = this.#timers.takeDue(step)) {
      const { action, data } = timer;
      action(data);
    }
    this.runBehaviours(time, false);
  }

  runBehaviours(time: TimeState, isAfterPhysics: boolean): void {
    const running = this.#inOrder();
    for (let index = 0; index < running.length; index++) {
      const { behaviour, order, firstStep, isStopped } = running[index];
      const isDue = !isStopped && firstStep <= time.simulationStep && order > PRIORITY_PHYSICS === isAfterPhysics;
      if (isDue) behaviour.target.fixedUpdate(time);
    }
  }

  save(): Saved {
    return { nextId: this.#nextId, timers: this.#timers.sorted, running: this.#inOrder() };
  }

  load(saved: Saved): void {
    if (!isSound(saved)) refuseArgument('replay.steps', 'the saved state', saved, 'a snapshot that is not damaged');
    this.#nextId = saved.nextId;
    this.#timers = new TimerQueue(saved.timers);
    this.#running = new Map(saved.running.map((entry) => [entry.behaviour.target, entry]));
    this.#sorted = null;
  }

  #setTimer(call: string, seconds: number, repeats: boolean, action: Timer['action'], data: unknown): number {
    requireAtLeast(call, 'seconds', seconds, 0);
    requireInstance(call, 'action', action, Function);
    const { simulationStep, fixedDeltaTime } = this.#timeFor(call);
    const steps = Math.max(1, Math.ceil(seconds / fixedDeltaTime - ROUNDING_IN_STEPS));
    const timer = {
      dueStep: simulationStep + steps,
      interval: repeats ? steps : 0,
      action,
      data: copyData(call, data),
    };
    this.#timers.add({ id: this.#nextId, ...timer });
    return this.#nextId++;
  }

  #inOrder(): Running[] {
    this.#sorted ??= [...this.#running.values()].sort((one, another) => one.order - another.order);
    return this.#sorted;
  }
}
