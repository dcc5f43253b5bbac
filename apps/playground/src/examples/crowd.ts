// Crowd
// Hundreds of copies of one skinned glTF, each playing its own clips, in a handful of draws.
import { Application, prefersReducedMotion } from '@tickwork/app';
import { AssetManager, type ModelInstance } from '@tickwork/assets';
import {
  createFullscreenViewport,
  createPlane,
  createStudioEnvironment,
  DirectionalLight,
  Fog,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  Shadows,
} from '@tickwork/scene';
import robotUrl from '../../generated/robot.glb?url';
import type { Page } from '../kit/index.js';

const HAZE = '#c9d3e0';
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function anyOf<Item>(items: readonly Item[]): Item {
  return items[Math.floor(Math.random() * items.length)];
}

export default async function crowd({ canvas, backend, ui, scope, attach }: Page): Promise<void> {
  const app = new Application({
    canvas,
    renderer: backend,
    assets: scope.track(new AssetManager()),
    stats: true,
    reducedMotionSource: prefersReducedMotion,
  });
  await attach(app).initialize();
  const { scene } = app;
  const model = scene.keep(await app.assets.fetchModel(robotUrl, { scope }));

  const camera = scene.add(new PerspectiveCamera({ fov: 0.6 })).setPosition(0, 6, 20);
  app.systems.add(new OrbitControls(camera, canvas, { target: [0, 0, 4.5], maxPolarAngle: 1.5 }));
  app.views.push(createFullscreenViewport(camera, { clearColor: HAZE }));
  scene.environment = createStudioEnvironment({ intensity: 0.6 });
  scene.shadows = new Shadows({ mapSize: 1024, cascades: 1, distance: 36 });
  scene.fog = new Fog({ color: HAZE, near: 18, far: 70 });
  scene.add(new DirectionalLight({ color: '#fff0dc', intensity: 2.6 })).lookAt(1.2, -1.6, -1);
  scene.add(new Mesh(createPlane({ width: 300, facing: '+y' }), new PbrMaterial({ color: '#9aa3b2' })));

  // Each instance has its own skeleton and player, and shares the buffers and clips.
  function addRobot(place: number): ModelInstance {
    const robot = scene.add(model.instantiate());
    const reach = 0.85 * Math.sqrt(place);
    robot.setPosition(Math.sin(place * GOLDEN_ANGLE) * reach, 0, Math.cos(place * GOLDEN_ANGLE) * reach);
    robot.setEuler(0, Math.random() * 1.4 - 0.7, 0).setScale(0.85 + Math.random() * 0.25);
    robot.variant = anyOf(model.variants);
    robot.animation.speed = 0.8 + Math.random() * 0.4;
    robot.animation.play(anyOf(model.clips).name, { time: Math.random() });
    robot.animation.onLoop.add(() => {
      if (Math.random() < 0.2) robot.animation.play(anyOf(model.clips).name, { fadeIn: 0.4 });
    });
    return robot;
  }

  const robots: ModelInstance[] = [];
  ui.slider('Robots', { min: 50, max: 2000, step: 50, value: 200 }, (count) => {
    for (const robot of robots.splice(count)) robot.removeFromParent();
    while (robots.length < count) robots.push(addRobot(robots.length));
  });
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  app.start();
}
