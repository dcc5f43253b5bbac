import { chains } from './chains.js';
import { churn } from './churn.js';
import { city } from './city.js';
import { fewMoving } from './few-moving.js';
import { firstFrame, largeFirstFrame } from './first-frame.js';
import { knightLoad, knights } from './knights.js';
import { physics, physicsAsleep } from './physics.js';
import { rollback } from './rollback.js';
import type { AnyRow } from './row.js';
import { shadows } from './shadows.js';
import { sprites } from './sprites.js';
import { millionStill, still } from './still.js';
import { largeSwarm, millionSwarm, scaling, swarm } from './swarm.js';
import { transparent } from './transparent.js';
import { unique } from './unique.js';

/** Every row, in the order of the report. */
export const ROWS: readonly AnyRow[] = [
  swarm,
  largeSwarm,
  millionSwarm,
  still,
  millionStill,
  city,
  fewMoving,
  chains,
  unique,
  churn,
  transparent,
  shadows,
  scaling,
  firstFrame,
  largeFirstFrame,
  knights,
  knightLoad,
  sprites,
  physics,
  physicsAsleep,
  rollback,
];
