import type { Application } from '@tickwork/app';
import { TickworkError } from '@tickwork/core';
import { DeviceRenderer } from '@tickwork/render';
import type { PixelData } from '@tickwork/scene';
import { drawPicture } from '../gpu/draw-picture.js';
import { importSharp } from '../native-modules.js';

/** Makes a PNG file of RGBA bytes with straight alpha, in rows from the top. */
export async function encodePng(pixels: PixelData): Promise<Uint8Array> {
  const { data, width, height } = pixels;
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new RangeError(`encodePng: the size is ${width} x ${height}. Pass whole numbers above 0.`);
  }
  if (data?.BYTES_PER_ELEMENT !== 1 || data.length !== width * height * 4) {
    throw new TickworkError(
      'INVALID_ARGUMENT',
      `encodePng: the data is a ${data?.constructor.name} of ${data?.length}. For ${width} x ${height} pixels, pass a Uint8Array of ${width * height * 4}.`,
    );
  }
  const sharp = await importSharp();
  return sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false })
    .png()
    .toBuffer();
}

/**
 * Draws an application's views as its last step left them, with every pipeline and texture ready, and makes a PNG file
 * of the picture. Time does not advance.
 */
export async function capturePng(app: Application): Promise<Uint8Array> {
  const { renderer, scene, views, poses } = app;
  if (app.disposed) throw new TickworkError('DISPOSED', 'capturePng: the application is disposed. Capture it sooner.');
  if (!(renderer instanceof DeviceRenderer)) {
    throw new TickworkError(
      'NO_RENDERER',
      'capturePng: the application has no renderer. Give it a HeadlessRenderer, and await initialize().',
    );
  }
  if (app.time.frame === 0) {
    throw new TickworkError('NO_FRAME', 'capturePng: no frame has run. Call app.start() and app.step(0) first.');
  }
  if (app.width * app.height === 0) {
    throw new RangeError(`capturePng: the application is ${app.width} x ${app.height}. Call app.resize() first.`);
  }
  await renderer.prepare(scene, views);
  // Another application may have used the same renderer since.
  renderer.resize(app.width, app.height, app.resolution);
  return encodePng(await drawPicture(renderer, scene, views, { poses }));
}
