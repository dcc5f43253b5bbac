import { Texture } from '@tickwork/scene';

/** The bits of a half float that is zero or of ordinary size. */
function toHalf(value) {
  return value === 0 ? 0 : (new Uint32Array(new Float32Array([value]).buffer)[0] >> 13) - (112 << 10);
}

/** Half-float pixels from a function of the direction, laid out as three.js lays out a panorama. */
export function paintPanorama(width, lightFrom) {
  const height = width / 2;
  const data = new Uint16Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const up = (0.5 - (row + 0.5) / height) * Math.PI;
    for (let column = 0; column < width; column++) {
      const around = ((column + 0.5) / width - 0.5) * 2 * Math.PI;
      const light = lightFrom([Math.cos(up) * Math.cos(around), Math.sin(up), Math.cos(up) * Math.sin(around)]);
      data.set([...light, 1].map(toHalf), 4 * (row * width + column));
    }
  }
  return { data, width, height };
}

export function createPanorama(width, lightFrom, options) {
  return new Texture(paintPanorama(width, lightFrom), options);
}

/** Red, green and blue rise with x, y and z. */
export const byDirection = (direction) => direction.map((part) => 0.5 + 0.45 * part);
