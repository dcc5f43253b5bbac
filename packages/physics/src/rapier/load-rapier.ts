import { createLoader } from '@tickwork/physics-core/internal';

/** Both builds have the same interface. */
export type Rapier = typeof import('@dimforge/rapier3d-deterministic-compat');

/** `deterministic` gives the same bits on every platform. `simd` is faster, and makes no such promise. */
export type SolverBuild = 'deterministic' | 'simd';

/** The version that package.json pins. Recordings name it before any solver is loaded. */
export const RAPIER_VERSION = '0.21.0';

const LOADERS: Record<SolverBuild, () => Promise<Rapier>> = {
  deterministic: /* @__PURE__ */ createLoader(
    'PhysicsWorld',
    'deterministic',
    () => import('@dimforge/rapier3d-deterministic-compat'),
  ),
  simd: /* @__PURE__ */ createLoader(
    'PhysicsWorld',
    'simd',
    async () => (await import('@dimforge/rapier3d-simd-compat')) as unknown as Rapier,
  ),
};

export function loadRapier(build: SolverBuild): Promise<Rapier> {
  return LOADERS[build]();
}
