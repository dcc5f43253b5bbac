import { log, PRIORITY_ANIMATION, type System, type TimeState } from '@tickwork/core';
import type { Scene } from '@tickwork/scene';
import { Step } from './step.js';

/** What a {@link TickList} advances. */
export interface Tickable {
  /** Its place in the list, which the list keeps up to date. */
  listIndex: number;
  tick(step: Step): void;
}

/** What runs on one clock, in order of joining. One that joins during a tick waits for the next. */
export class TickList {
  readonly step: Step = new Step();

  /** One that leaves is replaced by null, so that leaving takes constant time and keeps the order. */
  readonly #members: (Tickable | null)[] = [];
  #gaps = 0;
  #isTicking = false;

  add(member: Tickable): void {
    // The list of a scene that is never stepped must not grow for ever.
    if (!this.#isTicking && this.#gaps * 2 > this.#members.length) this.#closeGaps();
    member.listIndex = this.#members.push(member) - 1;
  }

  remove(member: Tickable): void {
    this.#members[member.listIndex] = null;
    this.#gaps++;
  }

  /** Reaches every member whatever throws, and then throws the first failure. */
  tick(): void {
    if (this.#gaps > 0) this.#closeGaps();
    const members = this.#members;
    let failure: { error: unknown } | null = null;
    this.#isTicking = true;
    for (let index = 0, end = members.length; index < end; index++) {
      try {
        members[index]?.tick(this.step);
      } catch (error) {
        if (failure === null) failure = { error };
        else log.error('An animation threw.', error);
      }
    }
    this.#isTicking = false;
    if (failure !== null) throw failure.error;
  }

  #closeGaps(): void {
    const members = this.#members;
    let count = 0;
    for (let index = 0; index < members.length; index++) {
      const member = members[index];
      if (member === null) continue;
      member.listIndex = count;
      members[count++] = member;
    }
    members.length = count;
    this.#gaps = 0;
  }
}

/** Advances all the players and tweens of one scene. */
export class AnimationSystem implements System {
  readonly name = 'animation';
  readonly order: number = PRIORITY_ANIMATION;
  readonly entersAtOnce = true;
  readonly scaled: TickList = new TickList();
  readonly real: TickList = new TickList();
  readonly fixed: TickList = new TickList();
  /** The application's policy, once the plugin has brought it. */
  reducedMotion: (() => boolean) | null = null;

  fixedUpdate(time: TimeState): void {
    this.fixed.step.seconds = time.fixedDeltaTime;
    this.fixed.tick();
  }

  update(time: TimeState): void {
    this.scaled.step.seconds = time.deltaTime;
    this.real.step.seconds = time.unscaledDeltaTime;
    try {
      this.scaled.tick();
    } finally {
      this.real.tick();
    }
  }
}

const systems = /* @__PURE__ */ new WeakMap<Scene, AnimationSystem>();

/** A scene's system, which is added to `scene.systems` on first use. */
export function animationSystemOf(scene: Scene): AnimationSystem {
  let system = systems.get(scene);
  if (!system) {
    system = scene.systems.add(new AnimationSystem());
    systems.set(scene, system);
  }
  return system;
}
