import { formatBytes, formatCount, formatTime } from '../format.js';
import type { FrameStats } from '../frame-stats.js';

/** One line of the overlay. */
export interface RowDescription {
  readonly label: string;
  readonly field: keyof FrameStats;
  readonly format: (value: number) => string;
  /** Times jitter, so they are shown as the mean since the last refresh; the rest as their latest value. */
  readonly averaged?: boolean;
  /** Whether the row is left out while its field is not measured. */
  readonly optional?: boolean;
}

/** The rows under the frame rate, from the top. */
export const ROWS: readonly RowDescription[] = [
  { label: 'CPU', field: 'cpuFrameTime', format: formatTime, averaged: true },
  { label: 'GPU', field: 'gpuFrameTime', format: formatTime, averaged: true },
  { label: 'Draws', field: 'drawCalls', format: formatCount },
  { label: 'Triangles', field: 'triangles', format: formatCount },
  { label: 'Instances', field: 'instances', format: formatCount },
  { label: 'Textures', field: 'textureMemory', format: formatBytes },
  { label: 'Buffers', field: 'bufferMemory', format: formatBytes },
  { label: 'Physics', field: 'physicsStepTime', format: formatTime, averaged: true, optional: true },
  { label: 'Bodies', field: 'activeBodies', format: formatCount, optional: true },
  { label: 'Contacts', field: 'contacts', format: formatCount, optional: true },
];
