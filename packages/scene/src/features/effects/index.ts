export { AmbientOcclusion, type AmbientOcclusionOptions } from './ambient-occlusion.js';
export { Bloom, type BloomOptions } from './bloom.js';
export { Fxaa, type FxaaOptions } from './fxaa.js';
export { NORMAL_OUTPUT, NORMAL_SHADER } from './normal-output.js';
export { type EffectStage, PostEffect, type PostEffectOptions } from './post-effect.js';
export * from './reflections/screen-space-reflections.js';
export { TemporalAntialiasing, type TemporalAntialiasingOptions } from './temporal-antialiasing.js';
export * from './transparency/order-independent-transparency.js';
