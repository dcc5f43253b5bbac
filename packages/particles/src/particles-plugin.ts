import { type Plugin, REDUCED_MOTION } from '@tickwork/core';
import { SCENE } from '@tickwork/scene';
import { PARTICLES } from './particle-system.js';

/** Makes the emitters of an application's scene honour `app.reducedMotion`. They work without it. */
export function particlesPlugin(): Plugin {
  return {
    name: 'particles',
    install(context): void {
      const system = PARTICLES.of(context.require(SCENE));
      system.reducedMotion = context.get(REDUCED_MOTION) ?? null;
      context.scope.track(() => {
        system.reducedMotion = null;
      });
    },
  };
}
