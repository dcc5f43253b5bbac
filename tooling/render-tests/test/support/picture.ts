import { commands } from 'vitest/browser';

/** Top-down RGBA bytes. */
export class Picture {
  constructor(bytes, width, height) {
    Object.assign(this, { bytes, width, height });
  }

  /** The RGB of the pixel at fractions of the size, from the top left. */
  at(x = 0.5, y = 0.5) {
    const start = 4 * (Math.floor(y * this.height) * this.width + Math.floor(x * this.width));
    return [...this.bytes.subarray(start, start + 3)];
  }

  toImageData() {
    return new ImageData(new Uint8ClampedArray(this.bytes), this.width, this.height);
  }
}

/** How many pixels either picture covers, and the share of those on which the two agree within `tolerance`. */
export function compare(first, second, { tolerance = 3, background = [0, 0, 0] } = {}) {
  let covered = 0;
  let agreeing = 0;
  for (let at = 0; at < first.bytes.length; at += 4) {
    let isCovered = false;
    let difference = 0;
    for (let channel = 0; channel < 3; channel++) {
      const [one, other] = [first.bytes[at + channel], second.bytes[at + channel]];
      isCovered ||= one !== background[channel] || other !== background[channel];
      difference = Math.max(difference, Math.abs(one - other));
    }
    if (isCovered) covered++;
    if (isCovered && difference <= tolerance) agreeing++;
  }
  return { covered, agreement: agreeing / covered };
}

/** The byte that shows an amount of linear light. */
export function toSrgbByte(light) {
  const clamped = Math.min(light, 1);
  return Math.round(255 * (clamped <= 0.0031308 ? clamped * 12.92 : 1.055 * clamped ** (1 / 2.4) - 0.055));
}

/** Writes pictures of one size as a grid to __screenshots__/<name>.png, for people to look at. */
export async function saveSheet(name, pictures, columns = pictures.length) {
  const { width, height } = pictures[0];
  const canvas = document.createElement('canvas');
  canvas.width = columns * width;
  canvas.height = Math.ceil(pictures.length / columns) * height;
  const context = canvas.getContext('2d', { willReadFrequently: true });
  for (const [index, picture] of pictures.entries()) {
    context.putImageData(picture.toImageData(), (index % columns) * width, Math.floor(index / columns) * height);
  }
  await commands.writeFile(`__screenshots__/${name}.png`, canvas.toDataURL().split(',')[1], 'base64');
}
