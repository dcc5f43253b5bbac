/**
 * Measurements of the last completed frame, in one record that is rewritten in place: see {@link copyFrameStats}.
 * NaN means not measured, as every field is before the first frame; 0 means measured as zero.
 */
export interface FrameStats {
  /** Seconds spent inside the application's `step`. */
  cpuFrameTime: number;
  /** Seconds that the GPU spent on a recent frame. NaN with no timer, or while its result is in flight or spoilt. */
  gpuFrameTime: number;
  /** Draw calls submitted. NaN without a renderer that reports them. */
  drawCalls: number;
  /** Triangles submitted, over all instances. NaN without a renderer that reports them. */
  triangles: number;
  /** Instances submitted. NaN without a renderer that reports them. */
  instances: number;
  /** Seconds spent stepping the physics world, summed over the frame's fixed steps. NaN without a world. */
  physicsStepTime: number;
  /** Bodies awake after the frame. NaN without a world. */
  activeBodies: number;
  /** Live contact manifolds after the frame. NaN without a world. */
  contacts: number;
  /** Bytes held by every live texture and render target in the process, with or without a renderer. */
  textureMemory: number;
  /** Bytes held by all live geometry and buffers in the process, with or without a renderer. */
  bufferMemory: number;
}

/** A record in which nothing has been measured. */
export function createFrameStats(): FrameStats {
  return {
    cpuFrameTime: NaN,
    gpuFrameTime: NaN,
    drawCalls: NaN,
    triangles: NaN,
    instances: NaN,
    physicsStepTime: NaN,
    activeBodies: NaN,
    contacts: NaN,
    textureMemory: NaN,
    bufferMemory: NaN,
  };
}

/** Keeps a frame's values, in `out` or in a new record. */
export function copyFrameStats(stats: Readonly<FrameStats>, out: Partial<FrameStats> = {}): FrameStats {
  return Object.assign(out, stats);
}
