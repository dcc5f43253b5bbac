import { type Scheduler, TickworkError, type TimeState } from '@tickwork/core';
import { type PoseBlends, restoreBlends, saveBlends } from '@tickwork/scene';
import type { ReplayCore } from '../registry.js';
import { unsavedError } from '../state/private-fields.js';
import type { RestoreRequest } from '../state/simulation-state.js';
import type { Live, Snapshot } from '../state/snapshot.js';

/** Moves a simulation through time: back by snapshots, and forward by the scheduler's steps. */
export class Timeline {
  /** Null until the plugin is installed. */
  scheduler: Scheduler | null = null;
  /** Tells the present state from that of the same step in another history. */
  moment = 0;

  readonly #core: ReplayCore;
  /** What a snapshot has beside the state: which moment it is of, and how nodes were drawn then. */
  readonly #notes = new WeakMap<Snapshot, { moment: number; blends: PoseBlends | null }>();
  #momentCount = 0;

  constructor(core: ReplayCore) {
    this.#core = core;
  }

  get step(): number {
    return this.#core.time?.simulationStep ?? 0;
  }

  get seeking(): boolean {
    return this.scheduler?.resimulating ?? false;
  }

  /** Follows a step or a transition. */
  passMoment(): void {
    this.moment = ++this.#momentCount;
  }

  momentOf(snapshot: Snapshot): number | undefined {
    return this.#notes.get(snapshot)?.moment;
  }

  /** @param call With it, state that cannot be saved is refused. */
  capture(time: TimeState, call?: string): Snapshot {
    const { state } = this.#core;
    const snapshot = state.capture(time);
    const { unsaved } = (snapshot.live as Live).image;
    if (call && unsaved) {
      snapshot.dispose();
      throw unsavedError(call, unsaved);
    }
    this.#notes.set(snapshot, { moment: this.moment, blends: state.poses && saveBlends(state.poses) });
    return snapshot;
  }

  prepareRestore(snapshot: Snapshot, request: RestoreRequest): () => void {
    const { state, transitions } = this.#core;
    transitions.requireSetUp(request.call, state.surroundingsOf(request.call, snapshot));
    const restore = state.prepareRestore(snapshot, request);
    const { moment = ++this.#momentCount, blends } = this.#notes.get(snapshot) ?? {};
    return () => {
      restore(() => {
        this.moment = moment;
      });
      if (blends) restoreBlends(blends);
    };
  }

  runTo(step: number, isWanted: () => boolean): void {
    while (this.step < step && !this.#core.isDestroyed && isWanted()) this.scheduler?.runSteps(1);
  }

  requireBetweenSteps(call: string, mayBeSeeking = false): TimeState {
    const time = this.#core.requireTime(call);
    const isInStep = this.scheduler?.inStep;
    if (!isInStep && (mayBeSeeking || !this.seeking)) return time;
    throw new TickworkError(
      'REENTRANT_STEP',
      isInStep
        ? `${call}: a fixed step is half done. Call it from replay.onStep, from update, or between frames.`
        : `${call}: a seek or a restore is running. Call it afterwards.`,
    );
  }
}
