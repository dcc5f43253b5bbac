// Tower
// Click to throw a ball. Every collider is fitted to its mesh.
import { Application } from '@tickwork/app';
import { PhysicsDebugMesh, PhysicsWorld } from '@tickwork/physics';
import {
  createBox,
  createCylinder,
  createFullscreenViewport,
  createSphere,
  createStudioEnvironment,
  DirectionalLight,
  getPointerPosition,
  getViewportRay,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  SceneNode,
  Shadows,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const COLORS = ['#c8553d', '#e07a4a', '#f0b05a', '#f3dfb8', '#4f9d9a', '#2f6f85'];
const LEVELS = 18;
const BRICKS_IN_A_RING = 9;
const MOST_BALLS = 12;

export default async function tower({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({
    canvas,
    renderer: backend,
    physics: ({ poses }) => new PhysicsWorld({ poses }),
    stats: true,
  });
  await attach(app).initialize();
  const { scene, physics } = app;

  const camera = scene.add(new PerspectiveCamera({ fov: 0.6 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas, { maxPolarAngle: 1.5 }));
  const view = createFullscreenViewport(camera, { clearColor: '#141824' });
  app.views.push(view);
  scene.environment = createStudioEnvironment({ intensity: 0.45 });
  scene.shadows = new Shadows({ mapSize: 1024, cascades: 1, distance: 28 });
  scene.add(new DirectionalLight({ color: '#fff0dc', intensity: 2.6 })).lookAt(1.3, -1.5, -0.7);

  const floor = new Mesh(createCylinder({ radius: 9, segments: 64 }), new PbrMaterial({ color: '#4a5468' }));
  physics.addBody(scene.add(floor).setPosition(0, -0.5, 0), { type: 'fixed' });

  // Kept by the scene, these outlive the meshes that use them.
  const brick = scene.keep(createBox({ width: 0.84, height: 0.4, depth: 0.45 }));
  const sphere = scene.keep(createSphere({ radius: 0.55 }));
  const clay = scene.keep(new PbrMaterial({ roughness: 0.7 }));
  const steel = scene.keep(new PbrMaterial({ color: '#dde', metallic: 1, roughness: 0.2 }));
  const bricks = scene.add(new SceneNode({ name: 'bricks' }));
  const balls = scene.add(new SceneNode({ name: 'balls' }));

  function build(): void {
    // A body leaves the simulation with its node.
    bricks.removeChildren();
    balls.removeChildren();
    for (let level = 0; level < LEVELS; level++) {
      for (let place = 0; place < BRICKS_IN_A_RING; place++) {
        const angle = ((place + level / 2) / BRICKS_IN_A_RING) * 2 * Math.PI;
        const mesh = bricks.add(new Mesh(brick, clay)).setEuler(0, angle, 0);
        mesh.setPosition(Math.sin(angle) * 1.42, 0.2 + level * 0.4, Math.cos(angle) * 1.42);
        mesh.tint = COLORS[Math.floor((level / LEVELS) * COLORS.length)];
        physics.addBody(mesh, { mass: 1 });
      }
    }
  }

  function throwBall({ x, y }: { x: number; y: number }): void {
    const { origin, direction } = getViewportRay(view, x, y, app);
    const ball = balls.add(new Mesh(sphere, steel)).setPosition(origin[0], origin[1], origin[2]);
    physics.addBody(ball, { mass: 40, continuous: true, velocity: Array.from(direction, (part) => part * 40) });
    if (balls.children.length > MOST_BALLS) balls.children[0].removeFromParent();
  }

  // A drag orbits, and throws nothing.
  let pressed = { x: 0, y: 0 };
  canvas.addEventListener('pointerdown', ({ x, y }) => (pressed = { x, y }));
  canvas.addEventListener('click', (event) => {
    if (Math.hypot(event.x - pressed.x, event.y - pressed.y) < 5) throwBall(getPointerPosition(event, canvas));
  });
  app.on('fixedUpdate', () => {
    for (const group of [bricks, balls]) group.find((node) => node.y < -30)?.removeFromParent();
  });

  const colliders = scene.add(new PhysicsDebugMesh(physics));
  ui.button('Throw', () => throwBall({ x: app.width / 2, y: app.height / 2 }));
  ui.button('Rebuild', build);
  ui.toggle('Colliders', false, (isShown) => (colliders.visible = isShown));
  build();
  orbit.frame({ min: [-3, -0.8, -2], max: [3, 7.4, 2] }, { direction: [0, -0.3, -1], margin: 1 });
  app.start();
}
