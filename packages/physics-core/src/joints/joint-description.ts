import { refuseArgument, requireOneOf, requireOptions, TickworkError } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { withoutDefaults } from '../bodies/describe-body.js';
import { type Pose, pointToLocal } from '../nodes/pose.js';
import { LARGEST, readVector, requireNumber } from '../solver-numbers.js';
import { readDirection, type Space } from '../space.js';
import type { JointFrame, JointLimits, JointMotor, SpringJointOptions } from './joint-options.js';

export type AnyJointType = 'fixed' | 'revolute' | 'prismatic' | 'spherical' | 'rope' | 'spring';

export interface AnyJointOptions extends Partial<Omit<SpringJointOptions, 'type'>> {
  type: AnyJointType;
  axis?: ReadonlyNumberArray;
  limits?: JointLimits;
  motor?: JointMotor;
}

/** A joint as plain data, in the spaces of its bodies. */
export interface JointDescription {
  type: AnyJointType;
  anchor: number[];
  otherAnchor: number[];
  /** Quaternions from the joint's own axes to each body's. */
  axes: number[];
  otherAxes: number[];
  collide: boolean;
  length: number;
  stiffness: number;
  damping: number;
  /** One entry for each axis that can have them. */
  limits: (JointLimits | null)[];
  motors: (Required<JointMotor> | null)[];
  /** For each axis of a joint that turns far: the half of its range that it is in, whether its goal is far off, and the speed that its motor is held to. */
  steering?: { side: number; isOnLeg: boolean; speed?: number }[];
}

/** The options that only some types of joint take, for the types that are the same in 2D and 3D. */
export const COMMON_JOINTS = {
  fixed: [],
  prismatic: ['axis', 'limits', 'motor'],
  rope: ['otherAnchor', 'length'],
  spring: ['otherAnchor', 'length', 'stiffness', 'damping'],
};

const FREE_AXES: Partial<Record<AnyJointType, number>> = { revolute: 1, prismatic: 1, spherical: 3 };

export function readLimits(call: string, type: AnyJointType, limits: JointLimits): JointLimits {
  const widest = type === 'prismatic' ? LARGEST : Math.PI;
  const [least, most] = readVector(call, 'limits', limits, [0, 0]);
  return [
    requireNumber(call, 'the lower limit', least, -widest, widest),
    requireNumber(call, 'the upper limit', most, least, widest),
  ];
}

export function readMotor(call: string, motor: JointMotor): Required<JointMotor> {
  const names = ['velocity', 'position', 'stiffness', 'damping', 'maxForce'];
  const { velocity = 0, position, maxForce = LARGEST } = requireOptions(call, motor, names);
  const stiffness = requireNumber(call, 'stiffness', motor.stiffness ?? (position === undefined ? 0 : 400), 0);
  return {
    velocity: requireNumber(call, 'velocity', velocity),
    position: requireNumber(call, 'position', position ?? 0),
    stiffness,
    damping: requireNumber(call, 'damping', motor.damping ?? (stiffness > 0 ? 2 * Math.sqrt(stiffness) : 1000), 0),
    maxForce: requireNumber(call, 'maxForce', Math.min(maxForce, LARGEST), 0),
  };
}

/** The shortest turn from +X to a direction. gl-matrix's own calls Math.sin, which differs between engines. */
function turnFromX([x, y, z]: number[], { dimensions }: Space): number[] {
  const halfTurn = dimensions === 2 ? [0, 0, 1, 0] : [0, 1, 0, 0];
  return x < -1 + 1e-12 ? halfTurn : (quat.normalize([], [0, -z, y, 1 + x]) as number[]);
}

/** @param otherPose Null for the world. */
export function describeJoint(
  call: string,
  space: Space,
  options: AnyJointOptions,
  pose: Pose,
  otherPose: Pose | null,
): JointDescription {
  const type = requireOneOf(call, 'type', options?.type, Object.keys(space.jointOptions) as AnyJointType[]);
  const ownNames = space.jointOptions[type];
  requireOptions(call, options, ['type', 'anchor', 'collide', 'frames', ...ownNames]);
  const frames = options.frames && readFrames(call, options.frames);
  const hasTwoAnchors = type === 'rope' || type === 'spring';
  const freeAxes = FREE_AXES[type] ?? 0;

  const anchor = space.readPoint(call, 'anchor', options.anchor ?? pose.position);
  const otherPoint = hasTwoAnchors ? (options.otherAnchor ?? otherPose?.position ?? frames?.otherAnchor) : anchor;
  if (!otherPoint) {
    throw new TickworkError('INVALID_ARGUMENT', `${call}: a ${type} to the world has no otherAnchor. Pass that point.`);
  }
  const otherAnchor = space.readPoint(call, 'otherAnchor', otherPoint);
  const length = requireNumber(
    call,
    'length',
    options.length ?? Math.sqrt(vec3.squaredDistance(anchor, otherAnchor)),
    0,
  );
  const axis = options.axis ?? (freeAxes === 1 && ownNames.includes('axis') && !frames ? undefined : [1, 0, 0]);
  const axes = turnFromX(readDirection(call, 'axis', axis as ReadonlyNumberArray, space), space);
  const axesIn = ({ rotation }: Pose): number[] => quat.multiply([], quat.conjugate([], rotation), axes) as number[];
  pointToLocal(anchor, pose, anchor);
  if (otherPose) pointToLocal(otherAnchor, otherPose, otherAnchor);

  return {
    type,
    anchor,
    otherAnchor,
    axes: axesIn(pose),
    otherAxes: otherPose ? axesIn(otherPose) : axes,
    ...frames,
    collide: requireOneOf(call, 'collide', options.collide ?? hasTwoAnchors, [true, false]),
    length,
    stiffness: type === 'spring' ? requireNumber(call, 'stiffness', options.stiffness, 0) : 0,
    damping: requireNumber(call, 'damping', options.damping ?? 0, 0),
    limits: Array.from({ length: freeAxes }, () => (options.limits ? readLimits(call, type, options.limits) : null)),
    motors: Array.from({ length: freeAxes }, () => (options.motor ? readMotor(call, options.motor) : null)),
  };
}

function readFrames(
  call: string,
  frames: readonly JointFrame[],
): Pick<JointDescription, 'anchor' | 'otherAnchor' | 'axes' | 'otherAxes'> {
  if (!Array.isArray(frames) || frames.length !== 2)
    refuseArgument(call, 'frames', frames, 'one frame for each of the two ends');
  const [[anchor, axes], [otherAnchor, otherAxes]] = frames.map((frame) => {
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1] } = requireOptions(call, frame, ['position', 'rotation']);
    const turn = readVector(call, "a frame's rotation", rotation, [0, 0, 0, 1]);
    if (Math.abs(quat.squaredLength(turn) - 1) > 0.01)
      refuseArgument(call, "a frame's rotation", rotation, 'a quaternion of length 1');
    return [readVector(call, "a frame's position", position, [0, 0, 0]), turn];
  });
  return { anchor, axes, otherAnchor, otherAxes };
}

/** The options that make a joint again, and for a spherical one what `setLimits` and `setMotor` must add. */
export function optionsOfJoint(description: JointDescription): Record<string, unknown> {
  const { type, anchor, axes, otherAnchor, otherAxes, collide, length, stiffness, damping, limits, motors } =
    description;
  const hasTwoAnchors = type === 'rope' || type === 'spring';
  const frame = (position: number[], rotation: number[]): object =>
    withoutDefaults(
      { position: [...position], rotation: [...rotation] },
      { position: [0, 0, 0], rotation: [0, 0, 0, 1] },
    );
  const drives = limits.map((range, axis) => {
    const motor = motors[axis];
    const usual = { velocity: 0, position: 0, maxForce: LARGEST };
    return withoutDefaults(
      { limits: range && [...range], motor: motor && withoutDefaults(motor, usual) },
      { limits: null, motor: null },
    );
  });
  const areAlike = drives.every((drive) => JSON.stringify(drive) === JSON.stringify(drives[0]));
  return {
    type,
    frames: [frame(anchor, axes), frame(otherAnchor, otherAxes)],
    ...withoutDefaults({ collide, damping }, { collide: hasTwoAnchors, damping: 0 }),
    ...(hasTwoAnchors && { length }),
    ...(type === 'spring' && { stiffness }),
    ...(areAlike ? drives[0] : { drives }),
  };
}
