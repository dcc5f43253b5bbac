import {
  COMPRESSED_FAMILIES,
  type CompressedFormat,
  completeRegion,
  hasSrgbTwin,
  type SamplerDescriptor,
  type TexelLayout,
  type TextureData,
  type TextureDescriptor,
  type TextureRegion,
  texelLayoutOf,
} from '@tickwork/render/internal';
import { constantOf } from './constants.js';
import type { Context } from './context.js';
import type { GlSampler, GlTexture } from './handles.js';

/** Those whose name in GL does not follow from their texels. */
const FORMATS: Record<string, string | undefined> = {
  'rgba8unorm-srgb': 'SRGB8_ALPHA8',
  depth32float: 'DEPTH_COMPONENT32F',
  'depth24plus-stencil8': 'DEPTH24_STENCIL8',
  'depth32float-stencil8': 'DEPTH32F_STENCIL8',
};

const FORMAT_SUFFIXES = { unorm: '', float: 'F', uint: 'UI', sint: 'I' };

/** The format and type that GL takes or gives such texels in. */
export function transferFormatOf(gl: WebGL2RenderingContext, { channels, bits, kind }: TexelLayout): GLenum[] {
  const integer = ['BYTE', 'SHORT', 'INT'][bits >> 4];
  const type =
    kind === 'float' ? (bits === 16 ? 'HALF_FLOAT' : 'FLOAT') : kind === 'sint' ? integer : `UNSIGNED_${integer}`;
  const format = (channels === 'r' ? 'red' : channels) + (kind.endsWith('int') ? '_integer' : '');
  return [constantOf(gl, format), constantOf(gl, type)];
}

type CompressedRow = [format: string, extension: string, number: GLenum];

/** GL numbers the formats of a row in this order. */
function listRow(extension: string, first: GLenum, formats: readonly string[]): CompressedRow[] {
  return formats.map((format, index) => [format, extension, first + index]);
}

const { astc: ASTC, bc: BC, etc2: ETC2 } = COMPRESSED_FAMILIES;
const inSrgb = (format: string): string => `${format}-srgb`;

/** Each format, the extension that makes it usable, and its number. */
const COMPRESSED_FORMATS = [
  ...listRow('WEBGL_compressed_texture_astc', 0x93b0, ASTC),
  ...listRow('WEBGL_compressed_texture_astc', 0x93d0, ASTC.map(inSrgb)),
  ...listRow('WEBGL_compressed_texture_s3tc_srgb', 0x83f1, BC.slice(0, 3)),
  ...listRow('WEBGL_compressed_texture_s3tc_srgb', 0x8c4d, BC.slice(0, 3).map(inSrgb)),
  ...listRow('EXT_texture_compression_rgtc', 0x8dbb, BC.slice(3, 7)),
  ...listRow('EXT_texture_compression_bptc', 0x8e8c, [BC[7], inSrgb(BC[7]), ...BC.slice(8)]),
  ...listRow(
    'WEBGL_compressed_texture_etc',
    0x9270,
    ETC2.flatMap((format) => (hasSrgbTwin(format) ? [format, inSrgb(format)] : format)),
  ),
];
const COMPRESSED_NUMBERS = new Map(COMPRESSED_FORMATS.map(([format, , number]) => [format, number]));

/** Asking for an extension also enables it. */
export function enableCompressedFormats(gl: WebGL2RenderingContext): CompressedFormat[] {
  // S3TC's linear twins are an extension of their own, and a GPU may have either without the other.
  return COMPRESSED_FORMATS.filter(
    ([format, extension]) =>
      !format.endsWith('srgb') && gl.getExtension(extension) && gl.getExtension(extension.replace('_srgb', '')),
  ).map(([format]) => format as CompressedFormat);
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
  layers?: number,
): WebGLTexture {
  const { gl } = context;
  const texture = gl.createTexture();
  const target = layers ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
  context.editTexture(texture, target);
  if (layers) gl.texStorage3D(target, mipLevels, format, width, height, layers);
  else gl.texStorage2D(target, mipLevels, format, width, height);
  // These apply when there is no sampler. With linear filters, a float texture would read as black even unfiltered.
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

export function createTexture(context: Context, descriptor: TextureDescriptor): GlTexture {
  const { gl } = context;
  const { width, height, format, mipLevels, samples, layers } = descriptor;
  const texel = texelLayoutOf(format);
  const name = FORMATS[format] ?? (texel && texel.channels + texel.bits + FORMAT_SUFFIXES[texel.kind]);
  const internalFormat = name ? constantOf(gl, name) : (COMPRESSED_NUMBERS.get(format) as GLenum);
  const native =
    samples > 1 ? gl.createRenderbuffer() : allocateTexture(context, internalFormat, width, height, mipLevels, layers);
  if (samples > 1) {
    gl.bindRenderbuffer(gl.RENDERBUFFER, native);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, internalFormat, width, height);
  }
  const texture: GlTexture = {
    kind: 'texture',
    descriptor,
    native,
    target: layers ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D,
    texel,
    attachment: texel
      ? gl.COLOR_ATTACHMENT0
      : format.includes('stencil')
        ? gl.DEPTH_STENCIL_ATTACHMENT
        : gl.DEPTH_ATTACHMENT,
    clearedDepths: format.startsWith('depth') ? new Set() : null,
  };
  return context.own(texture, () => (samples > 1 ? gl.deleteRenderbuffer(native) : gl.deleteTexture(native)));
}

/** GL takes an ImageBitmap's bytes as they are, and nothing tells whether they are premultiplied: they must not be. */
export function writeTexture(context: Context, texture: GlTexture, data: TextureData, region?: TextureRegion): void {
  const { gl } = context;
  const { descriptor, native, target, texel } = texture;
  const { level, layer, x, y, width, height } = completeRegion(descriptor, region);
  const bytes = data as Uint8Array;
  context.editTexture(native, target);
  if (texel) {
    const [format, type] = transferFormatOf(gl, texel);
    if (descriptor.layers) gl.texSubImage3D(target, level, x, y, layer, width, height, 1, format, type, bytes);
    else gl.texSubImage2D(target, level, x, y, width, height, format, type, bytes);
  } else {
    const format = COMPRESSED_NUMBERS.get(descriptor.format) as GLenum;
    if (descriptor.layers) gl.compressedTexSubImage3D(target, level, x, y, layer, width, height, 1, format, bytes);
    else gl.compressedTexSubImage2D(target, level, x, y, width, height, format, bytes);
  }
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
    gl.samplerParameteri(native, gl.TEXTURE_COMPARE_FUNC, constantOf(gl, descriptor.compare));
  }
  const anisotropy = maxAnisotropy > 1 && gl.getExtension('EXT_texture_filter_anisotropic');
  if (anisotropy) {
    const limit: number = gl.getParameter(anisotropy.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
    gl.samplerParameterf(native, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, Math.min(maxAnisotropy, limit));
  }
  return context.own({ kind: 'sampler', native }, () => gl.deleteSampler(native));
}
