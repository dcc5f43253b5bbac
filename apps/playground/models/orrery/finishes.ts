import { mixColors, paint, rgb, smoothstep, tilingNoise } from '../toolkit/paint.js';
import type { Finish } from '../toolkit/part.js';
import type { Vector } from '../toolkit/solids.js';

// The metals are one material, tinted by their vertices.
export const BRASS: Vector = [1, 0.68, 0.25];
export const COPPER: Vector = [0.98, 0.42, 0.22];
export const STEEL: Vector = [0.72, 0.76, 0.82];

export const METAL: Finish = {
  name: 'Brushed metal',
  maps: paint(256, 256, (u, v) => {
    const tarnish = smoothstep(-0.2, 1, tilingNoise(u, v, 0.6, 0.6, 4));
    const grain = tilingNoise(u, v, 0.5, 14, 2);
    return {
      color: mixColors(rgb(0xffffff), rgb(0xd9d2c4), tarnish),
      height: grain * 0.05,
      roughness: 0.33 + tarnish * 0.12 + grain * 0.04,
      metallic: 1 - tarnish * 0.15,
    };
  }),
};

export const STONE: Finish = {
  name: 'Limestone',
  maps: paint(512, 512, (u, v) => {
    const cloud = tilingNoise(u, v, 0.5, 0.5, 5);
    const grit = tilingNoise(u, v, 9, 9, 1);
    const pit = smoothstep(0.42, 0.6, grit + cloud * 0.25);
    const color = mixColors(rgb(0x8f8b88), rgb(0xc2bbb0), smoothstep(-1.1, 1.1, cloud + grit * 0.25));
    return {
      color: mixColors(color, rgb(0x6a6560), pit * 0.5),
      height: cloud * 5 + grit * 0.3 - pit * 1.2,
      roughness: 0.72 + pit * 0.25,
    };
  }),
};

export const RUBY: Finish = { name: 'Ruby', color: [0.6, 0.005, 0.03], roughness: 0.12 };
export const GLASS: Finish = { name: 'Glass', color: [0.9, 0.8, 0.6], opacity: 0.12, metallic: 1, roughness: 0.14 };
export const FLAME: Finish = { name: 'Flame', color: [1, 1, 0.9], glows: true };

export const HALO: Finish = {
  name: 'Halo',
  glows: true,
  opacity: 1,
  maps: paint(128, 128, (u, v) => {
    const nearness = Math.max(0, 1 - 2 * Math.hypot(u - 0.5, v - 0.5));
    return { color: mixColors(rgb(0xff8a30), rgb(0xffd890), nearness), alpha: nearness ** 3.4 };
  }),
};
