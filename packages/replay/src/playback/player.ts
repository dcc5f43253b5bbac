import { partOfHash } from '../state/hashing.js';
import type { SimulationState } from '../state/simulation-state.js';
import type { Snapshot } from '../state/snapshot.js';
import type { RecordedInputs, Recording } from './recording.js';
import type { Cue } from './transitions.js';

/** Where a playback first differed from its recording. */
export interface Divergence {
  /** The first step after which the state differed. */
  readonly step: number;
  /** The name of the part that differed, such as `physics`; if several did, the first of {@link parts}. */
  readonly part: string;
  /** Every part that differed after that step, in alphabetical order. */
  readonly parts: readonly string[];
}

/** Beyond this many, every other keyframe is dropped, so memory is bounded however long a recording is. */
const MOST_KEYFRAMES = 32;

/** One recording as it is played: its checks, and the keyframes that seeking starts from. */
export class Player {
  divergence: Divergence | null = null;
  /** Whether the state is one that playing has led to, so that seeking may go on from it. */
  isOnTrack = true;

  /** How many of the cues have been performed. */
  cuesDone = 0;
  /** Settles when the transition that is under way is over. */
  transition: Promise<void> | null = null;

  /** By step. The first is the start, or the state just after the last transition. */
  #keyframes: Snapshot[];
  #interval: number;

  /** @param recording Null when inputs are played alone, unchecked. */
  constructor(
    readonly inputs: RecordedInputs,
    readonly recording: Recording | null,
    readonly start: Snapshot,
    interval: number,
    readonly cues: readonly Cue[],
    readonly wayBack: Cue,
  ) {
    this.#keyframes = [start];
    this.#interval = interval;
  }

  get nextCue(): Cue | undefined {
    return this.cues[this.cuesDone];
  }

  /** The earliest step that needs no transition to reach. */
  get earliestStep(): number {
    return this.#keyframes[0].step;
  }

  /** The latest such step. */
  get latestStep(): number {
    return this.nextCue?.step ?? this.inputs.lastStep;
  }

  /** Follows a transition, after which earlier keyframes are of no use. */
  beginAgain(keyframe: Snapshot): void {
    this.#keyframes = [keyframe];
    this.isOnTrack = true;
  }

  /** Compares the state with the recording. Returns the divergence if this is the first. */
  check(step: number, state: SimulationState): Divergence | null {
    if (this.recording === null || this.divergence !== null) return null;
    const { hashes, firstStep } = this.recording;
    const index = step - firstStep;
    const parts = new Set<string>();
    let expectsAny = false;
    for (const [name, values] of hashes) {
      expectsAny ||= values[index] !== 0;
      if (values[index] !== 0 && !state.parts.has(partOfHash(name))) parts.add(partOfHash(name));
    }
    // A step that threw while it was recorded has no hashes.
    if (!expectsAny) return null;
    for (const [name, hash] of state.hashes()) {
      if (hashes.has(name) && hashes.get(name)?.[index] !== hash) parts.add(partOfHash(name));
    }
    const names = [...parts].sort();
    if (names.length > 0) this.divergence = { step, part: names[0], parts: names };
    return this.divergence;
  }

  isKeyframeDue(step: number): boolean {
    const newest = this.#keyframes[this.#keyframes.length - 1];
    return step >= newest.step + this.#interval;
  }

  addKeyframe(keyframe: Snapshot): void {
    if (this.#keyframes.push(keyframe) <= MOST_KEYFRAMES) return;
    for (let index = 1; index < this.#keyframes.length; index += 2) this.#keyframes[index].dispose();
    this.#keyframes = this.#keyframes.filter((_, index) => index % 2 === 0);
    this.#interval *= 2;
  }

  keyframeFor(step: number): Snapshot {
    return this.#keyframes.findLast((keyframe) => keyframe.step <= step) as Snapshot;
  }

  dispose(): void {
    for (const keyframe of this.#keyframes) keyframe.dispose();
  }
}
