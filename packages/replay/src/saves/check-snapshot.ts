import { checkPacked, type PackedCounts } from '../data/check-packed.js';
import type { TypedArray } from '../data/packing.js';
import { expectRecords, expectThat, expectType, isIndex, isRecord } from '../data/shape.js';
import { DATA_KINDS, hasFields, IDENTITY_KINDS } from '../state/contents.js';
import { TRANSFORM_LENGTH } from '../state/placement.js';
import type { Placement, SavedReference, SnapshotData } from './save.js';

const KINDS: readonly unknown[] = [...DATA_KINDS, ...IDENTITY_KINDS];
const isText = (value: unknown): boolean => typeof value === 'string';
const isOptional = (value: unknown, test: (value: unknown) => boolean): boolean => value === undefined || test(value);

function isId(id: unknown, { references, spawns }: SnapshotData): boolean {
  if (!Array.isArray(id)) return false;
  const [way, first, second, third] = id;
  if (way === 'scene' || way === 'disposed') return true;
  if (way === 'defined' || way === 'stable' || way === 'part') return isText(first) && id.every(isText);
  if (way === 'setUp') return isIndex(first);
  if (way === 'spawn') return isIndex(first, spawns.length) && isIndex(second) && isOptional(third, isText);
  if (way === 'handle') {
    const isOwner = (owner: unknown): boolean => owner === null || isIndex(owner, references.length);
    return isText(first) && Array.isArray(second) && second.every(isOwner);
  }
  if (!isIndex(first, references.length)) return false;
  if (way === 'member') return id.slice(2).every(isText);
  return way === 'pooled' || ((way === 'method' || way === 'child') && isText(second) && isOptional(third, isIndex));
}

function checkReference(reference: SavedReference, pointer: string, data: SnapshotData, counts: PackedCounts): void {
  const { kind, need, ids, name, type, version, values, state, removed, placement, extras, within, like } = reference;
  expectThat(KINDS.includes(kind), `${pointer}/kind`, 'a kind of object');
  expectThat(['required', 'wanted', 'weak'].includes(need), `${pointer}/need`, 'required, wanted or weak');
  expectThat(Array.isArray(ids) && ids.every((id) => isId(id, data)), `${pointer}/ids`, 'a list of ids');
  const isDisposed = ids.some(([way]) => way === 'disposed');
  expectThat(!isDisposed || (kind === 'node' && !values && !placement), pointer, 'a bare node, if it is disposed');
  expectThat(isOptional(name, isText) && isOptional(type, isText), pointer, 'named by strings');
  expectThat(isOptional(version, isIndex), `${pointer}/version`, 'a whole number');
  expectThat(isOptional(removed, Array.isArray), `${pointer}/removed`, 'a list');
  expectThat(placement === undefined || kind === 'node', `${pointer}/placement`, "a node's");
  for (const id of ids) if (id[0] === 'handle') checkPacked(id[3], `${pointer}/ids`, { ...counts, references: 0 });
  const isReference = (index: unknown): boolean => isIndex(index, data.references.length);
  expectThat(like === undefined || isReference(like), `${pointer}/like`, 'the index of a reference');
  const isSpan = within === undefined || (Array.isArray(within) && isReference(within[0]) && isIndex(within[1]));
  expectThat(isSpan, `${pointer}/within`, 'a reference and an offset');
  if (extras !== undefined) {
    const areFields = Array.isArray(extras) && extras.every((key, at) => at % 2 === 1 || isText(key));
    expectThat(areFields && ['array', 'map', 'set'].includes(kind), `${pointer}/extras`, "a collection's fields");
    for (const value of extras) checkPacked(value, `${pointer}/extras`, counts);
  }
  if (state !== undefined) checkPacked(state, `${pointer}/state`, counts);
  if (values === undefined) return;
  expectThat(Array.isArray(values) && kind !== 'opaque', `${pointer}/values`, 'a list');
  values.forEach((value, at) => {
    if (typeof value === 'object') checkPacked(value, `${pointer}/values/${at}`, counts);
  });
  const isPaired =
    values.length % 2 === 0 && (kind === 'map' || values.every((key, at) => at % 2 === 1 || isText(key)));
  const isBytes = Array.isArray(values[0]) && values[0][0] === 'typed' && values.length === 1;
  const isDate = typeof values[0] === 'number' || (values[0] as unknown[])?.[0] === 'number';
  const fits =
    hasFields(kind) || kind === 'map'
      ? isPaired
      : kind === 'date'
        ? isDate
        : kind === 'array' || kind === 'set' || isBytes;
  expectThat(fits, `${pointer}/values`, `those of its kind, ${kind}`);
}

function checkPlacement(placement: Placement, pointer: string, nodeCount: number, transforms: Float64Array): void {
  expectThat(isRecord(placement), pointer, 'an object');
  const { parent, order, transform, visible } = placement as Placement;
  expectThat(parent === null || isIndex(parent, nodeCount), `${pointer}/parent`, 'the index of a reference');
  expectThat(Number.isInteger(order), `${pointer}/order`, 'a whole number');
  expectType(visible, `${pointer}/visible`, 'boolean');
  const isWhole = isIndex(transform, transforms.length - TRANSFORM_LENGTH + 1) && transform % TRANSFORM_LENGTH === 0;
  expectThat(isWhole, `${pointer}/transform`, 'where a transform begins');
  const values = transforms.subarray(transform, transform + TRANSFORM_LENGTH);
  const lengthSquared = values.subarray(3, 7).reduce((sum, value) => sum + value * value, 0);
  const isUsable = Number.isFinite(
    values.reduce((sum, value) => sum + Math.abs(value), lengthSquared + 1 / lengthSquared),
  );
  expectThat(isUsable, `${pointer}/transform`, 'finite, with a rotation that is not all 0');
}

function checkForest({ references }: SnapshotData): void {
  /** For each reference, one more than the one whose walk to the root passed it first. */
  const walks = new Uint32Array(references.length);
  for (let start = 0; start < references.length; start++) {
    let at: number | null = start;
    for (; at !== null && walks[at] === 0; at = references[at].placement?.parent ?? null) walks[at] = start + 1;
    expectThat(at === null || walks[at] !== start + 1, `/references/${at}`, 'no ancestor of itself');
  }
}

/** Throws `Malformed` unless a restore can follow every index in `data`. */
export function checkSnapshot(
  data: SnapshotData,
  arrays: readonly TypedArray[],
  noteUse: (index: number) => void,
): void {
  expectThat(isRecord(data as unknown), '', 'an object');
  expectThat(isIndex(data.step), '/step', 'a whole number from 0 up');
  expectType(data.fixedTimeStep, '/fixedTimeStep', 'number');
  expectType(data.checksum, '/checksum', 'string');
  const transforms = isIndex(data.transforms) ? arrays[data.transforms] : null;
  expectThat(transforms instanceof Float64Array, '/transforms', 'the index of an array of doubles');
  expectRecords(data.spawns, '/spawns', ({ spawner, args }, pointer) => {
    expectType(spawner, `${pointer}/spawner`, 'string');
    expectThat(Array.isArray(args) && args[0] === 'array', `${pointer}/args`, 'a list');
    checkPacked(args, `${pointer}/args`, { arrays: arrays.length, references: 0, noteUse });
  });
  expectThat(isRecord(data.setUp as unknown), '/setUp', 'an object');
  expectRecords(data.setUp.nodes, '/setUp/nodes', ({ name, id, role, mark, parent, place, luck }, pointer) => {
    expectThat(isText(name) && isOptional(id, isText) && isOptional(role, isText), pointer, 'named by strings');
    expectType(mark, `${pointer}/mark`, 'number');
    const isWhole = (value: unknown): boolean => isOptional(value, Number.isInteger);
    expectThat([parent, place, luck].every(isWhole), pointer, 'placed by whole numbers');
  });
  expectRecords(data.surroundings ?? [], '/surroundings', ({ kind, data: packed }, pointer) => {
    expectType(kind, `${pointer}/kind`, 'string');
    checkPacked(packed, `${pointer}/data`, { arrays: arrays.length, references: 0, noteUse });
  });
  const counts = { arrays: arrays.length, references: data.references?.length, noteUse };
  expectRecords(data.references, '/references', (reference, pointer) => {
    checkReference(reference, pointer, data, counts);
    const { placement } = reference;
    if (placement === undefined) return;
    checkPlacement(placement, `${pointer}/placement`, data.references.length, transforms);
    const hasNodeAbove = placement.parent === null || data.references[placement.parent]?.kind === 'node';
    expectThat(hasNodeAbove, `${pointer}/placement/parent`, 'a node');
  });
  checkForest(data);
  expectRecords(data.parts, '/parts', ({ name, version, saved }, pointer) => {
    expectType(name, `${pointer}/name`, 'string');
    if (version !== null) expectType(version, `${pointer}/version`, 'string');
    checkPacked(saved, `${pointer}/saved`, counts);
  });
}
