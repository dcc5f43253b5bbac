// Takes a world back to an image, once its nodes are back. Bodies that are as they were are left alone.

import type { SceneNode } from '@tickwork/scene';
import { type BodyRecord, forgetSolver, type JointRecord } from '../bodies/records.js';
import { createMotion } from '../character/character-state.js';
import { copyData, copyState, isSameData, isSameState } from './plain-data.js';
import type { Simulation } from './simulation.js';
import type { Solver } from './solver.js';
import type { BodyImage, WorldImage } from './world-image.js';

/** What whoever restores a world knows of nodes that the world's own state leaves out. */
export interface RestoreContext {
  /** Whether a node is part of the game's set-up, but was not in that of the older game that wrote the file. */
  isNew?(node: SceneNode): boolean;
  /** Whether the snapshot knows where a node was, and has put it back. */
  isPlaced?(node: SceneNode): boolean;
}

const velocity = /* @__PURE__ */ new Float64Array(6);

const lives = ({ body, life }: BodyImage): boolean => life !== 'disposed' && !body.node.disposed;

/** What becomes of the bodies that an image lacks. */
interface Strangers {
  /** A newer version of the game set them up, so they enter the restored world as they are now. */
  added: Set<BodyRecord>;
  /** Their nodes were scenery then. */
  scenery: BodyRecord[];
}

function dealWithStrangers(
  simulation: Simulation,
  { bodies, births }: WorldImage,
  known: Set<BodyRecord>,
  context: RestoreContext,
): Strangers {
  const strangers: Strangers = { added: new Set(), scenery: [] };
  let knownNodes: Set<SceneNode> | undefined;
  for (const body of simulation.byNode.values()) {
    if (known.has(body)) continue;
    const { node, state } = body;
    knownNodes ??= new Set(bodies.filter(lives).map((image) => image.body.node));
    const isYounger = !knownNodes.has(node) && body.birth > (births ?? 0);
    const isPlaced = context.isPlaced?.(node) ?? false;
    if (isYounger && node.inScene && context.isNew?.(node)) {
      strangers.added.add(body);
      if (body.isPresent && body.movesItself && state.character === null) {
        simulation.solver.readVelocity(body, velocity);
        state.launch = [...velocity];
      }
    } else if (isYounger && !node.inScene && (births === null || !isPlaced)) {
      // It does no harm out there, and a pool may want it. A file also leaves out bodies that were about to be freed.
      if (body.inSolver && state.character) state.character.motion = createMotion();
    } else {
      if (isYounger && node.inScene && !isPlaced) strangers.scenery.push(body);
      simulation.detach(body);
    }
  }
  for (const body of simulation.inSolver.values()) {
    if (known.has(body)) continue;
    forgetSolver(body.state);
    if (!body.disposed) simulation.refresh(body);
  }
  return strangers;
}

function restoreBodies(simulation: Simulation, bodies: readonly BodyImage[]): void {
  const { solver, inSolver, characters } = simulation;
  // First, because a node may have had one body then and have another now.
  for (const image of bodies) if (!lives(image)) simulation.detach(image.body);
  for (const image of bodies) {
    const { body, state } = image;
    const hasChanged = !isSameState(body.state, state);
    if (hasChanged) Object.assign(body.state, copyState(state));
    body.image = image;
    if (body.disposed && lives(image)) simulation.attach(body);
    else if (hasChanged && !body.disposed) simulation.refresh(body);
    if (!body.inSolver) continue;
    solver.adopt(body);
    inSolver.set(state.serial, body);
    if (state.character !== null) characters.add(body);
  }
}

function restoreJoints(
  simulation: Simulation,
  image: WorldImage,
  known: Set<BodyRecord>,
  added: Set<BodyRecord>,
): void {
  const isUnknown = (end: BodyRecord | null): boolean => end === null || !known.has(end);
  const isLive = ({ body, other }: JointRecord): boolean => !body.disposed && !other?.disposed;
  // Those of a level that waits for its turn, and those of a body that a newer version of the game added.
  const kept = [...simulation.joints.all].filter(
    ({ body, other }) => (isUnknown(body) && isUnknown(other)) || added.has(body) || added.has(other as BodyRecord),
  );
  simulation.joints.clear();
  for (const jointImage of image.joints) {
    const { joint, handle, description } = jointImage;
    if (!isLive(joint)) continue;
    if (!isSameData(joint.description, description)) joint.description = copyData(description);
    joint.handle = handle;
    joint.image = jointImage;
    simulation.joints.attach(joint);
  }
  for (const joint of kept) if (isLive(joint)) simulation.joints.attach(joint);
  simulation.joints.changes = [...image.jointChanges];
}

/** @param solver One that was made from the image's bytes. The world takes it over. */
export function restoreWorld(simulation: Simulation, image: WorldImage, solver: Solver, context: RestoreContext): void {
  const known = new Set<BodyRecord>();
  for (const { body } of image.bodies) known.add(body);
  const { added, scenery } = dealWithStrangers(simulation, image, known, context);

  simulation.replaceSolver(solver);
  simulation.gravity = image.gravity;
  simulation.nextSerial = image.nextSerial;
  simulation.firstNewSerial = image.firstNewSerial;
  restoreBodies(simulation, image.bodies);
  if (image.stirred) solver.setStirred(image.stirred);
  restoreJoints(simulation, image, known, added);
  simulation.contacts.restore(image.contacts);
  simulation.glides.restore(image.gliding);
  for (const body of image.unsettled) simulation.unsettled.add(body);
  for (const body of image.displaced) simulation.displaced.add(body);
  for (const body of image.forced) simulation.forced.add(body);

  // A listener may have undone the placing of a node.
  for (const { body } of image.bodies) if (body.isPresent && !body.node.inScene) simulation.leave(body);
  for (const body of added) simulation.followSoon(body);
  for (const { node, home } of scenery) {
    node.setPosition(home[0], home[1], home[2]).setRotation(home[3], home[4], home[5], home[6]);
  }
}
