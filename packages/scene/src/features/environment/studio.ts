// A photographer's studio, painted into a panorama: a grey room with a darker floor, and soft boxes in it.

import { requireOptions } from '@tickwork/core';
import { setOrigin } from '../../schema/origin.js';
import { Texture } from '../../textures/texture.js';
import { Environment, type EnvironmentOptions } from './environment.js';

const WIDTH = 512;
const HEIGHT = 256;
const FLOOR = 0.16;
const WALL = 0.3;
const CEILING = 0.38;
/** The share of a soft box, from its edge inwards, over which it fades. */
const FEATHER = 0.2;
const HALF_FLOAT_ONE = 0x3c00;

/** Angles are in radians: `around` from +Z towards +X, and `up` from the horizon. Sizes are tangents of half angles. */
const SOFT_BOXES = [
  { around: -0.75, up: 0.65, width: 0.36, height: 0.28, light: 9 }, // Key
  { around: 1.15, up: 0.25, width: 0.3, height: 0.42, light: 2.2 }, // Fill
  { around: 2.5, up: 0.4, width: 0.11, height: 0.55, light: 6.5 }, // Rim
  { around: -2.3, up: 0.3, width: 0.11, height: 0.5, light: 4.5 }, // Rim
  { around: 3.14, up: 1.35, width: 0.5, height: 0.25, light: 1.3 }, // Overhead
];

/** Makes an environment that needs no download: a colourless studio, whose main light is above and left of +Z. */
export function createStudioEnvironment(options: EnvironmentOptions = {}): Environment {
  requireOptions('createStudioEnvironment', options);
  const texture = new Texture(
    { data: paintStudio(), width: WIDTH, height: HEIGHT },
    { name: 'studio', mipmaps: false },
  );
  try {
    const origin = { maker: 'createStudioEnvironment', make: createStudioEnvironment, options: {} };
    return setOrigin(new Environment(texture, options), origin);
  } catch (error) {
    texture.dispose();
    throw error;
  }
}

function paintStudio(): Uint16Array {
  const light = new Float32Array(WIDTH * HEIGHT);
  for (let row = 0; row < HEIGHT; row++) {
    const y = Math.cos(((row + 0.5) / HEIGHT) * Math.PI);
    const room = FLOOR + (WALL - FLOOR) * ease((y + 0.3) / 0.4) + (CEILING - WALL) * ease(y);
    light.fill(room, row * WIDTH, (row + 1) * WIDTH);
  }
  for (const box of SOFT_BOXES) addSoftBox(light, box);

  // Every value is an ordinary half float, so its bits are a float's with a smaller exponent and a shorter fraction.
  const bits = new Uint32Array(light.buffer);
  const pixels = new Uint16Array(4 * light.length).fill(HALF_FLOAT_ONE);
  for (let index = 0; index < bits.length; index++) {
    pixels[4 * index] = pixels[4 * index + 1] = pixels[4 * index + 2] = (bits[index] >> 13) - ((127 - 15) << 10);
  }
  return pixels;
}

function addSoftBox(light: Float32Array, box: (typeof SOFT_BOXES)[number]): void {
  const turns = Array.from(
    { length: WIDTH },
    (_, column) => (0.75 - (column + 0.5) / WIDTH) * 2 * Math.PI - box.around,
  );
  const turnSines = turns.map(Math.sin);
  const turnCosines = turns.map(Math.cos);
  const upSine = Math.sin(box.up);
  const upCosine = Math.cos(box.up);
  for (let row = 0; row < HEIGHT; row++) {
    const y = Math.cos(((row + 0.5) / HEIGHT) * Math.PI);
    const ring = Math.sqrt(1 - y * y);
    for (let column = 0; column < WIDTH; column++) {
      const ahead = ring * turnCosines[column];
      const depth = ahead * upCosine + y * upSine;
      if (depth <= 0) continue;
      const across = Math.abs(ring * turnSines[column]) / (depth * box.width);
      const along = Math.abs(y * upCosine - ahead * upSine) / (depth * box.height);
      if (across >= 1 || along >= 1) continue;
      const hotSpot = 1.15 - 0.25 * (across * across + along * along);
      light[row * WIDTH + column] += box.light * hotSpot * ease((1 - across) / FEATHER) * ease((1 - along) / FEATHER);
    }
  }
}

function ease(value: number): number {
  const share = Math.min(1, Math.max(0, value));
  return share * share * (3 - 2 * share);
}
