import { HALF_ONE, toHalf } from './half-floats.js';

/** How a KTX2 file holds plain pixels. */
export interface PlainLayout {
  readonly channels: number;
  /** Channels of more than one byte become half floats. */
  readonly channelBytes: number;
  readonly pixelBytes: number;
  /** Gives a channel's value, by its index among all, if that is stored as neither a byte nor a float. */
  readonly unpack?: (view: DataView, index: number) => number;
}

/** Vulkan's numbers for R, RG, RGB and RGBA, by the bytes of a channel. Bytes come as UNORM and as SRGB. */
const FORMAT_ROWS: [channelBytes: number, formats: number[], unpack?: PlainLayout['unpack']][] = [
  [1, [9, 16, 23, 37]],
  [1, [15, 22, 29, 43]],
  [2, [70, 77, 84, 91], unpackShort],
  [2, [76, 83, 90, 97]],
  [4, [100, 103, 106, 109]],
];

function unpackShort(view: DataView, index: number): number {
  return view.getUint16(index * 2, true) / 0xffff;
}

/** Floats of 11, 11 and 10 bits, with no sign and the exponent of a half float. */
function unpackSmallFloat(view: DataView, index: number): number {
  const channel = index % 3;
  const bits = view.getUint32(((index - channel) / 3) * 4, true) >>> (channel * 11);
  const wide = channel === 2 ? bits << 1 : bits & 0x7ff;
  const [exponent, fraction] = [wide >> 6, (wide & 63) / 64];
  return exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
}

/** Three numbers of 9 bits, and an exponent that they share. */
function unpackShared(view: DataView, index: number): number {
  const channel = index % 3;
  const bits = view.getUint32(((index - channel) / 3) * 4, true);
  return ((bits >>> (channel * 9)) & 0x1ff) * 2 ** ((bits >>> 27) - 24);
}

/** By `vkFormat`. */
export const PLAIN_FORMATS: Record<number, PlainLayout | undefined> = {
  ...Object.fromEntries(
    FORMAT_ROWS.flatMap(([channelBytes, formats, unpack]) =>
      formats.map((format, index) => [
        format,
        { channels: index + 1, channelBytes, pixelBytes: (index + 1) * channelBytes, unpack },
      ]),
    ),
  ),
  122: { channels: 3, channelBytes: 2, pixelBytes: 4, unpack: unpackSmallFloat },
  123: { channels: 3, channelBytes: 2, pixelBytes: 4, unpack: unpackShared },
};

const HALF_SIGN = 0x8000;

/** As on a GPU, a colour that is missing is 0 and a missing alpha 1. Floats become half floats. */
export function toRgba(
  { buffer }: Uint8Array<ArrayBuffer>,
  { channels, channelBytes, pixelBytes, unpack }: PlainLayout,
): Uint8Array | Uint16Array {
  const view = new DataView(buffer);
  const values = unpack
    ? new Uint16Array((buffer.byteLength / pixelBytes) * channels).map((_, index) => toHalf(unpack(view, index)))
    : channelBytes === 4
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
