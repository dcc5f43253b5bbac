import { type Plugin, REDUCED_MOTION } from '@tickwork/core';
import { SCENE } from '@tickwork/scene';
import { ANIMATION } from './animation-system.js';

/** Makes the tweens of an application's scene honour `app.reducedMotion`. Players and tweens work without it. */
export function animationPlugin(): Plugin {
  return {
    name: 'animation',
    install(context): void {
      const system = ANIMATION.of(context.require(SCENE));
      system.reducedMotion = context.get(REDUCED_MOTION) ?? null;
      context.scope.track(() => {
        system.reducedMotion = null;
      });
    },
  };
}
