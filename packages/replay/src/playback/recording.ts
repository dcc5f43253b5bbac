import { checkPacked } from '../data/check-packed.js';
import { type ReadSection, type Section, SectionReader, writeFile } from '../data/file-format.js';
import type { ReplayFileOptions } from '../data/limits.js';
import { copyData, Packer, unpackInPlace } from '../data/packing.js';
import { expectThat, expectType, isIndex, isRecord } from '../data/shape.js';
import { sectionOf } from '../saves/save.js';
import { readSnapshot, type Snapshot } from '../state/snapshot.js';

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
  const packer = new Packer('Recording.toBytes');
  return { json: packer.pack(value), arrays: packer.arrays };
}

function unpackSection({ json, arrays, noteUse }: ReadSection): unknown {
  expectThat(isRecord(json), '', 'an object');
  checkPacked(json, '', { arrays: arrays.length, references: 0, noteUse });
  return unpackInPlace(json, arrays);
}

function expectNamed(map: ReadonlyMap<string, unknown>, pointer: string): void {
  expectThat(map instanceof Map && [...map.keys()].every((name) => typeof name === 'string'), pointer, 'a map by name');
}

function parseInputs(section: ReadSection): RecordedInputs {
  const { firstStep, lastStep, fixedTimeStep, tracks } = unpackSection(section) as RecordedInputs;
  expectThat(isIndex(firstStep), '/firstStep', 'a whole number from 0 up');
  expectThat(isIndex(lastStep) && lastStep >= firstStep, '/lastStep', 'a whole number from firstStep up');
  expectType(fixedTimeStep, '/fixedTimeStep', 'number');
  expectNamed(tracks, '/tracks');
  for (const [name, track] of tracks) {
    const { steps, values } = track ?? {};
    const isRising = Array.isArray(steps) && steps.every((step, at) => isIndex(step) && !(step <= steps[at - 1]));
    expectThat(isRising, `/tracks/${name}/steps`, 'a list of rising steps');
    expectThat(Array.isArray(values) && values.length === steps.length, `/tracks/${name}/values`, 'one for each step');
  }
  return new RecordedInputs(firstStep, lastStep, fixedTimeStep, tracks);
}

function readInputs(reader: SectionReader): RecordedInputs {
  const inputs = reader.read('INPT', parseInputs);
  reader.requireWithin('steps', inputs.lastStep - inputs.firstStep);
  return inputs;
}

function parseSums(section: ReadSection, stepCount: number): Pick<Recording, 'checksum' | 'hashes'> {
  const { checksum, hashes } = unpackSection(section) as Recording;
  expectType(checksum, '/checksum', 'string');
  expectNamed(hashes, '/hashes');
  // Without any, nothing in the file would bound how many steps it claims.
  expectThat(hashes.size > 0, '/hashes', 'not empty');
  for (const [name, values] of hashes) {
    expectThat(
      values instanceof Uint32Array && values.length === stepCount + 1,
      `/hashes/${name}`,
      'one for each step',
    );
  }
  return { checksum, hashes };
}

/** The inputs of a recording. They depend on no solver, so they outlive the rest of it. */
export class RecordedInputs {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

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
  static fromBytes(bytes: Uint8Array | ArrayBuffer, options?: ReplayFileOptions): RecordedInputs {
    return readInputs(new SectionReader('RecordedInputs.fromBytes', 'recording', bytes, options).expect('INPT'));
  }

  /** A copy of an input's value in a step; undefined if it had none. */
  get(name: string, step: number): unknown {
    const track = step <= this.lastStep ? this.tracks.get(name) : undefined;
    return copyData('RecordedInputs.get', track?.values[indexAtStep(track, step)]);
  }
}

/** A run of a simulation, from `replay.stopRecording()`: how it began, its inputs, and a checksum of each step. */
export class Recording {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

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

  /** Reads what {@link toBytes} wrote. Throws `NOT_A_REPLAY_FILE`, `UNSUPPORTED_FORMAT`, `DAMAGED_FILE` or `LIMIT_EXCEEDED`. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer, options?: ReplayFileOptions): Recording {
    const reader = new SectionReader('Recording.fromBytes', 'recording', bytes, options).expect('INPT', 'SUMS', 'SNAP');
    const inputs = readInputs(reader);
    const sums = reader.read('SUMS', (section) => parseSums(section, inputs.lastStep - inputs.firstStep));
    const start = readSnapshot(reader, inputs.firstStep);
    return new Recording(inputs, start, sums.checksum, sums.hashes);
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
    const start = this.start.toSave('Recording.toBytes');
    const sections = {
      INPT: packSection({ ...this.inputs }),
      SUMS: packSection({ checksum, versions, hashes }),
      SNAP: sectionOf(start),
    };
    return writeFile('recording', sections, start.migration?.format);
  }

  /** Lets go of the nodes that its start holds. From then on it is like one that was read from bytes. */
  dispose(): void {
    this.start.dispose();
  }
}
