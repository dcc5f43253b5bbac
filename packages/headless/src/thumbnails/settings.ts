import { requireFinite } from '@tickwork/core';
import { type ColorInput, parseColor } from '@tickwork/scene';

/** How a thumbnail looks. */
export interface ThumbnailOptions {
  /** In pixels. Default 512. */
  width?: number;
  /** In pixels. Default: the width. */
  height?: number;
  /** The camera's angle around the model in radians: 0 is in front (+Z), and π/2 on +X. Default: 20 degrees. */
  azimuth?: number;
  /** The camera's angle above the horizon in radians, from -π/2 to π/2. Default: 15 degrees. */
  elevation?: number;
  /** Any colour, which may be `'transparent'` or have alpha. Default: a slate grey. */
  background?: ColorInput;
}

export const RADIANS_PER_DEGREE = Math.PI / 180;
export const DEFAULT_SIZE = 512;
export const DEFAULT_AZIMUTH_DEGREES = 20;
export const DEFAULT_ELEVATION_DEGREES = 15;
export const DEFAULT_BACKGROUND = '#3a404b';

/** Fills in the defaults, and throws for a value that cannot be used. */
export function resolveSettings(options: ThumbnailOptions): Required<ThumbnailOptions> {
  const call = 'ThumbnailRenderer.render';
  const {
    width = DEFAULT_SIZE,
    height = width,
    azimuth = DEFAULT_AZIMUTH_DEGREES * RADIANS_PER_DEGREE,
    elevation = DEFAULT_ELEVATION_DEGREES * RADIANS_PER_DEGREE,
    background = DEFAULT_BACKGROUND,
  } = options;
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new RangeError(`${call}: the size is ${width} x ${height}. Pass whole numbers above 0.`);
  }
  requireFinite(call, 'azimuth', azimuth);
  if (!(Math.abs(elevation) <= Math.PI / 2)) {
    throw new RangeError(`${call}: elevation is ${elevation}. Pass radians from -π/2 to π/2.`);
  }
  return { width, height, azimuth, elevation, background: parseColor(background) };
}
