import type { SceneNode } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Fields, isFields } from '../format.js';
import { type Attachment, type Reading, replacing, type ScenePhysics, type Writing } from './attachment.js';

interface StoredJoint {
  readonly body: unknown;
  readonly other: { readonly node: SceneNode } | null;
  readonly disposed: boolean;
  dispose(): void;
  getOptions(): Fields;
  setLimits(limits: never, axis?: never): unknown;
  setMotor(motor: never, axis?: never): unknown;
}

interface StoredBody {
  readonly joints: readonly StoredJoint[];
  getOptions(): Fields;
}

interface Frame {
  position?: number[];
  rotation?: number[];
}

const bodyOf = (node: SceneNode, physics: ScenePhysics | null): StoredBody | null =>
  (physics?.getBody(node) as StoredBody | null) ?? null;

function attachBody(field: 'body' | 'character', add: 'addBody' | 'addCharacter'): Attachment {
  function read(node: SceneNode, { physics }: Reading): unknown {
    const body = bodyOf(node, physics);
    return body && 'jump' in body === (field === 'character') ? body.getOptions() : undefined;
  }
  const write: Attachment['write'] = (node, options, { physics }) => physics[add](node, options);
  return { field, isPhysics: true, read, readChanges: replacing(read), write };
}

export const CHARACTER: Attachment = /* @__PURE__ */ attachBody('character', 'addCharacter');
export const BODY: Attachment = /* @__PURE__ */ attachBody('body', 'addBody');

const isIdentity = (matrix: number[]): boolean => mat4.equals(matrix, mat4.identity([]));

/** From the space of one matrix to that of another. A space that is scaled to nothing counts as the world. */
export const between = (from: number[], to: number[]): number[] =>
  mat4.multiply([], mat4.invert([], to) ?? mat4.identity([]), from) as number[];

/** What moves things from where one matrix puts them to where another does. */
export const moveFrom = (before: number[], after: number[]): number[] =>
  mat4.multiply([], after, mat4.invert([], before) ?? mat4.identity([])) as number[];

const turnOf = (matrix: number[]): number[] => quat.normalize([], mat4.getRotation([], matrix)) as number[];
const tidy = (values: ArrayLike<number>): number[] => Array.from(values, (value) => Number(value.toFixed(9)) + 0);
const isNumbers = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length >= 2 && value.every(Number.isFinite);

function moveFrame({ position = [0, 0, 0], rotation = [0, 0, 0, 1] }: Frame, matrix: number[]): Frame {
  const moved = tidy(vec3.transformMat4([], position, matrix));
  const turned = tidy(quat.multiply([], turnOf(matrix), rotation));
  // A rotation has two quaternions, and a file must not change from one to the other.
  const sign = Math.sign([...turned].reverse().find((part) => part !== 0) ?? 1);
  return {
    ...(moved.some((part) => part !== 0) && { position: moved }),
    ...(turned[3] * sign !== 1 && { rotation: turned.map((part) => part * sign + 0) }),
  };
}

/** Moves all that a joint's options give in the world's space. What is malformed is left for `addJoint` to refuse. */
function moveJoint(joint: Fields, matrix: number[]): Fields {
  const moved = { ...joint };
  const change = (name: string, transform: (vector: number[]) => ArrayLike<number>): void => {
    const value = moved[name];
    if (isNumbers(value)) moved[name] = tidy(transform([value[0], value[1], value[2] ?? 0])).slice(0, value.length);
  };
  for (const name of ['anchor', 'otherAnchor']) change(name, (point) => vec3.transformMat4([], point, matrix));
  if (joint.type === 'spherical' && !joint.frames) moved.axis ??= [1, 0, 0];
  change('axis', (axis) => vec3.transformQuat([], axis, turnOf(matrix)));
  const { frames } = joint;
  if (!joint.to && Array.isArray(frames) && frames.length === 2 && isFields(frames[1]))
    moved.frames = [frames[0], moveFrame(frames[1], matrix)];
  return moved;
}

function listJoints(node: SceneNode, physics: ScenePhysics | null): Fields[] {
  const body = bodyOf(node, physics);
  const own = body?.joints.filter((joint) => joint.body === body) ?? [];
  return own.map((joint) => ({ to: joint.other?.node, ...joint.getOptions() }));
}

function readJoints(node: SceneNode, { physics, toFile }: Reading): Fields[] | undefined {
  const joints = listJoints(node, physics).map((joint) => (isIdentity(toFile) ? joint : moveJoint(joint, toFile)));
  return joints.length > 0 ? joints : undefined;
}

function addJoint(node: SceneNode, { to, drives, ...options }: Fields, physics: ScenePhysics): StoredJoint {
  const other = to ? physics.getBody(to as SceneNode) : null;
  if (to && !other) throw new TypeError('what a joint leads "to" is no node with a body.');
  const joint = physics.addJoint(physics.getBody(node) as never, other as never, options as never) as StoredJoint;
  for (const [index, drive] of ((drives ?? []) as unknown[]).entries()) {
    const { limits = null, motor = null } = isFields(drive) ? drive : {};
    joint.setLimits(limits as never, 'xyz'[index] as never);
    joint.setMotor(motor as never, 'xyz'[index] as never);
  }
  return joint;
}

/** An instance may still be moved, or get a parent, before it enters a scene. Its joints to the world go with it. */
function followUntilEntry(node: SceneNode, joints: StoredJoint[], { physics, toWorld }: Writing): void {
  const before = toWorld();
  node.onEnter.once(() => {
    const move = moveFrom(before, toWorld());
    if (isIdentity(move)) return;
    for (const joint of joints.filter(({ disposed }) => !disposed)) {
      addJoint(node, moveJoint(joint.getOptions(), move), physics);
      joint.dispose();
    }
  });
}

export const JOINTS: Attachment = {
  field: 'joints',
  isPhysics: true,
  read: readJoints,
  readChanges(node, twin, reading): unknown {
    const [live, fresh] = [
      [node, twin.liveRoot],
      [twin.node, twin.root],
    ].map(([each, root]) => {
      const joints = listJoints(each, reading.physics);
      if (joints.every(({ to }) => to)) return joints;
      // A joint to the world is as its file has it only while its body is, since an inner prefab takes its own along.
      const toRoot = between(mat4.identity([]) as number[], root.getWorldMatrix());
      const pose = tidy(between(each.getWorldMatrix(), root.getWorldMatrix()));
      return [pose, joints.map((joint) => moveJoint(joint, toRoot))];
    });
    return reading.isSame(live, fresh) ? undefined : (readJoints(node, reading) ?? null);
  },
  write(node, joints: Fields[], writing): void {
    const matrix = writing.toWorld();
    const made = joints.map((joint) =>
      addJoint(node, isIdentity(matrix) ? joint : moveJoint(joint, matrix), writing.physics),
    );
    const pinned = made.filter(({ other }) => !other);
    if (pinned.length > 0 && !node.inScene) followUntilEntry(node, pinned, writing);
  },
};
