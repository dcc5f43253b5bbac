export { ParticleEmitter } from '@tickwork/particles';
