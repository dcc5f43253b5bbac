// Particles
// A campfire, fireflies and fireworks, all moved by the GPU.
import { Application } from '@tickwork/app';
import { ParticleEmitter, particlesPlugin } from '@tickwork/particles';
import {
  AmbientLight,
  Bloom,
  createCylinder,
  createFullscreenViewport,
  createPlane,
  createSphere,
  Fog,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  type Scene,
  SceneNode,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const NIGHT = '#0d1530';

export default async function campfire({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true, plugins: [particlesPlugin()] });
  await attach(app).initialize();
  const { scene } = app;
  const camera = scene.add(new PerspectiveCamera({ fov: 0.85 }));
  app.views.push(createFullscreenViewport(camera, { clearColor: NIGHT, effects: [new Bloom({ strength: 0.3 })] }));
  buildClearing(scene);

  const smoke = new ParticleEmitter({
    seed: 0,
    prewarm: true,
    rate: 14,
    lifetime: [3, 5],
    spread: 0.25,
    speed: [0.7, 1],
    gravity: [0, 0.35, 0],
    drag: 0.6,
    turbulence: 0.15,
    size: [1.2, 1.8],
    sizeOverLife: [0.35, 1, 1.6],
    colorOverLife: ['#b8683c', '#58505a', '#3c4258'],
    opacityOverLife: [0, 0.22, 0.12, 0.05, 0],
  });
  const flames = new ParticleEmitter({
    seed: 1,
    prewarm: true,
    rate: 170,
    lifetime: [0.5, 1],
    shape: { type: 'circle', radius: 0.33 },
    speed: [0.2, 0.7],
    gravity: [0, 3, 0],
    drag: 1,
    turbulence: 0.07,
    turbulenceFrequency: 1.5,
    size: [0.45, 0.7],
    aspect: 0.65,
    sizeOverLife: [0.7, 1, 0.7, 0.15],
    colorOverLife: ['#ffc56b', '#ff7a1a', '#e8340a'],
    opacityOverLife: [0, 0.5, 0.45, 0.3, 0],
    blendMode: 'additive',
  });
  const embers = new ParticleEmitter({
    seed: 2,
    prewarm: true,
    rate: 30,
    lifetime: [1, 3],
    shape: { type: 'sphere', radius: 0.3 },
    spread: 0.5,
    speed: [1, 2.5],
    gravity: [0, 0.8, 0],
    drag: 1,
    swirl: 1.5,
    turbulence: 0.2,
    size: [0.03, 0.06],
    facing: 'motion',
    stretch: 0.06,
    color: [9, 2.6, 0.4],
    opacityOverLife: [1, 1, 0],
    blendMode: 'additive',
  });
  const fire = scene.add(new SceneNode());
  fire.add(smoke).y = 0.9;
  fire.add(flames).y = 0.2;
  fire.add(embers).y = 0.4;
  const glow = fire.add(new PointLight({ color: '#ff9a4d' })).setPosition(0, 1.1, 0);

  const fireflies = new ParticleEmitter({
    seed: 3,
    prewarm: true,
    lifetime: [4, 8],
    shape: { type: 'box', width: 16, height: 2, depth: 16 },
    speed: 0,
    turbulence: 0.5,
    turbulenceFrequency: 0.15,
    size: 0.09,
    color: [2.2, 3.5, 0.5],
    opacityOverLife: [0, 1, 0, 1, 0, 1, 0],
    blendMode: 'additive',
  });
  scene.add(fireflies).y = 1.3;

  // One emitter serves every firework: each burst is given its place.
  const fireworks = new ParticleEmitter({
    seed: 4,
    lifetime: [1.4, 2.4],
    spread: Math.PI,
    speed: [5, 6],
    gravity: [0, -1.5, 0],
    drag: 2,
    size: 0.13,
    facing: 'motion',
    stretch: 0.25,
    color: [6, 6, 6],
    palette: ['#f58', '#5cf', '#fc5'],
    opacityOverLife: [1, 1, 0.5, 0],
    blendMode: 'additive',
  });
  scene.add(fireworks);
  const launch = (): unknown => fireworks.burst(350, [Math.random() * 14 - 7, 5.5 + Math.random() * 2, -11]);
  launch();

  app.on('fixedUpdate', ({ simulationStep }) => simulationStep % 150 === 0 && launch());
  app.on('update', ({ renderTime }) => {
    const flicker = app.reducedMotion ? 0 : Math.sin(renderTime * 9) + Math.sin(renderTime * 23);
    glow.intensity = 14 + flicker;
  });

  ui.slider('Wind', { min: -2, max: 2, step: 0.1, value: 0.4 }, (speed) => {
    for (const emitter of [smoke, flames, embers]) emitter.set({ wind: [speed, 0, 0] });
  });
  ui.slider('Fireflies a second', { min: 0, max: 1000, step: 20, value: 20 }, (rate) => (fireflies.rate = rate));
  ui.slider('Time scale', { min: 0, max: 2, step: 0.05, value: 1 }, (scale) => (app.scheduler.timeScale = scale));
  ui.button('Firework', launch);
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  orbit.frame({ min: [-2.2, -0.2, -2], max: [2.2, 4, 2] }, { direction: [0, -0.04, -1], margin: 1 });
  app.start();
}

function buildClearing(scene: Scene): void {
  scene.fog = new Fog({ color: NIGHT, near: 6, far: 34 });
  scene.add(new AmbientLight({ color: '#68f', intensity: 0.5 }));
  const matte = (color: string): PbrMaterial => new PbrMaterial({ color, roughness: 1 });
  const [stone, bark, needles] = [matte('#77726c'), matte('#3a2416'), matte('#27553d')];
  const [ball, log, cone] = [
    createSphere({ radius: 0.17 }),
    createCylinder({ radius: 0.07 }),
    createCylinder({ radius: 0.5, radiusTop: 0 }),
  ];
  scene.add(new Mesh(createPlane({ width: 120, facing: '+y' }), matte('#4b5436')));

  const around = (count: number, place: (angle: number, index: number) => void): void => {
    for (let index = 0; index < count; index++) place((index / count) * 2 * Math.PI, index);
  };
  around(13, (angle, index) => {
    const rock = scene.add(new Mesh(ball, stone)).setPosition(Math.sin(angle) * 0.78, 0.05, Math.cos(angle) * 0.78);
    rock.setEuler(0, angle + index, 0).setScale(1.2, 0.7 + (index % 3) * 0.15, 0.95);
  });
  around(6, (angle) => {
    const pivot = scene.add(new SceneNode()).setEuler(0, angle + 0.3, 0);
    pivot.add(new Mesh(log, bark)).setPosition(0.28, 0.3, 0).setEuler(0, 0, 0.75).setScale(1, 0.85, 1);
  });
  around(34, (angle, index) => {
    const distance = 9.5 + Math.sin(index * 2.4) * 2;
    const tree = scene.add(new SceneNode()).setPosition(Math.sin(angle) * distance, 0, Math.cos(angle) * distance);
    tree.setScale(1 + Math.sin(index * 5) * 0.25);
    tree.add(new Mesh(log, bark)).setScale(2);
    for (const tier of [0, 1, 2])
      tree.add(new Mesh(cone, needles)).setScale(2 - tier / 2, 1.5, 2 - tier / 2).y = 1.3 + tier * 0.75;
  });
}
