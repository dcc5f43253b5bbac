import { createLoader } from '@tickwork/physics-core/internal';

export type Rapier = typeof import('@dimforge/rapier2d-deterministic-compat');

/** The build and version that package.json pins. Recordings name them before any solver is loaded. */
export const SOLVER_VERSION = 'rapier2d-deterministic 0.20.0';

export const loadRapier: () => Promise<Rapier> = /* @__PURE__ */ createLoader(
  'PhysicsWorld2D',
  'deterministic',
  () => import('@dimforge/rapier2d-deterministic-compat'),
);
