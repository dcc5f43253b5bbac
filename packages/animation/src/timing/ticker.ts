import type { SceneNode } from '@tickwork/scene';
import { requireOneOf } from '@tickwork/scene/internal';
import { type AnimationSystem, animationSystemOf, type Tickable, type TickList } from './animation-system.js';
import type { Step } from './step.js';

/**
 * What moves an animation on. `scaled` follows the scheduler's time scale and pause, and `real` ignores both. `fixed`
 * advances in fixed steps, so it replays exactly. `manual` waits for `advance(seconds)`.
 */
export type AnimationClock = 'scaled' | 'real' | 'fixed' | 'manual';

const CLOCKS: readonly AnimationClock[] = ['scaled', 'real', 'fixed', 'manual'];

/** Checks the name of a clock. */
export function requireClock(call: string, clock: AnimationClock = 'scaled'): AnimationClock {
  return requireOneOf(`${call}: clock`, clock, CLOCKS);
}

/** Calls a function from the system of whichever scene a node is in, for as long as there is something to do. */
export class Ticker implements Tickable {
  listIndex = -1;
  readonly tick: (step: Step) => void;
  /** That of the node's scene, if it is in one. */
  system: AnimationSystem | null = null;

  readonly #owner: SceneNode;
  #clock: AnimationClock;
  #isAwake = false;
  #list: TickList | null = null;

  constructor(owner: SceneNode, clock: AnimationClock, tick: (step: Step) => void) {
    this.#owner = owner;
    this.#clock = clock;
    this.tick = tick;
    this.#changeList();
    owner.onEnter.add(this.#changeList);
    owner.onExit.add(this.#changeList);
  }

  get clock(): AnimationClock {
    return this.#clock;
  }
  set clock(clock: AnimationClock) {
    this.#clock = clock;
    this.#changeList();
  }

  setAwake(isAwake: boolean): void {
    if (isAwake === this.#isAwake) return;
    this.#isAwake = isAwake;
    this.#changeList();
  }

  /** Has a node that moves in fixed steps drawn between them. It stays tracked, which costs nothing at rest. */
  smooth(node: SceneNode): void {
    if (!node.disposed) this.#owner.scene?.poses?.track(node);
  }

  dispose(): void {
    this.setAwake(false);
    this.#owner.onEnter.remove(this.#changeList);
    this.#owner.onExit.remove(this.#changeList);
  }

  readonly #changeList = (): void => {
    const scene = this.#owner.scene;
    const system = scene === null || scene.disposed ? null : animationSystemOf(scene);
    const list = system !== null && this.#isAwake && this.#clock !== 'manual' ? system[this.#clock] : null;
    this.system = system;
    if (list === this.#list) return;
    this.#list?.remove(this);
    list?.add(this);
    this.#list = list;
  };
}
