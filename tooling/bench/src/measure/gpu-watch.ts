import type { GraphicsApi } from '../engines/stage.js';

/** Starts the GPU's drivers, so that the first engine does not pay for that, and names the GPU. */
export async function wakeGpu(apis: readonly GraphicsApi[]): Promise<string> {
  if (apis.includes('webgl2')) {
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('There is no WebGPU adapter. In Node on Linux, Dawn needs a Vulkan loader and driver.');
  const { vendor, architecture, device: name, description } = adapter.info;
  const device = await adapter.requestDevice();
  await device.queue.onSubmittedWorkDone();
  device.destroy();
  return [vendor, architecture, name, description].filter(Boolean).join(' ');
}

/**
 * Reports the errors and the loss of the GPU behind a canvas: frames that a GPU refuses are fast, and mean nothing.
 * Returns a function that asks WebGL2, which has no event for errors.
 */
export function watchGpu(
  canvas: HTMLCanvasElement,
  api: GraphicsApi,
  onProblem: (problem: string) => void,
): () => void {
  const device = api === 'webgpu' ? canvas.getContext('webgpu')?.getConfiguration()?.device : null;
  device?.addEventListener('uncapturederror', ({ error }) => onProblem(`WebGPU error: ${error.message}`));
  device?.lost.then(({ message }) => onProblem(`The WebGPU device was lost: ${message}`));
  const gl = api === 'webgl2' ? canvas.getContext('webgl2') : null;
  return () => {
    const error = gl?.isContextLost() ? gl.CONTEXT_LOST_WEBGL : gl?.getError();
    if (error) onProblem(`WebGL2 error 0x${error.toString(16)}.`);
  };
}
