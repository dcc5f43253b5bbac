import { type Section, SectionReader, writeFile } from '../data/file-format.js';
import { copyData, createUnpacker, Packer } from '../data/packing.js';
import { parseSnapshot, type Snapshot, sectionOf } from '../state/snapshot.js';

/** One input over time. Each value holds from its step until the next one's. */
export interface InputTrack {
  /** The steps at which it changed, rising. */
  readonly steps: readonly number[];
  /** What it changed to. */
  readonly values: readonly unknown[];
}

/** The index of the value that holds at a step, or -1. */
export function indexAtStep({ steps }: InputTrack, step: number): number {
  let low = 0;
  let high = steps.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function packSection(value: unknown): Section {
  const packer = new Packer('Recording.toBytes', false);
  return { json: packer.pack(value), arrays: packer.arrays };
}

function parseInputs({ json, arrays }: Section): RecordedInputs | null {
  const { firstStep, lastStep, fixedTimeStep, tracks } = createUnpacker(arrays)(json) as RecordedInputs;
  const isSound =
    Number.isSafeInteger(firstStep) &&
    Number.isSafeInteger(lastStep) &&
    firstStep <= lastStep &&
    [...tracks.values()].every(({ steps, values }) => steps.length === values.length);
  return isSound ? new RecordedInputs(firstStep, lastStep, fixedTimeStep, tracks) : null;
}

/** The inputs of a recording. They depend on no solver, so they outlive the rest of it. */
export class RecordedInputs {
  /** @internal */
  constructor(
    /** The number of steps that had run when recording began. */
    readonly firstStep: number,
    /** The last step that was recorded. */
    readonly lastStep: number,
    /** The length of a step in seconds. */
    readonly fixedTimeStep: number,
    /** Each input by its name. That of a command holds, for each step, an array of what was sent. */
    readonly tracks: ReadonlyMap<string, InputTrack>,
  ) {}

  /** Reads just the inputs from a recording's bytes, even if the rest is damaged or missing. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): RecordedInputs {
    return new SectionReader('RecordedInputs.fromBytes', 'recording', bytes).read('INPT', parseInputs);
  }

  /** A copy of an input's value in a step; undefined if it had none. */
  get(name: string, step: number): unknown {
    const track = step <= this.lastStep ? this.tracks.get(name) : undefined;
    return copyData('RecordedInputs.get', track?.values[indexAtStep(track, step)]);
  }
}

/** A run of a simulation, from `replay.stopRecording()`: how it began, its inputs, and a checksum of each step. */
export class Recording {
  /** @internal */
  constructor(
    /** What was fed in. */
    readonly inputs: RecordedInputs,
    /** The state in which it began. */
    readonly start: Snapshot,
    /** What `replay.checksum()` was after the last step. */
    readonly checksum: string,
    /** For each part, its hash at the start and after each step. @internal */
    readonly hashes: ReadonlyMap<string, Uint32Array>,
  ) {}

  /** Reads what {@link toBytes} wrote. Throws `NOT_A_REPLAY_FILE`, `UNSUPPORTED_FORMAT` or `DAMAGED_FILE`. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Recording {
    const reader = new SectionReader('Recording.fromBytes', 'recording', bytes);
    const inputs = reader.read('INPT', parseInputs);
    const { checksum, hashes } = reader.read('SUMS', ({ json, arrays }) => {
      const sums = createUnpacker(arrays)(json) as Recording;
      const stepCount = inputs.lastStep - inputs.firstStep;
      return [...sums.hashes.values()].every(({ length }) => length === stepCount + 1) ? sums : null;
    });
    return new Recording(inputs, reader.read('SNAP', parseSnapshot), checksum, hashes);
  }

  /** The number of steps that had run when recording began, and the earliest that `replay.seek` can go to. */
  get firstStep(): number {
    return this.inputs.firstStep;
  }

  /** The last step that was recorded. */
  get lastStep(): number {
    return this.inputs.lastStep;
  }

  /** The version of each part that has one. That of `physics` names the solver build. */
  get versions(): Record<string, string> {
    return this.start.versions;
  }

  /** The recording as a file. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const { checksum, hashes, versions } = this;
    return writeFile('recording', {
      INPT: packSection({ ...this.inputs }),
      SUMS: packSection({ checksum, versions, hashes }),
      SNAP: sectionOf(this.start),
    });
  }

  /** Lets go of the nodes that its start holds. From then on it is like one that was read from bytes. */
  dispose(): void {
    this.start.dispose();
  }
}
