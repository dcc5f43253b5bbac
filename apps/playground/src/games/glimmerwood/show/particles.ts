import { ParticleEmitter, type ParticleEmitterOptions } from '@tickwork/particles';
import type { ScreenCamera } from '@tickwork/scene';
import { type Cue, SCREEN, type Trip } from '../trip.js';

const PIXELS: ParticleEmitterOptions = {
  flat: true,
  pixelSize: 1,
  form: 'square',
  direction: [0, -1],
  size: [1, 2.4],
};

export function addParticles({ level, cues, settings }: Trip, camera: ScreenCamera): void {
  let seed = 0;
  function addEmitter(options: ParticleEmitterOptions): ParticleEmitter {
    const emitter = level.add(new ParticleEmitter({ ...PIXELS, seed: seed++, ...options }));
    emitter.renderOrder = 1;
    return emitter;
  }
  const dust = addEmitter({ color: '#fff2dc', spread: 1.5, speed: [15, 45], drag: 5, lifetime: [0.2, 0.4] });
  const sparks = addEmitter({
    palette: ['#fff8c8', '#ffd850'],
    spread: Math.PI,
    speed: [30, 110],
    drag: 4,
    lifetime: [0.3, 0.7],
  });
  const drops = addEmitter({
    palette: ['#ffffff', '#7fd0f0'],
    spread: 0.5,
    speed: [60, 170],
    gravity: [0, 500],
    lifetime: 0.6,
  });

  const bursts: Record<Cue, [ParticleEmitter, count: number, height: number]> = {
    jump: [dust, 5, 1],
    land: [dust, 8, 1],
    bounce: [dust, 14, 10],
    stomp: [dust, 26, 6],
    hurt: [dust, 18, 8],
    gem: [sparks, 12, 6],
    lantern: [sparks, 24, 20],
    home: [sparks, 70, 16],
    splash: [drops, 30, 8],
  };
  for (const [cue, [emitter, count, height]] of Object.entries(bursts)) {
    cues.on(cue as Cue, ({ x, y }) => emitter.burst(count, [x, y - height, 0]));
  }

  const motes = addEmitter({
    color: settings.motes,
    size: 1,
    rate: 14,
    lifetime: [3, 5],
    opacityOverLife: [0, 1, 0.4, 1, 0],
    prewarm: true,
    shape: { type: 'box', width: 2 * SCREEN.width, height: 130 },
    spread: Math.PI,
    speed: [2, 8],
  });
  level.addSystem({ name: 'motes', update: () => void motes.setPosition(camera.x + SCREEN.width / 2, 135, 0) });
}
