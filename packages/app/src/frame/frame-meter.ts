import type { System } from '@tickwork/core';
import type { FrameStats } from '@tickwork/diagnostics';
import { FrameStatsRecorder } from '@tickwork/diagnostics/internal';
import type { Renderer } from '@tickwork/render';
import type { Application } from '../application.js';
import type { ApplicationWorld } from '../physics/world.js';
import { timeAsPhysics } from './system-clock.js';

const RENDER = ['render'];

/** Feeds an application's statistics. It is made only in development, so a production bundle drops it. */
export class FrameMeter {
  readonly #recorder = new FrameStatsRecorder();
  readonly #world: ApplicationWorld | null;
  readonly #stopTimingPhysics: (() => void) | null;

  constructor(world: ApplicationWorld | null, physicsSystem: System | null, app: Application) {
    this.#world = world;
    this.#stopTimingPhysics = physicsSystem && timeAsPhysics(physicsSystem, this.#recorder);
    const { systemTimer } = this.#recorder;
    systemTimer.follow(app.systems);
    systemTimer.follow(app.scene.systems);
    if (physicsSystem) systemTimer.addSystem(physicsSystem);
    systemTimer.add(app, 'listeners', ['emit']);
  }

  get stats(): FrameStats {
    return this.#recorder.stats;
  }

  beginFrame(): void {
    this.#recorder.beginFrame();
  }

  publish(renderer: Renderer | null): void {
    if (renderer) this.#recorder.systemTimer.add(renderer, 'renderer', RENDER);
    this.#recorder.publish(renderer, this.#world?.disposed ? null : this.#world);
  }

  /** Leaves the world and the systems as they were found. */
  destroy(): void {
    this.#recorder.systemTimer.destroy();
    this.#stopTimingPhysics?.();
  }
}
