import { TickworkError } from '@tickwork/core';
import {
  type Attachment,
  completeRegion,
  type RenderTargetDescriptor,
  type TextureOrigin,
} from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlRenderTarget, GlTexture } from './handles.js';

/** The argument of `drawBuffers` for each set of colours, as bits. */
const drawBufferLists: GLenum[][] = [];

/** Attaches an image of `texture` to the framebuffer that is bound at `target`. */
export function attach(context: Context, target: GLenum, texture: GlTexture, level = 0, layer = 0, index = 0): void {
  const { gl } = context;
  const { descriptor, native } = texture;
  const attachment = texture.attachment + index;
  if (descriptor.samples > 1) gl.framebufferRenderbuffer(target, attachment, gl.RENDERBUFFER, native);
  else if (descriptor.layers) gl.framebufferTextureLayer(target, attachment, native, level, layer);
  else gl.framebufferTexture2D(target, attachment, gl.TEXTURE_2D, native, level);
}

/** An attachment would keep its texture's memory after its deletion. */
export function detach({ gl }: Context, target: GLenum, attachment: GLenum): void {
  gl.framebufferTexture2D(target, attachment, gl.TEXTURE_2D, null, 0);
}

export function assertDrawable(context: Context, { texel, descriptor: { format, label } }: GlTexture): void {
  if (texel?.kind !== 'float') return;
  if (texel.bits === 32) context.require('float32-targets', label);
  if (context.canDrawHalfFloats || context.lost) return;
  throw new TickworkError(
    'FORMAT_UNSUPPORTED',
    `This GPU cannot draw into "${label}", which is ${format}. Use an 8-bit format.`,
  );
}

/** Notes that an image of a depth texture is being filled. Returns whether that is the first time. */
export function noteDepthFilled({ clearedDepths }: GlTexture, image: TextureOrigin | undefined): boolean {
  const key = (image?.layer ?? 0) * 32 + (image?.level ?? 0);
  if (!clearedDepths || clearedDepths.has(key)) return false;
  clearedDepths.add(key);
  return true;
}

/** Leaves the new framebuffer bound for reading, which disturbs no pass. */
export function createFramebuffer(
  context: Context,
  colors: readonly Attachment[],
  depth?: Attachment | null,
): WebGLFramebuffer {
  const { gl } = context;
  const framebuffer = gl.createFramebuffer();
  context.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  colors.forEach(({ texture, level, layer }, index) => {
    attach(context, gl.READ_FRAMEBUFFER, texture as GlTexture, level, layer, index);
  });
  if (depth) attach(context, gl.READ_FRAMEBUFFER, depth.texture as GlTexture, depth.level, depth.layer);
  return framebuffer;
}

export function createRenderTarget(context: Context, descriptor: RenderTargetDescriptor): GlRenderTarget {
  const { gl } = context;
  const { depth } = descriptor;
  const colors = descriptor.colors.map(({ texture }) => texture as GlTexture);
  for (const color of colors) assertDrawable(context, color);
  const { texture, level } = descriptor.colors[0] ?? depth;
  const { width, height } = completeRegion(texture.descriptor, { level });
  const native = createFramebuffer(context, descriptor.colors, depth);
  const resolveFramebuffers = descriptor.colors.map(
    ({ resolve }) => resolve && createFramebuffer(context, [{ texture: resolve }]),
  );
  // Depth comes after the colours.
  if (depth?.resolve) resolveFramebuffers.push(createFramebuffer(context, [], { texture: depth.resolve }));
  return context.own(
    { kind: 'renderTarget', native, resolveFramebuffers, colors, depth, width, height, drawnColors: 1 },
    () => {
      for (const framebuffer of [native, ...resolveFramebuffers]) if (framebuffer) gl.deleteFramebuffer(framebuffer);
    },
  );
}

/** Has draws and clears reach those colours of the bound target whose bit is set. */
export function setDrawnColors({ gl }: Context, target: GlRenderTarget, bits: number): void {
  if (target.drawnColors === bits || target.colors.length === 0) return;
  target.drawnColors = bits;
  drawBufferLists[bits] ??= listDrawBuffers(bits);
  gl.drawBuffers(drawBufferLists[bits]);
}

function listDrawBuffers(bits: number): GLenum[] {
  const COLOR_ATTACHMENT0 = 0x8ce0;
  return Array.from(
    { length: 32 - Math.clz32(bits | 1) },
    (_, index) => ((bits >> index) & 1) * (COLOR_ATTACHMENT0 + index),
  );
}
