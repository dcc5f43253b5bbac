// Motion that is only for the eye.
import { tween } from '@tickwork/animation';
import type { SceneNode } from '@tickwork/scene';
import { Flag } from '../rules/items.js';
import type { Run } from '../run.js';

const PENNANT_HEIGHT = { down: 0.65, up: 2.2 };

export function animateParts(run: Run): void {
  const { level, state, events } = run;
  const rotors = level.findAll((node) => typeof node.userData.spin === 'number');
  const cogs = level.findAll('Cog');
  const flags = level
    .findAll((node) => node instanceof Flag)
    .map((flag) => ({ stop: flag.findStop(run), pennant: flag.parent?.find('Pennant') as SceneNode }));

  level.addSystem({
    name: 'moving parts',
    update({ deltaTime, renderTime }) {
      for (const rotor of rotors) rotor.rotate(0, (rotor.userData.spin as number) * deltaTime, 0);
      for (const [number, cog] of cogs.entries()) {
        if (cog.inScene)
          cog.setPosition(0, 0.08 * Math.sin(renderTime * 3 + number), 0).setEuler(0, renderTime * 2.5 + number, 0);
      }
      for (const { stop, pennant } of flags) {
        const height = state.checkpoint >= stop ? PENNANT_HEIGHT.up : PENNANT_HEIGHT.down;
        pennant.y = Math.max(PENNANT_HEIGHT.down, Math.min(height, pennant.y + 3 * deltaTime));
        pennant.setEuler(0, 0.25 * Math.sin(renderTime * 4), 0);
      }
    },
  });
  events.on('spring', (spring) => {
    tween(spring.children[0], { scale: 1 }, { from: { scale: [0.9, 2.4, 0.9] }, duration: 0.7, easing: 'out-elastic' });
  });
}
