import type { CaseTable } from './case-table.js';

export const constants: CaseTable = {
  declarations: `
    const doubled = later * 2;
    const later = 21;
    const half = 0.5;
    const typed: f32 = 3;
    const axis = normalize(vec3(3, 0, 4));
    const scaledAxis = axis * 5;
    const smoothed = smoothstep(0, 2, 1);
    const weights = array(1, 2.5, 4);
    const directions = array(normalize(vec2(1, 0)), normalize(vec2(0, 2)));
    const turn = mat2x2(0, 1, -1, 0);
    const corner = Corner(vec2(1, 2), 3);
    const count = max(2, min(later, 3)) + select(0, 1, later > 20);
    const_assert count == 4;
    struct Corner { position: vec2f, id: u32 }`,
  cases: [
    ['1 / 2', 0],
    ['1 / 2.', 0.5],
    ['F(1) + 7 / 2', 4],
    ['-7 / 2', -3],
    ['-7 % 3', -1],
    ['-7.5 % 2', -1.5],
    ['F(3) / 2', 1.5],
    ['vec4(1e2, .5, 2f, 1.5e-1f)', [100, 0.5, 2, 0.15]],
    ['vec3(0xFFu, 0x1f, 0X10)', [255, 31, 16]],
    ['U(1) + 0xfffffffe', 0xffffffffn],
    ['U(0) | (1 << 31)', 0x80000000n],
    ['(1 << 40) >> 38', 4],
    ['I(0) + -2147483648', -0x80000000n],
    ['vec2f(1.0 % 0.1, 1f % 0.1f)', [0, 0]],
    ['var x = 1.; // a form feed ends this \f x = 2; \n return x', 2],
    ['~0u', 0xffffffffn],
    ['vec2(~5, -(-5))', [-6, 5]],
    ['0xffffffffu & 0xf0f0f0f0u', 0xf0f0f0f0n],
    ['0x80000000u >> 31', 1],
    ['u32(-1i)', 0xffffffffn],
    ['i32(0xffffffffu)', -1],
    ['vec3(i32(-2.7), i32(true), i32(bool(0.5)))', [-2, 1, 1]],
    ['F(3.4028234e38) / 1e38', 3.4028234],
    ['F(1e-30) * 1e30', 1],
    ['vec3(1, 2, 3) / 2', [0, 1, 1]],
    ['vec3(1, 2, 3.) / 2', [0.5, 1, 1.5]],
    ['vec3(1, 2, 3).zx * F(0.5)', [1.5, 0.5]],
    ['vec2(1, 5) < vec2(2)', [true, false]],
    ['vec3(F(doubled), f32(U(doubled)), f32(I(doubled) / 4))', [42, 42, 10]],
    ['later * half / typed', 3.5],
    ['scaledAxis', [3, 0, 4]],
    ['smoothed', 0.5],
    ['weights[I(1)] + weights[2]', 6.5],
    ['directions[U(1)]', [0, 1]],
    ['turn * vec2(F(1), 2)', [-2, 1]],
    ['vec3(corner.position, f32(corner.id))', [1, 2, 3]],
    ['var items: array<i32, count>; items[count - 1] = I(7); return items[3]', 7],
    ['const local = 3; const root = length(vec2(local, 4)); return F(local) / 2 + root', 6.5],
    ['let whole = 7; return whole / 2', 3],
    ['vec4(round(0.5), round(1.5), round(-2.5), round(2.6))', [0, 2, -2, 3]],
    ['F(clamp(5, 0, 3)) + pow(2, 3) + sqrt(16) + abs(-1) + atan2(0, 1)', 16],
    ['select(1, 2, yes()) / 4', 0],
    ['select(1, 2.5, no()) / 4', 0.25],
    ['bitcast<u32>(0xffffffff)', 0xffffffffn],
  ],
};

export const operators: CaseTable = {
  declarations: `
    var<private> calls = 0;
    fn counted(result: bool) -> bool { calls++; return result; }
    fn nextNumber() -> i32 { calls++; return calls; }`,
  cases: [
    ['F(2) + F(3) * 4 - 6 / F(2) - -1', 12],
    ['F(10) - 3 - 2', 5],
    ['vec4(F(5.5) % 2, F(-5.5) % 2, F(5.5) % -2, F(-5.5) % -2)', [1.5, -1.5, 1.5, -1.5]],
    ['vec4(I(7) % 3, I(-7) % 3, I(7) % -3, I(-7) % I(-3))', [1, -1, 1, -1]],
    ['vec4(I(7) / 2, I(-7) / 2, I(7) / -2, I(-7) / I(-2))', [3, -3, -3, 3]],
    ['vec2(I(7) / I(0), I(7) % I(0))', [7, 0]],
    ['vec4(U(7) / U(0), U(7) % U(0), U(7) / 2, U(7) % 4)', [7, 0, 3, 3]],
    ['vec2(I(-2147483648) / I(-1), I(-2147483648) % I(-1))', [-0x80000000n, 0n]],
    ['U(0) - 1', 0xffffffffn],
    ['U(747796405) * 2891336453u', 747796405n * 2891336453n],
    ['vec2(F(5), -7) % 3', [2, -1]],
    ['7 % vec2(I(4), -5)', [3, 2]],
    ['vec2(U(9), 7) / vec2(U(2), 0)', [4, 7]],
    ['1 - vec2(F(1), 3)', [0, -2]],
    ['6 / vec2(F(2), 3) + 1', [4, 3]],
    ['vec2(I(1), 2) * 3', [3, 6]],
    ['-vec2(F(1), -2)', [-1, 2]],
    ['-(-I(4))', 4],
    ['vec3(U(12) & 10, U(12) | 10, U(12) ^ 10)', [8, 14, 6]],
    ['~vec2(I(0), 5)', [-1, -6]],
    ['vec3(I(-8) >> 1, I(1) << U(4), 1 << U(33))', [-4, 16, 2]],
    ['vec2(U(256), 1) >> vec2(U(36), 0)', [16, 1]],
    ['vec2(I(1), 3) << vec2(1, 2)', [2, 12]],
    ['vec3(F(1), 2, 3) < vec3(2)', [true, false, false]],
    ['vec3(F(1), 2, 3) <= vec3(2)', [true, true, false]],
    ['vec3(I(1), 2, 3) > vec3(2)', [false, false, true]],
    ['vec3(U(1), 2, 3) >= vec3(2)', [false, true, true]],
    ['vec3(F(1), 2, 3) == vec3(2)', [false, true, false]],
    ['vec2(yes(), no()) != vec2(true)', [false, true]],
    ['!vec2(yes(), no())', [false, true]],
    ['vec2(yes(), no()) & vec2(true)', [true, false]],
    ['vec2(yes(), no()) | vec2(false)', [true, false]],
    ['vec4(F(1) < 2, !yes(), yes() == no(), (yes() || no()) && yes())', [true, false, false, true]],
    ['let a = I(1); let b = I(2); return vec2((a < b), a > b)', [true, false]],
    ['let a = I(1); let b = I(8); return a < b && b >> 1 > a', true],
    ['let both = counted(false) & counted(true); return vec2(i32(both), calls)', [0, 2]],
    ['let either = counted(true) | counted(false); return vec2(i32(either), calls)', [1, 2]],
    ['let both = counted(false) && counted(true); return calls', 1],
    ['let either = counted(true) || counted(true); return calls', 1],
    ['let both = false && counted(true); return calls', 0],
    ['let chosen = select(nextNumber(), nextNumber(), yes()); return vec2(chosen, calls)', [2, 2]],
    ['nextNumber() - nextNumber() * 10', -19],
    ['let before = calls; return vec2(before, nextNumber() + calls)', [0, 2]],
    ['var list = array(10, 11, 12); list[nextNumber()] %= 4; return vec3(list[1], list[2], calls)', [3, 12, 1]],
    ['var list = array(0, 0, 0); list[nextNumber()] = nextNumber(); return vec2(list[1], list[2])', [2, 0]],
    ['var x = F(1); x += 2; x *= 4; x -= 1; x /= 2; x %= 2; return x', 1.5],
    ['var x = I(-50); x /= 4; x %= 5; x++; x++; x--; return x', -1],
    ['var x = U(1); x <<= U(35); x |= 3; x &= 10; x ^= 1; x >>= 1; return x', 5],
    ['var x = yes(); x &= no(); var y = no(); y |= yes(); return vec2(x, y)', [false, true]],
    ['var v = vec2(F(5), 7); v %= 3; v += 1; v.y *= 2; v[I(0)] %= 2; return v', [1, 4]],
    ['var v = vec2(F(1), 2); v *= mat2x2f(1, 2, 3, 4); return v', [5, 11]],
    ['mat2x3f(F(1), 2, 3, 4, 5, 6) * vec2(1, 10)', [41, 52, 63]],
    ['vec3(F(1), 10, 100) * mat2x3f(1, 2, 3, 4, 5, 6)', [321, 654]],
    ['(mat2x3f(F(1), 2, 3, 4, 5, 6) * mat3x2(1, 0, 0, 1, 1, 1))[2]', [5, 7, 9]],
    ['let m = mat2x2(F(1), 2, 3, 4); return (m + 2 * m - m * 0.5)[1]', [7.5, 10]],
    ['var m = mat2x2(F(1), 2, 3, 4); m *= m; m[0][1] += 1; return vec4(m[0], m[1])', [7, 11, 15, 22]],
  ],
};

export const constructors: CaseTable = {
  declarations: `
    alias Color = vec3f;
    alias Pair = array<Inner, 2>;
    struct Outer { inner: Pair, scale: mat2x2f, flag: bool, }
    struct Inner { color: Color, counts: array<u32, 2> }
    fn makePair(first: f32) -> array<f32, 2> { return array(first, first + 1); }
    fn sum(values: array<f32, 2>) -> f32 { return values[0] + values[1]; }`,
  cases: [
    ['vec4<f32>(vec2f(F(1)), vec2(2, 3))', [1, 1, 2, 3]],
    ['vec4(1, vec2<u32>(U(2), 3), 4)', [1, 2, 3, 4]],
    ['vec3f() + vec3() + f32() + F(1)', [1, 1, 1]],
    ['vec3(vec3(F(1), 2, 3))', [1, 2, 3]],
    ['vec3i(vec3(F(-1.9), 0.5, 2.9))', [-1, 0, 2]],
    ['vec2u(vec2(F(-3), 3.9))', [0, 3]],
    ['vec2(i32(F(1e20)), i32(F(-1e20)))', [2147483520, -2147483648]],
    ['I(0) + i32(1e20f)', 2147483520n],
    ['U(0) + u32(1e20f)', 4294967040n],
    ['u32(F(1e20))', 4294967040],
    ['u32(I(-2))', -2n],
    ['i32(U(0xfffffffe))', -2],
    ['vec3<bool>(vec3(F(0), 0.5, -1))', [false, true, true]],
    ['vec2(f32(yes()), f32(no()))', [1, 0]],
    ['Color(F(2))', [2, 2, 2]],
    ['vec4(F(1), 2, 3, 4).wzyx.rrgb', [4, 4, 3, 2]],
    ['vec3(I(5), 6, 7)[U(2)]', 7],
    ['mat3x3<f32>(vec3(F(1)), vec3(2), vec3f(3, 4, 5))[I(2)].zy', [5, 4]],
    ['mat2x2(vec2(F(1), 2), vec2(3, 4))[1][0]', 3],
    ['mat4x3f(mat4x3f())[3] + F(1)', [1, 1, 1]],
    ['array<vec2<f32>,2>(vec2(1), vec2(F(2), 3))[I(1)]', [2, 3]],
    ['var list: array<vec2<i32>,2>=array(vec2(1), vec2(2)); return list[I(1)]', [2, 2]],
    ['sum(makePair(F(3))) + makePair(1)[1]', 9],
    ['var a = array(F(1), 2); var b = a; b[0] = 5; a = array(a[0], b[0]); return vec2(a[0], a[1])', [1, 5]],
    [
      'var outer: Outer; return vec4(outer.inner[I(1)].color.z, f32(outer.inner[0].counts[1]), outer.scale[1].y, f32(outer.flag))',
      [0, 0, 0, 0],
    ],
    ['var outer = Outer(); outer.inner[I(1)].counts[U(1)] = 4; let copy = outer; return copy.inner[1].counts[1]', 4],
    ['Inner(vec3(F(1), 2, 3), array(4, 5)).counts[I(1)]', 5],
    ['Pair(Inner(), Inner(Color(F(6)), array(0, 0)))[1].color.g', 6],
  ],
};

export const exactBuiltins: CaseTable = {
  declarations: `
    var<private> count: u32;
    var<private> isRaised: bool;
    fn raise() -> u32 { count++; isRaised = true; return 0; }`,
  cases: [
    ['select(vec2(F(1), 2), vec2(3, 4), vec2(yes(), no()))', [3, 2]],
    ['select(vec2(U(1), 2), vec2(3, 4), yes())', [3, 4]],
    ['select(vec2(no()), vec2(yes()), vec2(no(), yes()))', [false, true]],
    ['select(F(1), F(1) / F(0), no())', 1],
    ['vec4(all(vec2(yes(), no())), any(vec2(yes(), no())), all(yes()), any(no()))', [false, true, true, false]],
    ['vec3(abs(F(-2)), f32(abs(I(-3))), f32(abs(U(4))))', [2, 3, 4]],
    ['abs(count) + raise()', 0],
    ['vec3(all(isRaised), any(isRaised), raise() == 0)', [false, false, true]],
    ['vec3(sign(F(-2)), sign(F(0)), f32(sign(I(3))))', [-1, 0, 1]],
    ['vec3(min(I(1), -2), max(I(1), 2), clamp(I(9), 0, 5))', [-2, 2, 5]],
    ['clamp(vec2(F(-1), 3), vec2(0), vec2(2))', [0, 2]],
    ['clamp(vec2(I(5), 0), vec2(I(3)), vec2(1))', [1, 1]],
    ['saturate(vec3(F(-1), 0.25, 2))', [0, 0.25, 1]],
    ['vec4(floor(F(-1.5)), ceil(F(-1.5)), trunc(F(-1.5)), fract(F(-1.25)))', [-2, -1, -1, 0.75]],
    ['round(vec4(F(0.5), 1.5, -2.5, 2.6))', [0, 2, -2, 3]],
    ['let parts = modf(F(-2.25)); return vec2(parts.fract, parts.whole)', [-0.25, -2]],
    ['modf(vec2(F(1.5), 3.25)).whole + modf(1.5).fract', [1.5, 3.5]],
    ['vec2(mix(F(2), 4, 0.25), fma(F(2), 3, 4))', [2.5, 10]],
    ['mix(vec2(F(0)), vec2(4, 8), 0.5) + mix(vec2(F(0)), vec2(4, 8), vec2(0, 1))', [2, 12]],
    ['step(vec3(F(1)), vec3(0, 1, 2))', [0, 1, 1]],
    ['smoothstep(vec2(F(0), 4), vec2(4, 0), vec2(1))', [0.15625, 0.84375]],
    ['ldexp(vec2(F(3), 8), vec2(I(2), -2))', [12, 2]],
    ['ldexp(vec3(F(0.5), 0, 3), vec3(I(128), 128, -1))', [2 ** 127, 0, 1.5]],
    [
      'vec3(dot(vec2(F(1), 2), vec2(3, 4)), f32(dot(vec3(I(1), 2, 3), vec3(-1))), f32(dot(vec4(U(2)), vec4(3))))',
      [11, -6, 24],
    ],
    ['cross(vec3(F(1), 0, 0), vec3(0, 1, 0))', [0, 0, 1]],
    ['vec3(length(vec2(F(3), 4)), length(F(-2)), distance(vec2(F(1)), vec2(4, 5)))', [5, 2, 5]],
    ['reflect(vec2(F(1), -1), vec2(0, 1))', [1, 1]],
    ['faceForward(vec2(F(1), 2), vec2(1, 0), vec2(1, 0))', [-1, -2]],
    ['transpose(mat2x3f(F(1), 2, 3, 4, 5, 6))[2]', [3, 6]],
    ['determinant(mat2x2f(F(1), 2, 3, 4))', -2],
    ['vec2(bitcast<u32>(F(1)), bitcast<u32>(I(-1)))', [0x3f800000n, 0xffffffffn]],
    ['bitcast<vec2i>(vec2(F(-2), 2))', [0xc0000000n, 0x40000000n]],
    ['vec3(bitcast<f32>(U(0x40400000)), bitcast<f32>(I(0x3f000000)), bitcast<f32>(F(7)))', [3, 0.5, 7]],
    ['countOneBits(vec3(I(0), -1, 11))', [0, 32, 3]],
    ['countLeadingZeros(vec3(U(0), 1, 0x80000000))', [32, 31, 0]],
    ['countTrailingZeros(vec3(I(0), 1, -8))', [32, 0, 3]],
    ['firstLeadingBit(vec4(I(0), -1, 9, -9))', [-1, -1, 3, 3]],
    ['firstLeadingBit(vec2(U(0), 0x80000000))', [0xffffffffn, 31n]],
    ['firstTrailingBit(vec2(U(0), 40))', [0xffffffffn, 3n]],
    ['reverseBits(vec2(U(1), 0x12345678))', [0x80000000n, 0x1e6a2c48n]],
    ['reverseBits(I(-2))', 0x7fffffffn],
    ['extractBits(vec2(I(0xf0), 0x70), U(4), 4)', [-1, 7]],
    [
      'vec3(extractBits(U(0xabcd1234), U(24), 16), extractBits(U(5), U(0), 0), extractBits(U(5), U(0), 32))',
      [0xab, 0, 5],
    ],
    [
      'vec3(insertBits(U(0xffff), 0x12, U(4), 8), insertBits(U(7), 0, U(0), 0), insertBits(U(7), 9, U(0), 32))',
      [0xf12f, 7, 9],
    ],
    ['pack4x8unorm(vec4(F(0), 0.2, 1, 2))', 0xffff3300n],
    ['pack4x8snorm(vec4(F(-1), 0, 1, -2))', 0x817f0081n],
    ['unpack4x8unorm(U(0xffff3300))', [0, 0.2, 1, 1]],
    ['unpack4x8snorm(U(0x807f0081))', [-1, 0, 1, -1]],
    [
      'vec3(pack2x16unorm(vec2(F(0), 1)), pack2x16snorm(vec2(F(-1), 1)), pack2x16float(vec2(F(1), -2)))',
      [0xffff0000n, 0x7fff8001n, 0xc0003c00n],
    ],
    ['vec4(unpack2x16unorm(U(0xffff0000)), unpack2x16snorm(U(0x7fff8001)))', [0, 1, -1, 1]],
    ['unpack2x16float(U(0xc0003c00))', [1, -2]],
    ['quantizeToF16(vec2(F(1.0001), 0.5))', [1, 0.5]],
  ],
};

const { PI } = Math;
const likeMath = 'sin cos tan asin acos atan sinh cosh tanh asinh atanh exp log log2 sqrt'.split(' ');

export const approximateBuiltins: CaseTable = {
  // WGSL allows sin and cos an error of 2^-11.
  tolerance: 2 ** -11,
  cases: [
    ...likeMath.map((name) => [`${name}(vec2(F(0.25), 0.75))`, [Math[name](0.25), Math[name](0.75)]]),
    ['vec4(acosh(F(2)), exp2(F(3)), inverseSqrt(F(4)), pow(F(2), 0.5))', [Math.acosh(2), 8, 0.5, Math.SQRT2]],
    ['atan2(vec2(F(1), -1), vec2(-1, 1))', [0.75 * PI, -0.25 * PI]],
    ['vec2(degrees(F(1)), radians(F(90)))', [180 / PI, PI / 2]],
    ['normalize(vec2(F(3), 4))', [0.6, 0.8]],
    ['refract(vec2(F(0.6), -0.8), vec2(0, 1), 0.5)', [0.3, -Math.sqrt(0.91)]],
  ],
};
