import type { SamplerDescriptor, TextureData, TextureDescriptor } from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlSampler, GlTexture } from './handles.js';
import { COMPARE_FUNCTIONS } from './pipelines.js';

const FORMATS = {
  rgba8unorm: 'RGBA8',
  'rgba8unorm-srgb': 'SRGB8_ALPHA8',
  rgba16float: 'RGBA16F',
  depth32float: 'DEPTH_COMPONENT32F',
} as const;

/** By the filter within a level, then the one between levels. */
const FILTERS = {
  nearest: { none: 'NEAREST', nearest: 'NEAREST_MIPMAP_NEAREST', linear: 'NEAREST_MIPMAP_LINEAR' },
  linear: { none: 'LINEAR', nearest: 'LINEAR_MIPMAP_NEAREST', linear: 'LINEAR_MIPMAP_LINEAR' },
} as const;

const ADDRESS_MODES = {
  repeat: 'REPEAT',
  'mirror-repeat': 'MIRRORED_REPEAT',
  'clamp-to-edge': 'CLAMP_TO_EDGE',
} as const;

export function allocateTexture(
  context: Context,
  format: GLenum,
  width: number,
  height: number,
  mipLevels: number,
): WebGLTexture {
  const { gl } = context;
  const texture = gl.createTexture();
  context.editTexture(texture);
  gl.texStorage2D(gl.TEXTURE_2D, mipLevels, format, width, height);
  // These apply when there is no sampler. With linear filters, a float texture would read as black even unfiltered.
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

export function createTexture(context: Context, descriptor: TextureDescriptor): GlTexture {
  const { gl } = context;
  const { label, width, height, format, mipLevels, samples } = descriptor;
  const internalFormat = gl[FORMATS[format]];
  const native =
    samples > 1 ? gl.createRenderbuffer() : allocateTexture(context, internalFormat, width, height, mipLevels);
  if (samples > 1) {
    gl.bindRenderbuffer(gl.RENDERBUFFER, native);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, internalFormat, width, height);
  }
  return context.own(
    { kind: 'texture', native, label, width, height, format, mipLevels, samples, depthCleared: false },
    () => (samples > 1 ? gl.deleteRenderbuffer(native) : gl.deleteTexture(native)),
  );
}

/** GL takes an ImageBitmap's bytes as they are, and nothing tells whether they are premultiplied: they must not be. */
export function writeTexture(context: Context, { native, width, height, format }: GlTexture, data: TextureData): void {
  const { gl } = context;
  const type = format === 'rgba16float' ? gl.HALF_FLOAT : gl.UNSIGNED_BYTE;
  context.editTexture(native);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, type, data as ArrayBufferView);
}

export function createSampler(context: Context, descriptor: SamplerDescriptor): GlSampler {
  const { gl } = context;
  const { magFilter, minFilter, mipmapFilter, addressModeU, addressModeV, maxAnisotropy } = descriptor;
  const native = gl.createSampler();
  gl.samplerParameteri(native, gl.TEXTURE_MAG_FILTER, gl[FILTERS[magFilter].none]);
  gl.samplerParameteri(native, gl.TEXTURE_MIN_FILTER, gl[FILTERS[minFilter][mipmapFilter]]);
  gl.samplerParameteri(native, gl.TEXTURE_WRAP_S, gl[ADDRESS_MODES[addressModeU]]);
  gl.samplerParameteri(native, gl.TEXTURE_WRAP_T, gl[ADDRESS_MODES[addressModeV]]);
  if (descriptor.compare) {
    gl.samplerParameteri(native, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.samplerParameteri(native, gl.TEXTURE_COMPARE_FUNC, gl[COMPARE_FUNCTIONS[descriptor.compare]]);
  }
  const anisotropy = maxAnisotropy > 1 && gl.getExtension('EXT_texture_filter_anisotropic');
  if (anisotropy) {
    const limit: number = gl.getParameter(anisotropy.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
    gl.samplerParameterf(native, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, Math.min(maxAnisotropy, limit));
  }
  return context.own({ kind: 'sampler', native }, () => gl.deleteSampler(native));
}
