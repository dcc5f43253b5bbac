import type { System } from '@tickwork/core';
import type { FrameStats } from '@tickwork/diagnostics';
import { FrameStatsRecorder } from '@tickwork/diagnostics/internal';
import type { Renderer } from '@tickwork/render';
import type { ApplicationWorld } from '../physics/world.js';
import { timeAsPhysics } from './system-clock.js';

/** Feeds an application's statistics. It is made only in development, so a production bundle drops it. */
export class FrameMeter {
  readonly #recorder = new FrameStatsRecorder();
  readonly #world: ApplicationWorld | null;
  readonly #stopTimingPhysics: (() => void) | null;

  constructor(world: ApplicationWorld | null, physicsSystem: System | null) {
    this.#world = world;
    this.#stopTimingPhysics = physicsSystem && timeAsPhysics(physicsSystem, this.#recorder);
  }

  get stats(): FrameStats {
    return this.#recorder.stats;
  }

  beginFrame(): void {
    this.#recorder.beginFrame();
  }

  publish(renderer: Renderer | null): void {
    this.#recorder.publish(renderer, this.#world?.disposed ? null : this.#world);
  }

  /** Leaves the world as it was found. */
  destroy(): void {
    this.#stopTimingPhysics?.();
  }
}
