import { srgbToLinear, Texture } from '@tickwork/scene';
import { toSrgbByte } from '../support/picture.js';
import { expectColor } from '../support/stage.js';

export const texel = (red, green, blue, alpha = 255) =>
  new Texture({ width: 1, height: 1, data: new Uint8Array([red, green, blue, alpha]) });

export const toLight = (byte) => srgbToLinear(byte / 255);

/** The middle of the stage shows this linear light: a grey, or three channels. */
export async function expectCentre(stage, light, tolerance = 1) {
  const channels = Array.isArray(light) ? light : [light, light, light];
  expectColor((await stage.shoot()).at(), channels.map(toSrgbByte), tolerance);
}
