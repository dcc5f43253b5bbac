import { GPUTimer, WebGPURenderer } from 'three/webgpu';
import { createGpuWait } from '../gpu-wait.js';
import { FRAME_SECONDS, type StageSettings } from '../stage.js';
import type { ThreeRenderer } from './world.js';

export async function createRenderer({ canvas, width, height }: StageSettings): Promise<ThreeRenderer> {
  const renderer = new WebGPURenderer({ canvas, antialias: false, alpha: false });
  renderer.frameAutoUpdate = false;
  renderer.setSize(width, height, false);
  await renderer.init();
  // It configures the canvas on first use.
  renderer.getContext();
  const timer = new GPUTimer(renderer);
  return {
    render(scene, camera): void {
      renderer.updateFrame(FRAME_SECONDS);
      renderer.render(scene, camera);
    },
    finish: createGpuWait(canvas, 'webgpu'),
    async prepareForLights(): Promise<void> {
      const { ClusteredLighting } = await import('three/addons/lighting/ClusteredLighting.js');
      renderer.lighting = new ClusteredLighting();
      renderer.shadowMap.enabled = true;
    },
    async timeGpu(frame): Promise<number> {
      timer.begin();
      frame();
      const timing = timer.end();
      // Timestamps are read back when a frame is finished, which is otherwise left to the next.
      renderer.updateFrame(0);
      return (await timing)?.delta ?? Number.NaN;
    },
  };
}
