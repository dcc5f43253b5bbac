import type {
  CommonJointOptions,
  FixedJointOptions,
  JointLimits,
  JointMotor,
  RopeJointOptions,
  SpringJointOptions,
} from '@tickwork/physics-core';
import { JointBase } from '@tickwork/physics-core/internal';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { Body2D } from './body.js';

/** The kinds of 2D joint. */
export type JointType2D = 'fixed' | 'revolute' | 'prismatic' | 'rope' | 'spring';

/** A pin, about which the bodies turn. */
export interface RevoluteJointOptions2D extends CommonJointOptions {
  type: 'revolute';
  /** Default none. */
  limits?: JointLimits;
  /** Default none. */
  motor?: JointMotor;
}

/** A slider. */
export interface PrismaticJointOptions2D extends Omit<RevoluteJointOptions2D, 'type'> {
  type: 'prismatic';
  /** The direction in which a positive distance counts. */
  axis: ReadonlyNumberArray;
}

/** What a 2D joint is made with. */
export type JointOptions2D =
  FixedJointOptions | RevoluteJointOptions2D | PrismaticJointOptions2D | RopeJointOptions | SpringJointOptions;

/** Holds two 2D bodies together. It acts while both are simulated, and is disposed with either. */
export class Joint2D extends JointBase<Body2D, JointType2D> {}
