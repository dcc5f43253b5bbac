import { PRIORITY_ANIMATION, running, type System, type TimeState } from '@tickwork/core';
import { defineService, type ServiceKind, type Tickable, TickList } from '@tickwork/scene';

/** Advances a scene's emitters. It runs in `draw`, when whatever moves them in a frame has done so. */
export class ParticleSystem implements System {
  readonly name = 'particles';
  readonly order: number = PRIORITY_ANIMATION;
  readonly emitters: TickList<TimeState> = new TickList();
  /** Those whose effect was left out since the last frame, because its step was being run again. */
  readonly skipped: Set<Tickable<TimeState>> = new Set();
  /** The application's policy, once the plugin has brought it. */
  reducedMotion: (() => boolean) | null = null;

  /** They are over already, and a long seek has no frame in which they could remove themselves. */
  fixedUpdate(time: TimeState): void {
    if (!running.resimulating) return;
    for (const emitter of [...this.skipped]) if (this.skipped.delete(emitter)) emitter.tick(time);
  }

  draw(time: TimeState): void {
    if (this.skipped.size > 0) this.skipped.clear();
    this.emitters.tick(time);
  }
}

export const PARTICLES: ServiceKind<ParticleSystem> = /* @__PURE__ */ defineService(
  'particles',
  () => new ParticleSystem(),
);
