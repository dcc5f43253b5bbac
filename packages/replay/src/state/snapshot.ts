import { TickworkError } from '@tickwork/core';
import { SectionReader, writeFile } from '../data/file-format.js';
import type { ReplayFileOptions } from '../data/limits.js';
import { expectThat } from '../data/shape.js';
import { checkSnapshot } from '../saves/check-snapshot.js';
import type { Surroundings } from '../saves/describe-image.js';
import { migrateFormat1 } from '../saves/format-1.js';
import { requireFindable, type Save, type SnapshotData, sectionOf } from '../saves/save.js';
import type { Image } from './image.js';
import type { IdleNodes } from './used-pools.js';

/** What a snapshot has in the process that took it, until it is disposed. */
export interface Live {
  readonly owner: object;
  readonly image: Image;
  readonly idle: IdleNodes;
  readonly surroundings: Surroundings;
  checksum(): string;
  /** The same state as a file holds it, and the object that each of its references stands for. */
  describe(): { save: Save; originals: readonly object[] };
  release(): void;
}

/** The whole state of a simulation between two steps, from `replay.snapshot()`. It can be restored many times. */
export class Snapshot {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The number of fixed steps that had run. */
  readonly step: number;
  /** The length of a step in seconds. */
  readonly fixedTimeStep: number;
  /** @internal */
  live: Live | null;
  #save: Save | null;

  /** @internal */
  constructor(step: number, fixedTimeStep: number, live: Live | null, save: Save | null) {
    this.step = step;
    this.fixedTimeStep = fixedTimeStep;
    this.live = live;
    this.#save = save;
  }

  /** Reads what {@link toBytes} wrote. Throws `NOT_A_REPLAY_FILE`, `UNSUPPORTED_FORMAT`, `DAMAGED_FILE` or `LIMIT_EXCEEDED`. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer, options?: ReplayFileOptions): Snapshot {
    return readSnapshot(new SectionReader('Snapshot.fromBytes', 'snapshot', bytes, options).expect('SNAP'));
  }

  /** What `replay.checksum()` was. */
  get checksum(): string {
    return this.live?.checksum() ?? this.toSave('Snapshot.checksum').data.checksum;
  }

  /** The version of each part that has one. That of `physics` names the solver build. */
  get versions(): Record<string, string> {
    const parts =
      this.live?.image.parts.map(({ name, part }) => ({ name, version: part.version })) ??
      this.toSave('Snapshot.versions').data.parts;
    return Object.fromEntries(
      parts.flatMap(({ name, version }) => (typeof version === 'string' ? [[name, version]] : [])),
    );
  }

  /** The snapshot as a file. Throws `UNFINDABLE_OBJECT` if another process could not find all that it refers to. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const save = this.toSave('Snapshot.toBytes');
    requireFindable('Snapshot.toBytes', save);
    return writeFile('snapshot', { SNAP: sectionOf(save) }, save.migration?.format);
  }

  /** Lets go of the nodes that it holds, and lets later snapshots use its memory. Take its bytes first, if you want them. */
  dispose(): void {
    this.live?.release();
    this.live = null;
  }

  /** @internal The same state as another process would have it. */
  toStored(call: string): Snapshot {
    const save = this.toSave(call);
    requireFindable(call, save);
    return new Snapshot(this.step, this.fixedTimeStep, null, save);
  }

  /** @internal The form that files hold. It is made on first use, and from then on outlives {@link dispose}. */
  toSave(call: string): Save {
    this.#save ??= this.live?.describe().save ?? null;
    if (this.#save) return this.#save;
    throw new TickworkError(
      'DISPOSED',
      `${call}: the snapshot is disposed. Keep it, or its bytes, for as long as you need it.`,
    );
  }
}

/** @param step The step that it must be of, if the file has said so already. */
export function readSnapshot(reader: SectionReader, step?: number): Snapshot {
  const save = reader.read('SNAP', ({ json, arrays, noteUse }): Save => {
    const read = reader.version === 1 ? migrateFormat1(json) : { data: json as unknown as SnapshotData };
    checkSnapshot(read.data, arrays, noteUse);
    expectThat(step === undefined || read.data.step === step, '/step', "the inputs' firstStep");
    return { ...read, arrays };
  });
  reader.requireWithin('nodes', Math.max(save.data.references.length, save.data.spawns.length));
  return new Snapshot(save.data.step, save.data.fixedTimeStep, null, save);
}
