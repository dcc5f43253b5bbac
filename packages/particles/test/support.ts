import { ParticleEmitter } from '@tickwork/particles';
import { onTestFinished } from 'vitest';

/** An emitter outside any scene, which only `advance` moves on. */
export function createEmitter(options) {
  const emitter = new ParticleEmitter(options);
  onTestFinished(() => emitter.dispose());
  return emitter;
}

export const sphereOf = (emitter) => [...emitter.deformer.computeWorldSphere(emitter, null, new Float32Array(4))];
