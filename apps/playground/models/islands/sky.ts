import { TURN } from '../toolkit/outline.js';
import { mixColors, paint, rgb, smoothstep, tilingNoise } from '../toolkit/paint.js';
import type { Palette } from './palettes.js';

/** A panorama with a sea of cloud below the horizon and wisps above it, as a PNG file. */
export function paintSky({ sky, sun, cloud }: Palette): Uint8Array {
  return paint(1024, 512, (u, v) => {
    // The image's middle is +X, so -Z is a quarter of the way across.
    const around = (u - 0.25) * TURN;
    const up = (0.5 - v) * Math.PI;
    const steepness = Math.abs(up);
    // Where the line of sight meets a flat layer of cloud.
    const reach = 1 / Math.tan(Math.min(steepness + 0.12, 1.57));
    const billow = tilingNoise((Math.sin(around) * reach) / 20, (Math.cos(around) * reach) / 20, 3.5, 3.5, 3);

    let color = mixColors(rgb(sky.low), rgb(sky.zenith), smoothstep(0.1, 0.8, up));
    if (up < 0) color = mixColors(rgb(sky.depths), rgb(cloud[0]), smoothstep(-0.5, 0.3, billow));
    color = mixColors(color, rgb(cloud[1]), smoothstep(0.1, 0.9, billow) * (up < 0 ? 0.6 : 0.3));
    color = mixColors(rgb(sky.horizon), color, smoothstep(0, up < 0 ? 0.55 : 0.24, steepness) ** 0.8);

    const toSun = Math.sin(up) * Math.sin(sun.up) + Math.cos(up) * Math.cos(sun.up) * Math.cos(around - sun.around);
    const offSun = Math.acos(Math.min(toSun, 1));
    const glow = 0.75 * Math.exp(-offSun * 7) + smoothstep(0.05, 0.012, offSun);
    return { color: mixColors(color, rgb(sun.color), Math.min(glow, 1)) };
  }).color;
}
