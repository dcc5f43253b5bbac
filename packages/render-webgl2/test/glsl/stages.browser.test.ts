import { describe, expect, test } from 'vitest';
import { FULL_SCREEN_VERTEX } from './case-table.js';
import { mipmapped } from './resource-cases.js';
import { asFloats, backends } from './run-shader.js';

const TEXTURES = `
  @group(0) @binding(0) var nearest: sampler;
  @group(0) @binding(1) var image: texture_2d<f32>;
  @group(0) @binding(2) var layers: texture_2d_array<f32>;`;

/** A full-screen shader that returns the bits of `result`, a vec4f. */
const paint = (statements) => `${FULL_SCREEN_VERTEX} ${TEXTURES}
  @fragment fn fragmentMain(@builtin(position) position: vec4f) -> @location(0) vec4u {
    ${statements}
    return bitcast<vec4u>(result);
  }`;

const pixelAt = (words, index) => asFloats(words.subarray(index * 4, index * 4 + 4));
const near = (values) => values.map((value) => expect.closeTo(value, 4));

describe.each([
  ['WebGPU', backends.webgpu],
  ['WebGL2 into a texture', backends.webgl2],
  ['WebGL2 onto a canvas', (draw) => backends.webgl2({ ...draw, likeCanvas: true })],
])('%s', (_, run) => {
  const runPainted = async (statements, size = 2) =>
    (await run({ code: paint(statements), width: size, height: size, resources: mipmapped }))[0];

  test('fragment positions start at the top left', async () => {
    const words = await runPainted('let result = position;');
    expect(pixelAt(words, 1)).toEqual([1.5, 0.5, 0.5, 1]);
    expect(pixelAt(words, 2)).toEqual([0.5, 1.5, 0.5, 1]);
  });

  test.each(['', 'Fine', 'Coarse'])('derivatives%s run right and down', async (suffix) => {
    const words = await runPainted(`
      let ramp = position.x * 2 + position.y * 3;
      let result = vec4(dpdx${suffix}(ramp), dpdy${suffix}(vec2(ramp, -ramp)), fwidth${suffix}(ramp));`);
    expect(pixelAt(words, 3)).toEqual([2, 3, -3, 5]);
  });

  test.each([
    ['textureSample(image, nearest, position.xy / 4)', [1, 1, 0, 0]],
    ['textureSample(image, nearest, position.xy / 2)', [1, 1, 0, 1]],
    ['textureSample(image, nearest, position.xy / 4, vec2(2, 1))', [3, 2, 0, 0]],
    ['textureSample(layers, nearest, position.xy / 4, 2)', [1, 1, 2, 0]],
    ['textureSampleBias(image, nearest, position.xy / 4, 2)', [0, 0, 0, 2]],
    ['textureSampleBias(layers, nearest, position.xy / 4, 1, 1, vec2(1, 0))', [1, 0, 1, 1]],
  ])('%s picks its level from neighbouring fragments', async (call, place) => {
    expect(pixelAt(await runPainted(`let result = ${call} * 255 / 16;`), 3)).toEqual(near(place));
  });

  test('a discarded fragment writes nothing and still serves its neighbours', async () => {
    const words = await runPainted(`
      if position.x < 1 { discard; }
      var ramp = 0.0;
      for (var i = 0; i < i32(position.w * 3); i++) { ramp += position.x; }
      let result = vec4(dpdx(ramp));`);
    expect([0, 1, 2, 3].map((index) => pixelAt(words, index)[0])).toEqual([0, 3, 0, 3]);
  });

  test('attributes, varyings and several targets are connected by location', async () => {
    const [first, second] = await run({
      width: 2,
      height: 2,
      targets: 2,
      attributes: {
        3: new Float32Array([-1, -1, 0, 0, 3, -1, 0, 0, -1, 3, 0, 0]),
        15: new Uint32Array(12).fill(0xfffffff0),
      },
      code: `
        struct Vertex { @location(15) id: u32, @builtin(vertex_index) index: u32 }
        struct Varyings {
          @location(4) clip: vec2f,
          @builtin(position) @invariant position: vec4f,
          @location(0) @interpolate(flat) id: u32,
          @location(1) @interpolate(perspective, centroid) index: f32,
          @location(2) unread: vec3f,
        }
        struct Targets { @location(1) id: vec4u, @location(0) values: vec4u }
        @vertex fn vertexMain(vertex: Vertex, @location(3) corner: vec2f) -> Varyings {
          return Varyings(corner, vec4(corner, 0.25, 1) * 2, vertex.id, f32(vertex.index), vec3());
        }
        struct Input { @location(0) @interpolate(flat) id: u32, @builtin(position) position: vec4f }
        @fragment fn fragmentMain(@location(4) clip: vec2f, input: Input,
            @location(1) @interpolate(perspective, centroid) index: f32) -> Targets {
          return Targets(vec4(input.id, bitcast<u32>(index), 0, 0), bitcast<vec4u>(vec4(clip, input.position.zw)));
        }`,
    });
    expect(pixelAt(first, 0)).toEqual(near([-0.5, 0.5, 0.25, 0.5]));
    expect(second[0]).toBe(0xfffffff0);
    expect(pixelAt(second, 0)[1]).toBeCloseTo(0.875, 4);
  });

  test.each([
    ['counter-clockwise', [-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1], 2],
    ['clockwise', [-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1], 1],
    ['nearer than depth 0', [-1, -1, -0.1, 1, 3, -1, -0.1, 1, -1, 3, -0.1, 1], 0],
  ])('a triangle that is %s is front-facing, back-facing or clipped as in WebGPU', async (_, corners, expected) => {
    const [words] = await run({
      attributes: { 0: new Float32Array(corners) },
      code: `
        @vertex fn vertexMain(@location(0) corner: vec4f) -> @builtin(position) vec4f { return corner; }
        @fragment fn fragmentMain(@builtin(front_facing) isFront: bool) -> @location(0) vec4u {
          return vec4(1 + u32(isFront));
        }`,
    });
    expect(words[0]).toBe(expected);
  });

  test('frag_depth replaces the depth that is tested', async () => {
    const [words] = await run({
      width: 2,
      depthLimit: 0.4,
      code: `${FULL_SCREEN_VERTEX}
        struct Output { @builtin(frag_depth) depth: f32, @location(0) color: vec4u }
        @fragment fn fragmentMain(@builtin(position) position: vec4f) -> Output {
          return Output(position.x / 2, vec4(1));
        }`,
    });
    expect([words[0], words[4]]).toEqual([1, 0]);
  });

  test('a fragment shader may have no output', async () => {
    const code = `${FULL_SCREEN_VERTEX}
      @fragment fn fragmentMain(@builtin(position) position: vec4f) { if position.x < 0 { discard; } }`;
    await expect(run({ code, targets: 0 })).resolves.toEqual([]);
  });

  test('a point covers one pixel, and a vertex shader reads uniforms, tables and textures', async () => {
    const [words] = await run({
      width: 2,
      height: 2,
      topology: 'point-list',
      vertexCount: 1,
      resources: [
        ...mipmapped,
        { uniform: new Float32Array([0.5, 9, 0, 0]) },
        { table: new Float32Array([0.5, 0, 0, 0]) },
      ],
      code: `${TEXTURES}
        struct Shared { x: f32, color: f32 }
        @group(0) @binding(3) var<uniform> both: Shared;
        @group(0) @binding(4) var<storage, read> rows: array<vec4f>;
        @vertex fn vertexMain() -> @builtin(position) vec4f {
          return vec4(both.x, rows[0].x, textureSampleLevel(image, nearest, vec2(0.9), 0).x, 1);
        }
        @fragment fn fragmentMain(@builtin(position) position: vec4f) -> @location(0) vec4u {
          return vec4(u32(both.color), u32(round(position.z * 255)), 0, 0);
        }`,
    });
    expect([...words]).toEqual([0, 0, 0, 0, 9, 48, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
  });
});
