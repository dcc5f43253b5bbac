export { AmbientOcclusion, type AmbientOcclusionOptions } from './ambient-occlusion.js';
export { Bloom, type BloomOptions } from './bloom.js';
export { Fxaa, type FxaaOptions } from './fxaa.js';
export { type EffectStage, PostEffect, type PostEffectOptions } from './post-effect.js';
export { TemporalAntialiasing, type TemporalAntialiasingOptions } from './temporal-antialiasing.js';
