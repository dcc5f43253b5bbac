// Effects
// A studio's light, fog, occlusion, reflections, crossing glass, bloom and an effect of your own.
import { Application } from '@tickwork/app';
import {
  AmbientOcclusion,
  Bloom,
  createBox,
  createFullscreenViewport,
  createPlane,
  createSphere,
  createStudioEnvironment,
  Fog,
  Fxaa,
  Mesh,
  OrbitControls,
  OrderIndependentTransparency,
  PbrMaterial,
  PerspectiveCamera,
  PostEffect,
  ScreenSpaceReflections,
  TemporalAntialiasing,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const HAZE = '#566178';
const VIGNETTE = `
  fn effect(pixel: Pixel, parameters: Parameters) -> vec4f {
    let color = readColor(pixel.uv);
    let edge = smoothstep(0.25, 0.75, distance(pixel.uv, vec2f(0.5)));
    return vec4f(color.rgb * (1.0 - edge * parameters.amount), color.a);
  }`;

export default async function effects({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true });
  await attach(app).initialize();
  const { scene } = app;

  const environment = createStudioEnvironment({ intensity: 0.55 });
  const fog = new Fog({ color: HAZE, near: 7, far: 22 });
  scene.environment = environment;
  scene.fog = fog;

  const occlusion = new AmbientOcclusion({ radius: 0.8 });
  const reflections = new ScreenSpaceReflections({ enabled: false });
  const transparency = new OrderIndependentTransparency({ enabled: false });
  const bloom = new Bloom();
  const fxaa = new Fxaa();
  const temporal = new TemporalAntialiasing({ enabled: false });
  const vignette = scene.keep(new PostEffect({ effect: VIGNETTE, parameters: { amount: 0 } }));
  const camera = scene.add(new PerspectiveCamera({ fov: 0.7 }));
  const effects = [occlusion, reflections, transparency, temporal, bloom, fxaa, vignette];
  app.views.push(createFullscreenViewport(camera, { clearColor: HAZE, effects }));

  const [box, ball] = [createBox(), createSphere({ radius: 0.32 })];
  const plaster = new PbrMaterial({ color: '#d8d4cc', roughness: 0.9 });
  const finishes = [
    new PbrMaterial({ color: '#fc7', metallic: 1, roughness: 0.15 }),
    new PbrMaterial({ color: '#000', emissive: '#f62', emissiveIntensity: 12 }),
    new PbrMaterial({ color: '#eee', metallic: 1, roughness: 0.35 }),
    new PbrMaterial({ color: '#000', emissive: '#3af', emissiveIntensity: 12 }),
  ];
  scene.add(new Mesh(createPlane({ width: 100, facing: '+y' }), plaster));
  for (let index = 0; index < 81; index++) {
    const [x, z] = [((index % 9) - 4) * 1.15, (Math.floor(index / 9) - 4) * 1.15];
    const height = 0.3 + (Math.sin(index * 2.4) + 1) ** 2 * 0.3;
    scene
      .add(new Mesh(box, plaster))
      .setPosition(x, height / 2, z)
      .setScale(1, height, 1);
    if (index % 5 === 0) scene.add(new Mesh(ball, finishes[index % 4])).setPosition(x, height + 0.32, z);
  }
  const pane = createPlane({ width: 0.9 });
  for (const [index, color] of ['#f43', '#3af'].entries()) {
    const glass = new PbrMaterial({ color, opacity: 0.6, roughness: 0.1, doubleSided: true });
    scene
      .add(new Mesh(pane, glass))
      .setPosition(1.15, 1.7, 1.15)
      .setEuler(0, index * 1.4, 0);
  }

  ui.toggle('Reflections', false, (isOn) => {
    reflections.enabled = isOn;
    plaster.roughness = isOn ? 0.05 : 0.9;
  });
  ui.toggle('Unsorted glass', false, (isOn) => (transparency.enabled = isOn));
  ui.toggle('Occlusion', true, (isOn) => (occlusion.enabled = isOn));
  ui.toggle('FXAA', true, (isOn) => (fxaa.enabled = isOn));
  ui.toggle('Temporal AA', false, (isOn) => (temporal.enabled = isOn));
  ui.slider('Bloom', { min: 0, max: 1, step: 0.05, value: 0.25 }, (strength) => (bloom.strength = strength));
  ui.slider('Vignette', { min: 0, max: 1, step: 0.05, value: 0.6 }, (amount) => (vignette.parameters.amount = amount));
  ui.slider('Light angle', { min: 0, max: 6.3, step: 0.1, value: 0 }, (angle) => (environment.rotation = angle));
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  orbit.frame({ min: [-2, 0, -2], max: [2.5, 1.5, 2.5] }, { direction: [-0.6, -0.55, -1], margin: 1 });
  app.start();
}
