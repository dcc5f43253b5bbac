import { PhysicsWorld } from '@tickwork/physics';
import { describe } from 'vitest';
import { createLabs } from './solver/lab.js';
import { testSolver } from './solver/suite.js';

describe.each(['deterministic', 'simd'])('%s', (solver) => testSolver(createLabs(PhysicsWorld, 3, { solver }), 20));
