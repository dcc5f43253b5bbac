// Runs as a child of dawn.ts, from the build folder: it is sent a plan, and sends back progress and the outcome.
import { Session } from 'node:inspector/promises';
import { createRequire } from 'node:module';
import { FRAME_SECONDS } from '../engines/stage.js';
import { measureRow } from '../measure/measure-row.js';
import type { Plan } from '../measure/plan.js';
import { StandInCanvas } from './stand-in-canvas.js';

const FRAME_MILLISECONDS = FRAME_SECONDS * 1000;

/** Gives Node the few globals that the engines expect. */
function imitateBrowser(): void {
  // The bare addon: the package's wrapper adds bookkeeping to each buffer, which would tax engines that make many.
  const dawn: typeof import('webgpu') = createRequire(import.meta.url)('../dawn.node');
  Object.assign(globalThis, dawn.globals, {
    self: globalThis,
    requestAnimationFrame: (callback: FrameRequestCallback) =>
      setTimeout(() => callback(performance.now()), FRAME_MILLISECONDS - (performance.now() % FRAME_MILLISECONDS)),
    cancelAnimationFrame: clearTimeout,
  });
  // Dawn's set of features lacks this method, which Babylon.js calls.
  Object.assign(Reflect.get(dawn.globals, 'GPUSupportedFeatures').prototype, {
    forEach(this: GPUSupportedFeatures, visit: (feature: string) => void): void {
      for (const feature of this) visit(feature);
    },
  });
  const gpu = dawn.create(['disable-dawn-features=timestamp_quantization']);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: 'Node.js', platform: process.platform } });
}

process.once('message', async (plan: Plan) => {
  imitateBrowser();
  const session = new Session();
  session.connect();
  const outcome = await measureRow(plan, {
    runtime: `Node ${process.versions.node} with Dawn`,
    load: (path) => import(/* @vite-ignore */ `../${path}`),
    createCanvas: (width, height) => new StandInCanvas(width, height) as unknown as HTMLCanvasElement,
    capture: (canvas, out) => (canvas as unknown as StandInCanvas).read(out),
    inspect: (method, parameters) => session.post(method, parameters),
    async heapBytes(): Promise<number> {
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    },
    progress: (message) => process.send?.(message),
  });
  process.send?.(outcome);
});
// Dawn would keep the process alive without its parent.
process.once('disconnect', () => process.exit());
