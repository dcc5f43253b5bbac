import type { CommonJointOptions, DrivenJointOptions, SharedJointOptions } from '@tickwork/physics-core';
import type { ReadonlyNumberArray } from '@tickwork/scene';

/** A hinge, which turns about its axis. */
export interface RevoluteJointOptions extends DrivenJointOptions {
  type: 'revolute';
  /** The direction about which a positive angle counts. */
  axis: ReadonlyNumberArray;
}

/** A ball and socket. Give it limits and motors afterwards, for each of its axes. */
export interface SphericalJointOptions extends CommonJointOptions {
  type: 'spherical';
  /** The joint's own X axis; its others take the shortest turn along with it. Default: the world's. */
  axis?: ReadonlyNumberArray;
}

/** What a joint is made with. */
export type JointOptions = SharedJointOptions | RevoluteJointOptions | SphericalJointOptions;

/** The types of joint. */
export type JointType = JointOptions['type'];
