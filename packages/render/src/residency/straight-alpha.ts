const decode = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const encode = (light: number): number => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);

/** Undoes, in place, the multiplication by alpha of sRGB bytes, which was done in linear light. As in present.wgsl. */
export function toStraightAlpha(bytes: Uint8Array): Uint8Array {
  const lights = Float64Array.from({ length: 256 }, (_, byte) => decode(byte / 255));
  for (let at = 0; at < bytes.length; at += 4) {
    if (bytes[at + 3] === 255) continue;
    // Light that was added over nothing, such as a glow, needs some alpha to show.
    const alpha = Math.max(bytes[at + 3] / 255, lights[Math.max(bytes[at], bytes[at + 1], bytes[at + 2])]);
    if (alpha === 0) continue;
    for (let channel = at; channel < at + 3; channel++)
      bytes[channel] = Math.round(255 * encode(lights[bytes[channel]] / alpha));
    bytes[at + 3] = Math.round(255 * alpha);
  }
  return bytes;
}
