import { PassFlags } from '@tickwork/render/internal';
import { expect, it } from 'vitest';
import {
  BLUE,
  CLEAR,
  describeBackend,
  describeBothBackends,
  expectWithinOne,
  fullscreenShader,
  GREEN,
  hideExtension,
  outputsShader,
  RED,
  rectangle,
  SOLID,
  toPicture,
} from './rig.js';

const ADD = { color: ['one', 'one'], alpha: ['one', 'one'] };

function targetOf(rig, textures, depth = null) {
  return rig.device.createRenderTarget({ label: 'test', colors: textures.map((texture) => ({ texture })), depth });
}

const readAll = (rig, textures) =>
  Promise.all(textures.map(async (texture) => [...(await rig.device.readTexture(texture))]));

describeBothBackends('several colour targets', (rig) => {
  it('each get their own clear colour and output, in floats and integers', async () => {
    const formats = ['rgba8unorm', 'rg16float', 'r32uint', 'rg16sint', 'r32float'];
    const textures = formats.map((format) => rig.texture(2, 1, { format }));
    const code = outputsShader(
      'vec4f(1, 0, 0, 1)',
      'vec2f(-2.5, 1024)',
      'u32(4000000001)',
      'vec2i(-300, 7)',
      'f32(16777215)',
    );
    const pipeline = rig.pipeline({ code, colors: formats.map((format) => ({ format })) });
    const clearColor = [0, 0, 1, 1, 0.25, 3, 0, 0, 9, 0, 0, 0, -4, 5, 0, 0];
    rig.frame(
      targetOf(rig, textures),
      (device) => {
        device.setScissor(0, 0, 1, 1);
        rig.draw(pipeline);
      },
      { clearColor },
    );
    expect(await readAll(rig, textures)).toEqual([
      [...RED, ...BLUE],
      [-2.5, 1024, 0.25, 3],
      [4000000001, 9],
      [-300, 7, -4, 5],
      [16777215, 0],
    ]);
  });

  it('are each resolved', async () => {
    const pictures = [rig.texture(1, 1), rig.texture(1, 1)];
    const colors = pictures.map((resolve) => ({ texture: rig.texture(1, 1, { samples: 4 }), resolve }));
    const target = rig.device.createRenderTarget({ label: 'test', colors, depth: null });
    const code = outputsShader('vec4f(1, 0, 0, 1)', 'vec4f(0, 1, 0, 1)');
    const pipeline = rig.pipeline({ code, samples: 4, colors: Array(2).fill({ format: 'rgba8unorm' }) });
    for (let frame = 0; frame < 2; frame++)
      rig.frame(target, () => rig.draw(pipeline), { flags: CLEAR | PassFlags.resolve });
    expect(await readAll(rig, pictures)).toEqual([RED, GREEN]);
  });

  it('are blended and masked each in its own way, and one with no output is left alone', async () => {
    expect(rig.device.supports('independent-blend')).toBe(true);
    const format = 'rgba8unorm';
    const textures = [rig.texture(1, 1), rig.texture(1, 1)];
    const target = targetOf(rig, textures);
    const code = outputsShader('vec4f(1, 0, 0, 0)', 'vec4f(1, 1, 0, 0)');
    const both = rig.pipeline({
      code,
      colors: [
        { format, blend: ADD },
        { format, writeMask: 2 },
      ],
    });
    const first = rig.pipeline({
      code: outputsShader('vec4f(0, 1, 0, 1)'),
      colors: [{ format }, { format, writeMask: 0 }],
    });
    const clearColor = [0, 0, 1, 1, 0, 0, 0, 1];
    rig.frame(target, () => rig.draw(both), { clearColor });
    expect(await readAll(rig, textures)).toEqual([[255, 0, 255, 255], GREEN]);
    rig.frame(target, () => rig.draw(first), { clearColor: [1, 1, 1, 1, 1, 0, 0, 1] });
    expect(await readAll(rig, textures)).toEqual([GREEN, RED]);
    rig.frame(target, () => {}, { clearColor });
    expect(await readAll(rig, textures)).toEqual([BLUE, [0, 0, 0, 255]]);
  });
});

describeBackend('webgl2', 'several colour targets', (rig) => {
  it('say which ability is missing', async () => {
    hideExtension('OES_draw_buffers_indexed');
    await rig.open();
    const colors = [{ format: 'rgba8unorm', blend: ADD }, { format: 'rgba8unorm' }];
    expect(() => rig.pipeline({ code: outputsShader('vec4f(1)', 'vec4f(1)'), colors })).toThrow(
      /needs independent-blend/,
    );
  });
});

describeBothBackends('blending', (rig) => {
  it('has every operation, and a constant that lasts for one pass', async () => {
    const blend = async (color, constant) => {
      const pipeline = rig.pipeline({
        code: outputsShader('vec4f(0.2, 0.6, 1, 1)'),
        blend: { color, alpha: ['one', 'zero'] },
      });
      const draw = (device) => {
        if (constant) device.setBlendConstant(Float32Array.from(constant));
        rig.draw(pipeline);
      };
      return (await rig.render(1, 1, draw, { clearColor: [0.4, 0.4, 0.4, 0.2] }))[0].slice(0, 3);
    };
    expectWithinOne(await blend(['one', 'one', 'subtract']), [0, 51, 153]);
    expectWithinOne(await blend(['one', 'one', 'reverse-subtract']), [51, 0, 0]);
    expectWithinOne(await blend(['one', 'one', 'min']), [51, 102, 102]);
    expectWithinOne(await blend(['one', 'one', 'max']), [102, 153, 255]);
    expectWithinOne(await blend(['one-minus-dst', 'dst-alpha']), [51, 112, 173]);
    expectWithinOne(await blend(['constant', 'zero'], [1, 0, 0.4, 1]), [51, 0, 102]);
    expectWithinOne(await blend(['one-minus-constant', 'zero']), [51, 153, 255]);
  });
});

describeBothBackends('layers and levels', (rig) => {
  it('are drawn into one by one, each with its own depth, and sampled as an array', async () => {
    const color = rig.texture(2, 2, { layers: 3, mipLevels: 2 });
    const depth = rig.texture(1, 1, { layers: 3, format: 'depth32float' });
    const pipeline = rig.pipeline({ ...SOLID, depth: { compare: 'greater', write: true } });
    for (const [layer, paint] of [RED, GREEN, BLUE].entries()) {
      const colors = [{ texture: color, layer, level: 1 }];
      const target = rig.device.createRenderTarget({ label: 'layer', colors, depth: { texture: depth, layer } });
      const drawing = { groups: [rig.paint(paint)], geometry: rig.geometry(rectangle(-1, -1, 1, 1, 0.75 - layer / 4)) };
      rig.frame(target, () => rig.draw(pipeline, drawing), { flags: 0 });
    }
    const layout = ['texture-array', 'depth-texture-array', 'sampler'];
    const code = fullscreenShader(
      `let layer = i32(position.x);
       return vec4f(textureSampleLevel(colors, nearest, uv, layer, 1.0).rgb, textureLoad(depths, vec2i(0), layer, 0));`,
      `@group(0) @binding(0) var colors: texture_2d_array<f32>;
       @group(0) @binding(1) var depths: texture_depth_2d_array;
       @group(0) @binding(2) var nearest: sampler;`,
    );
    const reading = rig.pipeline({ code, bindGroupLayouts: [layout] });
    const groups = [rig.group(layout, color, depth, rig.sampler())];
    expectWithinOne(await rig.render(3, 1, () => rig.draw(reading, { groups })), [
      [255, 0, 0, 191],
      [0, 255, 0, 128],
      [0, 0, 255, 64],
    ]);
    expect([...(await rig.device.readTexture(color, { layer: 1, level: 1 }))]).toEqual(GREEN);
  });
});

describeBothBackends('depth and stencil', (rig) => {
  it.each(['depth24plus-stencil8', 'depth32float-stencil8'])(
    '%s masks by reference and by face, until it is cleared',
    async (format) => {
      const color = rig.texture(4, 1);
      const target = rig.target(color, { depth: rig.texture(4, 1, { format }) });
      const create = (stencil, writeMask) =>
        rig.pipeline({
          ...SOLID,
          colors: [{ format: 'rgba8unorm', writeMask }],
          depth: { format, compare: 'always', write: false, stencil },
        });
      const mark = create({ front: { passOp: 'increment-clamp' }, back: { passOp: 'invert' }, writeMask: 3 }, 0);
      const fill = create({ front: { compare: 'equal' } });
      const [red, green, blue] = [RED, GREEN, BLUE].map((paint) => [rig.paint(paint)]);
      const [all, ...marks] = [
        rectangle(-1, -1, 1, 1),
        rectangle(-1, -1, 0, 1),
        rectangle(-1, -1, -0.5, 1),
        rectangle(1, -1, 0.5, 1),
      ].map((corners) => rig.geometry(corners));
      const fillAll = (device) => {
        for (const [index, groups] of [red, green, blue].entries()) {
          device.setStencilReference(index + 1);
          rig.draw(fill, { groups, geometry: all });
        }
      };
      const picture = async (draw, flags) => {
        rig.frame(target, draw, { flags });
        return toPicture(await rig.read(color), 4)[0];
      };
      expect(await picture(() => marks.map((geometry) => rig.draw(mark, { groups: red, geometry })), CLEAR)).toBe(
        '....',
      );
      expect(await picture(fillAll, CLEAR)).toBe('GR.B');
      expect(await picture(() => rig.draw(fill, { groups: red, geometry: all }), CLEAR)).toBe('..R.');
      expect(await picture(fillAll, CLEAR | PassFlags.clearStencil)).toBe('....');
    },
  );

  it('a bias lifts a triangle over its twin, by a constant or by its slope', async () => {
    const flat = rig.geometry(rectangle(-1, -1, 1, 1));
    const sloped = rig.geometry([-1, -1, 0.2, 3, -1, 0.6, -1, 3, 0.2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    const create = (bias) => rig.pipeline({ ...SOLID, depth: { compare: 'greater', write: true, bias } });
    const [red, green] = [RED, GREEN].map((paint) => [rig.paint(paint)]);
    const top = async (geometry, bias) => {
      const [under, over] = [create(), create(bias)];
      const draw = () => {
        rig.draw(under, { groups: red, geometry });
        rig.draw(over, { groups: green, geometry });
      };
      return (await rig.picture(1, 1, draw, { depth: true }))[0];
    };
    const slope = { constant: 0, slope: 1 };
    const tops = [
      await top(flat, { constant: 8, slope: 0 }),
      await top(flat),
      await top(flat, slope),
      await top(sloped, slope),
    ];
    expect(tops.join('')).toBe('GRRG');
  });
});
