import { PRIORITY_ANIMATION, type TimeState } from '@tickwork/core';
import { defineService, type SceneService, type ServiceKind, TickList } from '@tickwork/scene';
import { FixedState } from './fixed-state.js';
import { Step } from './step.js';

/** Advances all the players and tweens of one scene. */
export class AnimationSystem implements SceneService {
  readonly name = 'animation';
  readonly order: number = PRIORITY_ANIMATION;
  readonly scaled: TickList<Step> = new TickList();
  readonly real: TickList<Step> = new TickList();
  readonly fixed: TickList<Step> = new TickList();
  readonly state: FixedState = new FixedState();
  /** The application's policy, once the plugin has brought it. */
  reducedMotion: (() => boolean) | null = null;

  readonly #step = new Step();

  fixedUpdate(time: TimeState): void {
    this.#step.seconds = time.fixedDeltaTime;
    this.fixed.tick(this.#step);
  }

  update(time: TimeState): void {
    this.#step.seconds = time.deltaTime;
    try {
      this.scaled.tick(this.#step);
    } finally {
      this.#step.seconds = time.unscaledDeltaTime;
      this.real.tick(this.#step);
    }
  }
}

export const ANIMATION: ServiceKind<AnimationSystem> = /* @__PURE__ */ defineService(
  'animation',
  () => new AnimationSystem(),
);
