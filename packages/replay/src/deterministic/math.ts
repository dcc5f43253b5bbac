// The standard lets each JavaScript engine round Math.sin and its kin in its own way. These use only +, -, *, / and
// square roots, which IEEE 754 fixes exactly, so they give the same bits everywhere.
import { type NumberArray, type ReadonlyNumberArray, SceneNode } from '@tickwork/scene';

// ln 2 as a sum. The first part has few enough bits for its product with an exponent to be exact.
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const EXPONENT_BIAS = 1023;
const SMALLEST_NORMAL = 2.2250738585072014e-308;

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));
const turn = /* @__PURE__ */ new Float64Array(4);
let protractor: SceneNode | undefined;

/** Reads the sine and cosine from a node's quaternion, so they are the very bits that `setEuler` uses. */
function turnBy(angle: number): Float64Array {
  if (!Number.isFinite(angle * 2)) return turn.fill(Number.NaN);
  protractor ??= new SceneNode();
  return protractor.setEuler(angle * 2, 0, 0).getRotation(turn);
}

function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + EXPONENT_BIAS) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** 1 + square/3 + square²/5 + …, the series of both artanh(x)/x and, for a negated square, arctan(x)/x. */
function oddSeries(square: number): number {
  let sum = 0;
  for (let divisor = 25; divisor >= 1; divisor -= 2) sum = 1 / divisor + square * sum;
  return sum;
}

function sin(angle: number): number {
  return angle === 0 ? angle : turnBy(angle)[0];
}

function cos(angle: number): number {
  return turnBy(angle)[3];
}

function tan(angle: number): number {
  return angle === 0 ? angle : turnBy(angle)[0] / turn[3];
}

function atan(value: number): number {
  if (Math.abs(value) > 1) return (Math.sign(value) * Math.PI) / 2 - atan(1 / value);
  // Halving the angle twice makes the series short.
  const half = value / (1 + Math.sqrt(1 + value * value));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  return Math.abs(value) < 1e-9 ? value : 4 * quarter * oddSeries(-quarter * quarter);
}

function atan2(y: number, x: number): number {
  const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);
  const ratio = Math.abs(y) === Math.abs(x) ? Number(y !== 0) : Math.abs(y / x);
  const angle = isNegative(x) ? Math.PI - atan(ratio) : atan(ratio);
  return isNegative(y) ? -angle : angle;
}

function asin(value: number): number {
  return atan2(value, Math.sqrt((1 - value) * (1 + value)));
}

function acos(value: number): number {
  return atan2(Math.sqrt((1 - value) * (1 + value)), value);
}

function exp(value: number): number {
  if (!(Math.abs(value) < 750)) return value < 0 ? 0 : value * Number.POSITIVE_INFINITY;
  const exponent = Math.round(value * Math.LOG2E);
  const rest = value - exponent * LN2_HIGH - exponent * LN2_LOW;
  let sum = 1;
  for (let term = 14; term >= 1; term--) sum = 1 + (rest / term) * sum;
  // In two halves, since the whole power may be out of range when the result is not.
  return sum * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));
}

function log(value: number): number {
  if (value === 0) return Number.NEGATIVE_INFINITY;
  if (!(value > 0 && value < Number.POSITIVE_INFINITY)) return value > 0 ? value : Number.NaN;
  const lift = value < SMALLEST_NORMAL ? 54 : 0;
  const lifted = value * powerOfTwo(lift);
  bits.setFloat64(0, lifted);
  let exponent = (bits.getUint32(0) >>> 20) - EXPONENT_BIAS;
  let mantissa = lifted / powerOfTwo(exponent);
  if (mantissa > Math.SQRT2) {
    mantissa /= 2;
    exponent++;
  }
  exponent -= lift;
  const ratio = (mantissa - 1) / (mantissa + 1);
  return exponent * LN2_HIGH + (2 * ratio * oddSeries(ratio * ratio) + exponent * LN2_LOW);
}

function pow(base: number, exponent: number): number {
  if (Number.isInteger(exponent) && Math.abs(exponent) <= 64) {
    let result = 1;
    for (let rest = Math.abs(exponent), square = base; rest > 0; rest >>= 1, square *= square) {
      if (rest & 1) result *= square;
    }
    return exponent < 0 ? 1 / result : result;
  }
  if (exponent === 0.5 && base > 0) return Math.sqrt(base);
  if (base < 0 && Number.isFinite(base) && Math.floor(exponent) !== exponent) return Number.NaN;
  const isNegative = (base < 0 || Object.is(base, -0)) && Math.abs(exponent % 2) === 1;
  return (isNegative ? -1 : 1) * exp(exponent * log(Math.abs(base)));
}

function hypot(x: number, y: number, z = 0): number {
  const squared = x * x + y * y + z * z;
  if (squared > 1e-290 && squared < Number.POSITIVE_INFINITY) return Math.sqrt(squared);
  if ([x, y, z].some((value) => Math.abs(value) === Number.POSITIVE_INFINITY)) return Number.POSITIVE_INFINITY;
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  return largest > 0 ? largest * hypot(x / largest, y / largest, z / largest) : largest;
}

function slerp<Out extends NumberArray>(
  out: Out,
  from: ReadonlyNumberArray,
  to: ReadonlyNumberArray,
  amount: number,
): Out {
  const dot = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
  let fromWeight = 1 - amount;
  let toWeight = amount;
  if (Math.abs(dot) < 1 - 1e-12) {
    const angle = acos(Math.abs(dot));
    const sine = sin(angle);
    fromWeight = sin(fromWeight * angle) / sine;
    toWeight = sin(toWeight * angle) / sine;
  }
  if (dot < 0) toWeight = -toWeight;
  for (let index = 0; index < 4; index++) out[index] = from[index] * fromWeight + to[index] * toWeight;
  return out;
}

/** Functions like those of `Math`, which give the same bits in every JavaScript engine. Use them in fixed steps. */
export const StrictMath: {
  /** The sine of an angle in radians. */
  sin(angle: number): number;
  /** The cosine of an angle in radians. */
  cos(angle: number): number;
  /** The tangent of an angle in radians. */
  tan(angle: number): number;
  /** The angle whose tangent is `value`. */
  atan(value: number): number;
  /** The angle of the point (x, y) from the X axis, from -π to π. */
  atan2(y: number, x: number): number;
  /** The angle whose sine is `value`. */
  asin(value: number): number;
  /** The angle whose cosine is `value`. */
  acos(value: number): number;
  /** e to the power of `value`. */
  exp(value: number): number;
  /** The natural logarithm. */
  log(value: number): number;
  /** `base` to the power of `exponent`. Use it in place of the `**` operator too. */
  pow(base: number, exponent: number): number;
  /** The length of a vector of two or three numbers. */
  hypot(x: number, y: number, z?: number): number;
  /** Fills `out` with the rotation a share `amount` of the shortest way between two unit quaternions. */
  slerp<Out extends NumberArray>(out: Out, from: ReadonlyNumberArray, to: ReadonlyNumberArray, amount: number): Out;
} = { sin, cos, tan, atan, atan2, asin, acos, exp, log, pow, hypot, slerp };
