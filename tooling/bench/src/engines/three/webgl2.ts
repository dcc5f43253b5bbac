import { WebGLRenderer } from 'three';
import { createGpuWait } from '../gpu-wait.js';
import type { StageSettings } from '../stage.js';
import type { ThreeRenderer } from './world.js';

export function createRenderer({ canvas, width, height }: StageSettings): ThreeRenderer {
  const renderer = new WebGLRenderer({ canvas, antialias: false });
  renderer.setSize(width, height, false);
  // As three.js's manual advises for production.
  renderer.debug.checkShaderErrors = false;
  return {
    render: (scene, camera) => renderer.render(scene, camera),
    finish: createGpuWait(canvas, 'webgl2'),
    async prepareForLights(): Promise<void> {
      renderer.shadowMap.enabled = true;
    },
  };
}
