import type { CaseTable } from './case-table.js';

export const idleFunctions: CaseTable = {
  declarations: `
    struct Pair { first: f32, second: f32 }
    var<private> calls: f32;
    fn touch() -> f32 { calls += 1; return calls; }
    fn negative(unused: f32) -> f32 { return -2; }
    fn second(unused: f32, kept: f32) -> f32 { return kept; }
    fn same(pair: Pair) -> Pair { return pair; }
    fn read(pointer: ptr<function, f32>) -> f32 { return *pointer; }
    fn clear(pair: ptr<function, Pair>) -> f32 { *pair = Pair(); return 0; }
    fn global(unused: f32) -> f32 { return calls; }
    fn far() -> i32 { return 9; }
    fn never() -> bool { return false; }
    fn farPair() -> Pair { return Pair(9, 9); }`,
  cases: [
    ['-negative(F(1))', 2],
    ['second(F(1), F(2) + 1) * 2', 6],
    ['same(Pair(F(1), F(2))).second', 2],
    ['var x = F(3); let before = read(&x); x = 4; return vec2(before, read(&x))', [3, 4]],
    ['calls = F(5); return global(F(1))', 5],
    ['negative(F(1)); _ = negative(1 + touch()); return calls', 1],
    ['let kept = second(touch(), touch()); return vec2(kept, calls)', [2, 2]],
    ['let kept = second(F(0), touch()); return vec2(kept, calls)', [1, 1]],
    ['var x = array(1., 2.); if no() { x[0] = x[far()]; } return x[0]', 1],
    ['var x = array(1., 2.); if negative(0) > 0 { x[0] = x[i32(negative(0))]; } return x[0]', 1],
    ['var x = vec2(1., 2.); if never() { x[i32(never()) - 1] = 5; } return x[0]', 1],
    ['var x = array(1., 2.); if no() { x[0] = x[u32(farPair().first)] + x[u32(second(0, 9))]; } return x[0]', 1],
    ['second(0, calls) + touch()', 1],
    ['var x = array(1., 2.); _ = &x[i32(touch())]; return calls', 1],
    ['vec2(second(0, calls), 2 * touch())', [0, 2]],
    ['var pair = Pair(F(1), 2); return same(pair).first + clear(&pair)', 1],
    ['clamp(second(0, 5), second(0, 3), 1)', 1],
  ],
};

export const controlFlow: CaseTable = {
  declarations: `
    const hasMap = false;
    var<private> calls: i32;
    fn touch() -> i32 { calls++; return calls; }
    fn advance() { calls += 2; if calls > 4 { return; } calls++; }
    fn classify(x: i32) -> i32 { if x < 0 { return -1; } else if (x == 0) { return 0; } else { return 1; } }
    fn pick(x: u32) -> i32 {
      const three = 3;
      switch (x) { case 0: { return 10; } case 1, three, { return 20; } case 7u, default: { return 30; } }
    }
    fn firstSquareAbove(limit: i32) -> i32 { var n = 0; loop { n++; if n * n > limit { return n; } } }
    fn variant() -> i32 { if (!hasMap) { return 1; } return touch() + 10; }`,
  cases: [
    ['vec3(classify(I(-5)), classify(I(0)), classify(I(5)))', [-1, 0, 1]],
    ['vec4(pick(U(0)), pick(U(3)), pick(U(7)), pick(U(9)))', [10, 20, 30, 30]],
    ['var x = 0; switch I(-1) { default { x += 1; } case -1 { x += 2; } case 2 { x += 4; } } return x', 2],
    ['var x = 0; switch I(1) { case 1 { let y = 1; x = y; if yes() { break; } x = 5; } default {} } return x', 1],
    ['var sum = 0; for (var i = 0; i < I(5); i++) { sum += i; } return sum', 10],
    ['var sum = 0.; for (var t = F(1); t < 9; t *= 2) { if t == 2 { continue; } sum += t; } return sum', 13],
    ['var n = I(100); var steps = 0; for (; n > 0; n /= 3) { steps++; } return steps', 5],
    ['var n = 0; for (;;) { n++; if n == I(3) { break; } } return n', 3],
    ['for (advance(); calls < I(6); advance()) {} return calls', 7],
    ['var n = I(1); while n < 100 { n *= 3; } return n', 243],
    ['var n = I(1); while (hasMap) { n = 0; } return n', 1],
    ['firstSquareAbove(I(50))', 8],
    [
      `var i = 0; var sum = 0;
       loop { let step = i + 1; if i == 1 { continue; } sum += 10; continuing { i += step; break if i > I(6); } }
       return vec2(i, sum)`,
      [7, 20],
    ],
    [
      `var i = 0; var sum = 0;
       loop { switch i % 2 { case 0 { continue; } default {} } sum += i; continuing { i++; break if i == I(5); } }
       return sum`,
      4,
    ],
    [
      `var i = 0; var sum = 0;
       loop {
         var j = 0;
         loop { sum++; continuing { j++; break if j == I(3); } }
         for (var k = 0; k < 2; k++) { if yes() { continue; } }
         continuing { i++; break if i == I(2); }
       }
       return sum`,
      6,
    ],
    ['var sum = 0; for (var i = 0; i < I(3); i++) { var fresh = i32(); fresh++; sum += fresh; } return sum', 3],
    ['var x = 1; if hasMap { x = 2; } else if yes() { x = 3; } else { x = 4; } return x', 3],
    ['var x = 1; if (!hasMap) { var x = 5; x++; } return x', 1],
    ['variant() + calls', 1],
    ['_ = touch(); touch(); _ = 1; _ = zero; _ = &calls; ;; return calls', 2],
  ],
};

export const namesAndPointers: CaseTable = {
  declarations: `
    /* A comment /* within */ a comment // that goes on */
    struct sample { input: f32, output: f32, float: f32 }
    struct Particle { position: vec2f, history: array<f32, 3> }
    const value = 100;
    var<private> seed = 7u;
    var<private> direction: vec2f = normalize(vec2(0, 3));
    var<private> blank: Particle;
    fn main(in: f32, out: f32) -> f32 { let gl_Position = in - out; return gl_Position; }
    fn texture(uniform: f32) -> f32 { return uniform * 2; }
    fn saturate(x: f32) -> f32 { return x + 1; }
    fn shadowed(value: i32) -> i32 { { let value = value + 1; return value; } }
    fn increase(counter: ptr<function, i32>) { *counter += 1; (*counter)++; }
    fn increaseTwice(counter: ptr<function, i32>) { increase(counter); increase(&*counter); }
    fn swap(a: ptr<function, vec2f>, b: ptr<function, vec2f>) { let held = *a; *a = *b; *b = held; }
    fn record(particle: ptr<function, Particle>) { (*particle).history[1] = particle.position.y; }
    fn fill(values: ptr<function, array<f32, 3>>) { for (var i = 0; i < 3; i++) { (*values)[i] = f32(i); } }
    fn random(state: ptr<private, u32>) -> u32 { *state = *state * 3 + 1; return *state; }`,
  cases: [
    ['let flat = sample(F(1), 2, 3); return flat.input + flat.output + flat.float', 6],
    ['main(F(5), 2) + texture(F(1))', 5],
    [
      'let a__b = F(1); let a_b = F(2); let _ab = F(3); let webgl_x = F(4); return vec4(a__b, a_b, _ab, webgl_x)',
      [1, 2, 3, 4],
    ],
    ['let θ = F(1); let φ = F(2); let 颜色 = F(3); return vec3(θ, φ, 颜色)', [1, 2, 3]],
    ['let constructor = F(1); let toString = F(2); return constructor + toString', 3],
    ['saturate(F(5))', 6],
    ['let mix = F(2); let length = F(3); return mix * length', 6],
    ['shadowed(I(1)) + value', 102],
    ['let value = value + I(1); return value', 101],
    ['var x = I(1); { var x = x + 10; x++; } for (var x = 5; x < 6; x++) { let x = 0; } return x', 1],
    ['var<function> flag: bool; var v: vec2u; return vec3(v, u32(flag))', [0, 0, 0]],
    ['direction + blank.position + blank.history[I(2)]', [0, 1]],
    ['var n = I(1); increaseTwice(&n); return n', 5],
    ['var list = array(1, 2); increase(&list[I(1)]); return vec2(list[0], list[1])', [1, 4]],
    ['var a = vec2(F(1)); var b = vec2(F(2)); swap(&a, &b); return vec4(a, b)', [2, 2, 1, 1]],
    ['var p: Particle; p.position.y = F(4); record(&p); return p.history[1]', 4],
    ['var p: Particle; fill(&p.history); return p.history[I(2)]', 2],
    ['vec2(random(&seed), random(&seed))', [22, 67]],
    [
      'var list = array(1, 2); var i = I(0); let item = &list[i]; i = 1; *item = 9; increase(item); return vec2(list[0], list[1])',
      [11, 2],
    ],
  ],
};
