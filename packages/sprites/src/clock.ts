import { log, type Plugin, PRIORITY_ANIMATION, type System, type TimeState } from '@tickwork/core';
import { SCENE, type Scene } from '@tickwork/scene';
import { $advanceFrames } from './keys.js';

/** What a scene's clock advances. */
export interface Ticking {
  [$advanceFrames](time: TimeState, isFixedStep: boolean): void;
}

/** Advances the flip-books and animated tiles of one scene. */
class SpriteClock implements System {
  readonly name = 'sprites';
  readonly order = PRIORITY_ANIMATION;
  readonly members = new Set<Ticking>();
  readonly entersAtOnce = true;

  /** A copy, so that a member that leaves and joins again during a tick is not met twice. */
  readonly #due: (Ticking | null)[] = [];

  fixedUpdate(time: TimeState): void {
    this.#tick(time, true);
  }

  update(time: TimeState): void {
    this.#tick(time, false);
  }

  /** Reaches every member whatever a listener throws, and then throws the first failure. */
  #tick(time: TimeState, isFixedStep: boolean): void {
    const due = this.#due;
    let count = 0;
    let failure: { error: unknown } | null = null;
    for (const member of this.members) due[count++] = member;
    for (let index = 0; index < count; index++) {
      const member = due[index] as Ticking;
      due[index] = null;
      try {
        if (this.members.has(member)) member[$advanceFrames](time, isFixedStep);
      } catch (error) {
        if (failure === null) failure = { error };
        else log.error("A sprite's listener threw.", error);
      }
    }
    if (failure !== null) throw failure.error;
  }
}

const clocks = /* @__PURE__ */ new WeakMap<Scene, SpriteClock>();

/** A scene's clock, which is added to `scene.systems` on first use. */
function clockOf(scene: Scene): SpriteClock {
  const clock = clocks.get(scene) ?? scene.systems.add(new SpriteClock());
  clocks.set(scene, clock);
  return clock;
}

/** Moves `member` from the clock of one scene to that of another, and returns the other. */
export function switchClock(member: Ticking, from: Scene | null, to: Scene | null): Scene | null {
  if (from === to) return to;
  if (from !== null) clocks.get(from)?.members.delete(member);
  if (to === null || to.disposed) return null;
  clockOf(to).members.add(member);
  return to;
}

/** Adds the clock of flip-books to an application's scene at the start. They work the same without it. */
export function spritesPlugin(): Plugin {
  return {
    name: 'sprites',
    install(context): void {
      clockOf(context.require(SCENE));
    },
  };
}
