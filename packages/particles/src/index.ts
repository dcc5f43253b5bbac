export type { ParticleEmitterOptions } from './options.js';
export { ParticleEmitter } from './particle-emitter.js';
export { particlesPlugin } from './particles-plugin.js';
export type {
  EmitterShape,
  LifeCurve,
  ParticleBurst,
  ParticleFlipBook,
  ParticleSettings,
  RandomRange,
} from './settings/settings.js';
