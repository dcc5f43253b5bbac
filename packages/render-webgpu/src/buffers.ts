import type { BufferData, BufferDescriptor, BufferUsage } from '@tickwork/render/internal';
import {
  BUFFER_COPY_DESTINATION,
  BUFFER_COPY_SOURCE,
  BUFFER_INDEX,
  BUFFER_INDIRECT,
  BUFFER_STORAGE,
  BUFFER_UNIFORM,
  BUFFER_VERTEX,
} from './constants.js';
import type { GpuBuffer } from './handles.js';

const USAGES: Record<BufferUsage, number> = {
  vertex: BUFFER_VERTEX,
  index: BUFFER_INDEX,
  uniform: BUFFER_UNIFORM,
  table: BUFFER_STORAGE,
  storage: BUFFER_STORAGE | BUFFER_VERTEX | BUFFER_INDIRECT,
};

/** In bytes. Dawn reuses its staging memory for writes up to a few megabytes, and makes new for each larger one. */
const LARGEST_WRITE = 1 << 18;

const lastWord = /* @__PURE__ */ new Uint32Array(1);

export function createBuffer(device: GPUDevice, descriptor: BufferDescriptor): GpuBuffer {
  const { label, usage, byteLength } = descriptor;
  // Whole rows, and at least one: an empty buffer cannot be bound, and a write ends on a multiple of 4.
  const size = Math.ceil(byteLength / 16) * 16 || 16;
  const native = device.createBuffer({
    label,
    size,
    usage: USAGES[usage] | BUFFER_COPY_SOURCE | BUFFER_COPY_DESTINATION,
  });
  return { kind: 'buffer', descriptor, native, binding: { buffer: native } };
}

export function writeBuffer(
  queue: GPUQueue,
  buffer: GPUBuffer,
  byteOffset: number,
  data: BufferData,
  first: number,
  count: number,
): void {
  const elementBytes = data.BYTES_PER_ELEMENT;
  const leftOver = count % (4 / elementBytes);
  const whole = count - leftOver;
  const step = LARGEST_WRITE / elementBytes;
  for (let done = 0; done < whole; done += step) {
    const source = data as GPUAllowSharedBufferSource;
    queue.writeBuffer(buffer, byteOffset + done * elementBytes, source, first + done, Math.min(step, whole - done));
  }
  if (leftOver === 0) return;

  // WebGPU writes only whole 4-byte words, so the last elements are packed into one.
  const elementBits = elementBytes * 8;
  lastWord[0] = 0;
  for (let index = 0; index < leftOver; index++) {
    lastWord[0] |= (data[first + whole + index] & ((1 << elementBits) - 1)) << (index * elementBits);
  }
  queue.writeBuffer(buffer, byteOffset + whole * elementBytes, lastWord);
}
