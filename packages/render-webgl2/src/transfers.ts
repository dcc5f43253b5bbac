// Copies between the GPU's own objects, and from them back to the page.
import { TickworkError } from '@tickwork/core';
import {
  completeRegion,
  TEXEL_ARRAYS,
  type TexelLayout,
  type Texels,
  type TextureCopy,
  type TextureRegion,
} from '@tickwork/render/internal';
import { createBuffer, ROW_BYTES } from './buffers.js';
import type { Context } from './context.js';
import { assertDrawable, attach, createFramebuffer, detach, noteDepthFilled } from './framebuffers.js';
import type { GlBuffer, GlTexture } from './handles.js';
import { transferFormatOf } from './textures.js';

export function copyTexture(context: Context, { source, from, destination, to, width, height }: TextureCopy): void {
  const { gl } = context;
  const { texel, attachment } = source as GlTexture;
  assertDrawable(context, source as GlTexture);
  context.bindSpareFramebuffer(gl.READ_FRAMEBUFFER);
  context.bindSpareFramebuffer(gl.DRAW_FRAMEBUFFER);
  attach(context, gl.READ_FRAMEBUFFER, source as GlTexture, from?.level, from?.layer);
  attach(context, gl.DRAW_FRAMEBUFFER, destination as GlTexture, to?.level, to?.layer);
  noteDepthFilled(destination as GlTexture, to);
  const fromX = from?.x ?? 0;
  const fromY = from?.y ?? 0;
  const x = to?.x ?? 0;
  const y = to?.y ?? 0;
  context.setScissor(x, y, width, height);
  const buffers = texel ? gl.COLOR_BUFFER_BIT : gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT;
  gl.blitFramebuffer(fromX, fromY, fromX + width, fromY + height, x, y, x + width, y + height, buffers, gl.NEAREST);
  detach(context, gl.READ_FRAMEBUFFER, attachment);
  detach(context, gl.DRAW_FRAMEBUFFER, attachment);
}

export function copyBuffer(
  context: Context,
  source: GlBuffer,
  from: number,
  destination: GlBuffer,
  to: number,
  byteLength: number,
): void {
  const { gl } = context;
  const { tableWidth: sourceWidth } = source;
  const { tableWidth: destinationWidth } = destination;
  if (!sourceWidth && !destinationWidth) {
    context.bindBuffer(gl.COPY_READ_BUFFER, source.native);
    context.bindBuffer(gl.COPY_WRITE_BUFFER, destination.native);
    gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, from, to, byteLength);
    return;
  }

  // A table is a texture, so this goes a line of texels at a time.
  if (sourceWidth) {
    context.require('float32-targets', source.descriptor.label);
    context.bindSpareFramebuffer(gl.READ_FRAMEBUFFER);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, source.native, 0);
  } else {
    context.bindBuffer(gl.PIXEL_UNPACK_BUFFER, source.native);
  }
  if (destinationWidth) context.editTexture(destination.native);
  else context.bindBuffer(gl.PIXEL_PACK_BUFFER, destination.native);
  const sourceLine = sourceWidth || destinationWidth;
  const destinationLine = destinationWidth || sourceWidth;
  for (let done = 0; done < byteLength; ) {
    const fromRow = (from + done) / ROW_BYTES;
    const toRow = (to + done) / ROW_BYTES;
    const fromX = fromRow % sourceLine;
    const fromY = (fromRow - fromX) / sourceLine;
    const x = toRow % destinationLine;
    const y = (toRow - x) / destinationLine;
    const rows = Math.min((byteLength - done) / ROW_BYTES, sourceLine - fromX, destinationLine - x);
    if (!sourceWidth) gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, rows, 1, gl.RGBA, gl.FLOAT, from + done);
    else if (!destinationWidth) gl.readPixels(fromX, fromY, rows, 1, gl.RGBA, gl.FLOAT, to + done);
    else gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, x, y, fromX, fromY, rows, 1);
    done += rows * ROW_BYTES;
  }
  if (sourceWidth) detach(context, gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0);
  // While a buffer is bound here, every upload of a texture would come from it.
  else context.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
}

/** Has `fill` copy into a new buffer, and takes its bytes only after a fence, so that the page never waits for the GPU. */
async function readBack(
  context: Context,
  { label, usage }: { label: string; usage?: string },
  byteLength: number,
  fill: (buffer: GlBuffer) => void,
): Promise<ArrayBuffer> {
  const { gl } = context;
  // Indices can be copied only to a buffer of indices, and Chromium fails to prepare one of those for reading.
  const buffer =
    usage === 'index'
      ? createBuffer(context, { label, usage, byteLength })
      : createBuffer(context, { label, usage: 'vertex', byteLength }, gl.STREAM_READ);
  try {
    fill(buffer);
    await context.finish();
    if (!context.lost) context.bindBuffer(gl.COPY_READ_BUFFER, buffer.native);
    const hasStorage = !context.lost && gl.getBufferParameter(gl.COPY_READ_BUFFER, gl.BUFFER_SIZE) > 0;
    const bytes = new Uint8Array(hasStorage ? byteLength : 0);
    if (hasStorage) gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, bytes);
    if (context.lost) throw new TickworkError('DEVICE_LOST', `The GPU was lost while "${label}" was being read.`);
    if (!hasStorage) throw new TickworkError('OUT_OF_MEMORY', `The GPU has no memory to read "${label}".`);
    return bytes.buffer;
  } finally {
    context.release(buffer);
  }
}

export function readBuffer(context: Context, source: GlBuffer, from: number, byteLength: number): Promise<ArrayBuffer> {
  return readBack(context, source.descriptor, byteLength, (buffer) =>
    copyBuffer(context, source, from, buffer, 0, byteLength),
  );
}

export async function readTexture(context: Context, texture: GlTexture, region?: TextureRegion): Promise<Texels> {
  const { gl } = context;
  const { level, layer, x, y, width, height } = completeRegion(texture.descriptor, region);
  const { channels, kind } = texture.texel as TexelLayout;
  const Texels = TEXEL_ARRAYS[kind];
  assertDrawable(context, texture);
  // GL promises only to give four channels, of bytes or of 32 bits.
  const [format, type] = transferFormatOf(gl, { channels: 'rgba', bits: Texels.BYTES_PER_ELEMENT * 8, kind });
  const bytes = await readBack(context, texture.descriptor, width * height * 4 * Texels.BYTES_PER_ELEMENT, (buffer) => {
    const framebuffer = createFramebuffer(context, [{ texture, level, layer }]);
    context.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer.native);
    gl.readPixels(x, y, width, height, format, type, 0);
    gl.deleteFramebuffer(framebuffer);
  });
  const texels = new Texels(bytes);
  return channels === 'rgba' ? texels : texels.filter((_, index) => index % 4 < channels.length);
}
