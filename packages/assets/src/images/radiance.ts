// Radiance's picture format, .hdr: a text header, a line that gives size and orientation, and scanlines of pixels that
// are three mantissas and a shared exponent.
import type { EncodedImage, PixelData } from '@tickwork/scene';
import { quote } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';
import { HALF_ONE, toHalf } from './half-floats.js';
import type { ImageFormat } from './load-image.js';

interface Header extends EncodedImage {
  /** Where the first scanline starts. */
  readonly start: number;
  readonly lineCount: number;
  readonly lineLength: number;
  /** In the top-down result: where the file's first pixel goes, and the steps to its next pixel and its next line. */
  readonly firstPixel: number;
  readonly pixelStep: number;
  readonly lineStep: number;
  /** What each channel was multiplied by when the file was written. */
  readonly gains: readonly number[];
  readonly isXyz: boolean;
}

const LONGEST_HEADER = 65_536;
const PIXEL_BYTES = 4;
const DECODED_PIXEL_BYTES = 8;
const EXPONENT_BIAS = 136;
/** Rows, for sRGB's primaries and white. */
const XYZ_TO_RGB = [3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057];

function readVariables(lines: string[]): Pick<Header, 'gains' | 'isXyz'> {
  let gains = [1, 1, 1];
  let isXyz = false;
  for (const [index, line] of lines.entries()) {
    const [, name, value] = /^(FORMAT|EXPOSURE|COLORCORR)\s*=(.*)/.exec(line) ?? [];
    const refuse = (expected: string): never => {
      throw new Error(`header line ${index + 1} is ${quote(line)}, but should give ${expected}`);
    };
    if (name === 'FORMAT') {
      if (!/^32-bit_rle_(rgbe|xyze)$/.test(value.trim())) refuse('32-bit_rle_rgbe or 32-bit_rle_xyze');
      isXyz = value.includes('xyze');
    } else if (name) {
      const factors = value.trim().split(/\s+/).map(Number);
      const count = name === 'EXPOSURE' ? 1 : 3;
      if (factors.length !== count || !factors.every((factor) => factor >= 0 && factor < Infinity)) {
        refuse(count === 1 ? 'a positive number' : 'three positive numbers');
      }
      // They add up over the programs that a picture went through. Some write 0 for none.
      gains = gains.map((gain, channel) => gain * (factors[channel % count] || 1));
    }
  }
  return { gains, isXyz };
}

function readHeader(encoded: Uint8Array): Header {
  // One character for each byte, so that a place in the text is a place in the file.
  const text = new TextDecoder('latin1').decode(encoded.subarray(0, LONGEST_HEADER));
  const end = /\n\r?\n([^\n]*)\n/.exec(text);
  if (!end) throw new Error(`the header has no blank line and size within its first ${text.length} bytes`);
  const lines = text.slice(0, end.index).split(/\r?\n/);
  const size = /^([-+])([XY])\s+(\d+)\s+([-+])([XY])\s+(\d+)$/.exec(end[1].trim());
  const [, lineSign, lineAxis, lineCount, pixelSign, pixelAxis, lineLength] = size ?? [];
  if (!size || lineAxis === pixelAxis || !(Number(lineCount) * Number(lineLength) > 0)) {
    throw new Error(`line ${lines.length + 2} is ${quote(end[1])}, but should be a size such as "-Y 512 +X 1024"`);
  }
  const [width, height] = (lineAxis === 'Y' ? [lineLength, lineCount] : [lineCount, lineLength]).map(Number);
  // X runs to the right and Y upwards.
  const stepOf = (sign: string, axis: string): number => (axis === 'X' ? 1 : -width) * (sign === '+' ? 1 : -1);
  const lineStep = stepOf(lineSign, lineAxis);
  const pixelStep = stepOf(pixelSign, pixelAxis);
  return {
    ...readVariables(lines),
    encoded,
    mimeType: 'image/vnd.radiance',
    width,
    height,
    start: end.index + end[0].length,
    lineCount: Number(lineCount),
    lineLength: Number(lineLength),
    firstPixel: Math.max(0, -lineStep * (Number(lineCount) - 1)) + Math.max(0, -pixelStep * (Number(lineLength) - 1)),
    lineStep,
    pixelStep,
  };
}

/** Reads scanlines one after another, in any of the three encodings. */
class Scanlines {
  /** The present line's pixels. */
  readonly pixels: Uint8Array;

  readonly #bytes: Uint8Array;
  readonly #length: number;
  readonly #isOnlyChecking: boolean;
  #at: number;
  #number = 0;

  constructor({ encoded, start, lineLength }: Header, isOnlyChecking = false) {
    this.#isOnlyChecking = isOnlyChecking;
    this.pixels = new Uint8Array(lineLength * PIXEL_BYTES);
    this.#bytes = encoded;
    this.#length = lineLength;
    this.#at = start;
  }

  next(): void {
    const bytes = this.#bytes;
    const at = this.#at;
    const length = this.#length;
    this.#number++;
    const isMarked = length >= 8 && length < 0x8000 && bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 0x80;
    if (!isMarked) {
      this.#readPixels();
      return;
    }
    this.#take(PIXEL_BYTES);
    const stated = (bytes[at + 2] << 8) | bytes[at + 3];
    if (stated !== length) this.#fail(`it states ${stated} pixels, but the header states ${length}`);
    for (let channel = 0; channel < PIXEL_BYTES; channel++) this.#readChannel(channel);
  }

  /** The new encoding: each channel on its own, as runs and literals. */
  #readChannel(channel: number): void {
    const bytes = this.#bytes;
    const { pixels } = this;
    for (let to = channel; to < pixels.length; ) {
      const code = bytes[this.#take(1)];
      const isRun = code > 128;
      const count = isRun ? code - 128 : code;
      const end = to + count * PIXEL_BYTES;
      if (count === 0 || end > pixels.length + channel) this.#fail(`a run of ${count} pixels does not fit`);
      const step = isRun ? 0 : 1;
      let from = this.#take(isRun ? 1 : count);
      if (this.#isOnlyChecking) to = end;
      for (; to < end; to += PIXEL_BYTES, from += step) pixels[to] = bytes[from];
    }
  }

  /** Flat pixels, and the old encoding, in which (1, 1, 1, n) repeats the one before. */
  #readPixels(): void {
    const bytes = this.#bytes;
    const { pixels } = this;
    for (let to = 0, unit = 1; to < pixels.length; ) {
      const from = this.#take(PIXEL_BYTES);
      if (bytes[from] !== 1 || bytes[from + 1] !== 1 || bytes[from + 2] !== 1) {
        for (let channel = 0; channel < PIXEL_BYTES; channel++) pixels[to++] = bytes[from + channel];
        unit = 1;
        continue;
      }
      const count = bytes[from + 3] * unit;
      const end = to + count * PIXEL_BYTES;
      if (to === 0 && this.#number === 1) this.#fail('a run has no pixel to repeat');
      if (!(end <= pixels.length)) this.#fail(`a run of ${count} pixels does not fit`);
      if (this.#isOnlyChecking) to = end;
      // A run that starts a line repeats the end of the line before.
      for (; to < end; to++) pixels[to] = pixels[(to < PIXEL_BYTES ? pixels.length : 0) + to - PIXEL_BYTES];
      // Runs in a row are the bytes of one count, lowest first.
      unit *= 256;
    }
  }

  /** Passes `count` bytes, and returns where they start. */
  #take(count: number): number {
    if (this.#at + count > this.#bytes.length) this.#fail('the file ends too soon');
    this.#at += count;
    return this.#at - count;
  }

  #fail(problem: string): never {
    throw new Error(`in scanline ${this.#number}, at byte ${this.#at}, ${problem}`);
  }
}

function decode(header: Header): PixelData {
  const { width, height, lineCount, lineLength, gains, isXyz } = header;
  const available = header.encoded.length - header.start;
  if (available < lineCount * PIXEL_BYTES) throw new Error(`${available} bytes cannot hold ${lineCount} scanlines`);
  if (width * height > available) {
    // A file that packs so well may be small and take seconds, so a fault in it is looked for first.
    const check = new Scanlines(header, true);
    for (let line = 0; line < lineCount; line++) check.next();
  }
  const scales = Float64Array.from({ length: 256 }, (_, exponent) => exponent && 2 ** (exponent - EXPONENT_BIAS));
  const [firstGain, secondGain, thirdGain] = gains;
  const data = new Uint16Array(width * height * 4);
  const scanlines = new Scanlines(header);
  const { pixels } = scanlines;
  for (let line = 0; line < lineCount; line++) {
    scanlines.next();
    let to = (header.firstPixel + line * header.lineStep) * 4;
    for (let from = 0; from < lineLength * PIXEL_BYTES; from += PIXEL_BYTES, to += header.pixelStep * 4) {
      // Writers round a mantissa down, so it stands for the middle of its step. A 0 stays so, and a pure colour pure.
      const scale = scales[pixels[from + 3]];
      const first = (pixels[from] && (pixels[from] + 0.5) * scale) / firstGain;
      const second = (pixels[from + 1] && (pixels[from + 1] + 0.5) * scale) / secondGain;
      const third = (pixels[from + 2] && (pixels[from + 2] + 0.5) * scale) / thirdGain;
      if (isXyz) {
        for (let channel = 0, row = 0; channel < 3; channel++, row += 3) {
          data[to + channel] = toHalf(
            XYZ_TO_RGB[row] * first + XYZ_TO_RGB[row + 1] * second + XYZ_TO_RGB[row + 2] * third,
          );
        }
      } else {
        data[to] = toHalf(first);
        data[to + 1] = toHalf(second);
        data[to + 2] = toHalf(third);
      }
      data[to + 3] = HALF_ONE;
    }
  }
  return { data, width, height };
}

/** Reads the .hdr file at `url` into half floats. */
export function radianceFormat(limits: AssetLimits, url: string): ImageFormat {
  return {
    readHeader,
    decode(header): PixelData {
      requireWithin(limits, 'decodedBytes', header.width * header.height * DECODED_PIXEL_BYTES, { url });
      return decode(header as Header);
    },
  };
}
