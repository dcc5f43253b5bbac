import type {
  CommonJointOptions,
  FixedJointOptions,
  JointLimits,
  JointMotor,
  RopeJointOptions,
  SpringJointOptions,
} from '@tickwork/physics-core';
import type { ReadonlyNumberArray } from '@tickwork/scene';

/** The kinds of joint. */
export type JointType = 'fixed' | 'revolute' | 'prismatic' | 'spherical' | 'rope' | 'spring';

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

/** What a joint is made with. */
export type JointOptions =
  FixedJointOptions | AxisJointOptions | SphericalJointOptions | RopeJointOptions | SpringJointOptions;
