// Custom shader
// Two WGSL functions make a material that is lit, throws shadows and draws 25 meshes at once.
import { Application, prefersReducedMotion } from '@tickwork/app';
import {
  AmbientLight,
  createBox,
  createFullscreenViewport,
  createSphere,
  DirectionalLight,
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  ShaderMaterial,
  Shadows,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const vertex = /* wgsl */ `
  fn vertex(model: Model, material: Material) -> Vertex {
    var moved = model.vertex;
    let phase = moved.position.y * 9.0 + material.time * 3.0 + model.custom.x;
    moved.position.x += sin(phase) * material.sway;
    // A sheared surface tilts against the shear's slope.
    moved.normal.y -= moved.normal.x * cos(phase) * 9.0 * material.sway;
    return moved;
  }`;

const surface = /* wgsl */ `
  fn surface(fragment: Fragment, material: Material) -> Surface {
    var surface = createSurface(fragment);
    let band = sin(fragment.uv.y * 25.0 + fragment.uv.x * 6.2832 - material.time + fragment.custom.x) * 0.5 + 0.5;
    surface.roughness = 0.3;
    surface.alpha = band + 0.5 - material.gaps;
    surface.emissive = material.glow * 3.0 * (1.0 - smoothstep(0.5, 0.6, surface.alpha));
    return surface;
  }`;

export default async function customShader({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true, reducedMotionSource: prefersReducedMotion });
  await attach(app).initialize();

  const camera = app.scene.add(new PerspectiveCamera({ fov: 0.7 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  app.views.push(createFullscreenViewport(camera, { clearColor: '#12141f' }));
  app.scene.shadows = new Shadows({ distance: 25, cascades: 1 });
  app.scene.add(new AmbientLight({ groundColor: '#334', intensity: 0.4 }));
  app.scene.add(new DirectionalLight({ intensity: 2.6 })).lookAt(1, -2, 0.4);
  app.scene.add(new Mesh(createBox({ width: 9, height: 0.1, depth: 9 }), new PbrMaterial({ color: '#778' })));

  const parameters = { time: 0, sway: 0, gaps: 0, glow: '#ff7a30' };
  const cutOut = { alphaMode: 'mask', doubleSided: true } as const;
  const material = new ShaderMaterial({ vertex, surface, parameters, boundsMargin: 0.1, ...cutOut });
  const ball = createSphere({ radius: 0.5, segments: 48 });
  for (let index = 0; index < 25; index++) {
    const mesh = app.scene.add(new Mesh(ball, material));
    mesh.setPosition(((index % 5) - 2) * 1.5, 0.8, (Math.floor(index / 5) - 2) * 1.5).setCustomValues(index * 0.7);
    mesh.tint = `hsl(${170 + index * 5} 70% 60%)`;
  }

  app.on('update', ({ renderTime }) => {
    material.parameters.time = renderTime;
  });
  ui.slider('Sway', { min: 0, max: 0.1, step: 0.005, value: 0.04 }, (value) => (material.parameters.sway = value));
  ui.slider('Gaps', { min: 0, max: 0.9, step: 0.05, value: 0.3 }, (value) => (material.parameters.gaps = value));
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  orbit.frame({ min: [-3.6, 0, -3.6], max: [3.6, 1.3, 3.6] }, { direction: [-0.3, -0.7, -1], margin: 1 });
  app.start();
}
