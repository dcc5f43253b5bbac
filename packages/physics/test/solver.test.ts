import { PhysicsWorld } from '@tickwork/physics';
import { describe } from 'vitest';
import { createLabs } from './solver/lab.js';
import { testMotion } from './solver/motion.js';
import { testSolver } from './solver/suite.js';

describe('deterministic', () => testSolver(createLabs(PhysicsWorld, 3), 1));
describe('simd', () => testMotion(createLabs(PhysicsWorld, 3, { solver: 'simd' })));
