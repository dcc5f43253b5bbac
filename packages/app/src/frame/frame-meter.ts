import type { System, TimeState } from '@tickwork/core';
import type { FrameStats } from '@tickwork/diagnostics';
import { FrameStatsRecorder } from '@tickwork/diagnostics/internal';
import type { Renderer } from '@tickwork/render';
import type { ApplicationWorld } from '../physics/world.js';

/** Feeds an application's statistics. It is made only in development, so a production bundle drops it. */
export class FrameMeter {
  readonly #recorder = new FrameStatsRecorder();
  readonly #world: ApplicationWorld | null;
  #stopTimingPhysics: (() => void) | undefined;

  constructor(world: ApplicationWorld | null, physicsSystem: System | null) {
    this.#world = world;
    if (physicsSystem) this.#timePhysics(physicsSystem);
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

  // The clock sits on the method, not around a call of ours: a user may add the world to any registry as well, and
  // whichever reaches it first does the work.
  #timePhysics(system: System): void {
    const recorder = this.#recorder;
    const ownProperty = Object.getOwnPropertyDescriptor(system, 'fixedUpdate');
    const { fixedUpdate } = system;
    const timed = (time: TimeState): void => {
      recorder.beginPhysicsStep();
      fixedUpdate?.call(system, time);
      recorder.endPhysicsStep();
    };
    Object.defineProperty(system, 'fixedUpdate', { value: timed, configurable: true, writable: true });
    this.#stopTimingPhysics = () => {
      // Another application that shares the world may have put its clock over this one.
      if (system.fixedUpdate !== timed) return;
      if (ownProperty) Object.defineProperty(system, 'fixedUpdate', ownProperty);
      else delete system.fixedUpdate;
    };
  }
}
