import { refuseArgument, requireInteger, requireOneOf } from '@tickwork/core';
import { requireNumber, SMALLEST } from '../solver-numbers.js';
import type { Space } from '../space.js';

/** A dynamic body is moved by the simulation, a kinematic one by your code, and a fixed one is scenery. */
export type BodyType = 'dynamic' | 'fixed' | 'kinematic';

/** World axes to lock: `true` for all, or their letters, such as `'xz'`. */
export type AxisLock = boolean | 'x' | 'y' | 'z' | 'xy' | 'xz' | 'yz' | 'xyz';

/** How a body behaves. */
export interface BodySettings {
  /** Default `dynamic`. */
  type: BodyType;
  /** The total mass in kilograms. By default null: the colliders' volume times `density`. */
  mass: number | null;
  /** Kilograms per cubic metre, used when there is no `mass`. Default 1. */
  density: number;
  /** Two bodies that touch use the mean of theirs. Default 0.5. */
  friction: number;
  /** Bounciness, from 0 to 1. Two bodies that touch use the greater of theirs. Default 0. */
  restitution: number;
  /** The rate at which speed is lost, per second. Default 0. */
  linearDamping: number;
  /** The rate at which spin is lost, per second. Default 0. */
  angularDamping: number;
  /** Whether the world's gravity acts on it. Default true. */
  gravity: boolean;
  /** Multiplies the world's gravity. Default 1. */
  gravityScale: number;
  /** Axes along which the simulation may not move it. Default none. */
  lockPosition: AxisLock;
  /** Axes about which the simulation may not turn it. Default none. */
  lockRotation: AxisLock;
  /** The groups that it is in, as 16 bits. Default 1. */
  group: number;
  /** The groups that it meets. Two bodies meet when each is in a group of the other's mask. Default all. */
  mask: number;
  /** A sensor stops nothing, and sends trigger events. Default false. */
  sensor: boolean;
  /** Sweeps the body so that it cannot pass through moving bodies either, however fast it is. Default false. */
  continuous: boolean;
  /** Whether it may fall asleep when at rest. Default true. It cannot be changed later. */
  canSleep: boolean;
}

export const AXES = ['x', 'y', 'z'] as const;

export const ALL_GROUPS = 0xffff;

export const DEFAULT_SETTINGS: Readonly<BodySettings> = {
  type: 'dynamic',
  mass: null,
  density: 1,
  friction: 0.5,
  restitution: 0,
  linearDamping: 0,
  angularDamping: 0,
  gravity: true,
  gravityScale: 1,
  lockPosition: false,
  lockRotation: false,
  group: 1,
  mask: ALL_GROUPS,
  sensor: false,
  continuous: false,
  canSleep: true,
};

type Check = (call: string, name: string, value: unknown) => unknown;

const atLeastZero: Check = (call, name, value) => requireNumber(call, name, value, 0);
const trueOrFalse: Check = (call, name, value) =>
  typeof value === 'boolean' ? value : refuseArgument(call, name, value, 'true or false');
const groupBits: Check = (call, name, value) => requireInteger(call, name, value, 0, ALL_GROUPS);
const axisLock: Check = (call, name, value) =>
  typeof value === 'boolean' || (typeof value === 'string' && /^(?!$)x?y?z?$/.test(value))
    ? value
    : refuseArgument(call, name, value, 'true, false or axes in order, such as "xz"');

const CHECKS: Record<keyof BodySettings, Check> = {
  type: (call, name, value) => requireOneOf(call, name, value, ['dynamic', 'fixed', 'kinematic']),
  mass: (call, name, value) => (value === null ? null : requireNumber(call, name, value, SMALLEST)),
  density: (call, name, value) => requireNumber(call, name, value, SMALLEST),
  friction: atLeastZero,
  restitution: (call, name, value) => requireNumber(call, name, value, 0, 1),
  linearDamping: atLeastZero,
  angularDamping: atLeastZero,
  gravity: trueOrFalse,
  gravityScale: requireNumber,
  lockPosition: axisLock,
  lockRotation: axisLock,
  group: groupBits,
  mask: groupBits,
  sensor: trueOrFalse,
  continuous: trueOrFalse,
  canSleep: trueOrFalse,
};

export const SETTING_NAMES = /* @__PURE__ */ Object.keys(CHECKS) as (keyof BodySettings)[];

let lastShared: BodySettings = DEFAULT_SETTINGS;

/** A frozen copy. Bodies that are made alike, one after another, share one, which keeps it in the processor's cache. */
export function shareSettings(settings: BodySettings): BodySettings {
  if (!Object.isFrozen(lastShared) || SETTING_NAMES.some((name) => !Object.is(settings[name], lastShared[name]))) {
    // Not a spread: V8 gives each frozen spread a hidden class of its own, which makes every read of it slow.
    const entries = SETTING_NAMES.map((name) => [name, settings[name]]);
    lastShared = Object.freeze(Object.fromEntries(entries));
  }
  return lastShared;
}

/** A frozen copy of `base` with the checked `changes`. */
export function mergeSettings(
  call: string,
  space: Space,
  base: BodySettings,
  changes: Partial<BodySettings>,
): BodySettings {
  if (space.dimensions === 2) {
    requireOneOf(call, 'lockPosition', changes.lockPosition ?? false, [true, false, 'x', 'y', 'xy']);
    requireOneOf(call, 'lockRotation', changes.lockRotation ?? false, [true, false]);
  }
  const merged: Record<string, unknown> = { ...base };
  for (const name of SETTING_NAMES) {
    if (changes[name] !== undefined) merged[name] = CHECKS[name](call, name, changes[name]);
  }
  return shareSettings(merged as unknown as BodySettings);
}

/** Rapier's number for a body's groups and mask. */
export function packGroups({ group, mask }: BodySettings): number {
  return ((group << 16) | mask) >>> 0;
}

/** Whether each of two bodies is in a group of the other's mask. */
export function canMeet(one: BodySettings, another: BodySettings): boolean {
  return (one.group & another.mask) !== 0 && (another.group & one.mask) !== 0;
}

export function isLocked(lock: AxisLock, axis: 'x' | 'y' | 'z'): boolean {
  return typeof lock === 'boolean' ? lock : lock.includes(axis);
}
