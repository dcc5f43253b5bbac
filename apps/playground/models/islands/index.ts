// The platformer's scenery: for each level, a kit with a scene for each piece, and a sky.
import { writeKit } from '../toolkit/write-glb.js';
import { buildings } from './buildings.js';
import { boulder, cloud, island } from './land.js';
import { PALETTES } from './palettes.js';
import { plants } from './plants.js';
import { paintSky } from './sky.js';

type Script = { default: () => Promise<Uint8Array> };

export function scenery(level: keyof typeof PALETTES): Script {
  const palette = PALETTES[level];
  const islands = [2, 3, 5].map((radius) => island(radius, palette));
  const parts = [...islands, boulder(palette), cloud(palette), ...plants(palette), ...buildings()];
  return { default: () => writeKit(parts) };
}

export function sky(level: keyof typeof PALETTES): Script {
  return { default: async () => paintSky(PALETTES[level]) };
}
