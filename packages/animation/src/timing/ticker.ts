import { requireOneOf, running } from '@tickwork/core';
import type { SceneNode, Tickable, TickList } from '@tickwork/scene';
import { findStepWatcher } from '@tickwork/scene/internal';
import { ANIMATION, type AnimationSystem } from './animation-system.js';
import { type FixedAnimation, type FixedState, keepInProcess, type SavedRun, unlisted } from './fixed-state.js';
import type { Step } from './step.js';

/**
 * What moves an animation on. `scaled` follows the scheduler's time scale and pause, and `real` ignores both. `fixed`
 * advances in fixed steps, so it replays exactly. `manual` waits for `advance(seconds)`.
 */
export type AnimationClock = 'scaled' | 'real' | 'fixed' | 'manual';

const CLOCKS: readonly AnimationClock[] = ['scaled', 'real', 'fixed', 'manual'];

/** Checks the name of a clock. */
export function requireClock(call: string, clock: AnimationClock = 'scaled'): AnimationClock {
  return requireOneOf(call, 'clock', clock, CLOCKS);
}

/** Calls a function from the system of whichever scene a node is in, for as long as there is something to do. */
export class Ticker implements Tickable<Step> {
  listIndex = -1;
  readonly tick: (step: Step) => void;
  /** That of the node's scene, if it is in one. */
  system: AnimationSystem | null = null;

  readonly owner: SceneNode;
  /** Whether a fixed step has moved it by hand, from when on it is in snapshots on the `manual` clock too. */
  isStepped = false;
  /** The fixed step in which it was made; 0 for none. */
  readonly birthStep: number;
  /** How it was when it came onto a scene's fixed clock; null if it was made there. */
  entry: { run: SavedRun; clock: AnimationClock } | null = null;
  /** The snapshots' list that it is on. */
  listedIn: FixedState | null = null;

  readonly #animation: FixedAnimation;
  #isMade = false;
  #wasListed = false;
  #clock: AnimationClock;
  #isAwake = false;
  #list: TickList<Step> | null = null;

  constructor(
    animation: FixedAnimation,
    owner: SceneNode,
    clock: AnimationClock,
    tick: (step: Step) => void,
    birthStep: number = running.fixedStep?.simulationStep ?? 0,
  ) {
    this.birthStep = birthStep;
    this.owner = owner;
    this.#clock = clock;
    this.tick = tick;
    this.#animation = animation;
    this.resume();
    this.#isMade = true;
  }

  /** Follows its owner from scene to scene, also again after {@link dispose}. */
  resume(): void {
    this.owner.onEnter.add(this.#follow);
    this.owner.onExit.add(this.#follow);
    this.#changeList();
  }

  get clock(): AnimationClock {
    return this.#clock;
  }
  set clock(clock: AnimationClock) {
    const former = this.#clock;
    this.#clock = clock;
    this.#changeList(former);
  }

  /** Comes before each change by hand. */
  noteUse(): void {
    if (this.#clock !== 'manual' || this.listedIn !== null) return;
    const scene = findStepWatcher()?.scene;
    if (scene) this.joinSteps(ANIMATION.of(this.owner.scene ?? scene).state);
  }

  /** Puts one on the `manual` clock in snapshots, and notes how it was until now. */
  joinSteps(state: FixedState): void {
    if (this.#clock !== 'manual') return;
    this.isStepped = true;
    this.#enlist(this.listedIn ?? state, 'manual');
  }

  get #isSimulated(): boolean {
    return this.#clock === 'fixed' || (this.#clock === 'manual' && this.isStepped);
  }

  /** Follows a restore, which also lists one whose owner is in no scene. */
  takeLastTurn(state: FixedState): void {
    this.isStepped = this.#clock === 'manual';
    this.#enlist(this.listedIn ?? state, 'fixed');
    this.#list?.remove(this);
    this.#list?.add(this);
  }

  /** Takes it out of snapshots until it next wakes or enters a scene. */
  unlist(): void {
    this.listedIn?.members.delete(this.#animation);
    this.listedIn = null;
  }

  setAwake(isAwake: boolean): void {
    if (isAwake === this.#isAwake) return;
    this.#isAwake = isAwake;
    this.#changeList();
  }

  /** Has a node that moves in fixed steps drawn between them. It stays tracked, which costs nothing at rest. */
  smooth(node: SceneNode): void {
    if (!node.disposed) this.owner.scene?.poses?.track(node);
  }

  dispose(): void {
    this.setAwake(false);
    this.unlist();
    unlisted.get(this.owner)?.delete(this.#animation);
    this.owner.onEnter.remove(this.#follow);
    this.owner.onExit.remove(this.#follow);
  }

  readonly #follow = (): void => this.#changeList();

  #changeList(formerClock = this.#clock): void {
    const scene = this.owner.scene;
    const system = scene === null || scene.disposed ? null : ANIMATION.of(scene);
    const list = system !== null && this.#isAwake && this.#clock !== 'manual' ? system[this.#clock] : null;
    this.system = system;
    this.#enlist(this.#isSimulated ? (system?.state ?? this.listedIn) : null, formerClock);
    if (list === this.#list) return;
    this.#list?.remove(this);
    list?.add(this);
    this.#list = list;
  }

  #enlist(state: FixedState | null, formerClock: AnimationClock): void {
    const mayBeListed = this.#clock === 'fixed' || this.#clock === 'manual';
    if (state !== null || !mayBeListed) unlisted.get(this.owner)?.delete(this.#animation);
    else unlisted.set(this.owner, (unlisted.get(this.owner) ?? new Set()).add(this.#animation));
    if (state === this.listedIn) return;
    this.unlist();
    this.listedIn = state;
    state?.members.add(this.#animation);
    // One that a restore brings back has not come anew.
    const isNew =
      state !== null && this.#isMade && (!this.#wasListed || (formerClock !== 'fixed' && formerClock !== this.#clock));
    this.#wasListed ||= state !== null;
    if (!isNew) return;
    this.entry = { run: { ...this.#animation.saveRun(keepInProcess), self: null, owner: null }, clock: formerClock };
  }
}
