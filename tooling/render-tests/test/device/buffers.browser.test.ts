import { expect, it, vi } from 'vitest';
import { TABLE_WIDTH } from '../../../../packages/render-webgl2/src/glsl/index.js';
import { describeBothBackends, fullscreenShader, GREEN, RED, SOLID } from './rig.js';

const PICTURE_WIDTH = 256;
const TABLE = '@group(0) @binding(0) var<storage, read> rows: array<vec4f>;';

describeBothBackends('buffers', (rig) => {
  function createTable(rowCount) {
    return rig.device.createBuffer({ label: 'table', usage: 'table', byteLength: rowCount * 16 });
  }

  /** Every row of a table, whose values are whole numbers below 256. */
  async function readTable(table, rowCount) {
    const row = `min(u32(position.y) * ${PICTURE_WIDTH}u + u32(position.x), ${rowCount - 1}u)`;
    const code = fullscreenShader(`return rows[${row}] / 255.0;`, TABLE);
    const pipeline = rig.pipeline({ code, bindGroupLayouts: [['table']] });
    const groups = [rig.group(['table'], table)];
    const pixels = await rig.render(PICTURE_WIDTH, Math.ceil(rowCount / PICTURE_WIDTH), () =>
      rig.draw(pipeline, { groups }),
    );
    return pixels.slice(0, rowCount).flat();
  }

  const LARGE = TABLE_WIDTH * 4 + 10;

  it.each([
    ['a small table whole', 3, 0, 3, 1],
    ['the middle of a small table', 5, 1, 2, 1],
    ['nothing', 5, 1, 0, 0],
    ['up to the end of a texture row', LARGE, TABLE_WIDTH - 2, 2, 1],
    ['across the end of a texture row', LARGE, TABLE_WIDTH - 2, 5, 2],
    ['whole texture rows', LARGE, TABLE_WIDTH, TABLE_WIDTH * 2, 1],
    ['across several texture rows', LARGE, 7, TABLE_WIDTH * 3 + 1, 3],
    ['a large table whole', LARGE, 0, LARGE, 2],
  ])('writes %s and leaves the rest zero', async (_range, rowCount, firstRow, count, glUploads) => {
    const table = createTable(rowCount);
    const source = Float32Array.from({ length: count * 4 + 16 }, (_, index) => (index % 251) + 1);
    const upload = vi.spyOn(WebGL2RenderingContext.prototype, 'texSubImage2D');
    rig.device.writeBuffer(table, firstRow * 16, source, 8, count * 4);

    expect(rig.probe.uploadedBytes()).toBe(count * 16);
    expect(upload).toHaveBeenCalledTimes(rig.backend === 'webgl2' ? glUploads : 0);
    const expected = new Float32Array(rowCount * 4);
    expected.set(source.subarray(8, 8 + count * 4), firstRow * 4);
    expect(await readTable(table, rowCount)).toEqual([...expected]);
  });

  it('keeps all 32 bits of a table’s values, for the vertex stage too', async () => {
    const code = `${TABLE}
      struct Varyings { @builtin(position) position: vec4f, @location(0) color: vec4f }
      @vertex fn vertexMain(@builtin(vertex_index) corner: u32) -> Varyings {
        return Varyings(rows[corner], (rows[3] - rows[4]) / 255.0);
      }
      @fragment fn fragmentMain(varyings: Varyings) -> @location(0) vec4f { return varyings.color; }`;
    const large = 2 ** 24 - 256;
    const corners = [-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1];
    const rows = [...corners, large + 1, large + 3, large + 5, large + 255, large, large, large, large];
    const pipeline = rig.pipeline({ code, bindGroupLayouts: [['table']] });
    const groups = [rig.group(['table'], rig.buffer('table', new Float32Array(rows)))];
    expect(await rig.render(1, 1, () => rig.draw(pipeline, { groups }))).toEqual([[1, 3, 5, 255]]);
  });

  it('has room for at least the tables and textures that both interfaces promise', () => {
    expect(rig.device.limits.maxTextureSize).toBeGreaterThanOrEqual(2048);
    expect(rig.device.limits.maxTableRows).toBeGreaterThanOrEqual(2048 * TABLE_WIDTH);
  });

  it('writes part of a uniform buffer, and nothing for a count of 0', async () => {
    const uniform = rig.device.createBuffer({ label: 'paint', usage: 'uniform', byteLength: 16 });
    const values = new Float32Array([0.2, 0.4, 0.6, 0.8]);
    rig.device.writeBuffer(uniform, 4, values, 2, 2);
    rig.device.writeBuffer(uniform, 0, values, 0, 0);
    const pipeline = rig.pipeline(SOLID);
    const shape = {
      groups: [rig.group(['uniform'], uniform)],
      geometry: rig.geometry([-1, -1, 0, 3, -1, 0, -1, 3, 0]),
      count: 3,
    };
    expect(await rig.render(1, 1, () => rig.draw(pipeline, shape))).toEqual([[0, 153, 204, 0]]);
  });

  it('writes a last few bytes that fill no word', async () => {
    const buffer = rig.device.createBuffer({ label: 'odd', usage: 'vertex', byteLength: 7 });
    rig.device.writeBuffer(buffer, 0, new Int8Array([9, 9, 9, 9, 9, -1, 2, -3, 9]), 1, 7);
    const layout = [{ stride: 4, attributes: [{ location: 0, format: 'unorm8x4', offset: 0 }] }];
    const geometry = rig.device.createGeometry({ label: 'odd', layout, buffers: [buffer], indices: null });
    const code = `
      struct Varyings { @builtin(position) position: vec4f, @location(0) color: vec4f }
      @vertex fn vertexMain(@location(0) color: vec4f) -> Varyings { return Varyings(vec4f(0.0, 0.0, 0.5, 1.0), color); }
      @fragment fn fragmentMain(varyings: Varyings) -> @location(0) vec4f { return varyings.color; }`;
    const pipeline = rig.pipeline({ code, vertexLayout: layout, topology: 'point-list' });
    expect(await rig.render(1, 1, () => rig.draw(pipeline, { geometry, first: 1, count: 1 }))).toEqual([
      [255, 2, 253, 0],
    ]);
  });

  it('finds each kind of resource in several groups, and follows a change of one', async () => {
    const declarations = `
      struct Paint { color: vec4f }
      @group(1) @binding(2) var<uniform> third: Paint;
      @group(1) @binding(1) var image: texture_2d<f32>;
      @group(1) @binding(0) var imageSampler: sampler;
      @group(0) @binding(0) var<uniform> unused: Paint;
      @group(0) @binding(1) var<storage, read> rows: array<vec4f>;
      @group(0) @binding(2) var<uniform> fourth: Paint;`;
    const body = 'return vec4f(textureSample(image, imageSampler, uv).x, rows[0].y, third.color.z, fourth.color.w);';
    const layouts = [
      ['uniform', 'table', 'uniform'],
      ['sampler', 'texture', 'uniform'],
    ];
    const pipeline = rig.pipeline({ code: fullscreenShader(body, declarations), bindGroupLayouts: layouts });
    const filled = (usage, value) => rig.buffer(usage, new Float32Array(4).fill(value));
    const shared = rig.group(layouts[0], filled('uniform', 0), filled('table', 0.2), filled('uniform', 0.4));
    const first = rig.group(layouts[1], rig.sampler(), rig.texture(1, 1, { data: RED }), filled('uniform', 0.6));
    const second = rig.group(layouts[1], rig.sampler(), rig.texture(1, 1, { data: GREEN }), filled('uniform', 0.8));
    const draw = (device) => {
      rig.draw(pipeline, { groups: [shared, first] });
      device.setViewport(1, 0, 1, 1);
      rig.draw(pipeline, { groups: [shared, second] });
    };
    expect(await rig.render(2, 1, draw)).toEqual([
      [255, 51, 153, 102],
      [0, 51, 204, 102],
    ]);
  });
});
