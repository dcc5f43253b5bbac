import type { FrameRows } from '@tickwork/scene';
import type { Device } from '../device/device.js';
import { FrameStream } from './frame-stream.js';
import { ROW_LENGTH } from './table.js';

/** The table that shaders know as `frameRows`. */
export class FrameRowStream extends FrameStream<Float32Array> implements FrameRows {
  constructor(device: Device) {
    super(device, 'frame rows', 'table', new Float32Array(64 * ROW_LENGTH));
  }

  append(rowCount: number): number {
    const first = this.length;
    this.reserve(rowCount * ROW_LENGTH).fill(0, first, first + rowCount * ROW_LENGTH);
    this.length += rowCount * ROW_LENGTH;
    return first / ROW_LENGTH;
  }
}
