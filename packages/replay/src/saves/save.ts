// A snapshot as files hold it. docs/replay.md lays it out.
import { log, TickworkError } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import type { Section } from '../data/file-format.js';
import type { Json, TypedArray } from '../data/packing.js';
import { isData, type Kind } from '../state/contents.js';
import type { Image } from '../state/image.js';
import type { SetUp } from './set-up.js';

/** Says which object is meant, in any process. An `owner` is the index of another reference. */
export type Id =
  | [way: 'scene']
  | [way: 'disposed']
  | [way: 'defined', name: string]
  | [way: 'stable', id: string]
  | [way: 'part', name: string, ...path: string[]]
  | [way: 'setUp', index: number]
  | [way: 'spawn', spawn: number, node: number, name?: string]
  | [way: 'member', owner: number, ...path: string[]]
  | [way: 'method', owner: number, name: string]
  | [way: 'child', owner: number, name: string, nth?: number]
  | [way: 'pooled', owner: number]
  | [way: 'handle', part: string, owners: (number | null)[], data: Json, isLive: boolean];

/** A file cannot be loaded without what is `required`. What is `wanted` is made if it can be; what is `weak` is not. */
export type Need = 'required' | 'wanted' | 'weak';

export interface Placement {
  parent: number | null;
  /** Puts siblings in order. */
  order: number;
  /** Where its position, rotation and scale begin among the transforms. */
  transform: number;
  visible: boolean;
}

/** An object that has an identity, or that is mentioned more than once. */
export interface SavedReference {
  kind: Kind;
  need: Need;
  /** The first that finds something counts. */
  ids: Id[];
  /** For messages: a node's name, or where the state has it. */
  name?: string;
  /** The defined name of its class, from which one that is not found is made. */
  type?: string;
  /** Its schema's version, unless that is 1. */
  version?: number;
  /** Absent if it is listed only as an owner or an ancestor. */
  values?: Json[];
  state?: Json;
  /** The fields of a subclass of a collection. */
  extras?: Json[];
  /** A plain object that has no prototype. */
  isBare?: boolean;
  /** For a view, the reference whose bytes it shares, and where it begins in those. */
  within?: [reference: number, byteOffset: number];
  /** The object that its field began with. It had all that one's fields, so any that it lacks now are new. */
  like?: number;
  /** Fields that it was made with and has lost. Any other that a file lacks is new, and keeps its default. */
  removed?: string[];
  placement?: Placement;
}

/** What tells a node of the set-up from the others. */
export interface SetUpNode {
  name: string;
  id?: string;
  /** The part, or the part and field, that refers to it. */
  role?: string;
  /** A hash of where it and its ancestors were. */
  mark: number;
  /** The index of its parent, and a hash of where it was in that. */
  parent?: number;
  place?: number;
  /** Stands for the state from which its set-up drew random numbers, if that drew any. */
  luck?: number;
}

export interface SnapshotData {
  step: number;
  fixedTimeStep: number;
  checksum: string;
  /** `isLater` says that its start was marked by a level swap, after an earlier one. */
  setUp: { nodes: SetUpNode[]; isLater?: boolean };
  /** What each kind of transition must have set up first, such as a level. */
  surroundings?: { kind: string; data: Json }[];
  parts: { name: string; version: string | null; saved: Json }[];
  /** `size` is how many nodes it made. */
  spawns: { spawner: string; args: Json; size?: number }[];
  references: SavedReference[];
  /** The index of the array of node transforms. */
  transforms: number;
}

/** Which of this process's objects a file's set-up means. */
export interface SetUpMatch {
  find(index: number): object | null;
  /** Whether the file's game had a node of this set-up too. */
  knows(node: SceneNode): boolean;
}

/** What remains of an older format once its reader has turned it into this one. It has no hierarchy under bodies. */
export interface Migration {
  readonly format: number;
  /** The section as it was read, to be written again. */
  readonly json: Json;
  matchSetUp(setUp: SetUp): SetUpMatch;
  /** The present objects in the order of the file's references, if they are a like list. */
  matchByOrder(present: Image, setUp: SetUp): object[] | null;
}

export interface Save {
  readonly data: SnapshotData;
  readonly arrays: readonly TypedArray[];
  readonly migration?: Migration;
  /** In the process that made it, what it is of use without but could not hold. */
  readonly omissions?: readonly string[];
}

export function sectionOf({ data, arrays, migration }: Save): Section {
  return { json: migration?.json ?? (data as unknown as Json), arrays };
}

export function labelOf({ kind, name }: SavedReference): string {
  if (kind === 'node') return name ? `the node "${name}"` : 'a node without a name';
  return name ?? 'an object';
}

export function unfindableError(call: string, reference: SavedReference): TickworkError {
  const advice = {
    node: 'Make it with replay.createSpawner or replay.createPool, or before replay.markStart().',
    instance: 'Name it or its class with replay.define, or store data in its place.',
  }[reference.kind as string];
  return new TickworkError(
    'UNFINDABLE_OBJECT',
    `${call}: the state refers to ${labelOf(reference)}, which cannot be found again. ` +
      (advice ?? 'Name it with replay.define, or store data in its place.'),
  );
}

export const isUnfindable = ({ kind, ids, type }: SavedReference): boolean =>
  ids.length === 0 && type === undefined && !isData(kind);

export function requireFindable(call: string, { data, omissions = [] }: Save): void {
  const lost = data.references.find((reference) => reference.need === 'required' && isUnfindable(reference));
  if (lost) throw unfindableError(call, lost);
  if (omissions.length === 0) return;
  log.warn(
    `${call}: the save leaves out ${[...new Set(omissions)].slice(0, 3).join(', ')}, which no other process could find. ` +
      'Make nodes with replay.createSpawner, and name resources with replay.define.',
  );
}
