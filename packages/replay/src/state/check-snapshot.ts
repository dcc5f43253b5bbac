import { checkPacked } from '../data/check-packed.js';
import type { TypedArray } from '../data/packing.js';
import { expectRecords, expectThat, expectType, isIndex, isRecord } from '../data/shape.js';
import type { Locator } from './directory.js';
import { type Placement, TRANSFORM_LENGTH } from './placement.js';
import type { SnapshotData } from './snapshot.js';

function checkLocator(locator: Locator, pointer: string, { spawns }: SnapshotData): void {
  const { startIndex = 0, name = '', sceneryName = '', spawn } = (isRecord(locator) ? locator : {}) as Locator;
  expectThat(isRecord(locator), pointer, 'an object');
  expectThat(isIndex(startIndex), `${pointer}/startIndex`, 'an index');
  expectType(name, `${pointer}/name`, 'string');
  expectType(sceneryName, `${pointer}/sceneryName`, 'string');
  const isSpawn =
    spawn === undefined || (Array.isArray(spawn) && isIndex(spawn[0], spawns.length) && isIndex(spawn[1]));
  expectThat(isSpawn, `${pointer}/spawn`, 'the indices of a spawn and of one of its nodes');
}

function checkPlacement(placement: Placement, pointer: string, nodeCount: number, transforms: Float64Array): void {
  expectThat(isRecord(placement), pointer, 'an object');
  const { parent, order, transform, visible } = placement as Placement;
  expectThat(parent === null || isIndex(parent, nodeCount), `${pointer}/parent`, 'the index of a reference');
  expectThat(isIndex(order), `${pointer}/order`, 'an index');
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
  expectRecords(data.references, '/references', ({ label, locator, placement }, pointer) => {
    expectType(label, `${pointer}/label`, 'string');
    checkLocator(locator, `${pointer}/locator`, data);
    if (placement !== undefined) checkPlacement(placement, `${pointer}/placement`, data.references.length, transforms);
  });
  checkForest(data);
  expectRecords(data.parts, '/parts', ({ name, version, saved }, pointer) => {
    expectType(name, `${pointer}/name`, 'string');
    if (version !== null) expectType(version, `${pointer}/version`, 'string');
    checkPacked(saved, `${pointer}/saved`, { arrays: arrays.length, references: data.references.length, noteUse });
  });
}
