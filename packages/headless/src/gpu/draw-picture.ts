import type { DeviceRenderer, RenderOptions } from '@tickwork/render';
import type { PixelData, Scene, Viewport } from '@tickwork/scene';

/** Draws some views and reads the picture. */
export async function drawPicture(
  renderer: DeviceRenderer,
  scene: Scene,
  views: readonly Viewport[],
  options?: RenderOptions,
): Promise<PixelData> {
  // readPixels draws the last list of views itself. Filling the list afterwards saves a frame, which in software is dear.
  const list: Viewport[] = [];
  renderer.render(scene, list, options);
  list.push(...views);
  // A lost GPU has no size, and another caller may resize while the pixels are on their way.
  const { pixelWidth, pixelHeight } = renderer;
  const data = await renderer.readPixels();
  return { data, width: pixelWidth || renderer.pixelWidth, height: pixelHeight || renderer.pixelHeight };
}
