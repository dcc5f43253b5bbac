import type { wgsl } from '@tickwork/render/internal';
import { defineComponentHelper, defineHelper, helperFor } from './helpers.js';
import { clipUniform } from './resources.js';
import type { Stage } from './stage.js';
import { vectorName, writeCall, writeType } from './types.js';

type Lookup = Readonly<Record<string, string | undefined>>;

const RENAMED: Lookup = {
  atan2: 'atan',
  dpdx: 'dFdx',
  faceForward: 'faceforward',
  inverseSqrt: 'inversesqrt',
  round: 'roundEven',
  pack2x16float: 'packHalf2x16',
  pack2x16snorm: 'packSnorm2x16',
  pack2x16unorm: 'packUnorm2x16',
  unpack2x16snorm: 'unpackSnorm2x16',
  unpack2x16unorm: 'unpackUnorm2x16',
};

/** Bodies for one component. */
const COMPONENT_HELPERS: Lookup = {
  select: 'return c ? b : a;',
  fma: 'return a * b + c;',
  // In two steps, because the power alone can overflow where the product does not.
  ldexp: 'return a * exp2(float(b >> 1)) * exp2(float(b - (b >> 1)));',
  quantizeToF16: 'return unpackHalf2x16(packHalf2x16(vec2(a))).x;',
  // GLSL's own is undefined for a falling edge.
  smoothstep: 'c = clamp((c - a) / (b - a), 0.0, 1.0); return c * c * (3.0 - 2.0 * c);',
  countOneBits: 'int n = 0; for (uint v = uint(a); v > 0u; v &= v - 1u) n++; return $(n);',
  countLeadingZeros: 'int n = 32; for (uint v = uint(a); v > 0u; v >>= 1) n--; return $(n);',
  countTrailingZeros: 'int n = 32; for (uint v = uint(a); v > 0u; v <<= 1) n--; return $(n);',
  firstLeadingBit: 'int n = -1; for (uint v = uint(a < $(0) ? ~a : a); v > 0u; v >>= 1) n++; return $(n);',
  firstTrailingBit: 'int n = 32; for (uint v = uint(a); v > 0u; v <<= 1) n--; return $(n > 31 ? -1 : n);',
  reverseBits:
    'uint v = uint(a), m = ~0u; for (int n = 16; n > 0; n >>= 1) { m ^= m << n; v = v >> n & m | v << n & ~m; } return $(v);',
  extractBits: 'b = min(b, 32u); c = min(c, 32u - b); return c > 0u ? a << 32u - b - c >> 32u - c : $(0);',
  insertBits:
    'c = min(c, 32u); d = min(d, 32u - c); $ m = $(~0u >> 32u - d << c); return d > 0u ? a & ~m | b << c & m : a;',
};

/** Bodies for whole arguments. */
const HELPERS: Lookup = {
  modf: '$ r; r.w0_fract = modf(a, r.w0_whole); return r;',
  pack4x8snorm:
    'ivec4 v = (ivec4(floor(0.5 + 127.0 * clamp(a, -1.0, 1.0))) & 255) << ivec4(0, 8, 16, 24); return $(v.x | v.y | v.z | v.w);',
  pack4x8unorm:
    'ivec4 v = (ivec4(floor(0.5 + 255.0 * clamp(a, 0.0, 1.0))) & 255) << ivec4(0, 8, 16, 24); return $(v.x | v.y | v.z | v.w);',
  // GLSL's own gives a mediump value, and arithmetic on that may be done in 16 bits.
  unpack2x16float: 'return unpackHalf2x16(a);',
  unpack4x8snorm: 'return max(vec4(ivec4(a) << ivec4(24, 16, 8, 0) >> 24) / 127.0, -1.0);',
  unpack4x8unorm: 'return vec4(uvec4(a) << ivec4(24, 16, 8, 0) >> 24) / 255.0;',
};

export function writeBuiltin(stage: Stage, expression: wgsl.Expression, args: readonly string[]): string {
  // GLSL ES has one precision of derivative.
  const name = expression.name.replace(/Coarse|Fine/, '');
  const from = expression.args[0].type;
  const [first] = args;
  const isIdentity = name === 'abs' ? from.scalar === 'u32' : (name === 'all' || name === 'any') && from.count === 1;
  // A constructor reads a variable now. A bare one could be read after a later call has changed it.
  if (isIdentity) return writeCall(writeType(stage, from), args);
  // GLSL's own is undefined for bounds that cross.
  if (name === 'clamp' && expression.args.slice(1).some(({ kind }) => kind !== 'constant')) {
    return `min(max(${first}, ${args[1]}), ${args[2]})`;
  }
  if (name === 'saturate') return `clamp(${first}, 0.0, 1.0)`;
  if (name === 'dpdy') return `(-${clipUniform(stage)}.x * dFdy(${first}))`;
  if (name === 'bitcast') return writeCall(bitcastFunction(stage, from, expression.type), args);
  if (name === 'select' && from.scalar === 'f32') {
    return `mix(${first}, ${args[1]}, ${vectorName(from.count, 'bool')}(${args[2]}))`;
  }
  const componentBody = COMPONENT_HELPERS[name];
  if (componentBody) return writeCall(defineComponentHelper(stage, helperFor(expression, componentBody)), args);
  const isIntegerDot = name === 'dot' && from.scalar !== 'f32';
  const body = isIntegerDot ? `a *= b; return a.${[...'xyzw'.slice(0, from.count)].join(' + a.')};` : HELPERS[name];
  return writeCall(body ? defineHelper(stage, helperFor(expression, body)) : (RENAMED[name] ?? name), args);
}

function bitcastFunction(stage: Stage, from: wgsl.Type, to: wgsl.Type): string {
  if ((from.scalar === 'f32') === (to.scalar === 'f32')) return writeType(stage, to);
  if (from.scalar === 'f32') return to.scalar === 'u32' ? 'floatBitsToUint' : 'floatBitsToInt';
  return from.scalar === 'u32' ? 'uintBitsToFloat' : 'intBitsToFloat';
}
