import { ParticleEmitter } from '@tickwork/particles';
import type { Character } from '@tickwork/physics';
import type { SceneNode } from '@tickwork/scene';
import type { Happening, Run } from '../run.js';

export function addEffects({ level, events, course }: Run, hero: Character): void {
  const dust = level.add(
    new ParticleEmitter({
      form: 'disc',
      shape: { type: 'circle', radius: 0.25 },
      direction: 'outward',
      speed: [1.2, 3],
      drag: 5,
      gravity: [0, 3, 0],
      lifetime: [0.3, 0.55],
      size: [0.22, 0.42],
      sizeOverLife: [0.6, 1, 0.7, 0],
      color: course.hasLanterns ? '#f6cfc0' : '#fffaf0',
    }),
  );
  const sparks = level.add(
    new ParticleEmitter({
      spread: Math.PI,
      speed: [3, 7],
      drag: 5,
      lifetime: [0.3, 0.6],
      size: [0.14, 0.3],
      sizeOverLife: [1, 0.8, 0],
      facing: 'motion',
      stretch: 0.06,
      color: [5, 3, 0.6],
    }),
  );
  const confetti = level.add(
    new ParticleEmitter({
      form: 'square',
      spread: 0.9,
      speed: [6, 13],
      drag: 2.2,
      gravity: [0, -6, 0],
      turbulence: 0.5,
      lifetime: [1.6, 3],
      size: 0.11,
      aspect: 1.7,
      sizeOverLife: [1, 1, 1, 1, 0],
      spin: [-9, 9],
      palette: ['#ff5a4d', '#ffd23f', '#4dc9ff', '#ffffff', '#b784ff'],
    }),
  );
  // Pollen by day and fireflies at dusk, around wherever the hero is.
  hero.node.add(
    new ParticleEmitter({
      rate: 14,
      prewarm: true,
      shape: { type: 'sphere', radius: 11 },
      spread: Math.PI,
      speed: 0.3,
      turbulence: 0.6,
      lifetime: [3, 6],
      size: course.hasLanterns ? 0.16 : 0.09,
      opacityOverLife: [0, 1, 0.5, 1, 0],
      color: course.hasLanterns ? [5, 3.2, 0.7] : '#fff',
    }),
  );
  const swirl = new ParticleEmitter({
    rate: 60,
    prewarm: true,
    space: 'local',
    shape: { type: 'circle', radius: 1.3, innerRadius: 1.2 },
    direction: 'outward',
    speed: -0.6,
    swirl: 2,
    lifetime: 2,
    size: [0.12, 0.26],
    opacityOverLife: [0, 1, 0.8, 0],
    color: [4, 2.6, 0.9],
  });
  level.find('gate')?.add(swirl.setPosition(0, 1.75, 0).setEuler(Math.PI / 2, 0, 0));

  const burstOn = (happening: Happening, emitter: ParticleEmitter, count: number, height: number): unknown =>
    events.on(happening, ({ x, y, z }: SceneNode) => emitter.burst(count, [x, y + height, z]));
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
