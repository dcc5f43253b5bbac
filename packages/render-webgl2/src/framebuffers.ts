import { TickworkError } from '@tickwork/core';
import type { RenderTargetDescriptor } from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlRenderTarget, GlTexture } from './handles.js';

/** Attaches a level of `texture` to the framebuffer that is bound at `target`. */
export function attach(context: Context, target: GLenum, texture: GlTexture, level: number): void {
  const { gl } = context;
  const attachment = texture.format === 'depth32float' ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0;
  if (texture.samples > 1) gl.framebufferRenderbuffer(target, attachment, gl.RENDERBUFFER, texture.native);
  else gl.framebufferTexture2D(target, attachment, gl.TEXTURE_2D, texture.native, level);
}

export function assertDrawable(context: Context, { format, label }: GlTexture): void {
  if (format !== 'rgba16float' || context.canDrawHalfFloats || context.lost) return;
  throw new TickworkError(
    'FORMAT_UNSUPPORTED',
    `This GPU cannot draw into "${label}", which is rgba16float. Use an 8-bit format.`,
  );
}

/** Leaves the new framebuffer bound for reading, which disturbs no pass. */
function createFramebuffer(context: Context, color: GlTexture | null, depth: GlTexture | null): WebGLFramebuffer {
  const { gl } = context;
  const framebuffer = gl.createFramebuffer();
  context.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  if (color) attach(context, gl.READ_FRAMEBUFFER, color, 0);
  if (depth) attach(context, gl.READ_FRAMEBUFFER, depth, 0);
  return framebuffer;
}

export function createRenderTarget(context: Context, descriptor: RenderTargetDescriptor): GlRenderTarget {
  const { gl } = context;
  const color = descriptor.color as GlTexture | null;
  const depth = descriptor.depth as GlTexture | null;
  if (color) assertDrawable(context, color);
  const native = createFramebuffer(context, color, depth);
  const resolveFramebuffer = descriptor.resolve && createFramebuffer(context, descriptor.resolve as GlTexture, null);
  return context.own({ kind: 'renderTarget', native, resolveFramebuffer, color, depth }, () => {
    gl.deleteFramebuffer(native);
    gl.deleteFramebuffer(resolveFramebuffer);
  });
}

/** Reads into a pixel buffer and takes the bytes only after a fence, so that the main thread never waits for the GPU. */
export async function readTexture(context: Context, texture: GlTexture): Promise<Uint8Array> {
  const { gl } = context;
  const pixels = new Uint8Array(texture.width * texture.height * 4);
  const buffer = gl.createBuffer();
  context.own(buffer, () => gl.deleteBuffer(buffer));
  const framebuffer = createFramebuffer(context, texture, null);
  context.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.bufferData(gl.PIXEL_PACK_BUFFER, pixels.length, gl.STREAM_READ);
  gl.readPixels(0, 0, texture.width, texture.height, gl.RGBA, gl.UNSIGNED_BYTE, 0);
  gl.deleteFramebuffer(framebuffer);

  await context.finish();
  let hasStorage = false;
  if (!context.lost) {
    context.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    hasStorage = gl.getBufferParameter(gl.PIXEL_PACK_BUFFER, gl.BUFFER_SIZE) > 0;
    if (hasStorage) gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixels);
  }
  context.release(buffer);
  if (context.lost) throw new TickworkError('DEVICE_LOST', `The GPU was lost while "${texture.label}" was being read.`);
  if (!hasStorage) throw new TickworkError('OUT_OF_MEMORY', `The GPU has no memory to read "${texture.label}".`);
  return pixels;
}
