import { TickworkError } from '@tickwork/core';

/** Both builds have the same interface. */
export type Rapier = typeof import('@dimforge/rapier3d-deterministic-compat');

/** `deterministic` gives the same bits on every platform. `simd` is faster, and makes no such promise. */
export type SolverBuild = 'deterministic' | 'simd';

/** The version that package.json pins. Recordings name it before any solver is loaded. */
export const RAPIER_VERSION = '0.21.0';

const loads: Partial<Record<SolverBuild, Promise<Rapier>>> = {};

async function download(build: SolverBuild): Promise<Rapier> {
  const rapier =
    build === 'simd'
      ? ((await import('@dimforge/rapier3d-simd-compat')) as unknown as Rapier)
      : await import('@dimforge/rapier3d-deterministic-compat');
  await rapier.init();
  return rapier;
}

/** Loads a build once. Two overlapping calls of Rapier's own `init` would each make an instance, and break the first. */
export function loadRapier(build: SolverBuild): Promise<Rapier> {
  loads[build] ??= download(build).catch((cause) => {
    loads[build] = undefined;
    throw new TickworkError(
      'SOLVER_UNAVAILABLE',
      `PhysicsWorld.initialize: the "${build}" solver did not load: ${cause}. Check the connection, and that the ` +
        "page's content security policy allows 'wasm-unsafe-eval'.",
      { cause },
    );
  });
  return loads[build];
}
