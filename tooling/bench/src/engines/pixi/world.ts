import { Application, type Container, Texture, Ticker } from 'pixi.js';
import { createGpuWait } from '../gpu-wait.js';
import type { Picture, Stage, StageSettings } from '../stage.js';

/** An `Application` with its tickers stopped and its pointer events off, as its performance guide advises. */
export async function createWorld({
  canvas,
  width,
  height,
  api,
}: StageSettings): Promise<{ root: Container; common: Stage }> {
  const app = new Application();
  const preference = api === 'webgpu' ? 'webgpu' : 'webgl';
  await app.init({
    canvas,
    width,
    height,
    preference,
    antialias: false,
    background: '#000',
    autoStart: false,
    eventMode: 'none',
  });
  Ticker.system.stop();
  let update = (): void => {};
  const common: Stage = {
    async start(userCode): Promise<void> {
      update = userCode;
    },
    frame(): void {
      update();
      app.render();
    },
    // Asked for late, since its WebGPU canvas is set up by the first frame.
    finish: () => createGpuWait(canvas, api)(),
  };
  return { root: app.stage, common };
}

/** One texture with the pictures side by side. */
export function createTexture(pictures: readonly Picture[]): Texture {
  const { width, height } = pictures[0];
  const canvas = Object.assign(document.createElement('canvas'), { width: width * pictures.length, height });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  for (const [index, { data }] of pictures.entries())
    context?.putImageData(new ImageData(data, width), index * width, 0);
  return Texture.from(canvas);
}
