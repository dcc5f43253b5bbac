import { refuseArgument, requireOneOf, requirePositive } from '@tickwork/core';
import {
  type Camera,
  createViewport,
  type Rectangle,
  type SurfaceSizedCamera,
  type Viewport,
  type ViewportOptions,
} from '@tickwork/scene';

/** What a pixel-perfect viewport is made with. */
export interface PixelPerfectOptions
  extends Omit<ViewportOptions, keyof Rectangle | 'normalized' | 'fitCamera' | 'target'> {
  /** The width of the game's picture, in its own pixels. */
  width: number;
  /** The height of the game's picture, in its own pixels. */
  height: number;
  /** `integer`, the default, enlarges by a whole number of device pixels; `fit` by as much as there is room for. */
  scaling?: 'integer' | 'fit';
}

/** A viewport whose rectangle follows the surface by itself, and cannot be set. */
export interface PixelPerfectViewport extends Viewport {
  /** The device pixels along one pixel of the game. */
  readonly scale: number;
}

/**
 * Makes a viewport that shows a picture of a fixed size as large as it fits, centred between bars. The bars are black,
 * or whatever an earlier view draws. A `ScreenCamera` is given the picture's size; set up any other yourself.
 * @param surface The application.
 */
export function createPixelPerfectViewport(
  camera: Camera,
  surface: Readonly<Record<'width' | 'height' | 'resolution', number>>,
  options: PixelPerfectOptions,
): PixelPerfectViewport {
  const call = 'createPixelPerfectViewport';
  if (typeof surface?.resolution !== 'number')
    refuseArgument(call, 'surface', surface, 'the application, after the camera');
  const { width, height, scaling = 'integer', ...others } = options;
  requirePositive(call, 'width', width);
  requirePositive(call, 'height', height);
  requireOneOf(call, 'scaling', scaling, ['integer', 'fit']);
  const view = createViewport(camera, { ...others, normalized: false });
  if ('setSurfaceSize' in camera) (camera as SurfaceSizedCamera).setSurfaceSize(width, height, 1);

  const inDevicePixels = (length: number): number => Math.max(1, Math.round(length * surface.resolution));
  const scale = (): number => {
    const most = Math.min(inDevicePixels(surface.width) / width, inDevicePixels(surface.height) / height);
    // On a surface that is too small, showing everything matters more than whole pixels.
    return scaling === 'integer' && most >= 1 ? Math.floor(most) : most;
  };
  const size = (length: number, room: number): number => (Math.round(length * scale()) * room) / inDevicePixels(room);
  const bar = (length: number, room: number): number =>
    (Math.floor((inDevicePixels(room) - Math.round(length * scale())) / 2) * room) / inDevicePixels(room);
  return Object.defineProperties(view, {
    x: { get: () => bar(width, surface.width) },
    y: { get: () => bar(height, surface.height) },
    width: { get: () => size(width, surface.width) },
    height: { get: () => size(height, surface.height) },
    scale: { get: scale },
  }) as PixelPerfectViewport;
}
