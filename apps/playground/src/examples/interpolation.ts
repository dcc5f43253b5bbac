// Interpolation
// One simulation at ten steps a second: on the left as it is stepped, on the right as Tickwork draws it.
import { Application, prefersReducedMotion } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import {
  createCylinder,
  createSphere,
  createStudioEnvironment,
  createViewport,
  DirectionalLight,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  SceneNode,
  Shadows,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const COLORS = ['#e2543c', '#f59e42', '#f6d860', '#6cc26a', '#3fb8c4', '#4a7fe8', '#9468e0', '#e468a8'];
const LAYERS = { both: 1, stepped: 2, smooth: 4 };

export default async function interpolation({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({
    canvas,
    renderer: backend,
    fixedTimeStep: 1 / 10,
    physics: ({ poses }) => new PhysicsWorld({ poses, iterations: 16 }),
    stats: true,
    reducedMotionSource: prefersReducedMotion,
  });
  await attach(app).initialize();
  const { scene, physics } = app;

  const camera = scene.add(new PerspectiveCamera({ fov: 0.7, aspect: app.width / 2 / app.height || 1 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas, { maxPolarAngle: 1.5 }));
  const half = { width: 0.5, fitCamera: true };
  app.views.push(
    createViewport(camera, { ...half, layers: LAYERS.both | LAYERS.stepped, clearColor: '#221a22' }),
    createViewport(camera, { ...half, x: 0.5, layers: LAYERS.both | LAYERS.smooth, clearColor: '#141c28' }),
  );
  scene.environment = createStudioEnvironment({ intensity: 0.6 });
  scene.shadows = new Shadows({ mapSize: 1024, cascades: 1, distance: 20 });
  scene.add(new DirectionalLight({ color: '#fff0dc', intensity: 2.2 })).lookAt(0.5, -2, -0.6);

  const brass = new PbrMaterial({ color: '#e8b860', metallic: 1, roughness: 0.35 });
  const plinth = createCylinder({ radius: 3, height: 0.2, segments: 64 });
  scene.add(new Mesh(plinth, new PbrMaterial({ color: '#4a5468' }))).setPosition(0, -0.1, 0);
  scene.add(new Mesh(createCylinder({ radius: 0.1, radiusBottom: 0.25, height: 4 }), brass)).setPosition(0, 2, 0);

  const canopy = scene.add(new Mesh(createCylinder({ radius: 1.4, radiusTop: 0, height: 0.7, segments: 8 }), brass));
  const hub = physics.addBody(canopy.setPosition(0, 4.3, 0), { type: 'kinematic' }).setAngularVelocity(0, 1.6, 0);
  const rod = createCylinder({ radius: 0.02, height: 2.4, segments: 8 });
  const ball = createSphere({ radius: 0.3 });
  const swings = COLORS.map((color, index) => {
    const angle = (index / COLORS.length) * 2 * Math.PI;
    const anchor = [Math.sin(angle) * 1.3, 3.95, Math.cos(angle) * 1.3];
    const swing = scene.add(new SceneNode({ name: 'swing' })).setPosition(anchor[0], anchor[1], anchor[2]);
    swing.add(new Mesh(rod, brass)).setPosition(0, -1.2, 0);
    swing.add(new Mesh(ball, new PbrMaterial({ color, roughness: 0.25 }))).setPosition(0, -2.4, 0);
    const body = physics.addBody(swing.setEuler(-0.5, angle, 0, 'YXZ'), { canSleep: false });
    physics.addJoint(body, hub, { type: 'revolute', anchor, axis: [Math.cos(angle), 0, -Math.sin(angle)] });
    return swing;
  });

  // A body's node is drawn between its last two steps with no code of ours. The work is in showing it without that.
  for (const node of [canopy, ...swings]) {
    const copy = scene.add(node.clone());
    for (const part of [node, ...node.children]) part.layers = LAYERS.smooth;
    for (const part of [copy, ...copy.children]) part.layers = LAYERS.stepped;
    app.on('fixedUpdate', () => {
      const [x, y, z, w] = node.getRotation();
      copy.setPosition(node.x, node.y, node.z).setRotation(x, y, z, w);
    });
  }

  ui.slider('Speed', { min: 0.1, max: 1, step: 0.05, value: 1 }, (speed) => (app.scheduler.timeScale = speed));
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  ui.status('Left: as stepped. Right: interpolated.');
  orbit.frame({ min: [-3, -0.2, -2], max: [3, 4.7, 2] }, { direction: [0, -0.25, -1], margin: 1.02 });
  app.start();
}
