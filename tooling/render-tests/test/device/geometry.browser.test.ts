import { describe, expect, it } from 'vitest';
import { BLUE, describeBothBackends, fullscreenShader, GREEN, RED, rectangle, SOLID, toPicture, WHITE } from './rig.js';

describeBothBackends('geometry', (rig) => {
  it.each([
    ['float32', 'f32', 'vec4f(value, 0.0, 0.0, 1.0)', new Float32Array([0.2]), [51, 0, 0, 255]],
    ['float32x2', 'vec4f', 'value', new Float32Array([0.2, 0.4]), [51, 102, 0, 255]],
    ['float32x3', 'vec4f', 'value', new Float32Array([0.2, 0.4, 0.6]), [51, 102, 153, 255]],
    ['float32x4', 'vec4f', 'value', new Float32Array([0.2, 0.4, 0.6, 0.8]), [51, 102, 153, 204]],
    ['unorm8x4', 'vec4f', 'value', new Uint8Array([1, 2, 200, 255]), [1, 2, 200, 255]],
    ['snorm8x4', 'vec4f', '(value + 1.0) * 127.0 / 255.0', new Int8Array([-128, -27, 0, 127]), [0, 100, 127, 254]],
    ['uint8x4', 'vec4u', 'vec4f(value) / 255.0', new Uint8Array([1, 2, 200, 255]), [1, 2, 200, 255]],
    ['unorm16x2', 'vec4f', 'value', new Uint16Array([13107, 52428]), [51, 204, 0, 255]],
    ['unorm16x4', 'vec4f', 'value', new Uint16Array([0, 13107, 52428, 65535]), [0, 51, 204, 255]],
    ['snorm16x2', 'vec4f', 'value * 0.4 + 0.4', new Int16Array([-32768, 16384]), [0, 153, 102, 204]],
    ['snorm16x4', 'vec4f', 'value * 0.4 + 0.4', new Int16Array([-32767, -16384, 0, 32767]), [0, 51, 102, 204]],
    ['uint16x2', 'vec2u', 'vec4f(vec2f(value) / 65535.0, 0.0, 1.0)', new Uint16Array([257, 51400]), [1, 200, 0, 255]],
    ['uint16x4', 'vec4u', 'vec4f(value) / 65535.0', new Uint16Array([0, 257, 51400, 65535]), [0, 1, 200, 255]],
  ])('reads %s from a second stream, at an offset', async (format, type, toColor, value, expected) => {
    const [stride, offset] = [24, 4];
    const bytes = new Uint8Array(stride * 6).fill(0x55);
    for (let vertex = 0; vertex < 6; vertex++) bytes.set(new Uint8Array(value.buffer), vertex * stride + offset);
    const layout = [...SOLID.vertexLayout, { stride, attributes: [{ location: 3, format, offset }] }];
    const buffers = [rig.buffer('vertex', new Float32Array(rectangle(-1, -1, 1, 1))), rig.buffer('vertex', bytes)];
    const geometry = rig.device.createGeometry({ label: format, layout, buffers, indices: null });
    const code = `
      struct Varyings { @builtin(position) position: vec4f, @location(0) color: vec4f }
      @vertex fn vertexMain(@location(0) position: vec3f, @location(3) value: ${type}) -> Varyings {
        return Varyings(vec4f(position, 1.0), ${toColor});
      }
      @fragment fn fragmentMain(varyings: Varyings) -> @location(0) vec4f { return varyings.color; }`;
    const pipeline = rig.pipeline({ code, vertexLayout: layout });
    expect(await rig.render(1, 1, () => rig.draw(pipeline, { geometry }))).toEqual([expected]);
  });

  /** Draws points given in pixels on a 4 by 4 target. */
  function drawPoints(points, settings, { indices, first = 0, count = indices?.length ?? points.length } = {}) {
    const vertices = points.flatMap(([x, y]) => [x / 2 - 1, 1 - y / 2, 0.5]);
    const pipeline = rig.pipeline({ ...SOLID, ...settings });
    const shape = { groups: [rig.paint(RED)], geometry: rig.geometry(vertices, { indices }), first, count };
    return rig.picture(4, 4, () => rig.draw(pipeline, shape));
  }

  const parsePoints = (text) => text.split(' ').map((point) => point.split(',').map(Number));

  it.each([
    ['point-list', '0.5,0.5 2.5,1.5', ['R...', '..R.', '....', '....']],
    ['line-list', '-1,0.5 5,0.5 5,2.5 -1,2.5', ['RRRR', '....', 'RRRR', '....']],
    ['line-strip', '-1,0.5 5,0.5 1.5,-9 1.5,5', ['RRRR', '.R..', '.R..', '.R..']],
    ['triangle-list', '0,0 0,3.5 3.5,0 4,4 4,2.5 2.5,4', ['RRR.', 'RR..', 'R...', '...R']],
    ['triangle-strip', '0,0 0,2 3,0 3,2', ['RRR.', 'RRR.', '....', '....']],
  ])('draws a %s', async (topology, points, rows) => {
    expect(await drawPoints(parsePoints(points), { topology, cullMode: 'back' })).toEqual(rows);
  });

  describe.each([
    ['uint16', Uint16Array],
    ['uint32', Uint32Array],
  ])('with %s indices', (format, IndexArray) => {
    it('draws a range of an odd number of them', async () => {
      const indices = new IndexArray([0, 3, 1, 0, 2]);
      const points = parsePoints('0.5,0.5 1.5,0.5 2.5,0.5 3.5,0.5');
      const rows = await drawPoints(points, { topology: 'point-list' }, { indices, first: 2, count: 3 });
      expect(rows[0]).toBe('RRR.');
    });

    it('restarts a strip at the largest index', async () => {
      const indices = new IndexArray([0, 1, 2, 3, -1, 4, 5, 6, 7]);
      const points = parsePoints('0,0 0,1 4,0 4,1 0,3 0,4 4,3 4,4');
      const rows = await drawPoints(points, { topology: 'triangle-strip', stripIndexFormat: format }, { indices });
      expect(rows).toEqual(['RRRR', '....', '....', 'RRRR']);
    });
  });

  it('draws a range of vertices', async () => {
    const points = parsePoints('0.5,0.5 1.5,0.5 2.5,0.5 3.5,0.5');
    expect((await drawPoints(points, { topology: 'point-list' }, { first: 1, count: 2 }))[0]).toBe('.RR.');
  });

  it('keeps a geometry whole while other index buffers are made and written', async () => {
    const pipeline = rig.pipeline(SOLID);
    const groups = [rig.paint(RED)];
    const geometry = rig.geometry(rectangle(-1, -1, 1, 1), { indices: new Uint16Array([0, 1, 2, 3, 4, 5]) });
    rig.buffer('index', new Uint16Array(6));
    expect(await rig.picture(2, 1, () => rig.draw(pipeline, { groups, geometry }))).toEqual(['RR']);
  });

  it('ignores the geometry that is set when a pipeline reads none', async () => {
    const solid = rig.pipeline(SOLID);
    const fullscreen = rig.pipeline({ code: fullscreenShader('return vec4f(1.0);') });
    const geometry = rig.geometry(rectangle(-1, -1, 1, 1), { indices: new Uint16Array(6) });
    const groups = [rig.paint(RED)];
    const draw = () => {
      rig.draw(solid, { groups, geometry });
      rig.draw(fullscreen);
    };
    expect(await rig.picture(2, 1, draw)).toEqual(['WW']);
  });

  it('keeps groups and geometry set across a change of pipeline', async () => {
    const plain = rig.pipeline(SOLID);
    const swapped = rig.pipeline({ ...SOLID, code: SOLID.code.replace('paint.color;', 'paint.color.zyxw;') });
    const shape = { groups: [rig.paint(RED)], geometry: rig.geometry(rectangle(-1, -1, 1, 1)) };
    const draw = (device) => {
      rig.draw(plain, shape);
      device.setPipeline(swapped);
      // The first triangle covers the right pixel only.
      device.draw(0, 3, 0, 1);
    };
    expect(await rig.picture(2, 1, draw)).toEqual(['RB']);
  });

  describe('instancing', () => {
    /** Each instance fills the column, out of eight, that its number names. */
    const COLUMNS = {
      ...SOLID,
      instanced: true,
      code: SOLID.code.replace(
        /@vertex.*/,
        `@vertex fn vertexMain(@location(0) position: vec3f, @location(15) column: u32) -> @builtin(position) vec4f {
          return vec4f(position.x + f32(column) / 4.0, position.yz, 1.0);
        }`,
      ),
    };
    const FIRST_COLUMN = rectangle(-1, -1, -0.75, 1);

    it.each([
      ['vertices', undefined],
      ['indices', new Uint16Array([0, 1, 2, 3, 4, 5])],
    ])('of %s starts at firstInstance, draw by draw', async (_kind, indices) => {
      const pipeline = rig.pipeline(COLUMNS);
      const geometry = rig.geometry(FIRST_COLUMN, { indices });
      const instances = rig.buffer('vertex', new Uint32Array([7, 0, 2, 3, 5]));
      const others = rig.buffer('vertex', new Uint32Array([6]));
      const [red, green, blue, white] = [RED, GREEN, BLUE, WHITE].map((color) => rig.paint(color));
      const draw = (device) => {
        device.setInstanceBuffer(instances);
        device.setGeometry(geometry);
        device.setPipeline(pipeline);
        for (const [paint, firstInstance, instanceCount] of [
          [red, 1, 2],
          [green, 4, 1],
          [green, 3, 0],
          [blue, 0, 1],
        ]) {
          device.setBindGroup(0, paint);
          device.draw(0, 6, firstInstance, instanceCount);
        }
        device.setInstanceBuffer(others);
        device.setBindGroup(0, white);
        device.draw(0, 6, 0, 1);
      };
      expect(await rig.picture(8, 1, draw)).toEqual(['R.R..GWB']);
    });

    it('leaves a geometry usable after its instance buffer is destroyed', async () => {
      const instanced = rig.pipeline(COLUMNS);
      const plain = rig.pipeline(SOLID);
      const shape = { groups: [rig.paint(RED)], geometry: rig.geometry(FIRST_COLUMN) };
      const color = rig.texture(8, 1);
      const target = rig.target(color);
      for (const column of [2, 4]) {
        const instances = rig.buffer('vertex', new Uint32Array([column]));
        rig.frame(target, (device) => {
          device.setInstanceBuffer(instances);
          rig.draw(instanced, shape);
        });
        rig.device.destroy(instances);
        rig.frame(target, () => rig.draw(plain, shape), { flags: 0 });
        expect(toPicture(await rig.read(color), 8)).toEqual([column === 2 ? 'R.R.....' : 'R...R...']);
      }
    });
  });
});
