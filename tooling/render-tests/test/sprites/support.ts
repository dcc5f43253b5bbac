import { AssetManager } from '@tickwork/assets';
import { createFullscreenViewport, ScreenCamera, Texture } from '@tickwork/scene';
import { TILE_MAP } from '@tickwork/sprites';

export const COLORS = {
  r: [255, 0, 0, 255],
  g: [0, 255, 0, 255],
  b: [0, 0, 255, 255],
  w: [255, 255, 255, 255],
  y: [255, 255, 0, 255],
  c: [0, 255, 255, 255],
  m: [255, 0, 255, 255],
  '.': [0, 0, 0, 0],
};

/** Pixels from rows of letters. */
export function pixelsOf(rows) {
  const data = Uint8Array.from([...rows.join('')].flatMap((letter) => COLORS[letter]));
  return { data, width: rows[0].length, height: rows.length };
}

export function textureOf(rows, options = { magFilter: 'nearest' }) {
  return new Texture(pixelsOf(rows), options);
}

/** The top left of a picture as rows of letters, with `?` for any other colour. */
export function lettersOf({ bytes, width }, columns, rows, step = 1) {
  const letterAt = (x, y) => {
    const at = 4 * (Math.floor((y + 0.5) * step) * width + Math.floor((x + 0.5) * step));
    const matches = (letter) =>
      [0, 1, 2].every((channel) => Math.abs(COLORS[letter][channel] - bytes[at + channel]) <= 1);
    return Object.keys(COLORS).find(matches) ?? '?';
  };
  return Array.from({ length: rows }, (_, y) => Array.from({ length: columns }, (_, x) => letterAt(x, y)).join(''));
}

/** Has a stage show `size` units through a ScreenCamera, which it returns. */
export function lookAtScreen(stage, size = stage.renderer.pixelWidth) {
  const camera = stage.add(new ScreenCamera({ width: size, height: size }));
  stage.view = stage.views[0] = createFullscreenViewport(camera);
  return camera;
}

export function imageUri(rows) {
  const { data, width, height } = pixelsOf(rows);
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
  return canvas.toDataURL();
}

/** Tile 1 has four colours, 2 is yellow, and 3 goes from yellow to the first. */
export function loadMap(width, layers, more) {
  const animation = [
    { tileid: 1, duration: 100 },
    { tileid: 0, duration: 100 },
  ];
  const image = imageUri(['rgyyyy', 'bwyyyy']);
  const tilesets = [{ firstgid: 1, image, tilewidth: 2, tileheight: 2, tiles: [{ id: 2, animation }] }];
  const json = JSON.stringify({ width, height: 1, tilewidth: 2, tileheight: 2, tilesets, layers, ...more });
  return new AssetManager().fetch(TILE_MAP, new Blob([json]), { magFilter: 'nearest' });
}

export const row = (data, more) => ({ type: 'tilelayer', name: 'row', width: data.length, height: 1, data, ...more });
