import { JointBase } from '@tickwork/physics-core';
import type { Body2D } from '../body.js';
import type { JointType2D } from './joint-options.js';

/** Holds two 2D bodies together. It acts while both are simulated, and is disposed with either. */
export class Joint2D extends JointBase<Body2D, JointType2D> {}
