import type { FramePart } from '../engines/stage.js';
import type { Measurements } from '../measure/plan.js';

export type TimeMetric = 'mainThread' | 'wholeFrame' | 'gpu' | 'firstFrame' | FramePart;
export type Metric = TimeMetric | 'drawCalls' | 'uploadedBytes' | 'garbageBytes' | 'snapshotBytes' | 'heapBytesPerNode';

/** Three significant digits, but every digit before the point. */
export function formatNumber(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1e6) return `${formatNumber(bytes / 1e6)} MB`;
  return bytes >= 1e3 ? `${formatNumber(bytes / 1e3)} KB` : `${Math.round(bytes)} B`;
}

export function formatMilliseconds(time: number): string {
  return `${formatNumber(time)} ms`;
}

/** In the order of the report's columns. */
export const METRICS: Record<Metric, { name: string; format(value: number): string }> = {
  mainThread: { name: 'Main thread', format: formatMilliseconds },
  wholeFrame: { name: 'Whole frame', format: formatMilliseconds },
  gpu: { name: 'GPU time', format: formatMilliseconds },
  step: { name: 'Step', format: formatMilliseconds },
  snapshot: { name: 'Snapshot', format: formatMilliseconds },
  restore: { name: 'Restore', format: formatMilliseconds },
  drawCalls: { name: 'Draws', format: formatNumber },
  uploadedBytes: { name: 'Uploads', format: formatBytes },
  garbageBytes: { name: 'Garbage', format: formatBytes },
  snapshotBytes: { name: 'In snapshots', format: formatBytes },
  heapBytesPerNode: { name: 'Heap per node', format: formatBytes },
  firstFrame: { name: 'First frame', format: formatMilliseconds },
};

export function samplesOf(measurements: Measurements, metric: Metric): number[] {
  return [measurements[metric]].flat();
}
