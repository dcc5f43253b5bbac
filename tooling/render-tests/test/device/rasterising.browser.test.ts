import { PassFlags } from '@tickwork/render/internal';
import { beforeEach, describe, expect, it } from 'vitest';
import {
  BLUE,
  CLEAR,
  describeBackend,
  describeBothBackends,
  expectWithinOne,
  fullscreenShader,
  GREEN,
  hideExtension,
  RED,
  rectangle,
  SOLID,
  toPicture,
  WHITE,
} from './rig.js';

const EVERYTHING = rectangle(-1, -1, 1, 1);
/** A counter-clockwise left half, then a clockwise right half. */
const BOTH_WINDINGS = [...rectangle(-1, -1, 0, 1), ...rectangle(1, -1, 0, 1)];
const QUADRANTS = fullscreenShader(`
  if (uv.y < 0.5) { return select(vec4f(0.0, 1.0, 0.0, 1.0), vec4f(1.0, 0.0, 0.0, 1.0), uv.x < 0.5); }
  return select(vec4f(1.0), vec4f(0.0, 0.0, 1.0, 1.0), uv.x < 0.5);`);

/** WebGL2 turns textures over and not the canvas, so each convention is checked on both. */
function describeConventions(rig, colorFormat) {
  async function render(width, height, settings, draw) {
    if (colorFormat === 'surface') await rig.openCanvas(width, height);
    const drawWith = draw(rig.pipeline({ ...settings, colorFormat }));
    if (colorFormat !== 'surface') return rig.render(width, height, drawWith);
    rig.frame(null, drawWith);
    return rig.readCanvas();
  }

  async function drawShape(width, height, settings, vertices) {
    const pixels = await render(width, height, { ...SOLID, ...settings }, (pipeline) => {
      const shape = { groups: [rig.paint(RED)], geometry: rig.geometry(vertices), count: vertices.length / 3 };
      return () => rig.draw(pipeline, shape);
    });
    return toPicture(pixels, width);
  }

  it('has clip Y pointing up', async () => {
    expect(await drawShape(2, 2, {}, rectangle(-1, 0, 0, 1))).toEqual(['R.', '..']);
  });

  it('counts fragment positions from the top left', async () => {
    const code = fullscreenShader('return vec4f(position.xyz * 20.0 / 255.0, 1.0);');
    expect(await render(2, 3, { code }, (pipeline) => () => rig.draw(pipeline))).toEqual(
      [10, 30, 50].flatMap((y) => [10, 30].map((x) => [x, y, 10, 255])),
    );
  });

  it.each([
    ['ccw', 'none', 'RR'],
    ['ccw', 'back', 'R.'],
    ['ccw', 'front', '.R'],
    ['cw', 'back', '.R'],
    ['cw', 'front', 'R.'],
  ])('with %s in front and %s culled draws %s', async (frontFace, cullMode, row) => {
    expect(await drawShape(2, 1, { frontFace, cullMode }, BOTH_WINDINGS)).toEqual([row]);
  });

  it.each([
    ['ccw', 'RB'],
    ['cw', 'BR'],
  ])('tells the shader that %s triangles face the front', async (frontFace, row) => {
    const code = SOLID.code.replace(
      /@fragment.*/,
      `@fragment fn fragmentMain(@builtin(front_facing) inFront: bool) -> @location(0) vec4f {
        return select(vec4f(0.0, 0.0, 1.0, 1.0), paint.color, inFront);
      }`,
    );
    expect(await drawShape(2, 1, { code, frontFace }, BOTH_WINDINGS)).toEqual([row]);
  });

  it.each([
    ['inside the target', [1, 0, 2, 2], ['.RG.', '.BW.', '....']],
    ['over the top left', [-2, -1, 4, 2], ['WW..', '....', '....']],
    ['over the bottom right', [2, 1, 4, 4], ['....', '..RR', '..RR']],
    ['over every edge', [-4, -3, 10, 8], ['RGGG', 'BWWW', 'BWWW']],
    ['beyond the target', [-4, 3, 4, 3], ['....', '....', '....']],
    ['of no size', [1, 1, 0, 0], ['....', '....', '....']],
  ])('places a viewport %s', async (_place, viewport, rows) => {
    const pixels = await render(4, 3, { code: QUADRANTS }, (pipeline) => (device) => {
      device.setViewport(...viewport);
      rig.draw(pipeline);
    });
    expect(toPicture(pixels, 4)).toEqual(rows);
  });
}

function describeDepth(rig) {
  /** Three columns, at depths 0.25, 0.5 and 0.75. */
  const STEPS = [0, 1, 2].flatMap((step) => rectangle((step * 2) / 3 - 1, -1, (step * 2 - 1) / 3, 1, (step + 1) / 4));

  function drawOverMiddleDepth(firstDepth, secondDepth) {
    const first = rig.pipeline({ ...SOLID, depth: firstDepth });
    const second = rig.pipeline({ ...SOLID, depth: secondDepth });
    const wall = { groups: [rig.paint(RED)], geometry: rig.geometry(EVERYTHING) };
    const steps = { groups: [rig.paint(GREEN)], geometry: rig.geometry(STEPS), count: 18 };
    const draw = () => {
      rig.draw(first, wall);
      rig.draw(second, steps);
    };
    return rig.picture(3, 1, draw, { depth: true });
  }

  it.each([
    ['always', 'GGG'],
    ['equal', 'RGR'],
    ['less', 'GRR'],
    ['less-equal', 'GGR'],
    ['greater', 'RRG'],
    ['greater-equal', 'RGG'],
  ])('compares with %s', async (compare, row) => {
    expect(await drawOverMiddleDepth({ compare: 'greater', write: true }, { compare, write: true })).toEqual([row]);
  });

  it('leaves depth alone when told not to write', async () => {
    const testOnly = { compare: 'greater', write: false };
    expect(await drawOverMiddleDepth(testOnly, testOnly)).toEqual(['GGG']);
  });

  it('clips Z to the range from 0 to 1', async () => {
    const columns = [-0.1, 0.01, 0.99, 1.1].flatMap((z, column) =>
      rectangle(column / 2 - 1, -1, column / 2 - 0.5, 1, z),
    );
    const pipeline = rig.pipeline(SOLID);
    const shape = { groups: [rig.paint(RED)], geometry: rig.geometry(columns), count: 24 };
    expect(await rig.picture(4, 1, () => rig.draw(pipeline, shape))).toEqual(['.RR.']);
  });

  it('starts at depth 0, and keeps depth from pass to pass until it is cleared', async () => {
    const color = rig.texture(3, 1);
    const target = rig.target(color, { depth: rig.texture(3, 1, { format: 'depth32float' }) });
    const writing = rig.pipeline({ ...SOLID, depth: { compare: 'greater', write: true } });
    const testing = rig.pipeline({ ...SOLID, depth: { compare: 'greater', write: false } });
    const wall = { groups: [rig.paint(RED)], geometry: rig.geometry(EVERYTHING) };
    const steps = { groups: [rig.paint(GREEN)], geometry: rig.geometry(STEPS), count: 18 };
    rig.frame(target, () => rig.draw(writing, wall), { flags: 0 });
    rig.frame(target, () => rig.draw(testing, steps), { flags: 0 });
    expect(toPicture(await rig.read(color), 3)).toEqual(['RRG']);
    rig.frame(target, () => rig.draw(testing, steps), { flags: PassFlags.clearDepth });
    expect(toPicture(await rig.read(color), 3)).toEqual(['GGG']);
  });
}

describeBothBackends('rasterising', (rig) => {
  describe('into a texture', () => describeConventions(rig, 'rgba8unorm'));
  describe('onto the canvas', () => describeConventions(rig, 'surface'));
  describe('depth', () => describeDepth(rig));

  it('tells apart distant depths that only a float from 0 to 1 can', async () => {
    const pipeline = rig.pipeline({ ...SOLID, depth: { compare: 'greater', write: true } });
    const far = { groups: [rig.paint(RED)], geometry: rig.geometry(rectangle(-1, -1, 1, 1, 1e-9)) };
    const nearer = { groups: [rig.paint(GREEN)], geometry: rig.geometry(rectangle(0, -1, 1, 1, 2e-9)) };
    const draw = () => {
      rig.draw(pipeline, nearer);
      rig.draw(pipeline, far);
    };
    expect(await rig.picture(2, 1, draw, { depth: true })).toEqual(['RG']);
  });

  it('starts each pass with the whole target, whatever viewport the last one left', async () => {
    const color = rig.texture(2, 2);
    const target = rig.target(color);
    const pipeline = rig.pipeline({ code: QUADRANTS });
    rig.frame(target, (device) => device.setViewport(0, 0, 1, 1));
    rig.frame(target, (device) => device.setViewport(0, 0, 1, 1), { clearColor: [0, 0, 1, 1] });
    expect(toPicture(await rig.read(color), 2)).toEqual(['BB', 'BB']);
    rig.frame(target, () => rig.draw(pipeline));
    expect(toPicture(await rig.read(color), 2)).toEqual(['RG', 'BW']);
  });

  it('draws with one shader into a texture and then, sampling it, onto the canvas', async () => {
    await rig.openCanvas(2, 2);
    const layout = ['texture', 'sampler'];
    const code = fullscreenShader(
      'return textureSample(image, imageSampler, position.xy / 2.0);',
      '@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var imageSampler: sampler;',
    );
    const toTexture = rig.pipeline({ code, bindGroupLayouts: [layout], cullMode: 'front' });
    const toCanvas = rig.pipeline({ code, bindGroupLayouts: [layout], cullMode: 'front', colorFormat: 'surface' });
    const between = rig.texture(2, 2);
    const target = rig.target(between);
    const source = rig.group(layout, rig.texture(2, 2, { data: [RED, GREEN, BLUE, WHITE] }), rig.sampler());
    const copy = rig.group(layout, between, rig.sampler());
    // The second frame draws into the texture that the first left bound.
    for (let frame = 0; frame < 2; frame++) {
      rig.device.beginFrame(false);
      rig.pass(target, () => rig.draw(toTexture, { groups: [source] }));
      rig.pass(null, () => rig.draw(toCanvas, { groups: [copy] }));
      rig.device.endFrame();
      expect(toPicture(rig.readCanvas(), 2)).toEqual(['RG', 'BW']);
    }
  });

  describe('blending', () => {
    async function blend(format, state, source, clearColor) {
      const color = rig.texture(1, 1, { format });
      const pipeline = rig.pipeline({ ...SOLID, colorFormat: format, blend: state });
      const shape = { groups: [rig.paint(source)], geometry: rig.geometry(EVERYTHING) };
      rig.frame(rig.target(color), () => rig.draw(pipeline, shape), { clearColor });
      return color;
    }

    // Source (0.8, 0.4, 0.2, 0.4) over destination (0.2, 0.2, 0.4, 0.6).
    it.each([
      ['one', 'zero', [204, 102, 51, 102]],
      ['one', 'one', [255, 153, 153, 255]],
      ['zero', 'src', [41, 20, 20, 61]],
      ['dst', 'zero', [41, 20, 20, 61]],
      ['one', 'one-minus-src', [214, 133, 133, 194]],
      ['src-alpha', 'one-minus-src-alpha', [112, 71, 82, 133]],
    ])('adds the source by %s to the destination by %s', async (source, destination, expected) => {
      const state = { color: [source, destination], alpha: [source, destination] };
      const color = await blend('rgba8unorm', state, [204, 102, 51, 102], [0.2, 0.2, 0.4, 0.6]);
      expectWithinOne(await rig.read(color), expected);
    });

    it('happens in linear light on an sRGB target, with alpha by its own factors', async () => {
      const state = { color: ['src-alpha', 'one-minus-src-alpha'], alpha: ['zero', 'one'] };
      const color = await blend('rgba8unorm-srgb', state, [255, 0, 0, 127.5], [0, 0.2, 0.4, 0.8]);
      // Blending the encoded values would read back as 55, 12 and 23.
      expectWithinOne(await rig.readLevel(color, 0, 1, 1), [128, 26, 51, 204]);
    });

    it('goes past 1 on a half-float target', async () => {
      const state = { color: ['one', 'one'], alpha: ['one', 'one'] };
      const color = await blend('rgba16float', state, [765, 255, 0, 255], [2, 1, 1, 3]);
      const scaled = 'textureSample(image, imageSampler, uv) * 10.0 / 255.0';
      expect(await rig.sample(color, 1, 1, scaled)).toEqual([[50, 20, 10, 40]]);
    });
  });

  describe('multisampling', () => {
    function createScene(format) {
      const resolve = rig.texture(3, 1, { format });
      const depth = rig.texture(3, 1, { format: 'depth32float', samples: 4 });
      const target = rig.target(rig.texture(3, 1, { format, samples: 4 }), { depth, resolve });
      const pipeline = rig.pipeline({
        ...SOLID,
        colorFormat: format,
        samples: 4,
        depth: { compare: 'greater', write: true },
      });
      // Its edge runs down the middle of the second pixel, with two samples on each side.
      const half = { groups: [rig.paint(WHITE)], geometry: rig.geometry(rectangle(-1, -1, 0, 1)) };
      return { resolve, target, pipeline, half };
    }

    it.each(['rgba8unorm', 'rgba8unorm-srgb', 'rgba16float'])('averages %s in linear light', async (format) => {
      const { resolve, target, pipeline, half } = createScene(format);
      const draw = (device) => {
        rig.draw(pipeline, half);
        device.setViewport(0, 0, 1, 1);
      };
      rig.frame(target, draw, { flags: CLEAR | PassFlags.resolve });
      expectWithinOne(await rig.readLevel(resolve, 0, 3, 1), [WHITE, [128, 128, 128, 255], [0, 0, 0, 255]]);
    });

    it('resolves only when asked, and keeps samples and their depth for a later pass', async () => {
      const { resolve, target, pipeline, half } = createScene('rgba8unorm');
      const behind = { groups: [rig.paint(RED)], geometry: rig.geometry(rectangle(-1, -1, 1, 1, 0.25)) };
      rig.frame(target, () => rig.draw(pipeline, half));
      expect((await rig.read(resolve)).flat()).toEqual(Array(12).fill(0));
      rig.frame(target, () => rig.draw(pipeline, behind), { flags: PassFlags.resolve });
      expectWithinOne(await rig.read(resolve), [WHITE, [255, 128, 128, 255], RED]);
    });
  });

  describe('the canvas', () => {
    it('is opaque, and stores what the shader returns unconverted', async () => {
      await rig.openCanvas(1, 1);
      const pipeline = rig.pipeline({
        code: fullscreenShader('return vec4f(0.2, 0.4, 0.6, 0.2);'),
        colorFormat: 'surface',
      });
      rig.frame(null, () => rig.draw(pipeline));
      expect(rig.readCanvas()).toEqual([[51, 102, 153, 255]]);
    });

    it('follows a resize, on a page or off it', async () => {
      for (const canvas of [document.createElement('canvas'), new OffscreenCanvas(1, 1)]) {
        await rig.open({ canvas });
        const pipeline = rig.pipeline({ code: QUADRANTS, colorFormat: 'surface' });
        rig.frame(null, () => rig.draw(pipeline));
        rig.device.resizeSurface(4, 2);
        rig.frame(null, () => rig.draw(pipeline));
        rig.device.resizeSurface(4, 2);
        expect(toPicture(rig.readCanvas(), 4)).toEqual(['RRGG', 'BBWW']);
      }
    });

    it('cannot be drawn to by a device that has none', () => {
      expect(() => rig.frame(null, () => {})).toThrow(expect.objectContaining({ code: 'NO_CANVAS' }));
    });
  });
});

describeBackend('webgl2', 'depth without EXT_clip_control', (rig) => {
  beforeEach(async () => {
    hideExtension('EXT_clip_control');
    await rig.open();
  });
  describeDepth(rig);
});
