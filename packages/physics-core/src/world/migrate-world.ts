// Brings worlds that were saved in an earlier layout, or by another build of the solver, into the present form.

import { describeValue, TickworkError } from '@tickwork/core';
import { DEFAULT_SETTINGS, mergeSettings } from '../bodies/body-settings.js';
import { ContactPair } from '../bodies/contact-tracker.js';
import { type BodyRecord, type BodyState, JointRecord, NO_HANDLE } from '../bodies/records.js';
import { addAtRest, MOTION_LENGTH, setInMotion, sleepsIn } from './motions.js';
import { copyData } from './plain-data.js';
import {
  createStandIn,
  invalidWorld,
  LAYOUT,
  loadState,
  type SavedBody,
  type SavedPair,
  type SavedWorld,
} from './saved-world.js';
import type { Simulation } from './simulation.js';
import type { Solver } from './solver.js';

/** The first layout has no number, calls a shape's type its kind, and lists a pair's fields in a row. */
interface FirstLayout
  extends Omit<
    SavedWorld,
    'layout' | 'motions' | 'gliding' | 'jointChanges' | 'stirred' | 'bodies' | 'pairs' | 'ended'
  > {
  layout?: undefined;
  bodies: (Omit<SavedBody, 'state'> & {
    state: Omit<BodyState, 'geometry' | 'glide' | 'leverage'> & {
      geometry: { fit: string | null; parts: { shape: { kind: string }; matrix: number[] }[] };
    };
  })[];
  pairs: number[][];
  ended: number[][];
}

export type StoredWorld = SavedWorld | FirstLayout;

function upgradePair([first, second, firstSerial, secondSerial, colliderPairs, ...flags]: number[]): SavedPair {
  const [isTrigger, isFelt, isAnnounced] = flags.map(Boolean);
  return { first, second, firstSerial, secondSerial, colliderPairs, isTrigger, isFelt, isAnnounced };
}

function upgradeBody({ state, ...body }: FirstLayout['bodies'][number]): SavedBody {
  const { fit, parts } = state.geometry;
  const typed = parts.map(({ shape: { kind, ...sizes }, matrix }) => ({ shape: { type: kind, ...sizes }, matrix }));
  return { ...body, state: { ...state, glide: null, leverage: 1, geometry: { fit, parts: typed } } };
}

/** A world that this build of the solver saved, in the present layout. */
export function upgradeLayout(call: string, stored: StoredWorld): SavedWorld {
  if (stored.layout === LAYOUT) return stored;
  if (stored.layout !== undefined) {
    throw new TickworkError('VERSION_MISMATCH', `${call}: a later Tickwork saved that world. Upgrade to it.`);
  }
  return {
    ...stored,
    layout: LAYOUT,
    motions: null,
    gliding: [],
    jointChanges: [],
    stirred: null,
    bodies: stored.bodies.map(upgradeBody),
    pairs: stored.pairs.map(upgradePair),
    ended: stored.ended.map(upgradePair),
  };
}

/** In seconds. After a step of no time at all, sleeping bodies fall through the floor. */
const INSTANT = 1e-7;

/** Has a new solver find its contacts, in a step that moves nothing. Those that the save has go on without events. */
function findPairs(solver: Solver, bodies: readonly BodyRecord[], saved: readonly SavedPair[]): SavedPair[] {
  const indices = new Map(bodies.map((body, index) => [body, index]));
  const pairs = new Map(saved.map((pair) => [pair.first * bodies.length + pair.second, { ...pair, colliderPairs: 0 }]));
  solver.step(INSTANT, (one, another, began) => {
    const ends = one.state.serial < another.state.serial ? [one, another] : [another, one];
    const [first, second] = ends.map((end) => indices.get(end) as number);
    const { firstSerial, secondSerial, isTrigger, isFelt, isAnnounced } = new ContactPair(ends[0], ends[1]);
    const fresh = { first, second, firstSerial, secondSerial, colliderPairs: 0, isTrigger, isFelt, isAnnounced };
    const pair = pairs.get(first * bodies.length + second) ?? fresh;
    pair.colliderPairs += began ? 1 : -1;
    pairs.set(first * bodies.length + second, pair);
  });
  return [...pairs.values()];
}

/** Puts a saved world's bodies and joints into an empty solver. */
function rebuild(call: string, { solver: like, space }: Simulation, saved: SavedWorld): SavedWorld {
  const bodies = saved.bodies.map(({ name, state }) => {
    const settings = mergeSettings(call, space, DEFAULT_SETTINGS, state.settings);
    return createStandIn(name, loadState({ ...state, settings, leverage: 1 }));
  });
  const inSolver = bodies.filter((body) => body.inSolver);
  const { motions } = saved;
  const isComplete = motions instanceof Float64Array && motions.length === inSolver.length * MOTION_LENGTH;
  if (!isComplete || !motions.every(Number.isFinite)) throw invalidWorld(call);
  const rowOf = (index: number): Float64Array => motions.subarray(index * MOTION_LENGTH, (index + 1) * MOTION_LENGTH);

  const solver = like.createEmpty();
  try {
    solver.setGravity(saved.gravity);
    for (const [index, body] of inSolver.entries()) addAtRest(solver, body, rowOf(index));
    const joints = saved.joints.map((joint) => {
      const other = joint.other === null ? null : bodies[joint.other];
      const record = new JointRecord(bodies[joint.body], other, copyData(joint.description));
      if (joint.handle !== NO_HANDLE) solver.addJoint(record);
      return { ...joint, handle: record.handle, description: record.description };
    });
    // Before any is put to sleep, since a new contact wakes its bodies.
    const pairs = findPairs(solver, bodies, saved.pairs);
    for (const [index, body] of inSolver.entries()) setInMotion(solver, body, rowOf(index));
    for (const [index, body] of inSolver.entries()) if (sleepsIn(rowOf(index))) solver.setSleeping(body, true);
    const states = saved.bodies.map((body, index) => ({ ...body, state: bodies[index].state }));
    const jointChanges = saved.jointChanges.filter((change) => 'add' in change);
    return { ...saved, solver: solver.serialize(), bodies: states, joints, jointChanges, pairs, stirred: null };
  } finally {
    solver.free();
  }
}

/** A world that `version` of the solver saved, as this build would have saved it. It changes nothing. */
export function changeBuild(call: string, simulation: Simulation, stored: StoredWorld, version: unknown): SavedWorld {
  const mismatch = (advice: string): TickworkError =>
    new TickworkError('VERSION_MISMATCH', `${call}: that world was saved by ${describeValue(version)}. ${advice}`);
  const { dimensions } = simulation.space;
  if (!String(version).startsWith(`rapier${dimensions}d`)) throw mismatch(`Pass one of ${dimensions} dimensions.`);
  if (stored.layout === undefined) {
    throw mismatch("It holds only that build's own bytes, so open it with that build and save it again.");
  }
  return rebuild(call, simulation, upgradeLayout(call, stored));
}
