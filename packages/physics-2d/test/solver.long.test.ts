import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { describe } from 'vitest';
import { createLabs } from '../../physics/test/solver/lab.js';
import { testSolver } from '../../physics/test/solver/suite.js';
import { SPACES } from './support/stage.js';

describe.each(SPACES)('%s', (_name, options) => testSolver(createLabs(PhysicsWorld2D, 2, options), 40));
