// Copying and comparing the small arrays and plain objects that bodies and joints keep.
import type { BodyState } from '../bodies/records.js';

type Data = Record<string, unknown>;

const isObject = (value: unknown): value is Data => typeof value === 'object' && value !== null;

/** These are replaced and never changed, so copies of a state share them, and caches go by their identity. */
const isShared = (key: string): boolean => key === 'settings' || key === 'geometry' || key === 'colliders';

export function copyData<Value>(value: Value): Value {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(copyData) as Value;
  const copy: Data = { ...value };
  for (const key in copy) copy[key] = copyData(copy[key]);
  return copy as Value;
}

export function isSameData(one: unknown, another: unknown): boolean {
  if (!isObject(one) || !isObject(another)) return Object.is(one, another);
  if (Array.isArray(one) && Array.isArray(another)) {
    for (let index = 0; index < one.length; index++) if (!isSameData(one[index], another[index])) return false;
    return one.length === another.length;
  }
  let surplus = 0;
  for (const key in one) {
    if (!isSameData(one[key], another[key])) return false;
    surplus++;
  }
  for (const _ in another) surplus--;
  return surplus === 0;
}

export function copyState(state: BodyState): BodyState {
  const copy: Data = { ...state };
  for (const key in copy) if (!isShared(key)) copy[key] = copyData(copy[key]);
  return copy as unknown as BodyState;
}

function isSameVector(one: number[], another: number[]): boolean {
  for (let index = 0; index < one.length; index++) if (!Object.is(one[index], another[index])) return false;
  return true;
}

/** It runs for every body in every snapshot, where naming the fields is several times faster than a loop over them. */
export function isSameState(one: BodyState, another: BodyState): boolean {
  return (
    one.settings === another.settings &&
    one.geometry === another.geometry &&
    one.colliders === another.colliders &&
    one.handle === another.handle &&
    one.serial === another.serial &&
    one.isAway === another.isAway &&
    one.hasReturned === another.hasReturned &&
    one.mustRespawn === another.mustRespawn &&
    one.mustRefit === another.mustRefit &&
    one.isDriven === another.isDriven &&
    one.reach === another.reach &&
    one.leverage === another.leverage &&
    isSameVector(one.scale, another.scale) &&
    isSameVector(one.launch, another.launch) &&
    isSameVector(one.placedAt, another.placedAt) &&
    isSameData(one.glide, another.glide) &&
    isSameData(one.character, another.character)
  );
}
