import { log, type System, type TimeState } from '@tickwork/core';
import { describe } from '../checks.js';
import { combineHashes } from '../data/checksum.js';
import { copyData } from '../data/packing.js';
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
  #lastStep: number;
  #lastFrame = -1;

  constructor(state: SimulationState, inputs: Inputs, start: Snapshot) {
    this.#state = state;
    this.#inputs = inputs;
    this.#start = start;
    this.#lastStep = start.step;
    this.endStep(start.step);
  }

  /** It is reported when the next step begins, so that a teardown causes no warning. */
  noteSystemChange(system: System): void {
    if (system.fixedUpdate && !system.entersAtOnce) this.#changedSystems.push(system);
  }

  /** Call it when the inputs have been sampled. */
  beginStep(time: TimeState): void {
    if (this.#changedSystems.length > 0) this.#warnOfSystems();
    if (time.frame !== this.#lastFrame && time.simulationStep === this.#lastStep + 1 && __DEV__) this.#warnOfChanges();
    this.#lastFrame = time.frame;
    for (const [name, channel] of this.#inputs.channels) {
      const track = this.#tracks.get(name) ?? { steps: [], values: [], channel: null, revision: 0 };
      if (track.channel === channel && track.revision === channel.revision) continue;
      this.#tracks.set(name, Object.assign(track, { channel, revision: channel.revision }));
      track.steps.push(time.simulationStep);
      track.values.push(copyData(channel.call, channel.value));
    }
  }

  endStep(step: number): void {
    this.#lastStep = step;
    const index = step - this.#start.step;
    for (const [name, part] of this.#state.parts) {
      const hashes = this.#hashes.get(name) ?? [];
      this.#hashes.set(name, hashes);
      while (hashes.length < index) hashes.push(0);
      hashes[index] = this.#state.hashPart(part);
    }
  }

  finish(): Recording {
    const { step: firstStep, data } = this.#start;
    const length = this.#lastStep - firstStep + 1;
    const tracks = new Map([...this.#tracks].map(([name, { steps, values }]) => [name, { steps, values }]));
    const hashes = new Map(
      [...this.#hashes].map(([name, values]) => [name, Uint32Array.from({ length }, (_, index) => values[index] ?? 0)]),
    );
    const checksum = combineHashes([...hashes].map(([name, values]) => [name, values[length - 1]]));
    const inputs = new RecordedInputs(firstStep, this.#lastStep, data.fixedTimeStep, tracks);
    return new Recording(inputs, this.#start, checksum, hashes);
  }

  #warnOfSystems(): void {
    for (const system of this.#changedSystems) {
      this.#warn(
        `The system ${describe(system.name ?? system)} was added or removed during a recording. Systems join between ` +
          'frames and snapshots leave them out, so playback may differ. Use replay.steps.start and replay.steps.stop.',
      );
    }
    this.#changedSystems = [];
  }

  #warnOfChanges(): void {
    for (const [name, part] of this.#state.parts) {
      if (this.#hashes.get(name)?.[this.#lastStep - this.#start.step] === this.#state.hashPart(part)) continue;
      this.#warn(
        `The state "${name}" changed outside a fixed step during a recording, which playback cannot repeat. ` +
          'Change it in fixedUpdate, or send a command from replay.addCommand.',
      );
    }
  }

  #warn(message: string): void {
    if (!this.#warnings.has(message)) log.warn(message);
    this.#warnings.add(message);
  }
}
