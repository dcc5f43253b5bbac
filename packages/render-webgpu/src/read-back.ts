import { TickworkError } from '@tickwork/core';
import {
  completeRegion,
  TEXEL_ARRAYS,
  type TexelLayout,
  type Texels,
  type TextureRegion,
  texelLayoutOf,
} from '@tickwork/render/internal';
import { BUFFER_COPY_DESTINATION, BUFFER_MAP_READ, MAP_MODE_READ } from './constants.js';
import type { GpuBuffer, GpuTexture } from './handles.js';
import { locate } from './textures.js';

const ROW_ALIGNMENT = 256;

/** Has `fill` copy into a buffer that can be mapped, and returns what `take` makes of its bytes. */
async function readBack<Result>(
  device: GPUDevice,
  label: string,
  size: number,
  fill: (encoder: GPUCommandEncoder, buffer: GPUBuffer) => void,
  take: (mapped: ArrayBuffer) => Result,
): Promise<Result> {
  // A texture may hold more than the largest buffer, which is a validation error.
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const buffer = device.createBuffer({ size, usage: BUFFER_MAP_READ | BUFFER_COPY_DESTINATION });
  const refusals = Promise.all([device.popErrorScope(), device.popErrorScope()]).catch(() => []);
  try {
    const encoder = device.createCommandEncoder();
    fill(encoder, buffer);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(MAP_MODE_READ);
    return take(buffer.getMappedRange());
  } catch (cause) {
    // To call this a loss would make the caller wait for a new device for ever. Mapping tells of it by a RangeError.
    if (cause instanceof RangeError || (await refusals).some(Boolean)) {
      throw new TickworkError('OUT_OF_MEMORY', `The GPU has no memory to read "${label}".`);
    }
    throw new TickworkError('DEVICE_LOST', `The GPU was lost while "${label}" was being read.`, { cause });
  } finally {
    buffer.destroy();
  }
}

export function readBuffer(device: GPUDevice, { native }: GpuBuffer, from: number, size: number): Promise<ArrayBuffer> {
  return readBack(
    device,
    native.label,
    size,
    (encoder, buffer) => encoder.copyBufferToBuffer(native, from, buffer, 0, size),
    (mapped) => mapped.slice(0),
  );
}

export function readTexture(device: GPUDevice, texture: GpuTexture, region?: TextureRegion): Promise<Texels> {
  const { label, format } = texture.descriptor;
  const { width, height } = completeRegion(texture.descriptor, region);
  const { channels, bits, kind } = texelLayoutOf(format) as TexelLayout;
  const rowLength = width * channels.length;
  const bytesPerRow = Math.ceil((rowLength * bits) / 8 / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const narrowArrays = kind === 'sint' ? [Int8Array, Int16Array] : [Uint8Array, Uint16Array];
  const Stored = narrowArrays[bits >> 4] ?? TEXEL_ARRAYS[kind];
  return readBack(
    device,
    label,
    bytesPerRow * height,
    (encoder, buffer) => encoder.copyTextureToBuffer(locate(texture, region), { buffer, bytesPerRow }, [width, height]),
    (mapped) => {
      const texels = new TEXEL_ARRAYS[kind](rowLength * height);
      for (let row = 0; row < height; row++)
        texels.set(new Stored(mapped, row * bytesPerRow, rowLength), row * rowLength);
      return kind === 'float' && bits === 16 ? texels.map(decodeHalf) : texels;
    },
  );
}

function decodeHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const size =
    exponent === 31
      ? fraction
        ? Number.NaN
        : Infinity
      : (fraction + (exponent && 1024)) * 2 ** ((exponent || 1) - 25);
  return bits >> 15 ? -size : size;
}
