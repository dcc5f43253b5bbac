// Many lights
// Up to 1,024 moving point and spot lights, with bloom. Adding one compiles nothing.
import { Application, prefersReducedMotion } from '@tickwork/app';
import {
  AmbientLight,
  Bloom,
  createBox,
  createFullscreenViewport,
  createPlane,
  createSphere,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  SpotLight,
  UnlitMaterial,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const COLORS = ['#ffb040', '#ff6a3c', '#ff4080', '#a050ff', '#4070ff', '#30d8e0'];
const RINGS = 8;
const RING_SPACING = 2.2;

export default async function manyLights({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true, reducedMotionSource: prefersReducedMotion });
  await attach(app).initialize();
  const { scene } = app;

  const camera = scene.add(new PerspectiveCamera({ fov: 0.7 })).setPosition(0, 15, 25);
  app.systems.add(new OrbitControls(camera, canvas, { target: [0, 0, 3], maxPolarAngle: 1.5 }));
  const bloom = new Bloom({ strength: 0.5 });
  app.views.push(createFullscreenViewport(camera, { clearColor: '#05060c', effects: [bloom] }));
  scene.add(new AmbientLight({ color: '#8090ff', groundColor: '#000', intensity: 0.04 }));

  const stone = new PbrMaterial({ color: '#ccc', roughness: 0.45 });
  scene.add(new Mesh(createPlane({ width: 200, facing: '+y' }), stone));
  const block = createBox({ width: 0.55, height: 1 });
  for (let ring = 1; ring <= RINGS; ring++) {
    for (let place = 0; place < ring * 7; place++) {
      const angle = (place / (ring * 7)) * 2 * Math.PI;
      const height = 1.3 + 0.7 * Math.sin(angle * 3 + ring);
      const pillar = scene.add(new Mesh(block, stone)).setScale(1, height, 1).setEuler(0, angle, 0);
      pillar.setPosition(Math.sin(angle) * ring * RING_SPACING, height / 2, Math.cos(angle) * ring * RING_SPACING);
    }
  }

  // What is brighter than 1 glows.
  const glow = scene.keep(new UnlitMaterial({ color: [14, 14, 14] }));
  const bulb = scene.keep(createSphere({ radius: 0.07, segments: 8 }));

  // A pixel pays only for the lights whose range reaches it.
  function createLamp(index: number): Lamp {
    const lane = Math.floor(Math.sqrt(Math.random()) * RINGS);
    const color = COLORS[Math.floor(((lane + Math.random()) / RINGS) * COLORS.length)];
    const isSpot = index % 8 === 0;
    const light = isSpot
      ? new SpotLight({ color, range: 6, innerConeAngle: 0.2, outerConeAngle: 0.3 }).lookAt(0, -1, 0)
      : new PointLight({ color, range: 2.4 });
    scene.add(light).add(new Mesh(bulb, glow)).tint = color;
    return {
      light,
      brightness: isSpot ? 45 : 2,
      radius: (lane + 0.25 + Math.random() * 0.5) * RING_SPACING,
      height: isSpot ? 4 : 0.6 + Math.random() * 0.6,
      phase: Math.random() * 2 * Math.PI,
      speed: ((lane % 2 ? 1 : -1) * (0.3 + Math.random() * 0.4)) / (lane + 1),
    };
  }

  const lamps: Lamp[] = [];
  app.on('update', ({ renderTime }) => {
    for (const { light, radius, height, phase, speed } of lamps) {
      const angle = phase + speed * renderTime;
      light.setPosition(Math.sin(angle) * radius, height + 0.25 * Math.sin(angle * 9), Math.cos(angle) * radius);
    }
  });

  ui.slider('Lights', { min: 32, max: 1024, step: 32, value: 256 }, (count) => {
    for (const { light } of lamps.splice(count)) light.removeFromParent();
    while (lamps.length < count) lamps.push(createLamp(lamps.length));
    for (const { light, brightness } of lamps) light.intensity = brightness * Math.sqrt(256 / count);
  });
  ui.toggle('Bloom', true, (isOn) => (bloom.enabled = isOn));
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  app.start();
}

interface Lamp {
  light: PointLight;
  brightness: number;
  radius: number;
  height: number;
  phase: number;
  speed: number;
}
