// Shaders that must be refused. In each, `§` marks the place that the error must point to.

const VERTEX = '@vertex fn vertexMain() -> @builtin(position) vec4f { return vec4f(); }';
const FRAGMENT = '@fragment fn fragmentMain() {}';

/** Adds declarations to a shader that is valid without them. */
export const withDeclarations = (code) => `${code}\n${VERTEX}\n${FRAGMENT}`;

/** Puts statements in the fragment stage, where `uv` differs between fragments and `settings` does not. */
export const withStatements = (code, declarations = '') => `${declarations}
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<uniform> settings: vec4f;
@group(0) @binding(3) var<storage, read> rows: array<vec4f>;
@group(0) @binding(4) var depth: texture_depth_2d;
${VERTEX}
@fragment fn fragmentMain(@builtin(position) position: vec4f) {
  let uv = position.xy;
  ${code}
}`;

const withVertex = (code) => `${FRAGMENT}\n${code}`;
const withFragment = (code) => `${VERTEX}\n${code}`;
const withUniform = (type, structs = '') => withDeclarations(`${structs}\n@group(0) @binding(0) var<uniform> ${type};`);

/** The marked shader, and words that its error must contain. */
export type Refusal = [code: string, cause: string];

const statements = (list) => list.map(([code, cause, declarations]) => [withStatements(code, declarations), cause]);
const declarations = (list) => list.map(([code, cause]) => [withDeclarations(code), cause]);

/** WebGPU's own compiler refuses these too. */
export const invalidWgsl: Refusal[] = [
  ...statements([
    ['let a = 1 §let b = 2;', "expected ';', found 'let'"],
    ['let a = §;', 'expected an expression'],
    ['let a§;', "expected '='"],
    ['let a = true §? 1 : 2;', "unexpected character '?'"],
    ['let a = §012;', 'cannot read the number 012'],
    ['let a = §1.5u;', 'cannot read the number 1.5u'],
    ['let §if = 1;', 'expected a name'],
    ['let §target = 1;', "'target' is reserved"],
    ['let §__a = 1;', "'__a' is reserved"],
    ['float §a = 1.0;', "expected '='"],
    ['if (true) §return;', "expected '{'"],
    ['var a = 1; let b = a§++;', "expected ';'"],
    ['let a = true && false §|| true;', "mixing '&&' and '||' needs parentheses"],
    ['let a = 1 & 2 §| 3;', 'needs parentheses'],
    ['let a = 1 & 2 §== 0;', 'needs parentheses'],
    ['let a = 1 << 2 §+ 3;', 'needs parentheses'],
    ['let a = 1 + 2 §<< 3;', 'needs parentheses'],
    ['let a = 1 < 2 §< 3;', 'needs parentheses'],
    ['let a = 1; let b = vec2(a < 2, a > §0);', "expected ')'"],
    ['let a = §missing;', "'missing' is not declared"],
    ['{ let a = 1; } let b = §a;', "'a' is not declared"],
    ['let a = 1; let §a = 2;', "'a' is already declared"],
    ['let §position = 1;', 'already declared'],
    ['let a = §texture(image, uv);', "'texture' is not declared"],
    ['let sin = 1.0; let a = §sin(2.0);', "'sin' is not a function"],
    ['let a = 1; let b = uv.x §* a;', "'*' cannot take (f32, i32)"],
    ['let a = 1i §+ 1u;', "'+' cannot take (i32, u32)"],
    ['let a = uv §+ position.xyz;', "'+' cannot take (vec2<f32>, vec3<f32>)"],
    ['let a = uv §< 0.5;', "'<' cannot take"],
    ['let a = mat3x3f() §* position;', "'*' cannot take"],
    ['let a = mat3x3f() §* mat4x4f();', "'*' cannot take"],
    ['let a = §-1u;', "'-' cannot take (u32)"],
    ['let a = §!1;', "'!' cannot take"],
    ['let a = 1 §<< 2i;', "'<<' cannot take"],
    ['let a = (uv < uv) §&& (uv < uv);', "'&&' cannot take"],
    ['let a = §clamp(uv, 0.0, 1.0);', "'clamp' cannot take"],
    ['let a = §pow(uv, 2.0);', "'pow' cannot take"],
    ['let a = §max(1);', "'max' cannot take"],
    ['let a = §clamp(uv.x, 2, 1);', 'cannot run from 2 to 1'],
    ['let a = §bitcast<vec2u>(1.0);', "'bitcast' cannot take"],
    ['let a: i32 = §1.5;', 'expected i32, found abstract-float'],
    ['let a: vec3f = §position;', 'expected vec3<f32>, found vec4<f32>'],
    ['let a: u32 = §-1;', '-1 does not fit in u32'],
    ['let a = §3000000000;', 'does not fit in i32'],
    ['let a = §1e39f;', 'does not fit in f32'],
    ['let a = 1.0 §/ 0.0;', 'does not fit'],
    ['let a = §sqrt(-1.0);', 'NaN does not fit'],
    ['let a = i32(uv.x) §% 0;', 'division by zero'],
    ['let a = u32(uv.x) §<< 32;', 'cannot shift by 32 bits'],
    ['let a = 1i §<< 31;', 'does not fit in i32'],
    ['let a = §vec4f(uv, 1.0);', "'vec4f' cannot take"],
    ['let a = §vec3f(position);', "'vec3f' cannot take"],
    ['let a = vec2f(§1u, 2u);', 'expected f32, found u32'],
    ['let a = §mat3x3f(mat4x4f());', "'mat3x3f' cannot take"],
    ['let a = §array<f32, 3>(1, 2);', 'takes 3 arguments, not 2'],
    ['let a = vec2<§>(uv);', 'expected a type'],
    ['var a: §vec3;', 'takes 1 template arguments'],
    ['let n = 2; var a: array<f32, §n>;', 'expected a constant integer'],
    ['var §a: array<vec4f>;', 'cannot be stored'],
    ['let a = uv.§z;', "vec2<f32> has no member 'z'"],
    ['let a = uv.§xg;', "has no member 'xg'"],
    ['let a = uv.x.§x;', "f32 has no member 'x'"],
    ['let a = uv[§2];', 'index 2 is outside'],
    ['let a = rows[uv.§x];', 'expected an integer, found f32'],
    ['if uv.§x {}', 'expected bool, found f32'],
    ['if uv §== uv {}', 'expected bool, found vec2<bool>'],
    ['const a = uv.§x;', 'needs a constant value'],
    ['let a = 1; §a = 2;', "cannot assign to the let 'a'"],
    ['position.§x = 2;', "cannot assign to the parameter 'position'"],
    ['settings.§x += 2;', "cannot assign to the uniform 'settings'"],
    ['rows§[0] = position;', "cannot assign to the storage 'rows'"],
    ['const a = 1; §a++;', 'only a var can be assigned to'],
    ['var a = 1.0; a§++;', "'++' cannot take (f32)"],
    ['var a = 1.0; a §*= uv;', 'expected f32, found vec2<f32>'],
    ['let a = 1; let b = §&a;', "'&' needs a var"],
    ['var a = uv; let b = §&a.x;', "'&' needs a var"],
    ['var a = 1; let b = &a; §b = 2;', 'cannot assign to a pointer'],
    ['let a = §*uv;', 'expected a pointer'],
    ['§sin(uv);', "the result of 'sin' must be used"],
    ['§one();', 'must be used', '@must_use fn one() -> i32 { return 1; }'],
    ['let §a = nothing();', 'void cannot be stored', 'fn nothing() {}'],
    ['§take(1, 2);', "'take' takes 1 arguments, not 2", 'fn take(a: i32) {}'],
    ['var a = 1; take(§a);', 'expected ptr<function, i32>, found i32', 'fn take(a: ptr<function, i32>) {}'],
    [
      'var a = 1; §move2(&a, &a);',
      'in two ways',
      'fn move2(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; }',
    ],
    ['§reset(&a);', 'in two ways', 'var<private> a = 1; fn reset(b: ptr<private, i32>) { *b = a; }'],
    ['let a = §vertexMain();', 'an entry point cannot be called'],
    ['§break;', "'break' is not allowed here"],
    ['switch 1 { default { §continue; } }', "'continue' is not allowed here"],
    ['return §1;', 'expected void'],
    ['§loop {}', 'this loop never ends'],
    ['loop { continuing { §break; } }', "'break' is not allowed here"],
    ['loop { if uv.x > 0 { continue; } let a = true; continuing { break if §a; } }', "skips the declaration of 'a'"],
    ['§switch 1 { case 1 {} }', "needs a 'default'"],
    ['switch 1 { case 1, §1 {} default {} }', "the case '1' is given twice"],
    ['switch uv.§x { default {} }', 'expected i32, found f32'],
    ['let a = 1; switch 1 { case §a {} default {} }', 'needs a constant value'],
    ['if false { let a: i32 = §1.5; }', 'expected i32'],
    ['§const_assert 1 > 2;', 'const_assert failed'],
    ['let a = §textureSample(image, uv);', 'takes 3 arguments, not 2'],
    ['let a = textureSample(image, linear, §position);', 'expected vec2<f32>'],
    ['let a = textureLoad(image, §uv, 0);', 'expected vec2<i32>'],
    ['let a = textureSample(image, linear, uv, §vec2i(uv));', 'an offset must be a constant'],
    ['let a = textureSampleCompare(depth, §linear, uv, 0.5);', 'expected sampler_comparison'],
    ['let a = §textureSampleBias(depth, linear, uv, 0.5);', 'cannot take'],
    ...[
      ['if uv.x > 0 { _ = §textureSample(image, linear, uv); }'],
      ['if uv.x > 0 { return; } _ = §dpdx(uv);'],
      ['_ = uv.x > 0 && §fwidth(uv.x) > 0;'],
      ['var a = 0; if uv.x > 0 { a = 1; } if a > 0 { _ = §dpdx(uv); }'],
      ['for (var i = 0; i < 4; i++) { _ = §dpdx(uv); if uv.x > 0 { break; } }'],
      ['var a = 0.; for (var i = 0; i < 4; i++) { if a > 0 { _ = §dpdx(uv); } a = uv.x; }'],
      ['switch i32(uv.x) { case 1 { return; } default {} } _ = §dpdx(uv);'],
      ['if uv.x > 0 { slope(); }', 'fn slope() { _ = §dpdx(1.0); }'],
      ['slope(uv.x);', 'fn slope(x: f32) { if x > 0 { _ = §dpdx(x); } }'],
      ['if flag { _ = §dpdx(uv); }', 'var<private> flag = true;'],
      ['var a = 0.; put(&a, uv.x); if a > 0 { _ = §dpdx(uv); }', 'fn put(a: ptr<function, f32>, b: f32) { *a = b; }'],
    ].map(([code, declarations]) => [code, 'a condition that differs between fragments', declarations]),
  ]),
  ...declarations([
    ['§/* open /* twice */', 'never closed'],
    ['§let a = 1;', 'expected fn, struct, var, const or alias'],
    ['struct A { a: f32§; }', "expected '}'"],
    ['struct §A {}', 'at least one member'],
    ['struct A { a: f32, §a: f32 }', 'already declared'],
    ['struct A { a: §A }', 'depends on itself'],
    ['const a = b; const b = §a;', 'depends on itself'],
    ['fn a() { b(); }\nfn b() { §a(); }', 'no recursion'],
    ['fn a() {}\nfn §a() {}', 'already declared'],
    ['fn §a(b: bool) -> i32 { if b { return 1; } }', 'can reach its end without a return'],
    ['fn §a() -> i32 { while true { return 1; } }', 'can reach its end without a return'],
    ['fn a() -> i32 { §return; }', 'expected to return i32'],
    ['fn a(@§location(0) b: f32) {}', '@location in this place'],
    ['fn read() {} @group(0) @binding(0) var<storage, §read> a: array<vec4f>;', 'rename the declaration'],
    ['var §a = 1;', 'needs an address space'],
    ['var<private> a = 1; var<private> b = §a;', 'needs a constant value'],
    ['var<uniform> §a: vec4f;', 'needs @group, @binding'],
    ['const a = 1; §diagnostic(off, derivative_uniformity);', 'must come before all declarations'],
    ['§diagnostic(never, derivative_uniformity);', 'takes off, info, warning or error'],
  ]),
  [withUniform('§a: bool'), 'cannot hold a bool'],
  [withVertex('@vertex fn §vertexMain() -> @location(0) vec4f { return vec4f(); }'), 'must return @builtin(position)'],
  [withVertex('@vertex fn vertexMain() §-> vec4f { return vec4f(); }'), 'needs @location or @builtin'],
  [withVertex('@vertex fn vertexMain() §-> @builtin(position) vec3f { return vec3f(); }'), 'cannot be vec3<f32>'],
  [withVertex(`fn a() { if false { §discard; } }\n${VERTEX.replace('{', '{ a();')}`), 'vertexMain reaches it'],
  [withVertex(VERTEX.replace('vec4f()', 'vec4f(§dpdx(1.0))')), "'dpdx' is for fragment shaders"],
  [withVertex(VERTEX.replace('()', '(@location(0) a: f32, @location(0) §b: f32)')), '@location(0) is given twice'],
  [withFragment('@fragment fn fragmentMain(@location(0) §a: u32) {}'), 'needs @interpolate(flat)'],
  [withFragment('@fragment fn fragmentMain(@location(0) §a: mat2x2f) {}'), 'cannot be mat2x2<f32>'],
  [
    withStatements('_ = settings; _ = other;', '@group(0) @binding(2) var<uniform> §other: vec4f;'),
    "has the same binding as 'settings'",
  ],
];

const NESTED_STRUCTS = 'struct A { x: vec4f } struct B { a: A } struct C { b: B } struct D { c: C }';

/** Some WebGPU compiler may take these as a module, but they cannot be drawn alike everywhere. */
export const outsideSubset: Refusal[] = [
  ...statements([
    ['var a = position; a.§xy = uv;', 'cannot assign to several components'],
    ['let a = §textureGather(0, image, linear, uv);', 'outside the WGSL subset'],
    ['let a = §arrayLength(&rows);', 'outside the WGSL subset'],
    ['var a: §array<array<f32, 2>, 2>;', 'no arrays of arrays'],
    ['var a: §array<vec4f, 5000>;', 'over 65536 bytes'],
    [
      'var a: E;',
      'WebGL2 allows 4 levels',
      'struct A { x: f32 } struct B { a: A } struct C { b: array<B, 2> } struct D { c: C } struct §E { d: D }',
    ],
    [
      'let a = §pair.yx + bump();',
      'beside a call that changes it',
      'var<private> pair: vec2f; fn bump() -> f32 { pair.x += 1; return 1; }',
    ],
    ['loop { continuing { §for (; false;) {} break if true; } }', 'a loop in a continuing block'],
    ['var a = array(1, 2); for (var i = 0; i < 1; _ = &a[§i]) { i++; }', "the last clause of a 'for'"],
    ...[
      '_ = §seed + next();',
      '_ = vec2(§seed, next());',
      '§seed += next();',
      'var a = array(1, 2); a[§seed] = next();',
    ].map((code) => [
      code,
      'beside a call that changes it',
      'var<private> seed = 0; fn next() -> i32 { seed++; return 1; }',
    ]),
  ]),
  ...declarations([
    ['§enable f16;', "'enable' is outside"],
    ['§override a = 1;', "'override' is outside"],
    ['@§compute @workgroup_size(1) fn a() {}', '@compute'],
    ['var<workgroup> §a: f32;', 'var<workgroup> is outside'],
    ['@group(0) @binding(0) var<storage, read_write> §a: array<vec4f>;', 'read_write> is outside'],
    ['@group(0) @binding(0) var<storage> a: §array<f32>;', 'other than array<vec4f>'],
    ['@group(0) @binding(0) var<storage> §a: mat4x4f;', 'other than array<vec4f>'],
    ['@group(0) @binding(0) var a: §texture_multisampled_2d<f32>;', 'outside the WGSL subset'],
    ['struct A { @§align(16) a: f32 }', '@align'],
  ]),
  [withUniform('§a: D', NESTED_STRUCTS), 'WebGL2 allows 3 levels in a uniform'],
  [withUniform('§a: array<D, 2>', NESTED_STRUCTS), 'WebGL2 allows 3 levels in a uniform'],
  [withUniform('§a: mat2x2f'), 'another layout on WebGL2'],
  [withUniform('a: A', 'struct A { §a: array<f32, 4> }'), 'another layout on WebGL2'],
  [withUniform('a: A', 'struct B { b: f32 }\nstruct A { a: f32, §b: B }'), "'b' has another offset on WebGL2"],
  [withUniform('a: A', 'struct B { b: f32 }\nstruct A { b: B, §a: f32 }'), "'a' has another offset on WebGL2"],
  [
    withVertex(VERTEX.replace('()', '(@builtin(instance_index) §a: u32)')),
    '@builtin(instance_index) as a vertex input',
  ],
  [withFragment('@fragment fn fragmentMain(@location(0) @interpolate(linear) §a: f32) {}'), '@interpolate(linear)'],
  [withFragment('@fragment fn fragmentMain(@location(0) §a: f32) {}'), 'vertexMain returns no @location(0)'],
  [withFragment('fn §fragmentMain() {}'), "needs '@fragment fn fragmentMain'"],
  [`${FRAGMENT}§`, "needs '@vertex fn vertexMain'"],
];

/** Near misses of the rules above, which every compiler must take. */
export const accepted: string[] = [
  withStatements('let d = D(c);', `${NESTED_STRUCTS} @group(1) @binding(0) var<uniform> c: C;`),
  withStatements('if settings.x > 0 && rows[0].x > 0 { _ = textureSample(image, linear, uv); }'),
  withStatements('if uv.x > 0 { _ = textureSampleLevel(image, linear, uv, 0); discard; } _ = dpdx(uv);'),
  withStatements('var a = uv.x; a = settings.x; if a > 0 { _ = dpdx(uv); }'),
  withStatements('for (var i = 0.; i < uv.x; i += 1) { if i > 2 { break; } } _ = dpdx(uv);'),
  withStatements('for (var i = 0.; i < settings.x; i += 1) { if uv.x > 0 { _ = 1; } _ = dpdx(uv); }'),
  withStatements('switch i32(uv.x) { case 1 { break; } default {} } _ = dpdx(uv);'),
  withStatements('if first(1, uv.x) > 0 { _ = dpdx(uv); }', 'fn first(a: f32, b: f32) -> f32 { return a; }'),
  withStatements('if uv.x > 0 { _ = dpdx(uv); }', 'diagnostic(off, derivative_uniformity);'),
  withStatements('if uv.x > 0 { slope(); }', '@diagnostic(off, derivative_uniformity) fn slope() { _ = dpdx(1.0); }'),
  withStatements('_ = next() + next() + seed;', 'var<private> seed = 0; fn next() -> i32 { seed++; return seed; }'),
  withStatements('_ = settings;', '@group(0) @binding(2) var<uniform> unused: vec4f;'),
  withDeclarations('fn a(b: i32) -> i32 { switch b { case 0 { return 1; } default { loop { return 2; } } } }'),
  withUniform('a: A', 'struct B { b: f32 }\nstruct A { a: vec4f, b: B, c: vec3f, d: f32, e: mat2x3f }'),
];
