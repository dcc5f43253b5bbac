import { liveMemory } from '@tickwork/lifetime';
import { createFrameStats, type FrameStats } from './frame-stats.js';
import { SystemTimer } from './system-times.js';

/** What the recorder reads from a renderer. */
export interface RendererStatsSource {
  /** Reading it is what arms the GPU timer. */
  readonly lastGpuFrameTimeSeconds?: number | null;
  /** What the last `render` submitted. */
  readonly frameCounts?: { readonly drawCalls: number; readonly triangles: number; readonly instances: number } | null;
}

/** What the recorder reads from a physics world. */
export interface WorldStatsSource {
  /** Bodies that are awake. */
  readonly activeBodies?: number;
  /** Live contact manifolds. */
  readonly contacts?: number;
}

/**
 * Measures frames for an application. Nothing reaches {@link FrameStatsRecorder.stats} before `publish`, so a frame
 * that throws changes nothing. Construct it behind the development flag, and a production bundle drops it.
 */
export class FrameStatsRecorder {
  /** The last published frame. */
  readonly stats: FrameStats = createFrameStats();
  /** What `readSystemTimes` reads. */
  readonly systemTimer: SystemTimer = new SystemTimer(this.stats);
  #frameStartMilliseconds = 0;
  #physicsStartMilliseconds = 0;
  #physicsSeconds = 0;

  /** Starts the frame's clock, and forgets a frame that was never published. */
  beginFrame(): void {
    this.#physicsSeconds = 0;
    this.systemTimer.beginFrame();
    this.#frameStartMilliseconds = performance.now();
  }

  /** Call just before the world steps. */
  beginPhysicsStep(): void {
    this.#physicsStartMilliseconds = performance.now();
  }

  /** Call just after the world has stepped; adds the time since {@link FrameStatsRecorder.beginPhysicsStep}. */
  endPhysicsStep(): void {
    this.#physicsSeconds += (performance.now() - this.#physicsStartMilliseconds) / 1000;
  }

  /** Ends a frame that completed. Pass null for a renderer or world that is absent, or has been disposed. */
  publish(renderer: RendererStatsSource | null, world: WorldStatsSource | null): void {
    // Other people's getters may throw, so all are read before anything is written.
    const gpuFrameTime = renderer?.lastGpuFrameTimeSeconds ?? NaN;
    const counts = renderer?.frameCounts;
    const drawCalls = counts?.drawCalls ?? NaN;
    const triangles = counts?.triangles ?? NaN;
    const instances = counts?.instances ?? NaN;
    const activeBodies = world?.activeBodies ?? NaN;
    const contacts = world?.contacts ?? NaN;

    const { stats } = this;
    stats.gpuFrameTime = gpuFrameTime;
    stats.drawCalls = drawCalls;
    stats.triangles = triangles;
    stats.instances = instances;
    stats.physicsStepTime = world ? this.#physicsSeconds : NaN;
    stats.activeBodies = activeBodies;
    stats.contacts = contacts;
    stats.textureMemory = liveMemory('texture');
    stats.bufferMemory = liveMemory('buffer');
    this.systemTimer.publish();
    stats.cpuFrameTime = (performance.now() - this.#frameStartMilliseconds) / 1000;
  }
}
