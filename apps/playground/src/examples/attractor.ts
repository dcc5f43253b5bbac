// Attractor
// One WGSL kernel moves 250,000 particles, which never leave the GPU.
import { Application, prefersReducedMotion } from '@tickwork/app';
import { ComputeBuffer, Kernel } from '@tickwork/compute';
import {
  createFullscreenViewport,
  Mesh,
  OrbitControls,
  PerspectiveCamera,
  Primitive,
  ShaderMaterial,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

export const fields = { position: 'vec3f', age: 'f32', velocity: 'vec3f' } as const;

export const seed = /* wgsl */ `
  fn random(number: u32) -> f32 {
    var bits = number * 747796405u + 2891336453u;
    bits = ((bits >> ((bits >> 28u) + 4u)) ^ bits) * 277803737u;
    return f32(((bits >> 22u) ^ bits) >> 8u) / 16777216.0;
  }

  fn seed(index: u32) -> Particle {
    let place = vec3f(random(index * 4u), random(index * 4u + 1u), random(index * 4u + 2u)) * 2.0 - 1.0;
    return Particle(place + vec3f(0.0, 0.6, 0.0), random(index * 4u + 3u), vec3f(0.0));
  }`;

// Aizawa's equations give the flow. Each particle eases towards it, and is born again when it is old.
export const code = /* wgsl */ `${seed}

  fn update(particle: Particle, index: u32) -> Particle {
    if (particle.age >= 1.0) { return Particle(seed(index).position, 0.0, vec3f(0.0)); }
    let at = particle.position;
    let rise = 0.6 + 0.95 * at.y - at.y * at.y * at.y / 3.0
      - dot(at.xz, at.xz) * (1.0 + 0.25 * at.y) + 0.1 * at.y * at.x * at.x * at.x;
    let around = (at.y - 0.7) * at.xz + parameters.swirl * vec2f(-at.z, at.x);
    let velocity = mix(particle.velocity, vec3f(around.x, rise, around.y), 0.9);
    return Particle(at + velocity * parameters.step, particle.age + parameters.step / 20.0, velocity);
  }`;

// A small triangle for each particle, which faces the eye.
const vertex = /* wgsl */ `
  fn vertex(model: Model, material: Material) -> Vertex {
    let particle = readParticle(model.vertexIndex / 3u);
    let angle = f32(model.vertexIndex % 3u) * 2.0944;
    let right = normalize(cross(view.forward, vec3f(0.0, 1.0, 0.0)));
    var vertex = model.vertex;
    vertex.position = particle.position + (right * cos(angle) + cross(right, view.forward) * sin(angle)) * material.size;
    let tint = mix(vec3f(1.0, 0.25, 0.04), vec3f(0.03, 0.25, 1.0), smoothstep(0.6, 3.4, length(particle.velocity)));
    vertex.color = vec4f(tint * 0.2 * smoothstep(0.0, 0.2, min(particle.age, 1.0 - particle.age)), 1.0);
    return vertex;
  }`;

const surface = 'fn surface(fragment: Fragment, material: Material) -> Surface { return createSurface(fragment); }';

export default async function attractor({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true, reducedMotionSource: prefersReducedMotion });
  await attach(app).initialize();

  const camera = app.scene.add(new PerspectiveCamera({ fov: 0.7 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  app.views.push(createFullscreenViewport(camera, { clearColor: '#080a14' }));

  const particles = new ComputeBuffer(app.renderer, { struct: 'Particle', fields, count: 250_000, seed });
  const flow = app.scene.keep(new Kernel({ output: particles, parameters: { step: 0, swirl: 0 }, code }));

  const bounds = { min: [-3, -2, -3], max: [3, 3, 3] };
  const primitive = new Primitive({ procedural: { count: particles.count * 3, bounds }, vertexTable: particles });
  const glow = { lit: false, alphaMode: 'blend', blendMode: 'additive' } as const;
  const material = new ShaderMaterial({ vertex: particles.wgsl + vertex, surface, parameters: { size: 0 }, ...glow });
  app.scene.add(new Mesh(primitive, material)).name = 'Attractor';

  let count = 0;
  ui.slider('Particles', { min: 5000, max: particles.count, step: 5000, value: particles.count }, (value) => {
    count = value;
    primitive.setDrawRange(0, count * 3);
    material.parameters.size = 2.6 / Math.sqrt(count);
  });
  ui.slider('Swirl', { min: 1, max: 5, step: 0.1, value: 3.5 }, (value) => (flow.parameters.swirl = value));
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  ui.button('Reset', () => particles.reset());

  // A step in each frame moves them smoothly at any frame rate.
  app.on('update', ({ deltaTime }) => {
    flow.parameters.step = Math.min(deltaTime, 1 / 30) * 0.5;
    if (deltaTime > 0) flow.dispatch(0, count);
  });
  orbit.frame({ min: [-1.5, -0.5, -1.5], max: [1.5, 1.9, 1.5] }, { direction: [0, -0.35, -1], margin: 0.9 });
  await flow.prepare();
  app.start();
}
