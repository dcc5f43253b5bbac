import { TILE_MAP } from '@tickwork/sprites';
import { png, useFiles } from './files.js';

/** A sheet of four tiles of 8 x 8 pixels. */
export const SHEET = { firstgid: 1, image: 'tiles.png', tilewidth: 8, tileheight: 8 };

/** A tile layer named `ground`, full of the first tile. */
export function ground(width, height, more) {
  return { type: 'tilelayer', name: 'ground', width, height, data: Array(width * height).fill(1), ...more };
}

/** Returns a function that loads a map of 2 x 2 cells with the given changes. */
export function useMaps() {
  const load = useFiles();
  return (json, files) => {
    const map = { width: 2, height: 2, tilewidth: 8, tileheight: 8, tilesets: [SHEET], layers: [], ...json };
    return load(TILE_MAP, { 'a.tmj': map, 'tiles.png': png(16, 16), ...files });
  };
}
