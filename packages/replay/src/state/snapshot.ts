import type { SceneNode } from '@tickwork/scene';
import { type Section, SectionReader, writeFile } from '../data/file-format.js';
import type { ReplayFileOptions } from '../data/limits.js';
import type { Json, TypedArray } from '../data/packing.js';
import { expectThat } from '../data/shape.js';
import { checkSnapshot } from './check-snapshot.js';
import { type Listing, type Locator, unfindableError } from './directory.js';
import type { Placement } from './placement.js';

/** All of a snapshot that goes into a file, apart from its typed arrays. */
export interface SnapshotData extends Listing {
  step: number;
  fixedTimeStep: number;
  checksum: string;
  parts: { name: string; version: string | null; saved: Json }[];
  references: { label: string; isRequired: boolean; locator: Locator; placement?: Placement }[];
  /** The index of the array of node transforms. */
  transforms: number;
}

/** What a snapshot has in the process that took it. */
export interface Originals {
  owner: object;
  objects: object[];
  /** Nodes that were in the scene, and no part of the state. */
  bystanders: ReadonlySet<SceneNode>;
  release(): void;
}

/** The whole state of a simulation between two steps, from `replay.snapshot()`. It can be restored many times. */
export class Snapshot {
  /** @internal */
  constructor(
    /** @internal */
    readonly data: SnapshotData,
    /** @internal */
    readonly arrays: readonly TypedArray[],
    /** @internal */
    public originals: Originals | null,
  ) {}

  /** Reads what {@link toBytes} wrote. Throws `NOT_A_REPLAY_FILE`, `UNSUPPORTED_FORMAT`, `DAMAGED_FILE` or `LIMIT_EXCEEDED`. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer, options?: ReplayFileOptions): Snapshot {
    return readSnapshot(new SectionReader('Snapshot.fromBytes', 'snapshot', bytes, options).expect('SNAP'));
  }

  /** The number of fixed steps that had run. */
  get step(): number {
    return this.data.step;
  }

  /** What `replay.checksum()` was. */
  get checksum(): string {
    return this.data.checksum;
  }

  /** The version of each part that has one. That of `physics` names the solver build. */
  get versions(): Record<string, string> {
    return Object.fromEntries(
      this.data.parts.flatMap(({ name, version }) => (version === null ? [] : [[name, version]])),
    );
  }

  /** The snapshot as a file. Throws `UNFINDABLE_OBJECT` if another process could not find all that it refers to. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const lost = this.data.references.find(
      ({ isRequired, locator }) => isRequired && Object.keys(locator).length === 0,
    );
    if (lost) throw unfindableError('Snapshot.toBytes', lost.label);
    return writeFile('snapshot', { SNAP: sectionOf(this) });
  }

  /** Lets go of the nodes that it holds. From then on it is like one that was read from bytes. */
  dispose(): void {
    this.originals?.release();
    this.originals = null;
  }
}

export function sectionOf({ data, arrays }: Snapshot): Section {
  return { json: data as unknown as Json, arrays };
}

/** @param step The step that it must be of, if the file has said so already. */
export function readSnapshot(reader: SectionReader, step?: number): Snapshot {
  const snapshot = reader.read('SNAP', ({ json, arrays, noteUse }) => {
    const data = json as unknown as SnapshotData;
    checkSnapshot(data, arrays, noteUse);
    expectThat(step === undefined || data.step === step, '/step', "the inputs' firstStep");
    return new Snapshot(data, arrays, null);
  });
  reader.requireWithin('nodes', Math.max(snapshot.data.references.length, snapshot.data.spawns.length));
  return snapshot;
}
