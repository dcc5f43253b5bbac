import { HALF_ONE, toHalf } from './half-floats.js';

interface Layout {
  readonly channels: number;
  /** Channels of more than one byte are floats. */
  readonly channelBytes: number;
}

/** A level of a KTX2 file that holds plain pixels. */
export interface PlainLevel extends Layout {
  readonly bytes: Uint8Array;
  /** With Zstandard. */
  readonly isPacked: boolean;
}

/** Vulkan's numbers for R, RG, RGB and RGBA, by the bytes of a channel. Bytes come as UNORM and as SRGB. */
const FORMAT_ROWS = [
  [1, [9, 16, 23, 37]],
  [1, [15, 22, 29, 43]],
  [2, [76, 83, 90, 97]],
  [4, [100, 103, 106, 109]],
] as const;

/** By `vkFormat`. */
export const PLAIN_FORMATS: Record<number, Layout | undefined> = Object.fromEntries(
  FORMAT_ROWS.flatMap(([channelBytes, formats]) =>
    formats.map((format, index) => [format, { channels: index + 1, channelBytes }]),
  ),
);

const HALF_SIGN = 0x8000;

/** As on a GPU, a colour that is missing is 0 and a missing alpha 1. Floats become half floats. */
export function toRgba(
  { buffer }: Uint8Array<ArrayBuffer>,
  { channels, channelBytes }: Layout,
): Uint8Array | Uint16Array {
  const values =
    channelBytes === 4
      ? new Uint16Array(new Float32Array(buffer).map((value) => toHalf(Math.abs(value)) | (value < 0 ? HALF_SIGN : 0)))
      : new (channelBytes === 2 ? Uint16Array : Uint8Array)(buffer);
  if (channels === 4) return values;
  const rgba = new (channelBytes === 1 ? Uint8Array : Uint16Array)((values.length / channels) * 4);
  for (let from = 0, to = 0; to < rgba.length; to += 4) {
    for (let channel = 0; channel < channels; channel++) rgba[to + channel] = values[from++];
    rgba[to + 3] = channelBytes === 1 ? 255 : HALF_ONE;
  }
  return rgba;
}
