// A world as a part of a snapshot. The solver's own bytes hold contacts, islands and free handles, all of which affect
// later steps; the rest ties its handles to nodes. Whoever loads a state has put those nodes back first.

import { TickworkError } from '@tickwork/core';
import { SceneNode } from '@tickwork/scene';
import { SETTING_NAMES, shareSettings } from '../bodies/body-settings.js';
import { ContactPair } from '../bodies/contact-tracker.js';
import {
  BodyRecord,
  type BodyState,
  createBodyState,
  JointRecord,
  NO_HANDLE,
  recordsByFacade,
} from '../bodies/records.js';
import type { Geometry } from '../colliders/geometry.js';
import { isUnheld } from '../nodes/is-unheld.js';
import { Pose } from '../nodes/pose.js';
import type { Simulation } from './simulation.js';

/** What a world offers to `@tickwork/replay`, which is meant to be its only caller. */
export interface WorldState {
  /** Names the solver build, whose snapshots no other build can read. */
  readonly version: string;
  /** Colliders are fitted to the meshes below bodies, so those are state too. */
  readonly includesDescendants: true;
  /** The state as data and references to nodes. It shares live data, so it must be copied before the next change. */
  save(): unknown;
  /** Takes over a copy of a saved state, whose nodes are back in their places. */
  load(saved: unknown): void;
  /** Adds all that is simulated to a checksum. */
  hash(checksum: { add(value: unknown): void }): void;
}

/** A reference that a snapshot may fail to bring back, and then makes null. */
type Optional<Target extends object> = WeakRef<Target> | null;

/** Version 1 of the file format calls a shape's type its kind. */
interface SavedGeometry extends Omit<Geometry, 'parts'> {
  parts: { shape: { kind: string }; matrix: number[] }[];
}

interface SavedBody {
  facade: Optional<object>;
  node: SceneNode | Optional<SceneNode>;
  name: string;
  disposed: boolean;
  state: Omit<BodyState, 'geometry'> & { geometry: SavedGeometry };
}

interface SavedJoint {
  facade: Optional<object>;
  body: number;
  other: number | null;
  handle: number;
  description: JointRecord['description'];
}

type SavedPair = [first: number, second: number, firstSerial: number, secondSerial: number, ...counts: number[]];

/** Bodies are named by their index in `bodies`. */
interface SavedWorld {
  solver: Uint8Array;
  gravity: number[];
  nextSerial: number;
  firstNewSerial: number;
  bodies: SavedBody[];
  joints: SavedJoint[];
  pairs: SavedPair[];
  ended: SavedPair[];
  unsettled: number[];
  displaced: number[];
  forced: number[];
}

const BODY_SETS = ['unsettled', 'displaced', 'forced'] as const;

/** Whether the next flush frees a body. A snapshot treats it as gone, so that it is the same before and after. */
function isDoomed(body: BodyRecord): boolean {
  return body.disposed || (body.hasBeenInScene && !body.node.inScene && isUnheld(body.node));
}

function saveBodyState(state: BodyState): SavedBody['state'] {
  const { fit, parts } = state.geometry;
  const saved = parts.map(({ shape: { type, ...sizes }, matrix }) => ({ shape: { kind: type, ...sizes }, matrix }));
  return { ...state, geometry: { fit, parts: saved } };
}

function loadBodyState(saved: SavedBody['state']): BodyState {
  const { fit, parts } = saved.geometry;
  const loaded = parts.map(({ shape: { kind, ...sizes }, matrix }) => ({ shape: { type: kind, ...sizes }, matrix }));
  const [settings, geometry] = [shareSettings(saved.settings), { fit, parts: loaded }];
  return Object.assign(createBodyState(settings, geometry), saved, { settings, geometry });
}

export function saveWorld(simulation: Simulation): SavedWorld {
  const indices = new Map<BodyRecord, number>();
  const indexOf = (body: BodyRecord): number => {
    if (!indices.has(body)) indices.set(body, indices.size);
    return indices.get(body) as number;
  };
  const savePair = (pair: ContactPair): SavedPair => [
    indexOf(pair.first),
    indexOf(pair.second),
    pair.firstSerial,
    pair.secondSerial,
    ...[pair.colliderPairs, pair.isTrigger, pair.isFelt, pair.isAnnounced].map(Number),
  ];
  for (const body of simulation.inSolver.values()) indexOf(body);
  for (const body of simulation.byNode.values()) if (!isDoomed(body)) indexOf(body);

  return {
    solver: simulation.solver.serialize(),
    gravity: simulation.gravity,
    nextSerial: simulation.nextSerial,
    firstNewSerial: simulation.firstNewSerial,
    pairs: [...simulation.contacts.pairs].map(savePair),
    ended: simulation.contacts.ended.map(savePair),
    unsettled: [...simulation.unsettled].map(indexOf),
    displaced: [...simulation.displaced].map(indexOf),
    forced: [...simulation.forced].map(indexOf),
    bodies: [...indices.keys()].map((body) => {
      const { node, disposed, state } = body;
      const reference = isDoomed(body) ? null : node.inScene ? node : new WeakRef(node);
      return {
        facade: new WeakRef(body.facade),
        node: reference,
        name: node.name,
        disposed,
        state: saveBodyState(state),
      };
    }),
    joints: [...simulation.joints.all]
      .filter(({ body, other }) => !isDoomed(body) && !(other && isDoomed(other)))
      .map(({ facade, body, other, handle, description }) => ({
        facade: new WeakRef(facade),
        body: indexOf(body),
        other: other && indexOf(other),
        handle,
        description,
      })),
  };
}

/** The record to load a body into: the one it had, so that its listeners stay, or else the one its node has now. */
function findBody(saved: SavedBody, state: BodyState, simulation: Simulation): BodyRecord {
  const original = recordsByFacade.get(saved.facade?.deref() as object) as BodyRecord | undefined;
  const node = (saved.node instanceof WeakRef ? saved.node.deref() : saved.node) ?? original?.node;
  const fits = (body: BodyRecord | undefined): boolean =>
    body?.node === node && (body?.state.character === null) === (state.character === null);
  const body = node && [original, simulation.byNode.get(node)].find(fits);
  if (body) return body;
  if (node) return new BodyRecord(node, state);
  // Its node is gone for good, but the solver or an event that is due may still speak of it.
  const standIn = new SceneNode({ name: saved.name });
  standIn.dispose();
  return new BodyRecord(standIn, state);
}

function loadJoints(simulation: Simulation, saved: SavedWorld, bodies: BodyRecord[], current: JointRecord[]): void {
  const originals = saved.joints.map(
    ({ facade }) => recordsByFacade.get(facade?.deref() as object) as JointRecord | undefined,
  );
  const claimed = new Set(originals);
  const spare = new Map<BodyRecord, JointRecord[]>();
  for (const joint of current) {
    if (!claimed.has(joint)) spare.set(joint.body, [...(spare.get(joint.body) ?? []), joint]);
  }
  saved.joints.forEach(({ description, handle, ...ends }, index) => {
    const body = bodies[ends.body];
    const other = ends.other === null ? null : bodies[ends.other];
    if (body.disposed || other?.disposed) return;
    const fits = (joint: JointRecord | undefined): boolean =>
      !!joint?.disposed && joint.body === body && joint.other === other && joint.description.type === description.type;
    const joint =
      [originals[index], ...(spare.get(body) ?? [])].find(fits) ?? new JointRecord(body, other, description);
    Object.assign(joint, { description, handle });
    simulation.joints.attach(joint);
  });

  // Joints between bodies that the snapshot knows nothing of, such as those of a level that waits for its turn.
  const known = new Set(bodies);
  const isBystander = (end: BodyRecord | null): boolean => end === null || (!known.has(end) && !end.disposed);
  for (const joint of current) if (isBystander(joint.body) && isBystander(joint.other)) simulation.joints.attach(joint);
}

export function loadWorld(simulation: Simulation, saved: SavedWorld): void {
  const isWorld = saved?.solver instanceof Uint8Array;
  const states = isWorld ? saved.bodies.map(({ state }) => loadBodyState(state)) : [];
  const solver =
    isWorld &&
    simulation.solver.deserialize(
      saved.solver,
      states.filter(({ handle }) => handle !== NO_HANDLE),
      saved.joints.map(({ handle }) => handle).filter((handle) => handle !== NO_HANDLE),
    );
  if (!solver) {
    const call = `${simulation.space.worldName}.state.load`;
    throw new TickworkError('INVALID_SNAPSHOT', `${call}: that is no saved world. Pass an intact one.`);
  }
  const bodies = saved.bodies.map((body, index) => findBody(body, states[index], simulation));
  const known = new Set(bodies);
  const newer = [...simulation.byNode.values()].filter((body) => !known.has(body));
  const currentJoints = [...simulation.joints.all];

  simulation.clear();
  simulation.solver.free();
  simulation.solver = solver;
  Object.assign(simulation, {
    gravity: saved.gravity,
    nextSerial: saved.nextSerial,
    firstNewSerial: saved.firstNewSerial,
  });
  bodies.forEach((body, index) => {
    body.state = states[index];
    body.disposed = true;
    simulation.giveFacade(body);
    if (!saved.bodies[index].disposed && !body.node.disposed) simulation.attach(body);
    if (!body.inSolver) return;
    solver.adopt(body);
    simulation.inSolver.set(body.state.serial, body);
    if (body.state.character !== null) simulation.characters.add(body);
  });
  for (const name of BODY_SETS) for (const index of saved[name]) simulation[name].add(bodies[index]);

  const loadPair = ([first, second, firstSerial, secondSerial, colliderPairs, ...flags]: SavedPair): ContactPair => {
    const [isTrigger, isFelt, isAnnounced] = flags.map(Boolean);
    const values = { firstSerial, secondSerial, colliderPairs, isTrigger, isFelt, isAnnounced };
    return Object.assign(new ContactPair(bodies[first], bodies[second]), values);
  };
  for (const pair of saved.pairs) simulation.contacts.add(loadPair(pair));
  simulation.contacts.ended = saved.ended.map(loadPair);

  // A listener may have undone the placing of a node.
  for (const body of bodies) if (body.isPresent && !body.node.inScene) simulation.leave(body);

  // A newer body out of the scene does no harm, and a pool may want it. One in the scene was given to older scenery.
  const scenery = newer.filter(({ node }) => node.inScene && !simulation.byNode.has(node));
  for (const body of newer) if (!body.node.inScene && !simulation.byNode.has(body.node)) simulation.attach(body);
  loadJoints(simulation, saved, bodies, currentJoints);
  for (const { node, home } of scenery) {
    node.setPosition(home[0], home[1], home[2]).setRotation(home[3], home[4], home[5], home[6]);
  }
}

const pose = /* @__PURE__ */ new Pose();
const velocity = /* @__PURE__ */ new Float64Array(6);

export function hashWorld(simulation: Simulation, checksum: { add(value: unknown): void }): void {
  const { solver } = simulation;
  checksum.add(simulation.gravity);
  for (const body of simulation.inSolver.values()) {
    if (!body.isPresent) continue;
    solver.readTarget(body, pose);
    solver.readVelocity(body, velocity);
    checksum.add(pose.position);
    checksum.add(pose.rotation);
    checksum.add(velocity);
    checksum.add(solver.isSleeping(body));
    checksum.add(simulation.forced.has(body));
    checksum.add(body.state.character?.motion);
    const { settings } = body.state;
    for (const name of SETTING_NAMES) checksum.add(settings[name]);
    for (const joint of body.joints) if (joint.body === body && joint.hasBothEnds) checksum.add(joint.description);
  }
}
