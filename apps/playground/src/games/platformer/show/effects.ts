import type { ParticleEmitter } from '@tickwork/particles';
import type { Happening, Run } from '../run.js';

export function addEffects({ level, events }: Run): void {
  const [dust, sparks, confetti] = ['dust', 'sparks', 'confetti'].map((name) => level.find(name) as ParticleEmitter);
  const burstOn = (happening: Happening, emitter: ParticleEmitter, count: number, height: number): unknown =>
    events.on(happening, (node) => {
      const [x, y, z] = node.getWorldPosition();
      emitter.burst(count, [x, y + height, z]);
    });
  burstOn('jump', dust, 5, 0.1);
  burstOn('doubleJump', dust, 12, 0);
  burstOn('land', dust, 10, 0.1);
  burstOn('spring', dust, 16, 0.5);
  burstOn('crumble', dust, 14, -0.5);
  burstOn('cog', sparks, 18, 0);
  burstOn('hurt', sparks, 40, 0.8);
  burstOn('checkpoint', confetti, 50, 1);
  burstOn('win', confetti, 320, 1);
  burstOn('footfall', dust, 1, 0.1);
}
