// What every test of the Device contract starts from: a device of either backend, watched for errors and leaks.
import { setLogSink } from '@tickwork/core';
import { PassFlags } from '@tickwork/render/internal';
import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import { afterEach, beforeEach, describe, expect, vi } from 'vitest';
import { createWebGL2Device } from '../../../../packages/render-webgl2/src/create-device.js';
import { createWebGPUDevice } from '../../../../packages/render-webgpu/src/create-device.js';

export const FACTORIES = { webgpu: createWebGPUDevice, webgl2: createWebGL2Device };
export const CLEAR = PassFlags.clearColor | PassFlags.clearDepth;

export const BLACK = [0, 0, 0, 255];
export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];
const LETTERS = { [`${BLACK}`]: '.', [`${RED}`]: 'R', [`${GREEN}`]: 'G', [`${BLUE}`]: 'B', [`${WHITE}`]: 'W' };

/** The body of a fragment shader over the whole viewport; it has `position`, and `uv` from the top left. */
export function fullscreenShader(body, declarations = '') {
  return `${declarations}
    struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
    @vertex fn vertexMain(@builtin(vertex_index) corner: u32) -> Varyings {
      let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
      return Varyings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.5, 1.0), uv);
    }
    @fragment fn fragmentMain(varyings: Varyings) -> @location(0) vec4f {
      let position = varyings.position;
      let uv = varyings.uv;
      ${body}
    }`;
}

/** A shader over the whole viewport whose fragment stage returns these values, each of the type that it starts with. */
export function outputsShader(...values) {
  const members = values.map((value, at) => `@location(${at}) output${at}: ${value.split('(')[0]}`);
  return `struct Outputs { ${members} }
    @vertex fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
      return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.5, 1.0);
    }
    @fragment fn fragmentMain() -> Outputs { return Outputs(${values}); }`;
}

/** Draws clip-space positions in the colour of the uniform at group 0. */
export const SOLID = {
  code: `
    struct Paint { color: vec4f }
    @group(0) @binding(0) var<uniform> paint: Paint;
    @vertex fn vertexMain(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position, 1.0); }
    @fragment fn fragmentMain() -> @location(0) vec4f { return paint.color; }`,
  bindGroupLayouts: [['uniform']],
  vertexLayout: [{ stride: 12, attributes: [{ location: 0, format: 'float32x3', offset: 0 }] }],
};

/** Two counter-clockwise triangles, in clip space. */
export function rectangle(left, bottom, right, top, depth = 0.5) {
  const corners = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  return [0, 1, 2, 0, 2, 3].flatMap((corner) => [...corners[corner], depth]);
}

export function pipelineDescriptor({ code, colorFormat = 'rgba8unorm', blend, ...overrides }) {
  return {
    label: 'test pipeline',
    shader: [{ name: 'test.wgsl', code }],
    bindGroupLayouts: [],
    vertexLayout: [],
    instanced: false,
    topology: 'triangle-list',
    stripIndexFormat: null,
    cullMode: 'none',
    frontFace: 'ccw',
    colors: colorFormat ? [{ format: colorFormat, blend }] : [],
    depth: null,
    samples: 1,
    ...overrides,
  };
}

export function toPixels(bytes) {
  return Array.from({ length: bytes.length / 4 }, (_, pixel) => [...bytes.slice(pixel * 4, pixel * 4 + 4)]);
}

/** Rows of letters for pure colours, `.` for black, and `?` for anything else. */
export function toPicture(pixels, width) {
  const letters = pixels.map((pixel) => LETTERS[`${pixel}`] ?? '?').join('');
  return letters.match(new RegExp(`.{${width}}`, 'g'));
}

/** For results that both interfaces allow to be rounded either way. */
export function expectWithinOne(actual, expected) {
  const wanted = expected.flat();
  const snapped = actual.flat().map((value, index) => (Math.abs(value - wanted[index]) <= 1 ? wanted[index] : value));
  expect(snapped).toEqual(wanted);
}

export class Rig {
  backend;
  probe;
  canvas;
  device;
  onLost;
  onOutOfMemory;
  logged = [];
  #devices = [];

  constructor(backend) {
    this.backend = backend;
  }

  /** Makes `device`; without arguments, one that has no canvas. */
  async open({ canvas = null, signal = new AbortController().signal } = {}) {
    const onLost = vi.fn();
    const onOutOfMemory = vi.fn();
    const device = await FACTORIES[this.backend]({ canvas, signal, onLost, onOutOfMemory });
    this.#devices.push(device);
    Object.assign(this, { canvas, device, onLost, onOutOfMemory });
    return device;
  }

  openCanvas(width, height) {
    return this.open({ canvas: Object.assign(document.createElement('canvas'), { width, height }) });
  }

  closeAll() {
    for (const device of this.#devices.splice(0)) device.dispose();
  }

  buffer(usage, data) {
    const buffer = this.device.createBuffer({ label: usage, usage, byteLength: data.byteLength });
    this.device.writeBuffer(buffer, 0, data, 0, data.length);
    return buffer;
  }

  texture(width, height, { data, ...overrides } = {}) {
    const descriptor = { label: 'test texture', width, height, format: 'rgba8unorm', mipLevels: 1, samples: 1 };
    const texture = this.device.createTexture({ ...descriptor, ...overrides });
    if (data) this.device.writeTexture(texture, Array.isArray(data) ? new Uint8Array(data.flat()) : data);
    return texture;
  }

  sampler(overrides = {}) {
    return this.device.createSampler({
      magFilter: 'nearest',
      minFilter: 'nearest',
      mipmapFilter: 'nearest',
      addressModeU: 'clamp-to-edge',
      addressModeV: 'clamp-to-edge',
      maxAnisotropy: 1,
      ...overrides,
    });
  }

  group(layout, ...resources) {
    return this.device.createBindGroup({ label: 'test group', layout, resources });
  }

  /** The group for {@link SOLID}, from bytes. */
  paint(color) {
    return this.group(
      ['uniform'],
      this.buffer(
        'uniform',
        Float32Array.from(color, (byte) => byte / 255),
      ),
    );
  }

  geometry(vertices, { layout = SOLID.vertexLayout, indices } = {}) {
    return this.device.createGeometry({
      label: 'test geometry',
      layout,
      buffers: [this.buffer('vertex', Array.isArray(vertices) ? new Float32Array(vertices) : vertices)],
      indices: indices
        ? { buffer: this.buffer('index', indices), format: `uint${indices.BYTES_PER_ELEMENT * 8}` }
        : null,
    });
  }

  pipeline(settings) {
    return this.device.createPipeline(pipelineDescriptor(settings));
  }

  target(color, { depth = null, resolve } = {}) {
    const colors = color ? [{ texture: color, resolve }] : [];
    return this.device.createRenderTarget({ label: 'test target', colors, depth: depth && { texture: depth } });
  }

  pass(target, draw, { flags = CLEAR, clearColor = [0, 0, 0, 1] } = {}) {
    this.device.beginPass(target, flags, new Float32Array(clearColor));
    draw(this.device);
    this.device.endPass();
  }

  /** A frame of one pass. */
  frame(target, draw, { timed = false, ...passSettings } = {}) {
    this.device.beginFrame(timed);
    this.pass(target, draw, passSettings);
    this.device.endFrame();
  }

  /** Inside a pass: sets everything and draws `count` vertices once. */
  draw(pipeline, { groups = [], geometry, first = 0, count = geometry ? 6 : 3 } = {}) {
    this.device.setPipeline(pipeline);
    for (const [index, group] of groups.entries()) this.device.setBindGroup(index, group);
    if (geometry) this.device.setGeometry(geometry);
    this.device.draw(first, count, 0, 1);
  }

  async read(texture) {
    return toPixels(await this.device.readTexture(texture));
  }

  /** Draws one pass into a new texture and returns its pixels. */
  render(width, height, draw, { depth = false, ...frameSettings } = {}) {
    const color = this.texture(width, height);
    const target = this.target(color, {
      depth: depth ? this.texture(width, height, { format: 'depth32float' }) : null,
    });
    this.frame(target, draw, frameSettings);
    return this.read(color);
  }

  async picture(width, height, draw, settings) {
    return toPicture(await this.render(width, height, draw, settings), width);
  }

  /** What the canvas shows. Call it in the task that drew. */
  readCanvas() {
    const { width, height } = this.canvas;
    const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    copy.drawImage(this.canvas, 0, 0);
    return toPixels(copy.getImageData(0, 0, width, height).data);
  }

  /** Draws a picture of the given size whose pixels are `expression`, which may use `image`, `imageSampler` and `uv`. */
  sample(texture, width, height, expression, sampler = this.sampler()) {
    const declarations = `
      @group(0) @binding(0) var image: texture_2d<f32>;
      @group(0) @binding(1) var imageSampler: sampler;`;
    const layout = ['texture', 'sampler'];
    const code = fullscreenShader(`return ${expression};`, declarations);
    const pipeline = this.pipeline({ code, bindGroupLayouts: [layout] });
    const groups = [this.group(layout, texture, sampler)];
    return this.render(width, height, () => this.draw(pipeline, { groups }));
  }

  /** One level's texels in linear light, as bytes. */
  readLevel(texture, level, width, height) {
    return this.sample(texture, width, height, `textureSampleLevel(image, imageSampler, uv, ${level}.0)`);
  }
}

/** Runs a suite on one backend. Any GPU error or logged message fails a test, as does an object that outlives it. */
export function describeBackend(backend, title, suite) {
  describe(`${title} on ${backend}`, () => {
    const rig = new Rig(backend);
    beforeEach(async () => {
      rig.probe = installGpuProbe();
      setLogSink((_level, message) => rig.logged.push(message));
      await rig.open();
    });
    afterEach(async () => {
      const errors = await rig.probe.takeErrors();
      rig.closeAll();
      errors.push(...(await rig.probe.takeErrors()));
      const survivors = Object.entries(rig.probe.liveObjects()).filter(([, count]) => count !== 0);
      vi.restoreAllMocks();
      vi.unstubAllGlobals();
      rig.probe.uninstall();
      setLogSink(null);
      expect({ errors, survivors, logged: rig.logged.splice(0) }).toEqual({ errors: [], survivors: [], logged: [] });
    });
    suite(rig);
  });
}

export function describeBothBackends(title, suite) {
  for (const backend of Object.keys(FACTORIES)) describeBackend(backend, title, suite);
}

/** Makes the next WebGL2 devices find no such extension. */
export function hideExtension(hidden) {
  const { getExtension } = WebGL2RenderingContext.prototype;
  vi.spyOn(WebGL2RenderingContext.prototype, 'getExtension').mockImplementation(function (name) {
    return name === hidden ? null : getExtension.call(this, name);
  });
}
