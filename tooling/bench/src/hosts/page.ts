// Runs in the browser, served from the build folder by browser.ts.
import type { Host } from '../measure/host.js';
import { measureRow } from '../measure/measure-row.js';
import type { Outcome, Plan } from '../measure/plan.js';

// browser.ts exposes these.
declare const inspect: Host['inspect'];
declare const progress: Host['progress'];

/** The canvases are shown tiny, so that compositing them costs the software GPU next to nothing. */
const CANVAS_STYLE = 'width: 32px; height: 18px';

export function measure(plan: Plan, runtime: string): Promise<Outcome> {
  if (!crossOriginIsolated) throw new Error('The page is not cross-origin isolated, so its timers are coarse.');
  const { width, height } = plan;
  const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!copy) throw new Error('There is no 2D canvas to copy pictures with.');
  copy.globalCompositeOperation = 'copy';

  return measureRow(plan, {
    runtime,
    inspect,
    progress,
    load: (path) => import(/* @vite-ignore */ `/${path}`),
    createCanvas(): HTMLCanvasElement {
      const canvas = Object.assign(document.createElement('canvas'), { width, height, style: CANVAS_STYLE });
      return document.body.appendChild(canvas);
    },
    async capture(canvas, out): Promise<void> {
      copy.drawImage(canvas, 0, 0);
      out.set(copy.getImageData(0, 0, width, height).data);
    },
    async heapBytes(): Promise<number> {
      const usage = (await inspect('Runtime.getHeapUsage')) as { usedSize: number; backingStorageSize: number };
      return usage.usedSize + usage.backingStorageSize;
    },
  });
}
