const LARGEST_HALF = 65_504;
const SMALLEST_NORMAL_HALF = 2 ** -14;
export const HALF_ONE = 0x3c00;

const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Uint32Array(float.buffer);

/** The bits of the nearest half float that is finite and not negative. */
export function toHalf(value: number): number {
  if (!(value >= SMALLEST_NORMAL_HALF)) return value > 0 ? Math.round(value * 2 ** 24) : 0;
  float[0] = Math.min(value, LARGEST_HALF);
  // Moves the exponent to a half's bias, and rounds away the 13 bits that do not fit.
  return (floatBits[0] - (112 << 23) + (1 << 12)) >>> 13;
}
