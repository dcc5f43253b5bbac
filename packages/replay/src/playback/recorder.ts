import { describe, log, type System, type TimeState } from '@tickwork/core';
import { combineHashes } from '../data/checksum.js';
import { copyData, isSameData } from '../data/packing.js';
import { partOfHash } from '../state/hashing.js';
import type { SimulationState } from '../state/simulation-state.js';
import type { Snapshot } from '../state/snapshot.js';
import type { Channel, Inputs } from './inputs.js';
import { RecordedInputs, Recording } from './recording.js';

interface GrowingTrack {
  steps: number[];
  values: unknown[];
  channel: Channel | null;
  revision: number;
}

/** One recording in the making. It warns, once for each cause, of what would keep the recording from playing back. */
export class Recorder {
  readonly #state: SimulationState;
  readonly #inputs: Inputs;
  readonly #start: Snapshot;
  readonly #tracks = new Map<string, GrowingTrack>();
  readonly #hashes = new Map<string, number[]>();
  readonly #warnings = new Set<string>();
  #changedSystems: System[] = [];
  /** For the start and each step since, the replay's name for the state after it. */
  readonly #moments: number[] = [];
  #lastTransition = -1;
  #lastStep: number;
  #lastFrame = -1;

  constructor(state: SimulationState, inputs: Inputs, start: Snapshot, moment: number) {
    this.#state = state;
    this.#inputs = inputs;
    this.#start = start;
    // A recording outlives the nodes of its start.
    start.toSave('replay.record');
    this.#lastStep = start.step;
    this.endStep(start.step, moment);
  }

  /** Whether a state lies before all that was recorded, so that the recording can begin there instead. */
  canBeginAt({ step }: Snapshot): boolean {
    return step <= this.#start.step && this.#lastTransition < 0;
  }

  /** Whether the recorded run went through a state, since its last transition. */
  hasPassed(snapshot: Snapshot, moment: number | undefined): boolean {
    const index = snapshot.step - this.#start.step;
    if (index < 0 || snapshot.step > this.#lastStep || snapshot.step < this.#lastTransition) return false;
    return (
      this.#moments[index] === moment ||
      (snapshot.step > this.#lastTransition && snapshot.checksum === this.#checksumAt(index))
    );
  }

  /** Forgets all that came after a step. */
  rewind(step: number): void {
    this.#lastStep = step;
    const length = step - this.#start.step + 1;
    for (const list of [this.#moments, ...this.#hashes.values()]) list.length = Math.min(list.length, length);
    for (const track of this.#tracks.values()) {
      while (track.steps[track.steps.length - 1] > step) track.steps.pop();
      track.values.length = track.steps.length;
      track.channel = null;
    }
  }

  /** Comes just before a transition, which takes place between the last step and the next. */
  noteTransition(name: string, data: unknown, moment: number): void {
    const step = this.#lastStep;
    const track = this.#trackOf(name);
    if (track.steps.at(-1) !== step + 1) {
      track.steps.push(step + 1);
      track.values.push([]);
    }
    (track.values.at(-1) as unknown[]).push(data);
    this.#moments[step - this.#start.step] = moment;
    this.#lastTransition = step;
    // Its nodes are about to end, and playback will build them anew.
    this.#start.dispose();
  }

  dispose(): void {
    this.#start.dispose();
  }

  /** It is reported when the next step begins, so that a teardown causes no warning. */
  noteSystemChange(system: System): void {
    if (system.fixedUpdate && !system.entersAtOnce) this.#changedSystems.push(system);
  }

  /** Call it when the inputs have been sampled. */
  beginStep(time: TimeState): void {
    const isNewFrame = time.frame !== this.#lastFrame && time.simulationStep === this.#lastStep + 1;
    if (this.#lastTransition === this.#lastStep) this.#changedSystems = [];
    else if (isNewFrame && __DEV__) this.#warnOfChanges();
    if (this.#changedSystems.length > 0) this.#warnOfSystems();
    this.#lastFrame = time.frame;
    for (const [name, channel] of this.#inputs.channels) {
      const track = this.#trackOf(name);
      if (track.channel === channel && track.revision === channel.revision) continue;
      Object.assign(track, { channel, revision: channel.revision });
      if (track.steps.length > 0 && isSameData(channel.value, track.values.at(-1))) continue;
      track.steps.push(time.simulationStep);
      track.values.push(copyData(channel.call, channel.value));
    }
  }

  endStep(step: number, moment: number): void {
    this.#lastStep = step;
    this.#moments[step - this.#start.step] = moment;
    const index = step - this.#start.step;
    for (const [name, hash] of this.#state.hashes()) {
      if (hash === 0 && !this.#hashes.has(name)) continue;
      const hashes = this.#hashes.get(name) ?? [];
      this.#hashes.set(name, hashes);
      while (hashes.length < index) hashes.push(0);
      hashes[index] = hash;
    }
  }

  finish(): Recording {
    const { step: firstStep, fixedTimeStep } = this.#start;
    const length = this.#lastStep - firstStep + 1;
    this.rewind(this.#lastStep);
    const used = [...this.#tracks].filter(([, { steps }]) => steps.length > 0);
    const tracks = new Map(used.map(([name, { steps, values }]) => [name, { steps, values }]));
    const hashes = new Map(
      [...this.#hashes].map(([name, values]) => [name, Uint32Array.from({ length }, (_, index) => values[index] ?? 0)]),
    );
    const inputs = new RecordedInputs(firstStep, this.#lastStep, fixedTimeStep, tracks);
    return new Recording(inputs, this.#start, this.#checksumAt(length - 1), hashes);
  }

  #trackOf(name: string): GrowingTrack {
    if (!this.#tracks.has(name)) this.#tracks.set(name, { steps: [], values: [], channel: null, revision: 0 });
    return this.#tracks.get(name) as GrowingTrack;
  }

  #checksumAt(index: number): string {
    return combineHashes([...this.#hashes].map(([name, values]) => [name, values[index] ?? 0]));
  }

  #warnOfSystems(): void {
    for (const system of this.#changedSystems) {
      this.#warn(
        `The system ${describe(system)} was added or removed during a recording. Systems join between ` +
          'frames and snapshots leave them out, so playback may differ. Use replay.steps.start and replay.steps.stop.',
      );
    }
    this.#changedSystems = [];
  }

  #warnOfChanges(): void {
    for (const [name, hash] of this.#state.hashes()) {
      if ((this.#hashes.get(name)?.[this.#lastStep - this.#start.step] ?? 0) === hash) continue;
      this.#warn(
        `The state "${partOfHash(name)}" changed outside a fixed step during a recording, which playback cannot repeat. ` +
          'Change it in fixedUpdate, or send a command from replay.addCommand.',
      );
    }
  }

  #warn(message: string): void {
    if (!this.#warnings.has(message)) log.warn(message);
    this.#warnings.add(message);
  }
}
