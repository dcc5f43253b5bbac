// The only place that names a backend, and only in import(), so that a page fetches the code of the one it uses.
import { TickworkError } from '@tickwork/core';
import type { Renderer, RendererOptions } from '@tickwork/render';

interface AdapterSource {
  gpu?: { requestAdapter(): Promise<unknown> };
}

// A backend that went on starting would take the canvas, and then let go of it, under the next application on it.
function disposeOnAbort(renderer: Renderer, signal: AbortSignal): Renderer {
  signal.addEventListener('abort', () => renderer.dispose());
  return renderer;
}

/** Asks for an adapter first, so that a browser without one never fetches WebGPU's code. */
export async function loadWebGPU(options: RendererOptions, signal: AbortSignal): Promise<Renderer> {
  const gpu = (globalThis.navigator as AdapterSource | undefined)?.gpu;
  if (!(await gpu?.requestAdapter())) {
    const reason = gpu ? 'there is no adapter' : 'navigator.gpu is missing (it needs HTTPS or localhost)';
    throw new TickworkError('BACKEND_UNAVAILABLE', `WebGPU is unavailable: ${reason}.`);
  }
  signal.throwIfAborted();
  const { WebGPURenderer } = await import('@tickwork/render-webgpu');
  return disposeOnAbort(new WebGPURenderer(options), signal);
}

/** Makes the WebGL2 renderer. */
export async function loadWebGL2(options: RendererOptions, signal: AbortSignal): Promise<Renderer> {
  const { WebGL2Renderer } = await import('@tickwork/render-webgl2');
  return disposeOnAbort(new WebGL2Renderer(options), signal);
}
