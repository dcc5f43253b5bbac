import { expect, it } from 'vitest';
import { describeBothBackends, expectWithinOne, fullscreenShader, outputsShader } from './rig.js';

function inFrame({ device }, commands) {
  device.beginFrame(false);
  commands(device);
  device.endFrame();
}

describeBothBackends('textures of data', (rig) => {
  it('of every format read back as they were written, with rows of any length', async () => {
    const kinds = [
      ['8unorm', Uint8Array, 255],
      ['8uint', Uint8Array, 255],
      ['8sint', Int8Array, -128],
      ['16uint', Uint16Array, 65535],
      ['16sint', Int16Array, -32768],
      ['32uint', Uint32Array, 2 ** 32 - 1],
      ['32sint', Int32Array, -(2 ** 31)],
      ['32float', Float32Array, Math.fround(-1e30)],
    ];
    const checks = ['r', 'rg', 'rgba'].flatMap((channels) =>
      kinds.map(async ([kind, Type, extreme]) => {
        const data = Type.from({ length: 6 * channels.length }, (_, index) => index || extreme);
        const texture = rig.texture(3, 2, { format: channels + kind, data });
        expect([...(await rig.device.readTexture(texture))], channels + kind).toEqual([...data]);
      }),
    );
    await Promise.all(checks);
    const halves = rig.texture(5, 1, { format: 'r16float', data: Uint16Array.of(0x3c00, 0xc100, 0x7bff, 0x0400, 0) });
    expect(await rig.device.readTexture(halves)).toEqual(Float32Array.of(1, -2.5, 65504, 2 ** -14, 0));
  });

  it('are loaded by shaders with all their bits', async () => {
    const layout = ['data-texture', 'uint-texture', 'sint-texture'];
    const code = fullscreenShader(
      `return vec4f(textureLoad(floats, vec2i(0), 0).r - 16777000.0, f32(textureLoad(unsigneds, vec2i(0), 0).r - 4000000000u),
         f32(-textureLoad(signeds, vec2i(0), 0).r), 255.0) / 255.0;`,
      `@group(0) @binding(0) var floats: texture_2d<f32>;
       @group(0) @binding(1) var unsigneds: texture_2d<u32>;
       @group(0) @binding(2) var signeds: texture_2d<i32>;`,
    );
    const data = {
      r32float: Float32Array.of(16777011),
      r32uint: Uint32Array.of(4000000022),
      r8sint: Int8Array.of(-33),
    };
    const groups = [
      rig.group(layout, ...Object.entries(data).map(([format, data]) => rig.texture(1, 1, { format, data }))),
    ];
    const pipeline = rig.pipeline({ code, bindGroupLayouts: [layout] });
    expect(await rig.render(1, 1, () => rig.draw(pipeline, { groups }))).toEqual([[11, 22, 33, 255]]);
  });
});

describeBothBackends('regions', (rig) => {
  it('are written, copied and read, counted from the top left', async () => {
    const { device } = rig;
    const source = rig.texture(6, 6, { format: 'r8uint', layers: 2, mipLevels: 2 });
    const destination = rig.texture(3, 2, { format: 'r8uint', data: new Uint8Array(6).fill(9) });
    const region = { layer: 1, level: 1, x: 1, y: 1 };
    device.writeTexture(source, Uint8Array.of(1, 2, 3, 4), region);
    inFrame(rig, () =>
      device.copyTexture({ source, from: { ...region, y: 2 }, destination, to: { y: 1 }, width: 2, height: 1 }),
    );
    expect([...(await device.readTexture(source, { layer: 1, level: 1 }))]).toEqual([0, 0, 0, 0, 1, 2, 0, 3, 4]);
    expect([...(await device.readTexture(source, { ...region, width: 1 }))]).toEqual([1, 3]);
    expect([...(await device.readTexture(destination))]).toEqual([9, 9, 9, 3, 4, 9]);
  });

  it('take an image, and a copy keeps every sRGB byte', async () => {
    const bytes = Uint8ClampedArray.from({ length: 1024 }, (_, index) => (index % 4 === 3 ? 255 : index >> 2));
    const [source, destination] = [0, 1].map(() => rig.texture(256, 2, { format: 'rgba8unorm-srgb' }));
    rig.device.writeTexture(source, await createImageBitmap(new ImageData(bytes, 256)), { y: 1 });
    inFrame(rig, (device) => device.copyTexture({ source, destination, width: 256, height: 2 }));
    expect([...(await rig.device.readTexture(destination))]).toEqual([...new Uint8Array(1024), ...bytes]);
  });

  it('of depth are copied whole, and a later pass keeps the copy', async () => {
    const [source, destination] = [0, 1].map(() => rig.texture(1, 1, { format: 'depth32float' }));
    const pipeline = rig.pipeline({ code: outputsShader('vec4f(1)'), depth: { compare: 'always', write: true } });
    rig.frame(rig.target(rig.texture(1, 1), { depth: source }), () => rig.draw(pipeline));
    inFrame(rig, (device) => device.copyTexture({ source, destination, width: 1, height: 1 }));
    rig.frame(rig.target(null, { depth: destination }), () => {}, { flags: 0 });
    const code = fullscreenShader(
      'return textureLoad(depth, vec2i(0), 0).rrrr;',
      '@group(0) @binding(0) var depth: texture_2d<f32>;',
    );
    const reading = rig.pipeline({ code, bindGroupLayouts: [['data-texture']] });
    const groups = [rig.group(['data-texture'], destination)];
    expectWithinOne(await rig.render(1, 1, () => rig.draw(reading, { groups })), [[128, 128, 128, 128]]);
  });
});

describeBothBackends('buffers', (rig) => {
  it('are copied and read back, tables across the lines of their texture too', async () => {
    const rows = 5000;
    const data = Float32Array.from({ length: rows * 4 }, (_, index) => index + 0.5);
    const pairs = [
      ['storage', 'vertex'],
      ['table', 'table'],
      ['vertex', 'table'],
      ['table', 'uniform'],
      ['index', 'index'],
    ];
    for (const [from, to] of pairs) {
      const source = rig.buffer(from, data);
      const destination = rig.buffer(to, new Float32Array(rows * 4));
      inFrame(rig, (device) => device.copyBuffer(source, 16 * 7, destination, 16 * 300, 16 * 4500));
      const read = new Float32Array(await rig.device.readBuffer(destination, 16 * 299, 16 * 4502));
      expect(
        read.join() === [0, 0, 0, 0, ...data.subarray(4 * 7, 4 * 4507), 0, 0, 0, 0].join(),
        `${from} to ${to}`,
      ).toBe(true);
    }
    expect(await rig.read(rig.texture(1, 1, { data: [1, 2, 3, 4] }))).toEqual([[1, 2, 3, 4]]);
  });

  it('are read as they were at the call, whatever is written or destroyed meanwhile', async () => {
    const buffer = rig.buffer('storage', Uint32Array.of(1, 2));
    const reading = rig.device.readBuffer(buffer, 4, 4);
    rig.device.writeBuffer(buffer, 0, Uint32Array.of(3, 4), 0, 2);
    rig.device.destroy(buffer);
    expect([...new Uint32Array(await reading)]).toEqual([2]);
  });
});
