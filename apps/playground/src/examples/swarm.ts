// Swarm
// Up to 200,000 ordinary meshes, each moved and turned every frame.
import { Application, prefersReducedMotion } from '@tickwork/app';
import {
  AmbientLight,
  createBox,
  createCylinder,
  createFullscreenViewport,
  createSphere,
  DirectionalLight,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const COLORS = ['#fff1c4', '#ffc857', '#ff8c42', '#f2506e', '#b84ad6', '#6a5cf5', '#3a9bf5', '#4fe3e0'];

export default async function swarm({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true, reducedMotionSource: prefersReducedMotion });
  await attach(app).initialize();

  const camera = app.scene.add(new PerspectiveCamera({ fov: 0.8 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  app.views.push(createFullscreenViewport(camera, { clearColor: '#0b0d18' }));
  app.scene.add(new AmbientLight({ groundColor: '#223', intensity: 0.45 }));
  app.scene.add(new DirectionalLight({ intensity: 2.4 })).lookAt(1, -2, -1);
  app.scene.add(new PointLight({ color: '#ffd9a0', intensity: 40 }));

  // Without normals, a shape is drawn with flat faces. Kept by the scene, they outlive the meshes that use them.
  const shapes = [
    createBox({ width: 0.6 }),
    createSphere({ segments: 4 }),
    createCylinder({ segments: 3, radiusTop: 0 }),
  ].map((shape) => app.scene.keep(shape.set({ normal: null })));
  const materials = COLORS.map((color) => app.scene.keep(new PbrMaterial({ color, roughness: 0.4 })));

  // Each mesh goes round an ellipse that is turned a little more than the one inside it. Where they crowd, arms appear.
  function createStar(): Star {
    const reach = Math.random() ** 0.8;
    const shape = shapes[Math.floor(Math.random() * shapes.length)];
    const material = materials[Math.floor((reach * 0.85 + Math.random() * 0.15) * materials.length)];
    const twist = reach * 6 + Math.random() * 0.3;
    return {
      mesh: app.scene.add(new Mesh(shape, material)),
      axisX: Math.cos(twist) * (0.6 + reach * 10),
      axisZ: Math.sin(twist) * (0.6 + reach * 10),
      height: (Math.random() - Math.random()) * (0.25 + 1.1 * (1 - reach) ** 4),
      phase: Math.random() * 2 * Math.PI,
      speed: 0.14 / (reach + 0.2),
      size: (1 + 2 * Math.random() ** 12) * Math.min(1, 4.2 - 4 * reach),
    };
  }

  const stars: Star[] = [];
  app.on('update', ({ renderTime }) => {
    for (const { mesh, axisX, axisZ, height, phase, speed } of stars) {
      const angle = phase + speed * renderTime;
      const long = Math.cos(angle);
      const short = Math.sin(angle) * 0.66;
      mesh.setPosition(long * axisX - short * axisZ, height, long * axisZ + short * axisX);
      mesh.setEuler(angle * 3, phase, angle * 2);
    }
  });

  ui.slider('Meshes', { min: 1000, max: 200_000, step: 1000, value: 20_000 }, (count) => {
    for (const { mesh } of stars.splice(count)) mesh.removeFromParent();
    while (stars.length < count) stars.push(createStar());
    for (const { mesh, size } of stars) mesh.setScale((size * 3.6) / count ** 0.38);
  });
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  orbit.frame({ min: [-9, -1, -4], max: [9, 0, 5.5] }, { direction: [0, -0.7, -1], margin: 0.72 });
  app.start();
}

interface Star {
  mesh: Mesh;
  axisX: number;
  axisZ: number;
  height: number;
  phase: number;
  speed: number;
  size: number;
}
