import { writeAtlas } from './atlas.js';
import { LEVELS } from './levels.js';
import { writeLevel } from './tiled-map.js';

/** Glimmerwood's maps and sprites, by their files' names. */
export default function makePixelArt(): Record<string, Uint8Array | string> {
  return Object.assign(
    writeAtlas('actors'),
    ...Object.entries(LEVELS).map(([name, design]) => writeLevel(name, design)),
  );
}
