import type { CaseTable } from './case-table.js';

/** Each word holds its own index, so a value tells the offset that it was read from. */
const countingFloats = (length) => Float32Array.from({ length }, (_, index) => index);

const frame = countingFloats(72);
new Uint32Array(frame.buffer).set([7, -8], 4);

export const buffers: CaseTable = {
  declarations: `
    struct Light { color: vec3f, range: f32, cone: vec2f }
    struct Frame {
      eye: vec3f, time: f32,
      count: u32, offset: i32, size: vec2f,
      exposure: f32, tint: vec3f,
      normal: mat3x3f,
      view: mat4x4f,
      lights: array<Light, 2>,
      sun: Light,
      last: vec4f,
    }
    @group(0) @binding(1) var<uniform> frame: Frame;
    @group(0) @binding(2) var<uniform> planes: array<vec3f, 3>;
    @group(0) @binding(3) var<storage, read> rows: array<vec4f>;
    @binding(2 + 2) @group(0) var<storage> others: array<vec4<f32>>;
    fn rangeOf(light: Light) -> f32 { return light.range; }`,
  resources: [
    { uniform: frame },
    { uniform: countingFloats(12) },
    { table: countingFloats(5000 * 4) },
    { table: new Float32Array([9, 8, 7, 6]) },
  ],
  cases: [
    ['vec4(frame.eye, frame.time)', [0, 1, 2, 3]],
    ['vec4(f32(frame.count), f32(frame.offset), frame.size)', [7, -8, 6, 7]],
    ['vec4(frame.exposure, frame.tint)', [8, 12, 13, 14]],
    ['frame.normal[I(2)]', [24, 25, 26]],
    ['frame.view * vec4(0, F(1), 0, 0)', [32, 33, 34, 35]],
    ['vec3(frame.lights[I(1)].cone, rangeOf(frame.lights[U(0)]))', [56, 57, 47]],
    ['let sun = frame.sun; return vec2(sun.range, frame.last.w)', [63, 71]],
    ['let light = &frame.lights[I(1)]; return (*light).range', 55],
    ['planes[I(2)]', [8, 9, 10]],
    ['rows[1]', [4, 5, 6, 7]],
    ['vec3(rows[I(2047)].x, rows[U(2048)].x, rows[U(4999)][3])', [8188, 8192, 19999]],
    ['let row = &others[U(0)]; return (*row).wx', [6, 9]],
  ],
};

/** Texels say where they are: (x, y, layer, level), each times 16. */
function colorTexture(dimension, layers, levelCount, format = 'rgba8unorm') {
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const side = 4 >> level;
    const texels = Array.from({ length: side * side * layers }, (_, index) => [
      index % side,
      Math.floor(index / side) % side,
      Math.floor(index / side / side),
      level,
    ]);
    return Uint8Array.from(texels.flat(), (value) => value * 16);
  });
  return { texture: { dimension, format, size: 4, layers, levels } };
}

/** The depth is 0.1 for each step right, 0.2 for each step down, and 0.1 for each layer. */
function depthTexture(dimension, layers) {
  const depths = Uint16Array.from({ length: 4 * layers }, (_, index) =>
    Math.round(((index % 4) + (index >> 2)) * 6553.5),
  );
  return { texture: { dimension, format: 'depth16unorm', size: 2, layers, levels: [depths] } };
}

export const textures: CaseTable = {
  // Half a step of an 8-bit channel.
  tolerance: 1 / 32,
  declarations: `
    @group(0) @binding(1) var nearest: sampler;
    @group(0) @binding(2) var linear: sampler;
    @group(0) @binding(3) var image: texture_2d<f32>;
    @group(0) @binding(4) var layers: texture_2d_array<f32>;
    @group(0) @binding(5) var sky: texture_cube<f32>;
    @group(0) @binding(6) var volume: texture_3d<f32>;
    @group(0) @binding(7) var integers: texture_2d<u32>;
    @group(0) @binding(8) var small: texture_2d<f32>;
    fn place(texel: vec4f) -> vec4f { return texel * 255 / 16; }
    fn at(x: f32, y: f32) -> vec2f { return (vec2(F(x), y) + 0.5) / 4; }
    fn read(source: texture_2d<f32>, uv: vec2f, how: sampler) -> vec4f { return textureSampleLevel(source, how, uv, 0); }
    fn readTop(how: sampler, source: texture_2d<f32>) -> f32 { return place(read(source, at(0.75, 0), how)).x; }
    fn widthOf(source: texture_2d<f32>) -> u32 { return textureDimensions(source).x; }`,
  resources: [
    { sampler: 'nearest' },
    { sampler: 'linear' },
    colorTexture('2d', 1, 3),
    colorTexture('2d-array', 3, 2),
    colorTexture('cube', 6, 2),
    colorTexture('3d', 2, 1),
    colorTexture('2d', 1, 1, 'rgba8uint'),
    { texture: { dimension: '2d', format: 'rgba8unorm', size: 1, layers: 1, levels: [new Uint8Array([80, 0, 0, 0])] } },
  ],
  cases: [
    ['place(textureSampleLevel(image, nearest, at(1, 3), 0))', [1, 3, 0, 0]],
    ['place(textureSampleLevel(image, linear, at(1.5, 2), 0))', [1.5, 2, 0, 0]],
    ['place(textureSampleLevel(image, nearest, at(3, 0), F(1)))', [1, 0, 0, 1]],
    ['place(textureSampleLevel(image, nearest, at(1, 1), 0, vec2(2, -1)))', [3, 0, 0, 0]],
    ['place(textureSampleGrad(image, nearest, at(3, 3), vec2(F(0.5), 0), vec2(0, 0.5)))', [1, 1, 0, 1]],
    ['place(textureSampleGrad(image, nearest, at(0, 0), vec2(0), vec2(0), vec2(1, 2)))', [1, 2, 0, 0]],
    ['place(textureSampleLevel(layers, nearest, at(2, 1), U(2), 0))', [2, 1, 2, 0]],
    ['place(textureSampleGrad(layers, nearest, at(0, 0), I(1), vec2(0.5, 0), vec2(0), vec2(1, 0)))', [1, 0, 1, 1]],
    ['place(textureSampleLevel(sky, nearest, vec3(F(1), 0.75, -0.75), 0))', [3, 0, 0, 0]],
    ['place(textureSampleLevel(sky, nearest, vec3(F(0.5), -1, 0.5), 1))', [1, 0, 3, 1]],
    ['place(textureSampleLevel(volume, nearest, vec3(at(1, 2), 0.75), 0))', [1, 2, 1, 0]],
    ['place(textureLoad(image, vec2(I(2), 3), 0))', [2, 3, 0, 0]],
    ['place(textureLoad(image, vec2(U(1), 0), U(1)))', [1, 0, 0, 1]],
    ['place(textureLoad(layers, vec2(1, 1), U(2), I(1)))', [1, 1, 2, 1]],
    ['place(textureLoad(volume, vec3(U(3), 2, 1), 0))', [3, 2, 1, 0]],
    ['textureLoad(integers, vec2(I(1), 2), 0)', [16n, 32n, 0n, 0n]],
    ['vec4(textureDimensions(image), textureDimensions(image, U(1)))', [4n, 4n, 2n, 2n]],
    ['vec4(textureDimensions(layers, 1), textureNumLayers(layers), textureDimensions(sky).y)', [2n, 2n, 3n, 4n]],
    ['textureDimensions(volume)', [4n, 4n, 2n]],
    ['vec3(readTop(nearest, image), readTop(linear, image), readTop(nearest, small))', [1, 0.75, 5]],
    ['vec2(widthOf(image), widthOf(small))', [4n, 1n]],
  ],
};

export const depthTextures: CaseTable = {
  tolerance: 1e-4,
  declarations: `
    @group(0) @binding(1) var nearest: sampler;
    @group(0) @binding(2) var less: sampler_comparison;
    @group(0) @binding(3) var depth: texture_depth_2d;
    @group(0) @binding(4) var cascades: texture_depth_2d_array;
    @group(0) @binding(5) var around: texture_depth_cube;
    const right = vec2(0.75, 0.25);`,
  resources: [
    { sampler: 'nearest' },
    { sampler: 'less' },
    depthTexture('2d', 1),
    depthTexture('2d-array', 3),
    depthTexture('cube', 6),
  ],
  cases: [
    ['textureLoad(depth, vec2(I(1), 1), 0)', 0.3],
    ['textureLoad(cascades, vec2(I(0), 1), 2, 0)', 0.4],
    ['vec2(textureSample(depth, nearest, right), textureSampleLevel(cascades, nearest, right, I(1), 0))', [0.1, 0.2]],
    ['vec3(textureDimensions(depth), textureNumLayers(cascades))', [2, 2, 3]],
    ...['textureSampleCompare', 'textureSampleCompareLevel'].flatMap((name) =>
      [
        ['depth, less, right, DEPTH', 0.1],
        ['depth, less, right, DEPTH, vec2(-1, 1)', 0.2],
        ['cascades, less, right, U(2), DEPTH', 0.3],
        ['cascades, less, right, 2, DEPTH, vec2(0, 1)', 0.5],
        ['around, less, vec3(0.5, 0.5, 1), DEPTH', 0.5],
      ].map(([args, stored]) => {
        const calls = [-0.05, 0.05].map((margin) => `${name}(${args.replace('DEPTH', `F(${stored}) + ${margin}`)})`);
        return [`vec2(${calls.join(', ')})`, [1, 0]];
      }),
    ),
  ],
};

/** For the tests that need a pixel's neighbours. */
export const mipmapped = [{ sampler: 'nearest' }, colorTexture('2d', 1, 3), colorTexture('2d-array', 3, 2)];
