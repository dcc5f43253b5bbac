import type { ReadonlyNumberArray } from '@tickwork/scene';

/** The least and the greatest angle in radians, or distance, from the pose in which the joint was made. */
export type JointLimits = readonly [least: number, most: number];

/** Drives a joint towards a speed, a position or both. Its gains are accelerations, so they suit any mass. */
export interface JointMotor {
  /** The speed to keep. Default 0, which brakes. */
  velocity?: number;
  /** The angle or distance to reach; an angle by the shorter way round that the limits allow. Default none. */
  position?: number;
  /** How hard it pulls towards `position`. Default 400 with one, else 0. */
  stiffness?: number;
  /** How hard it holds `velocity`. Default: with a `position`, just enough not to overshoot; else 1,000. */
  damping?: number;
  /** The most force or torque that it has. Default: no limit. */
  maxForce?: number;
}

/** Where a joint is on one of its bodies, in that body's own space but unscaled; on the world, in world space. */
export interface JointFrame {
  /** The anchor. Default: the origin. */
  position?: ReadonlyNumberArray;
  /** A quaternion that turns X to the joint's axis. Default: no turn. */
  rotation?: ReadonlyNumberArray;
}

/** What every joint can be made with. Points and axes are in world space, with the bodies where they are now. */
export interface CommonJointOptions {
  /** Where the joint is. Default: the origin of the first body. */
  anchor?: ReadonlyNumberArray;
  /** The joint's place on each of its two bodies, whatever their poses are now. It stands in for anchors and axis. */
  frames?: readonly [JointFrame, JointFrame];
  /** Whether the two bodies collide. Default true for ropes and springs, and false for the rest. */
  collide?: boolean;
}

/** A weld. */
export interface FixedJointOptions extends CommonJointOptions {
  type: 'fixed';
}

/** What a joint with one free axis can be made with. */
export interface DrivenJointOptions extends CommonJointOptions {
  /** Default none. */
  limits?: JointLimits;
  /** Default none. */
  motor?: JointMotor;
}

/** A slider, which moves along its axis. */
export interface PrismaticJointOptions extends DrivenJointOptions {
  type: 'prismatic';
  /** The direction in which a positive distance counts. */
  axis: ReadonlyNumberArray;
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

/** The joints that are made alike in 2D and 3D. */
export type SharedJointOptions = FixedJointOptions | PrismaticJointOptions | RopeJointOptions | SpringJointOptions;
