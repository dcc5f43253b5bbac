import type { Character2D } from '@tickwork/physics-2d';
import { AnimatedSprite } from '@tickwork/sprites';
import type { Trip } from '../trip.js';

/** Shows what the fox is doing. It only reads the simulation. */
export function dressFox({ level, state, atlas }: Trip, body: Character2D): void {
  const sprite = body.node.add(new AnimatedSprite(null, { y: 1, pivot: [0.5, 1] }));

  function chooseAction(): string {
    if (state.hurtAt !== null) return 'hurt';
    if (!body.grounded && state.clock > 0) return body.verticalSpeed > 0 ? 'rise' : 'fall';
    if (state.homeAt !== null) return 'cheer';
    return Math.abs(state.fox.speed) > 8 ? 'run' : 'idle';
  }

  level.addSystem({
    name: 'fox sprite',
    update() {
      sprite.play(atlas.getFlipBook(`fox-${chooseAction()}`));
      if (state.fox.speed !== 0 && state.hurtAt === null) sprite.flipX = state.fox.speed < 0;
      sprite.opacity = state.hurtAt !== null && state.clock % 0.16 < 0.08 ? 0.4 : 1;
    },
  });
}
