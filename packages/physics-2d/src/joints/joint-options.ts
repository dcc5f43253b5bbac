import type { DrivenJointOptions, SharedJointOptions } from '@tickwork/physics-core';

/** A pin, about which the bodies turn. */
export interface RevoluteJointOptions2D extends DrivenJointOptions {
  type: 'revolute';
}

/** What a 2D joint is made with. */
export type JointOptions2D = SharedJointOptions | RevoluteJointOptions2D;

/** The types of 2D joint. */
export type JointType2D = JointOptions2D['type'];
