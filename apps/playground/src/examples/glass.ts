// Glass
// Transmission, volume, clearcoat, sheen, anisotropy and iridescence, each a few properties of one material.
import { Application } from '@tickwork/app';
import {
  createBox,
  createFullscreenViewport,
  createSphere,
  createStudioEnvironment,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  PhysicalMaterial,
  type PhysicalMaterialOptions,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const FINISHES: PhysicalMaterialOptions[] = [
  { color: '#a01020', metallic: 0.7, roughness: 0.5, clearcoat: 1 },
  { color: '#1b1464', roughness: 1, specular: 0, sheenColor: '#9a8cff', sheenRoughness: 0.5 },
  { color: '#e8b070', metallic: 1, roughness: 0.25, anisotropy: 0.9 },
  { color: '#889', metallic: 1, roughness: 0.15, iridescence: 1, iridescenceIor: 1.8 },
];

export default async function glass({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true });
  await attach(app).initialize();

  const camera = app.scene.add(new PerspectiveCamera({ fov: 0.6 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  app.views.push(createFullscreenViewport(camera, { clearColor: '#20242e' }));
  app.scene.environment = createStudioEnvironment();

  const tile = createBox({ width: 0.5, height: 0.1, depth: 0.5 });
  const paint = new PbrMaterial({ roughness: 0.8 });
  for (let row = 0; row < 14; row++) {
    for (let column = 0; column < 14; column++) {
      const mesh = app.scene.add(new Mesh(tile, paint)).setPosition(column / 2 - 3.25, -0.05, row / 2 - 4.25);
      mesh.tint = (row + column) % 2 === 0 ? '#ccc' : '#445';
    }
  }

  const ball = createSphere({ radius: 1, segments: 64 });
  for (const [index, finish] of FINISHES.entries()) {
    const side = index - 1.5;
    const mesh = app.scene.add(new Mesh(ball, new PhysicalMaterial(finish)));
    mesh.setPosition(side * 1.75 + Math.sign(side) * (index % 3 ? 0.6 : 0), 0.6, index % 3 ? -2.4 : -0.4).setScale(0.6);
  }

  const material = new PhysicalMaterial({ transmission: 1, attenuationColor: '#7fe0d0', attenuationDistance: 3 });
  app.scene.add(new Mesh(ball, material)).setPosition(0, 1, 0.6);
  ui.slider('Roughness', { min: 0, max: 1, step: 0.01, value: 0.05 }, (value) => (material.roughness = value));
  ui.slider('Index', { min: 1, max: 2.4, step: 0.01, value: 1.5 }, (value) => (material.ior = value));
  ui.slider('Thickness', { min: 0, max: 4, step: 0.05, value: 2 }, (value) => (material.thickness = value));
  ui.toggle('Film', false, (isOn) => (material.iridescence = Number(isOn)));

  orbit.frame({ min: [-3.3, 0, -2], max: [3.3, 2, 1.6] }, { direction: [0, -0.4, -1], margin: 1 });
  app.start();
}
