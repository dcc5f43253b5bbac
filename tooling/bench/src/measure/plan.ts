// What goes to the page or process that measures a row, and what comes back. All of it is plain data.
import type { Engine } from '../engines/catalog.js';
import type { Bodies } from '../engines/stage.js';

/** One engine with one size of the scene. */
export interface Entry {
  engine: Engine;
  count: number;
}

export interface Plan {
  rowId: string;
  entries: Entry[];
  width: number;
  height: number;
  warmUpFrames: number;
  /** With none, only starting is measured. */
  timedFrames: number;
  /** CPU rows clamp draws after the pictures are taken. GPU rows never do, and measure GPU time. */
  kind: 'cpu' | 'gpu';
  profile: boolean;
}

/** A function's own share of a frame, in milliseconds or bytes. */
export interface Hotspot {
  name: string;
  url: string;
  /** From 0, as is the column. */
  line: number;
  column: number;
  perFrame: number;
}

/** RGBA rows from the top, of the first frame and of a later one. */
export type Pictures = [first: Uint8Array, later: Uint8Array];

/** Milliseconds by round, so that equal indices were measured side by side. NaN where the entry sat a round out. */
export type Series = number[];

export interface Measurements extends Entry {
  /** Why these figures must not be used. */
  problems: string[];
  warmUpFrames: number;
  mainThread: Series;
  wholeFrame: Series;
  gpu: Series;
  /** One of each, in a row that rolls back. */
  step: Series;
  snapshot: Series;
  restore: Series;
  /** By launch. */
  firstFrame: Series;
  // These are NaN when not measured, and for one frame, but for the last.
  drawCalls: number;
  uploadedBytes: number;
  garbageBytes: number;
  /** What a frame's snapshots hold, typed arrays included. */
  snapshotBytes: number;
  heapBytesPerNode: number;
  profile?: { time: Hotspot[]; garbage: Hotspot[] };
}

export interface Outcome {
  /** The runtime and the GPU, in words. */
  platform: string;
  entries: { measurements: Measurements; pictures: Pictures; bodies?: Bodies }[];
}

export function createMeasurements(entry: Entry): Measurements {
  return {
    ...entry,
    problems: [],
    warmUpFrames: 0,
    mainThread: [],
    wholeFrame: [],
    gpu: [],
    step: [],
    snapshot: [],
    restore: [],
    firstFrame: [],
    drawCalls: Number.NaN,
    uploadedBytes: Number.NaN,
    garbageBytes: Number.NaN,
    snapshotBytes: Number.NaN,
    heapBytesPerNode: Number.NaN,
  };
}
