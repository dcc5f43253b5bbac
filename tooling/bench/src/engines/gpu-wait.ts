import type { GraphicsApi } from './stage.js';

/** Waits for a WebGL2 context as Tickwork's `renderer.finish()` does, so that whole-frame times compare. */
async function finishWebGl(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (!fence) throw new Error('The WebGL2 context is lost.');
  gl.flush();
  do await new Promise((resolve) => setTimeout(resolve, 1));
  while (!gl.isContextLost() && gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED);
  gl.deleteSync(fence);
}

/** Waits for whichever kind of context an engine has put on its canvas. */
export function createGpuWait(canvas: HTMLCanvasElement, api: GraphicsApi): () => Promise<void> {
  const gl = api === 'webgl2' ? canvas.getContext('webgl2') : null;
  if (gl) return () => finishWebGl(gl);
  const device = api === 'webgpu' ? canvas.getContext('webgpu')?.getConfiguration()?.device : null;
  if (device) return () => device.queue.onSubmittedWorkDone();
  throw new Error(`The engine did not start on ${api}.`);
}
