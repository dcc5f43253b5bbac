import { PRIORITY_ANIMATION, type System, type TimeState } from '@tickwork/core';
import type { Scene } from '@tickwork/scene';

/** What a scene's clock advances. */
export interface Ticking {
  advanceFrames(time: TimeState, isFixedStep: boolean): void;
}

/** Advances the flip-books and animated tiles of one scene. */
class SpriteClock implements System {
  readonly name = 'sprites';
  readonly order = PRIORITY_ANIMATION;
  readonly members = new Set<Ticking>();

  /** A copy, so that a member that leaves and joins again during a tick is not met twice. */
  readonly #due: (Ticking | null)[] = [];

  fixedUpdate(time: TimeState): void {
    this.#tick(time, true);
  }

  update(time: TimeState): void {
    this.#tick(time, false);
  }

  #tick(time: TimeState, isFixedStep: boolean): void {
    const due = this.#due;
    let count = 0;
    for (const member of this.members) due[count++] = member;
    for (let index = 0; index < count; index++) {
      const member = due[index] as Ticking;
      due[index] = null;
      if (this.members.has(member)) member.advanceFrames(time, isFixedStep);
    }
  }
}

const clocks = /* @__PURE__ */ new WeakMap<Scene, SpriteClock>();

/** Moves `member` from the clock of one scene to that of another, and returns the other. */
export function switchClock(member: Ticking, from: Scene | null, to: Scene | null): Scene | null {
  if (from === to) return to;
  if (from !== null) clocks.get(from)?.members.delete(member);
  if (to === null || to.disposed) return null;
  if (!clocks.has(to)) clocks.set(to, to.systems.add(new SpriteClock()));
  clocks.get(to)?.members.add(member);
  return to;
}
