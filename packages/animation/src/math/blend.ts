// Mixing numbers and quaternions that lie in larger arrays. Only operations that IEEE 754 fixes exactly are used, so
// every JavaScript engine gives the same bits.

/** How far {@link lerp} and {@link slerp} go. It travels in an array because V8 allocates for a double argument. */
export const blendAmount: Float64Array = /* @__PURE__ */ new Float64Array(1);

const NEGLIGIBLE_TERM = 1e-10;
/** Each term is at most half the one before, so this is reached only far outside 0 to 1. */
const MOST_TERMS = 64;

/** Copies `count` numbers. */
export function copy(out: Float64Array, outAt: number, source: Float64Array, sourceAt: number, count: number): void {
  for (let index = 0; index < count; index++) out[outAt + index] = source[sourceAt + index];
}

/** Writes the point at {@link blendAmount} on the line between two vectors of `count` numbers. */
export function lerp(
  out: Float64Array,
  outAt: number,
  from: Float64Array,
  fromAt: number,
  to: Float64Array,
  toAt: number,
  count: number,
): void {
  const amount = blendAmount[0];
  for (let index = 0; index < count; index++) {
    const start = from[fromAt + index];
    out[outAt + index] = start + (to[toAt + index] - start) * amount;
  }
}

/** Writes the rotation at {@link blendAmount} on the shorter arc between two unit quaternions. */
export function slerp(
  out: Float64Array,
  outAt: number,
  from: Float64Array,
  fromAt: number,
  to: Float64Array,
  toAt: number,
): void {
  const dot =
    from[fromAt] * to[toAt] +
    from[fromAt + 1] * to[toAt + 1] +
    from[fromAt + 2] * to[toAt + 2] +
    from[fromAt + 3] * to[toAt + 3];
  // sin(amount * angle) / sin(angle) as a power series in cos(angle) - 1. Neighbouring keys need two or three terms.
  const cosineLessOne = Math.abs(dot) - 1;
  let toTerm = blendAmount[0];
  let fromTerm = 1 - toTerm;
  const toSquared = toTerm * toTerm;
  const fromSquared = fromTerm * fromTerm;
  let toWeight = toTerm;
  let fromWeight = fromTerm;
  for (let power = 1; power < MOST_TERMS; power++) {
    const factor = cosineLessOne / (power * (2 * power + 1));
    toTerm *= (toSquared - power * power) * factor;
    fromTerm *= (fromSquared - power * power) * factor;
    toWeight += toTerm;
    fromWeight += fromTerm;
    if (Math.abs(toTerm) + Math.abs(fromTerm) < NEGLIGIBLE_TERM) break;
  }
  if (dot < 0) toWeight = -toWeight;
  for (let index = 0; index < 4; index++) {
    out[outAt + index] = from[fromAt + index] * fromWeight + to[toAt + index] * toWeight;
  }
}

/** Gives a quaternion length 1. Returns false, and changes nothing, if it has no length. */
export function normalizeRotation(values: Float64Array, at: number): boolean {
  let lengthSquared = 0;
  for (let index = at; index < at + 4; index++) lengthSquared += values[index] * values[index];
  if (!(lengthSquared > 0 && lengthSquared < Infinity)) return false;
  const length = Math.sqrt(lengthSquared);
  for (let index = at; index < at + 4; index++) values[index] /= length;
  return true;
}

/** Multiplies the quaternion at `left[leftAt]` by another from the right, in place. */
export function multiplyRotation(left: Float64Array, leftAt: number, right: Float64Array, rightAt: number): void {
  const leftX = left[leftAt];
  const leftY = left[leftAt + 1];
  const leftZ = left[leftAt + 2];
  const leftW = left[leftAt + 3];
  const rightX = right[rightAt];
  const rightY = right[rightAt + 1];
  const rightZ = right[rightAt + 2];
  const rightW = right[rightAt + 3];
  left[leftAt] = leftX * rightW + leftW * rightX + leftY * rightZ - leftZ * rightY;
  left[leftAt + 1] = leftY * rightW + leftW * rightY + leftZ * rightX - leftX * rightZ;
  left[leftAt + 2] = leftZ * rightW + leftW * rightZ + leftX * rightY - leftY * rightX;
  left[leftAt + 3] = leftW * rightW - leftX * rightX - leftY * rightY - leftZ * rightZ;
}
