import type { BufferData, BufferDescriptor } from '@tickwork/render/internal';
import type { Context } from './context.js';
import { TABLE_WIDTH } from './glsl/index.js';
import type { GlBuffer } from './handles.js';
import { allocateTexture } from './textures.js';

export const ROW_BYTES = 16;

export function createBuffer(context: Context, descriptor: BufferDescriptor, hint?: GLenum): GlBuffer {
  const { gl } = context;
  const { usage, byteLength } = descriptor;
  // Whole rows, and at least one: a uniform block's size is rounded up so, and a texture cannot be empty.
  const rows = Math.ceil(byteLength / ROW_BYTES) || 1;
  if (usage === 'table') {
    const tableWidth = Math.min(rows, TABLE_WIDTH);
    const native = allocateTexture(context, gl.RGBA32F, tableWidth, Math.ceil(rows / TABLE_WIDTH), 1);
    const attachment = gl.COLOR_ATTACHMENT0;
    return context.own({ kind: 'buffer', descriptor, native, tableWidth, attachment, feedsInstances: false }, () =>
      gl.deleteTexture(native),
    );
  }

  const native = gl.createBuffer();
  if (usage === 'index') {
    // A buffer's first binding decides for good whether it holds indices. That must disturb no vertex array.
    context.bindVertexArray(null);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, native);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, null);
  }
  context.bindBuffer(gl.COPY_WRITE_BUFFER, native);
  gl.bufferData(
    gl.COPY_WRITE_BUFFER,
    rows * ROW_BYTES,
    hint ?? (usage === 'uniform' ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW),
  );
  return context.own({ kind: 'buffer', descriptor, native, tableWidth: 0, feedsInstances: false }, () =>
    gl.deleteBuffer(native),
  );
}

export function writeBuffer(
  context: Context,
  { native, tableWidth }: GlBuffer,
  byteOffset: number,
  data: BufferData,
  first: number,
  count: number,
): void {
  const { gl } = context;
  // GL reads a count of 0 as "to the end".
  if (count === 0) return;
  if (tableWidth === 0) {
    context.bindBuffer(gl.COPY_WRITE_BUFFER, native);
    gl.bufferSubData(gl.COPY_WRITE_BUFFER, byteOffset, data, first, count);
    return;
  }

  // At most three rectangles: the end of a line of texels, whole lines, and the start of a line.
  context.editTexture(native);
  const firstRow = byteOffset / ROW_BYTES;
  const endRow = firstRow + (count >> 2);
  for (let row = firstRow; row < endRow; ) {
    const x = row % tableWidth;
    const width = Math.min(tableWidth - x, endRow - row);
    const height = width === tableWidth ? Math.floor((endRow - row) / tableWidth) : 1;
    const source = first + (row - firstRow) * 4;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, (row - x) / tableWidth, width, height, gl.RGBA, gl.FLOAT, data, source);
    row += width * height;
  }
}
