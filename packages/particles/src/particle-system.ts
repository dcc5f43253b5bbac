import { log, PRIORITY_ANIMATION, type System, type TimeState } from '@tickwork/core';
import type { Scene } from '@tickwork/scene';

/** What a {@link ParticleSystem} advances. */
export interface Member {
  /** Its place in the list, which the system keeps. */
  listIndex: number;
  tick(time: TimeState): void;
}

/** Advances a scene's emitters. It runs in `draw`, when whatever moves them in a frame has done so. */
export class ParticleSystem implements System {
  readonly name = 'particles';
  readonly order: number = PRIORITY_ANIMATION;
  readonly entersAtOnce = true;
  /** The application's policy, once the plugin has brought it. */
  reducedMotion: (() => boolean) | null = null;

  /** One that leaves during a frame is replaced by null. */
  readonly #members: (Member | null)[] = [];
  #isTicking = false;

  add(member: Member): void {
    member.listIndex = this.#members.push(member) - 1;
  }

  remove(member: Member): void {
    this.#members[member.listIndex] = null;
    if (!this.#isTicking) this.#fillGap(member.listIndex);
  }

  /** Reaches every emitter whatever a listener throws, and then throws the first failure. */
  draw(time: TimeState): void {
    const members = this.#members;
    let failure: { error: unknown } | null = null;
    this.#isTicking = true;
    for (let index = 0, end = members.length; index < end; index++) {
      try {
        members[index]?.tick(time);
      } catch (error) {
        if (failure === null) failure = { error };
        else log.error("An emitter's listener threw.", error);
      }
    }
    this.#isTicking = false;
    for (let index = members.length - 1; index >= 0; index--) if (members[index] === null) this.#fillGap(index);
    if (failure !== null) throw failure.error;
  }

  #fillGap(index: number): void {
    const last = this.#members.pop();
    if (!last) return;
    this.#members[index] = last;
    last.listIndex = index;
  }
}

const systems = /* @__PURE__ */ new WeakMap<Scene, ParticleSystem>();

/** A scene's system, which is added to `scene.systems` on first use. */
export function particleSystemOf(scene: Scene): ParticleSystem {
  let system = systems.get(scene);
  if (!system) {
    system = scene.systems.add(new ParticleSystem());
    systems.set(scene, system);
  }
  return system;
}
