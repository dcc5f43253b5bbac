// A transition is kept among a recording's inputs, as a track that lists at step n + 1 what took place after step n.
import { describeValue, requireInstance, TickworkError } from '@tickwork/core';
import { copyData, isSameData } from '../data/packing.js';
import { register } from '../named-entries.js';
import type { Surroundings } from '../saves/describe-image.js';
import type { RecordedInputs } from './recording.js';

/** A change between two steps that takes time to prepare, as a level swap does. Its data is plain data. */
export interface Transition<Data> {
  /** What to pass to {@link perform} to set the present surroundings up afresh. */
  current(): Data;
  /** Makes the change for a playback, whose steps wait meanwhile, or for `replay.restoreAsync`. */
  perform(data: Data): Promise<unknown>;
}

/** What `replay.addTransition` returns. */
export interface TransitionHandle<Data> {
  /** Call it just before each change. A recording keeps it, and a playback that did not ask for it ends. */
  note(data: Data): void;
  /** The next change of this kind in the playback; undefined if there is none, or one is being performed. */
  readonly upcoming: Data | undefined;
  /** Resolves when playback performs a transition, or is stopped. */
  whenDue(): Promise<void>;
  /** Frees its name. */
  dispose(): void;
}

/** All that took place after one step. */
export interface Cue {
  readonly step: number;
  readonly changes: readonly (readonly [track: string, data: unknown])[];
}

const PREFIX = 'transition ';

export const isTransitionTrack = (name: string): boolean => name.startsWith(PREFIX);

export class Transitions {
  readonly #kinds = new Map<string, Transition<unknown>>();
  #waiting: (() => void)[] = [];

  add(call: string, name: string, transition: Transition<unknown>): { track: string; dispose: () => void } {
    requireInstance(call, "the transition's current", transition?.current, Function);
    requireInstance(call, "the transition's perform", transition.perform, Function);
    return { track: PREFIX + name, dispose: register(call, this.#kinds, PREFIX + name, transition) };
  }

  /** Those of a recording in order of time. It refuses any that could not be performed here. */
  cuesOf(call: string, { tracks, firstStep, lastStep }: RecordedInputs): Cue[] {
    const byStep = new Map<number, [string, unknown][]>();
    for (const [track, { steps, values }] of tracks) {
      if (!isTransitionTrack(track)) continue;
      if (!this.#kinds.has(track) || !values.every(Array.isArray)) {
        throw new TickworkError(
          'MISSING_INPUT',
          `${call}: the ${track} cannot be performed here. Add its plugin first.`,
        );
      }
      steps.forEach((step, index) => {
        if (step <= firstStep || step > lastStep) return;
        const changes = (values[index] as unknown[]).map((data): [string, unknown] => [track, data]);
        byStep.set(step - 1, (byStep.get(step - 1) ?? []).concat(changes));
      });
    }
    return [...byStep].map(([step, changes]) => ({ step, changes })).sort((one, other) => one.step - other.step);
  }

  /** What each kind has set up, if anything. */
  listCurrent(): Surroundings {
    return [...this.#kinds].flatMap(([track, kind]) => {
      const data = kind.current();
      return data === null || data === undefined
        ? []
        : [[track.slice(PREFIX.length), copyData(track, data, false)] as const];
    });
  }

  /** Refuses a snapshot that was taken in other surroundings. */
  requireSetUp(call: string, surroundings: Surroundings): void {
    for (const [kind, data] of surroundings) {
      const current = this.#kinds.get(PREFIX + kind)?.current();
      // A game without that plugin may set the same up by other means.
      if (current === undefined || isSameData(current, data)) continue;
      throw new TickworkError(
        'NEEDS_LOADING',
        `${call}: it was taken with ${kind} at ${describeValue(data)}, not ${describeValue(current)}. Open that first, or await replay.restoreAsync.`,
      );
    }
  }

  /** What sets a snapshot's surroundings up afresh. */
  wayTo(step: number, surroundings: Surroundings): Cue {
    const changes = surroundings.map(([kind, data]) => [PREFIX + kind, data] as const);
    return { step, changes: changes.filter(([track]) => this.#kinds.has(track)) };
  }

  /** What leads back to the present surroundings, once some cues have been performed. */
  wayBack(step: number, cues: readonly Cue[]): Cue {
    const tracks = new Set(cues.flatMap(({ changes }) => changes.map(([track]) => track)));
    return { step, changes: [...tracks].map((track) => [track, this.#kinds.get(track)?.current()]) };
  }

  async perform({ changes }: Cue, isWanted: () => boolean): Promise<void> {
    this.release();
    for (const [track, data] of changes) {
      if (isWanted()) await this.#kinds.get(track)?.perform(copyData(track, data));
    }
  }

  whenDue(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  release(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
