import { TickworkError } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import {
  LARGEST,
  readUnitVector,
  readVector,
  requireBoolean,
  requireNumber,
  requireOneOf,
  requireOptions,
} from '../shared/checks.js';
import { type Pose, pointToLocal } from '../shared/pose.js';

/** The kinds of joint. */
export type JointType = 'fixed' | 'revolute' | 'prismatic' | 'spherical' | 'rope' | 'spring';

/** The least and the greatest angle in radians, or distance in metres, from the pose in which the joint was made. */
export type JointLimits = readonly [least: number, most: number];

/** Drives a joint towards a speed, a position or both. Its gains are accelerations, so they suit any mass. */
export interface JointMotor {
  /** The speed to keep. Default 0, which brakes. */
  velocity?: number;
  /** The angle or distance to reach. Default none. */
  position?: number;
  /** How hard it pulls towards `position`. Default 400 with one, else 0. */
  stiffness?: number;
  /** How hard it holds `velocity`. Default: with a `position`, just enough not to overshoot; else 1,000. */
  damping?: number;
  /** The most force or torque that it has. Default: no limit. */
  maxForce?: number;
}

/** What every joint can be made with. Points and axes are in world space, with the bodies where they are now. */
export interface CommonJointOptions {
  /** Where the joint is. Default: the origin of the first body. */
  anchor?: ReadonlyNumberArray;
  /** Whether the two bodies collide. Default true for ropes and springs, and false for the rest. */
  collide?: boolean;
}

/** A weld. */
export interface FixedJointOptions extends CommonJointOptions {
  type: 'fixed';
}

/** A hinge, which turns about its axis, or a slider, which moves along it. */
export interface AxisJointOptions extends CommonJointOptions {
  /** A hinge, or a slider. */
  type: 'revolute' | 'prismatic';
  /** The direction in which a positive angle or distance counts. */
  axis: ReadonlyNumberArray;
  /** Default none. */
  limits?: JointLimits;
  /** Default none. */
  motor?: JointMotor;
}

/** A ball and socket. Give it limits and motors afterwards, for each of its axes. */
export interface SphericalJointOptions extends CommonJointOptions {
  type: 'spherical';
  /** The joint's own X axis; its others take the shortest turn along with it. Default: the world's. */
  axis?: ReadonlyNumberArray;
}

/** Keeps two points at most a length apart. */
export interface RopeJointOptions extends CommonJointOptions {
  type: 'rope';
  /** Where it is tied to the other body. Default: that body's origin. It must be given when that is the world. */
  otherAnchor?: ReadonlyNumberArray;
  /** Default: the distance between the anchors. */
  length?: number;
}

/** Pulls or pushes two points towards a length. */
export interface SpringJointOptions extends Omit<RopeJointOptions, 'type'> {
  type: 'spring';
  /** Newtons per metre. */
  stiffness: number;
  /** Newton seconds per metre. Default 0. */
  damping?: number;
}

/** What a joint is made with. */
export type JointOptions =
  FixedJointOptions | AxisJointOptions | SphericalJointOptions | RopeJointOptions | SpringJointOptions;

/** A joint as plain data, in the spaces of its bodies. */
export interface JointDescription {
  type: JointType;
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
}

const OPTION_NAMES: Record<JointType, string[]> = {
  fixed: [],
  revolute: ['axis', 'limits', 'motor'],
  prismatic: ['axis', 'limits', 'motor'],
  spherical: ['axis'],
  rope: ['otherAnchor', 'length'],
  spring: ['otherAnchor', 'length', 'stiffness', 'damping'],
};

const FREE_AXES: Partial<Record<JointType, number>> = { revolute: 1, prismatic: 1, spherical: 3 };

export function readLimits(call: string, type: JointType, limits: JointLimits): JointLimits {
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
function turnFromX([x, y, z]: number[]): number[] {
  return x < -1 + 1e-12 ? [0, 1, 0, 0] : (quat.normalize([], [0, -z, y, 1 + x]) as number[]);
}

/** @param otherPose Null for the world. */
export function describeJoint(call: string, given: JointOptions, pose: Pose, otherPose: Pose | null): JointDescription {
  const type = requireOneOf(call, 'type', given?.type, Object.keys(OPTION_NAMES) as JointType[]);
  requireOptions(call, given, ['type', 'anchor', 'collide', ...OPTION_NAMES[type]]);
  const options = given as Partial<Omit<AxisJointOptions, 'type'> & Omit<SpringJointOptions, 'type'>>;
  const hasTwoAnchors = type === 'rope' || type === 'spring';
  const freeAxes = FREE_AXES[type] ?? 0;

  const anchor = readVector(call, 'anchor', options.anchor ?? pose.position, [0, 0, 0]);
  const otherPoint = hasTwoAnchors ? (options.otherAnchor ?? otherPose?.position) : anchor;
  if (!otherPoint) {
    throw new TickworkError('INVALID_ARGUMENT', `${call}: a ${type} to the world has no otherAnchor. Pass that point.`);
  }
  const otherAnchor = readVector(call, 'otherAnchor', otherPoint, [0, 0, 0]);
  const length = requireNumber(
    call,
    'length',
    options.length ?? Math.sqrt(vec3.squaredDistance(anchor, otherAnchor)),
    0,
  );
  const axis = options.axis ?? (freeAxes === 1 ? undefined : [1, 0, 0]);
  const axes = turnFromX(readUnitVector(call, 'axis', axis as ReadonlyNumberArray, [0, 0, 0]));
  const axesIn = ({ rotation }: Pose): number[] => quat.multiply([], quat.conjugate([], rotation), axes) as number[];
  pointToLocal(anchor, pose, anchor);
  if (otherPose) pointToLocal(otherAnchor, otherPose, otherAnchor);

  return {
    type,
    anchor,
    otherAnchor,
    axes: axesIn(pose),
    otherAxes: otherPose ? axesIn(otherPose) : axes,
    collide: requireBoolean(call, 'collide', options.collide ?? hasTwoAnchors),
    length,
    stiffness: type === 'spring' ? requireNumber(call, 'stiffness', options.stiffness, 0) : 0,
    damping: requireNumber(call, 'damping', options.damping ?? 0, 0),
    limits: Array.from({ length: freeAxes }, () => (options.limits ? readLimits(call, type, options.limits) : null)),
    motors: Array.from({ length: freeAxes }, () => (options.motor ? readMotor(call, options.motor) : null)),
  };
}
