// A world as data and references to nodes, for files and other processes. Bodies are found again by their nodes.

import { TickworkError } from '@tickwork/core';
import { SceneNode } from '@tickwork/scene';
import { shareSettings } from '../bodies/body-settings.js';
import { ContactPair, type ContactsImage, packContact, unpackContact } from '../bodies/contact-tracker.js';
import {
  BodyRecord,
  type BodyState,
  createBodyState,
  JointRecord,
  NO_HANDLE,
  recordsByFacade,
} from '../bodies/records.js';
import type { JointDescription } from '../joints/joint-description.js';
import { readMotions } from './motions.js';
import { copyData, copyState } from './plain-data.js';
import type { Simulation } from './simulation.js';
import type { Solver } from './solver.js';
import type { BodyImage, JointImage, WorldImage } from './world-image.js';

/** A reference that a snapshot may fail to bring back, and then makes null. */
type Optional<Target extends object> = WeakRef<Target> | null;

export interface SavedBody {
  facade: Optional<object>;
  node: SceneNode | Optional<SceneNode>;
  name: string;
  disposed: boolean;
  state: BodyState;
}

export interface SavedJoint {
  facade: Optional<object>;
  body: number;
  other: number | null;
  handle: number;
  description: JointDescription;
}

export interface SavedPair {
  first: number;
  second: number;
  firstSerial: number;
  secondSerial: number;
  colliderPairs: number;
  isTrigger: boolean;
  isFelt: boolean;
  isAnnounced: boolean;
}

export const LAYOUT = 2;

/** Bodies are named by their index in `bodies`. */
export interface SavedWorld {
  layout: typeof LAYOUT;
  /** The solver's own bytes, with which the same build goes on exactly. */
  solver: Uint8Array;
  /** What another build needs in their place. Null if the world was saved without. */
  motions: Float64Array | null;
  gravity: number[];
  nextSerial: number;
  firstNewSerial: number;
  bodies: SavedBody[];
  joints: SavedJoint[];
  /** Each is the index of a joint to add, or the solver's handle of one to remove. */
  jointChanges: ({ add: number } | { remove: number })[];
  pairs: SavedPair[];
  ended: SavedPair[];
  unsettled: number[];
  displaced: number[];
  forced: number[];
  stirred: number[] | null;
  gliding: [body: number, age: number][];
}

export function invalidWorld(call: string, cause?: unknown): TickworkError {
  return new TickworkError('INVALID_SNAPSHOT', `${call}: that is no saved world. Pass an intact one.`, { cause });
}

/** A file treats a doomed body as gone, so that it is the same before and after the flush that frees it. */
const isGone = ({ life }: BodyImage): boolean => life === 'doomed' || life === 'disposed';

/** @param solver One that is as the image's bytes have it. */
export function saveWorld(image: WorldImage, solver: Solver): SavedWorld {
  const images = new Map(image.bodies.map((bodyImage) => [bodyImage.body, bodyImage]));
  const indices = new Map<BodyRecord, number>();
  const indexOf = (body: BodyRecord): number => {
    if (!indices.has(body)) indices.set(body, indices.size);
    return indices.get(body) as number;
  };
  const isLive = (body: BodyRecord | null): boolean => body === null || !isGone(images.get(body) as BodyImage);
  const savePair = (pair: ContactPair, packed: number): SavedPair => {
    const { firstSerial, secondSerial, isTrigger } = pair;
    const ends = { first: indexOf(pair.first), second: indexOf(pair.second), firstSerial, secondSerial };
    return unpackContact(packed, { ...ends, colliderPairs: 0, isTrigger, isFelt: false, isAnnounced: false });
  };
  for (const { body, state } of image.bodies) if (state.handle !== NO_HANDLE || isLive(body)) indexOf(body);
  const joints = image.joints.filter(({ joint }) => isLive(joint.body) && isLive(joint.other));
  const jointIndices = new Map(joints.map(({ joint }, index) => [joint, index]));

  return {
    layout: LAYOUT,
    solver: image.solver,
    motions: readMotions(solver, image.bodies),
    gravity: image.gravity,
    nextSerial: image.nextSerial,
    firstNewSerial: image.firstNewSerial,
    // Their order in memory depends on earlier restores.
    pairs: image.contacts.pairs
      .map((pair, index) => savePair(pair, image.contacts.packed[index]))
      .sort((one, another) => one.first - another.first || one.second - another.second),
    ended: image.contacts.ended.map((pair) => savePair(pair, 0)),
    unsettled: image.unsettled.map(indexOf),
    displaced: image.displaced.map(indexOf),
    forced: image.forced.map(indexOf),
    stirred: image.stirred?.map(indexOf) ?? null,
    gliding: image.gliding.map(([body, age]) => [indexOf(body), age]),
    jointChanges: image.jointChanges.flatMap((change): SavedWorld['jointChanges'] => {
      if (typeof change === 'number') return [{ remove: change }];
      const add = jointIndices.get(change);
      return add === undefined ? [] : [{ add }];
    }),
    // Before the joints, since format 1 numbers objects in the order in which they are mentioned.
    bodies: [...indices.keys()].map((body) => {
      const { node } = body;
      const { state, life } = images.get(body) ?? imageOfDeparted(body);
      return {
        facade: new WeakRef(body.facade),
        node: life === 'inScene' ? node : life === 'waiting' ? new WeakRef(node) : null,
        name: node.name,
        disposed: life === 'disposed',
        state,
      };
    }),
    joints: joints.map(({ joint, handle, description }) => ({
      facade: new WeakRef(joint.facade),
      body: indexOf(joint.body),
      other: joint.other && indexOf(joint.other),
      handle,
      description,
    })),
  };
}

/** Only an event that is due still speaks of such a body. */
function imageOfDeparted(body: BodyRecord): BodyImage {
  const { settings, character } = body.state;
  const state = { ...createBodyState(settings, { fit: null, parts: [] }), character: copyData(character) };
  return { body, state, life: 'disposed' };
}

/** A record for what a solver, or an event that is due, says of a node that is gone for good. */
export function createStandIn(name: string, state: BodyState): BodyRecord {
  const node = new SceneNode({ name });
  const body = new BodyRecord(node, state);
  body.disposed = true;
  node.dispose();
  return body;
}

/** A state that shares only what never changes with the one that was saved. */
export function loadState(saved: BodyState): BodyState {
  const settings = shareSettings(saved.settings);
  return Object.assign(createBodyState(settings, saved.geometry), copyState(saved), { settings });
}

const originalOf = ({ facade }: SavedBody | SavedJoint): unknown => recordsByFacade.get(facade?.deref() as object);

/**
 * The record to load a body into: the one it had, so that its listeners stay, or else the one its node has now.
 * @param claimed Those that other bodies have. A node may have had a new body while its last was still in the solver.
 */
function findBody(saved: SavedBody, state: BodyState, simulation: Simulation, claimed: Set<unknown>): BodyRecord {
  const original = originalOf(saved) as BodyRecord | undefined;
  const node = (saved.node instanceof WeakRef ? saved.node.deref() : saved.node) ?? original?.node;
  if (!node) return createStandIn(saved.name, copyState(state));
  const fits = (body: BodyRecord | undefined): body is BodyRecord =>
    body?.node === node && (body.state.character === null) === (state.character === null);
  if (fits(original)) return original;
  const present = simulation.byNode.get(node);
  if (fits(present) && !claimed.has(present)) return present;
  return Object.assign(new BodyRecord(node, loadState(state)), { disposed: true });
}

/** Likewise for a joint. Without its own record it takes the first unclaimed one of its type between its bodies. */
function findJoints(saved: readonly SavedJoint[], bodies: readonly BodyImage[]): JointImage[] {
  const originals = saved.map(originalOf) as (JointRecord | undefined)[];
  const claimed = new Set(originals);
  return saved.map(({ handle, description, ...ends }, index) => {
    const { body } = bodies[ends.body];
    const other = ends.other === null ? null : bodies[ends.other].body;
    const fits = (joint: JointRecord | undefined): joint is JointRecord =>
      joint?.body === body && joint.other === other && joint.description.type === description.type;
    const original = originals[index];
    const fewest = other && other.joints.length < body.joints.length ? other.joints : body.joints;
    const joint = fits(original)
      ? original
      : (fewest.find((candidate) => !claimed.has(candidate) && fits(candidate)) ??
        new JointRecord(body, other, copyData(description)));
    claimed.add(joint);
    return { joint, handle, description };
  });
}

function loadContacts(saved: SavedWorld, bodyAt: (index: number) => BodyRecord): ContactsImage {
  const loadPair = ({ first, second, firstSerial, secondSerial, isTrigger }: SavedPair): ContactPair =>
    Object.assign(new ContactPair(bodyAt(first), bodyAt(second)), { firstSerial, secondSerial, isTrigger });
  return {
    pairs: saved.pairs.map(loadPair),
    packed: Int32Array.from(saved.pairs, packContact),
    ended: saved.ended.map(loadPair),
  };
}

/** Matches a saved world with the records of a live one, and changes neither. */
export function toImage(simulation: Simulation, saved: SavedWorld): WorldImage {
  const claimed = new Set(saved.bodies.map(originalOf));
  const bodies: BodyImage[] = new Array(saved.bodies.length);
  const taken = new Set<BodyRecord>();
  // A level that is opened again has the ids of the copy before it, whose bodies may still be in the solver. So those
  // that have a node choose first.
  for (const hasNode of [true, false]) {
    for (const [index, savedBody] of saved.bodies.entries()) {
      if ((savedBody.node !== null) !== hasNode) continue;
      const state = loadState(savedBody.state);
      let body = findBody(savedBody, state, simulation, claimed);
      if (taken.has(body)) body = createStandIn(savedBody.name, copyState(state));
      taken.add(body);
      simulation.giveFacade(body);
      bodies[index] = {
        body,
        state,
        life: savedBody.disposed ? 'disposed' : body.node.inScene ? 'inScene' : 'waiting',
      };
    }
  }
  const bodyAt = (index: number): BodyRecord => bodies[index].body;
  const joints = findJoints(saved.joints, bodies);
  return {
    solver: saved.solver,
    gravity: [...saved.gravity],
    nextSerial: saved.nextSerial,
    firstNewSerial: saved.firstNewSerial,
    births: null,
    bodies,
    joints,
    jointChanges: saved.jointChanges.map((change) => ('add' in change ? joints[change.add].joint : change.remove)),
    contacts: loadContacts(saved, bodyAt),
    unsettled: saved.unsettled.map(bodyAt),
    displaced: saved.displaced.map(bodyAt),
    forced: saved.forced.map(bodyAt),
    stirred: saved.stirred?.map(bodyAt) ?? null,
    gliding: saved.gliding.map(([body, age]) => [bodyAt(body), age]),
  };
}

/** A solver from a saved world's bytes. It throws if they are unreadable, or lack a handle that the rest names. */
export function openSolver(call: string, like: Solver, { solver, bodies, joints }: SavedWorld): Solver {
  const states = bodies.map(({ state }) => state).filter(({ handle }) => handle !== NO_HANDLE);
  const handles = joints.map(({ handle }) => handle).filter((handle) => handle !== NO_HANDLE);
  const opened = solver instanceof Uint8Array && like.deserialize(solver, states, handles);
  if (opened) return opened;
  throw invalidWorld(call);
}
