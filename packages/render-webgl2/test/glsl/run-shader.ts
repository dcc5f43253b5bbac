// Draws one shader with raw WebGPU and, translated, with raw WebGL2. The engine's devices take no part.
import { CLIP_UNIFORM, TABLE_WIDTH, translateToGlsl } from '../../src/glsl/index.js';

export interface TextureInput {
  dimension: '2d' | '2d-array' | '3d' | 'cube';
  format: 'rgba8unorm' | 'rgba8uint' | 'depth16unorm';
  /** Width and height. */
  size: number;
  layers: number;
  levels: (Uint8Array | Uint16Array)[];
}

/** Its index is its binding number in group 0. */
export type Resource =
  | { uniform: ArrayBufferView }
  | { table: Float32Array }
  | { texture: TextureInput }
  | { sampler: 'nearest' | 'linear' | 'less' };

export interface Draw {
  code: string;
  width?: number;
  height?: number;
  resources?: Resource[];
  /** Four components for each vertex, by location. */
  attributes?: Record<number, Float32Array | Uint32Array>;
  vertexCount?: number;
  topology?: 'triangle-list' | 'point-list';
  /** How many `rgba32uint` targets there are. */
  targets?: number;
  /** Fragments are kept if they are nearer than this. */
  depthLimit?: number;
  /** Makes WebGL2 draw as it does onto a canvas, bottom row first. */
  likeCanvas?: boolean;
}

/** For each target, four words a pixel from the top row down. */
export type Pixels = Uint32Array[];

const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
const gl = new OffscreenCanvas(1, 1).getContext('webgl2')!;

export const backends = { webgpu: drawWithWebGpu, webgl2: drawWithWebGl2 };

export function asFloats(words) {
  return [...new Float32Array(words.buffer, words.byteOffset, words.length)];
}

/** What WebGPU has against a shader's text, or null. */
export async function webGpuComplaint(code) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  return (await device.popErrorScope())?.message ?? null;
}

export function linkProgram(glsl) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, glsl.vertex],
    [gl.FRAGMENT_SHADER, glsl.fragment],
  ]) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}\n${source}`);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program)!);
  return program;
}

async function drawWithWebGpu(draw: Draw): Promise<Pixels> {
  const { width = 1, height = 1, resources = [], attributes = {}, targets = 1, depthLimit } = draw;
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: draw.code });
  const bindings = resources.map(createGpuBinding);
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const layout = device.createBindGroupLayout({
    entries: bindings.map((each, binding) => ({ binding, visibility, ...each.layout })),
  });
  const buffers = Object.entries(attributes).map(([location, data]) => ({
    arrayStride: 16,
    attributes: [
      { shaderLocation: +location, offset: 0, format: data instanceof Uint32Array ? 'uint32x4' : 'float32x4' },
    ],
  }));
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const createTarget = (format) => device.createTexture({ size: [width, height], format, usage });
  const colors = Array.from({ length: targets }, () => createTarget('rgba32uint'));
  const pipeline = device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    vertex: { module, entryPoint: 'vertexMain', buffers },
    fragment: { module, entryPoint: 'fragmentMain', targets: colors.map(({ format }) => ({ format })) },
    primitive: { topology: draw.topology },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: colors.map((color) => ({ view: color.createView(), loadOp: 'clear', storeOp: 'store' })),
    depthStencilAttachment: {
      view: createTarget('depth32float').createView(),
      depthClearValue: depthLimit ?? 1,
      depthLoadOp: 'clear',
      depthStoreOp: 'store',
    },
  });
  pass.setPipeline(pipeline);
  const entries = bindings.map(({ resource }, binding) => ({ binding, resource }));
  pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
  for (const [slot, data] of Object.values(attributes).entries()) {
    pass.setVertexBuffer(slot, createGpuBuffer(data, GPUBufferUsage.VERTEX));
  }
  pass.draw(draw.vertexCount ?? 3);
  pass.end();
  const bytesPerRow = Math.ceil(width / 16) * 256;
  const readbacks = colors.map((texture) => {
    const buffer = createGpuBuffer(new Uint8Array(bytesPerRow * height), GPUBufferUsage.MAP_READ);
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    return buffer;
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await Promise.all(readbacks.map((buffer) => buffer.mapAsync(GPUMapMode.READ)));
  return readbacks.map((buffer) => {
    const words = new Uint32Array(buffer.getMappedRange());
    return packRows(width, height, (row) => words.subarray((row * bytesPerRow) / 4));
  });
}

function createGpuBuffer(data, usage) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

function createGpuBinding({ uniform, table, texture, sampler }) {
  if (uniform)
    return { layout: { buffer: {} }, resource: { buffer: createGpuBuffer(uniform, GPUBufferUsage.UNIFORM) } };
  if (table) {
    const buffer = createGpuBuffer(table, GPUBufferUsage.STORAGE);
    return { layout: { buffer: { type: 'read-only-storage' } }, resource: { buffer } };
  }
  if (sampler) {
    const type = { nearest: 'non-filtering', linear: 'filtering', less: 'comparison' }[sampler];
    const filters = { magFilter: sampler, minFilter: sampler, mipmapFilter: sampler };
    return {
      layout: { sampler: { type } },
      resource: device.createSampler(sampler === 'less' ? { compare: sampler } : filters),
    };
  }
  const { dimension, format, size, layers, levels } = texture;
  const created = device.createTexture({
    size: [size, size, layers],
    dimension: dimension === '3d' ? '3d' : '2d',
    format,
    mipLevelCount: levels.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  for (const [mipLevel, data] of levels.entries()) {
    const side = size >> mipLevel;
    const dataLayout = { bytesPerRow: data.byteLength / side / layers, rowsPerImage: side };
    device.queue.writeTexture({ texture: created, mipLevel }, data, dataLayout, [side, side, layers]);
  }
  const sampleType = { rgba8unorm: 'float', rgba8uint: 'uint', depth16unorm: 'depth' }[format];
  return { layout: { texture: { sampleType, viewDimension: dimension } }, resource: created.createView({ dimension }) };
}

async function drawWithWebGl2(draw: Draw): Promise<Pixels> {
  const { width = 1, height = 1, resources = [], attributes = {}, targets = 1, likeCanvas } = draw;
  const glsl = translateToGlsl([{ name: 'test.wgsl', code: draw.code }]);
  const program = linkProgram(glsl);
  gl.useProgram(program);
  gl.uniform4f(gl.getUniformLocation(program, CLIP_UNIFORM), likeCanvas ? 1 : -1, 2, -1, likeCanvas ? height : 0);
  gl.frontFace(likeCanvas ? gl.CCW : gl.CW);
  for (const { name, binding } of glsl.uniformBlocks) {
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), binding);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, resources[binding].uniform, gl.STATIC_DRAW);
  }
  for (const [unit, { name, binding, sampler }] of [...glsl.tables, ...glsl.textures].entries()) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    const { table, texture } = resources[binding];
    if (table) uploadGlTable(table);
    else uploadGlTexture(texture);
    gl.bindSampler(unit, createGlSampler(sampler ? resources[sampler.binding].sampler : 'nearest'));
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
  gl.bindVertexArray(gl.createVertexArray());
  for (const [location, data] of Object.entries(attributes)) {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(+location);
    if (data instanceof Uint32Array) gl.vertexAttribIPointer(+location, 4, gl.UNSIGNED_INT, 0, 0);
    else gl.vertexAttribPointer(+location, 4, gl.FLOAT, false, 0, 0);
  }

  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const colors = Array.from({ length: targets }, (_, index) => gl.COLOR_ATTACHMENT0 + index);
  for (const attachment of [...colors, gl.DEPTH_ATTACHMENT]) {
    const buffer = gl.createRenderbuffer();
    const format = attachment === gl.DEPTH_ATTACHMENT ? gl.DEPTH_COMPONENT32F : gl.RGBA32UI;
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  }
  gl.drawBuffers(colors);
  gl.clearBufferfv(gl.DEPTH, 0, [draw.depthLimit ?? 1]);
  gl.enable(gl.DEPTH_TEST);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(draw.topology === 'point-list' ? gl.POINTS : gl.TRIANGLES, 0, draw.vertexCount ?? 3);
  const pixels = colors.map((attachment) => {
    const words = new Uint32Array(width * height * 4);
    gl.readBuffer(attachment);
    gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
    return packRows(width, height, (row) => words.subarray((likeCanvas ? height - 1 - row : row) * width * 4));
  });
  const error = gl.getError();
  if (error) throw new Error(`WebGL error 0x${error.toString(16)}`);
  return pixels;
}

function uploadGlTable(table) {
  const rows = Math.ceil(table.length / 4 / TABLE_WIDTH);
  const padded = new Float32Array(rows * TABLE_WIDTH * 4);
  padded.set(table);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, TABLE_WIDTH, rows);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, TABLE_WIDTH, rows, gl.RGBA, gl.FLOAT, padded);
}

function uploadGlTexture({ dimension, format, size, layers, levels }) {
  const target = {
    '2d': gl.TEXTURE_2D,
    '2d-array': gl.TEXTURE_2D_ARRAY,
    '3d': gl.TEXTURE_3D,
    cube: gl.TEXTURE_CUBE_MAP,
  }[dimension];
  const [storage, channels, type] = {
    rgba8unorm: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
    rgba8uint: [gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE],
    depth16unorm: [gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT],
  }[format];
  gl.bindTexture(target, gl.createTexture());
  gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
  for (const [level, data] of levels.entries()) {
    const side = size >> level;
    if (dimension === '2d-array' || dimension === '3d') {
      gl.texImage3D(target, level, storage, side, side, layers, 0, channels, type, data);
      continue;
    }
    for (let face = 0; face < layers; face++) {
      const image = dimension === 'cube' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
      gl.texImage2D(image, level, storage, side, side, 0, channels, type, data, (face * data.length) / layers);
    }
  }
}

function createGlSampler(kind) {
  const sampler = gl.createSampler();
  const isLinear = kind === 'linear';
  gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, isLinear ? gl.LINEAR : gl.NEAREST);
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, isLinear ? gl.LINEAR_MIPMAP_LINEAR : gl.NEAREST_MIPMAP_NEAREST);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
    gl.samplerParameteri(sampler, axis, gl.CLAMP_TO_EDGE);
  }
  if (kind === 'less') {
    gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_FUNC, gl.LESS);
  }
  return sampler;
}

function packRows(width, height, rowAt) {
  const words = new Uint32Array(width * height * 4);
  for (let row = 0; row < height; row++) words.set(rowAt(row).subarray(0, width * 4), row * width * 4);
  return words;
}
