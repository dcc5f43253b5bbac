export { AmbientOcclusion, type AmbientOcclusionOptions } from './ambient-occlusion.js';
export { Bloom, type BloomOptions } from './bloom.js';
export type { EffectStage } from './chain.js';
export { Fxaa, type FxaaOptions } from './fxaa.js';
export { PostEffect, type PostEffectOptions } from './post-effect.js';
