import type { CompressedFormat, SamplerDescriptor, TextureData, TextureDescriptor } from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlSampler, GlTexture } from './handles.js';
import { COMPARE_FUNCTIONS } from './pipelines.js';

const FORMATS = {
  rgba8unorm: 'RGBA8',
  'rgba8unorm-srgb': 'SRGB8_ALPHA8',
  rgba16float: 'RGBA16F',
  depth32float: 'DEPTH_COMPONENT32F',
} as const;

/** The extension that makes a format usable, and its numbers as linear and as sRGB. */
const COMPRESSED_FORMATS: Record<CompressedFormat, [extension: string, linear: GLenum, srgb: GLenum]> = {
  'astc-4x4-unorm': ['WEBGL_compressed_texture_astc', 0x93b0, 0x93d0],
  'bc1-rgba-unorm': ['WEBGL_compressed_texture_s3tc_srgb', 0x83f1, 0x8c4d],
  'bc3-rgba-unorm': ['WEBGL_compressed_texture_s3tc_srgb', 0x83f3, 0x8c4f],
  'bc7-rgba-unorm': ['EXT_texture_compression_bptc', 0x8e8c, 0x8e8d],
  'etc2-rgb8unorm': ['WEBGL_compressed_texture_etc', 0x9274, 0x9275],
  'etc2-rgba8unorm': ['WEBGL_compressed_texture_etc', 0x9278, 0x9279],
};

/** Asking for an extension also enables it. */
export function enableCompressedFormats(gl: WebGL2RenderingContext): CompressedFormat[] {
  const formats = Object.keys(COMPRESSED_FORMATS) as CompressedFormat[];
  return formats.filter((format) => {
    const [extension] = COMPRESSED_FORMATS[format];
    // S3TC's linear twins are an extension of their own, and a GPU may have either without the other.
    return gl.getExtension(extension) && gl.getExtension(extension.replace('_srgb', ''));
  });
}

function compressedNumberOf(format: string): GLenum | undefined {
  const linear = format.replace('-srgb', '');
  return COMPRESSED_FORMATS[linear as CompressedFormat]?.[linear === format ? 1 : 2];
}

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
  const internalFormat = compressedNumberOf(format) ?? gl[FORMATS[format as keyof typeof FORMATS]];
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
export function writeTexture(context: Context, texture: GlTexture, data: TextureData, level: number): void {
  const { gl } = context;
  const width = texture.width >> level || 1;
  const height = texture.height >> level || 1;
  const compressed = compressedNumberOf(texture.format);
  const type = texture.format === 'rgba16float' ? gl.HALF_FLOAT : gl.UNSIGNED_BYTE;
  context.editTexture(texture.native);
  if (compressed) gl.compressedTexSubImage2D(gl.TEXTURE_2D, level, 0, 0, width, height, compressed, data as Uint8Array);
  else gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, width, height, gl.RGBA, type, data as ArrayBufferView);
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
