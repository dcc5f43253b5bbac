import { requireAtLeast, requireInstance, running, TickworkError } from '@tickwork/core';
import { type HandleRecipe, type Keep, keptObject, requireAlive, SceneNode } from '@tickwork/scene';
import { findStepWatcher } from '@tickwork/scene/internal';
import { FixedState, handleKinds, keepInProcess, revivers } from '../timing/fixed-state.js';
import { Outcome } from '../timing/outcome.js';
import { Playhead } from '../timing/playhead.js';
import { Step, TIME_TOLERANCE } from '../timing/step.js';
import { type AnimationClock, requireClock, Ticker } from '../timing/ticker.js';
import { createEaser, type Easer } from './easing.js';
import { applyOvershoot, type RangeCheck, rangeCheckOf } from './overshoot.js';
import { restoreOptions, type SavedTween, saveOptions } from './saved-tween.js';
import { checkTweenOptions, type TweenOptions, type TweenValues } from './tween-options.js';
import { createTweenedProperty, type TweenedProperty } from './tweened-property.js';
import { TweenedValues } from './tweened-values.js';

const DEFAULT_DURATION = 0.3;

interface TargetState {
  /** Its tweens that are not over. */
  readonly tweens: Set<Tween>;
  /** By key, the properties that started tweens are moving. */
  readonly claims: Map<unknown, Claim[]>;
}

interface Claim {
  readonly tween: Tween;
  readonly property: TweenedProperty;
}

const targets = /* @__PURE__ */ new WeakMap<object, TargetState>();

/** An object's numbers on their way to new values. {@link tween} makes one. */
export class Tween<Target extends object = object> {
  /** Snapshots keep it by identity: its scene's service has its state. */
  static readonly stateless = true;

  static {
    FixedState.createTweened = () => new TweenedValues();
    revivers.tween = (run: SavedTween, owner) => {
      const [target, options] = [keptObject(run.target), restoreOptions(run.options)];
      const names = run.properties.map(({ name }) => name);
      // One that set-up made without an owner is in no scene until a step advances it.
      const spare = [...(targets.get(target as object)?.tweens ?? [])].find((each) => !each.ticker && each.isLike(run));
      if (spare && run.isManual) return spare.#tieTo(owner);
      const clock = run.isManual ? 'manual' : 'fixed';
      return target && options ? new Tween(target, {}, { ...options, owner, clock }, names) : null;
    };
    handleKinds.set('tween', {
      describe(target): HandleRecipe | undefined {
        if (!(target instanceof Tween)) return;
        const owners: (object | null | undefined)[] = [target.ticker?.owner, target.target];
        const options = saveOptions(target.#options, (callback) => ({ target: owners.push(callback) - 1 }) as never);
        return { owners, data: [options, target.#options.clock, target.#playhead.save(), target.#outcome.save()] };
      },
      make({
        owners,
        data: [saved, clock, playhead, outcome],
      }: HandleRecipe<[object, AnimationClock, number[], number]>) {
        const [first, target] = owners;
        const owner = first instanceof SceneNode && !first.disposed ? first : undefined;
        const options = Object.entries(saved).map(([name, value]) => [
          name,
          Array.isArray(value) ? (owners[value[0].target] ?? undefined) : value,
        ]);
        const made = new Tween(
          target ?? {},
          {},
          { ...Object.fromEntries(options), owner, clock: owner ? clock : 'manual' },
          [],
        );
        made.#isBlank = true;
        made.#playhead.load(playhead);
        made.#end(outcome === 1);
        return made;
      },
    });
  }

  /** What it changes. */
  readonly target: Target;
  /** Holds it where it is. */
  paused = false;

  readonly #options: TweenOptions<Target>;
  readonly #owner: SceneNode | null;
  /** @internal */
  ticker: Ticker | null;
  readonly #easer: Easer;
  readonly #playhead = new Playhead();
  readonly #outcome = new Outcome();
  readonly #step = new Step();
  /** The eased progress, and a number for the easing to work in. */
  readonly #eased = new Float64Array(2);
  /** Whether its last pass is one that goes back. */
  readonly #endsAtStart: boolean;
  #state!: TargetState;
  readonly #rangeCheck: RangeCheck | null;
  #properties: readonly TweenedProperty[];
  /** Made for a file before its target had its fields, so it learns its properties when it is loaded. */
  #isBlank = false;
  readonly #birthStep = running.fixedStep?.simulationStep ?? 0;
  /** How many of its properties other tweens have taken. */
  #lostCount = 0;
  #delayLeft = 0;
  /** No callback runs before this, when the caller does not have the tween yet. */
  #isMade = false;
  #hasStarted = false;
  #isOver = false;
  /** The state that knows what values its target had before. */
  #notedIn: FixedState | null = null;

  /** @internal With `names`, it is made for a snapshot that is about to be loaded into it. */
  constructor(target: Target, to: TweenValues<Target>, options: TweenOptions<Target>, names?: readonly string[]) {
    if (Object(target) !== target) requireInstance('tween', 'target', target, Object);
    requireInstance('tween', 'values', to, Object);
    checkTweenOptions(options);
    const { duration = DEFAULT_DURATION, loop = false, easing = 'in-out-quad' } = options;
    const clock = requireClock('tween', options.clock);
    const owner = options.owner ?? (target instanceof SceneNode ? target : null);
    if (owner !== null) {
      requireInstance('tween', 'owner', owner, SceneNode);
      requireAlive('tween', owner);
    } else if (clock !== 'manual') {
      throw new TickworkError(
        'INVALID_ARGUMENT',
        `tween: the ${target.constructor?.name ?? 'object'} is no node, so it is in no scene. Pass { owner: app.scene } or another node.`,
      );
    }
    const starts = (options.from ?? {}) as Record<string, unknown>;
    const ends = to as Record<string, unknown>;
    this.#properties = (
      names ??
      Object.keys({ ...starts, ...ends }).filter((name) => starts[name] !== undefined || ends[name] !== undefined)
    ).map((name) => createTweenedProperty(target, name).setEnds(starts[name], ends[name]));
    this.#easer = createEaser('tween', easing);
    this.target = target;
    this.#options = { ...options };
    this.#owner = owner;
    this.#delayLeft = options.delay ?? 0;
    this.#playhead.duration = duration;
    this.#playhead.bounces = loop === 'ping-pong';
    this.#playhead.passesLeft = loop ? (options.repetitions ?? Infinity) : 1;
    this.#endsAtStart = this.#playhead.bounces && this.#playhead.passesLeft % 2 === 0;

    this.ticker = owner && new Ticker(this, owner, clock, this.#tick);
    this.#rangeCheck = rangeCheckOf(target);
    this.#join();
    // A value to come from must show in this very frame.
    if (this.#delayLeft === 0 && !names) this.#tick(this.#step);
    this.#isMade = true;
  }

  /** False once it has finished or been stopped. */
  get playing(): boolean {
    return !this.#isOver;
  }

  /** How far it is from the start values to the end values, from 0 to 1, before easing. */
  get progress(): number {
    const { time, duration, isFinished } = this.#playhead;
    return duration > 0 ? time / duration : Number(isFinished && !this.#endsAtStart);
  }

  /** Resolves to true when it reaches its end, or to false if it is stopped before. */
  get finished(): Promise<boolean> {
    return this.#outcome.promise;
  }

  /** Moves it on by hand, on any clock and outside a scene too. */
  advance(seconds: number): void {
    this.#step.seconds = requireAtLeast('tween.advance', 'seconds', seconds, 0);
    this.#noteUse();
    this.#tick(this.#step);
  }

  /** Skips to its end now. An endless one ends at its end values. */
  finish(): void {
    this.#noteUse();
    // The last onUpdate may be the caller.
    if (!this.#playhead.isFinished && !this.#stopIfTargetDisposed()) this.#run(this.#skipToEnd);
  }

  /** Ends it where it is. */
  stop(): void {
    this.#noteUse();
    this.#end(false);
  }

  /** The same as {@link stop}, so that a scope can own it. */
  dispose(): void {
    this.stop();
    if (this.ticker?.owner.scope.destroyed) this.ticker.dispose();
  }

  /** @internal */
  saveRun(keep: Keep): Omit<SavedTween, 'self' | 'owner'> {
    return {
      kind: 'tween',
      target: keep(this.target),
      options: saveOptions(this.#options as TweenOptions, keep),
      properties: this.#properties.map((property) => property.save()),
      numbers: this.#saveNumbers(),
      ...(this.#isOver && { isOver: true }),
    };
  }

  /** @internal */
  describeRun(): unknown[] | null {
    if (this.#isOver) return null;
    return [this.#playhead.duration, this.#saveNumbers(), this.#properties.map((property) => property.save())];
  }

  /** @internal */
  isLike({ kind, target, options, properties, isManual = false }: SavedTween): boolean {
    if (kind !== 'tween' || keptObject(target) !== this.target) return false;
    if (isManual !== (this.#options.clock === 'manual')) return false;
    const [saved, own] = [
      restoreOptions(options),
      restoreOptions(saveOptions(this.#options as TweenOptions, keepInProcess)),
    ];
    const isSame = ([name, value]: [string, unknown]): boolean => saved?.[name as keyof TweenOptions] === value;
    const namesOf = (list: readonly { name: string }[]): string => list.map(({ name }) => name).join();
    return (
      Object.entries(own ?? {}).every(isSame) && (this.#isBlank || namesOf(properties) === namesOf(this.#properties))
    );
  }

  /** @internal */
  unloadRun(): void {
    this.#dropClaims();
  }

  /** @internal */
  loadRun(run: SavedTween): void {
    if (this.#isBlank) {
      this.#properties = run.properties.map(({ name }) =>
        createTweenedProperty(this.target, name).setEnds(undefined, undefined),
      );
      this.#isBlank = false;
    }
    if (this.#isOver) {
      this.#isOver = false;
      this.ticker?.resume();
      this.#join();
    }
    this.#dropClaims();
    this.#notedIn = null;
    this.#outcome.load(Number.NaN);
    const [paused, hasStarted, delayLeft, eased, ...rest] = run.numbers;
    [this.paused, this.#hasStarted, this.#delayLeft, this.#eased[0]] = [
      paused === 1,
      hasStarted === 1,
      delayLeft,
      eased,
    ];
    this.#playhead.load(rest);
    for (const [index, property] of this.#properties.entries()) property.load(run.properties[index]);
    this.#lostCount = this.#properties.filter(({ isReleased }) => isReleased).length;
    if (run.isOver) this.#end(this.#playhead.isFinished);
    else if (this.#hasStarted) this.#claim();
  }

  /** @internal */
  abandonRun(step: number): void {
    const ticker = this.ticker as Ticker;
    const { entry, owner, birthStep, isStepped } = ticker;
    ticker.isStepped = false;
    // It was waiting outside the scene, as on a pooled node, or for its first advance.
    if (entry && (!owner.inScene || isStepped) && birthStep <= step) this.loadRun(entry.run as SavedTween);
    else this.#end(false);
    if (isStepped) ticker.unlist();
  }

  #noteUse(): void {
    if (this.#isOver) return;
    const scene = this.ticker ? null : findStepWatcher()?.scene;
    if (scene) this.#tieTo(scene);
    this.ticker?.noteUse();
  }

  #tieTo(owner: SceneNode): this {
    this.ticker = new Ticker(this, owner, 'manual', this.#tick, this.#birthStep);
    return this;
  }

  #saveNumbers(): number[] {
    return [Number(this.paused), Number(this.#hasStarted), this.#delayLeft, this.#eased[0], ...this.#playhead.save()];
  }

  #join(): void {
    this.ticker?.setAwake(true);
    this.#owner?.scope.track(this);
    this.#state = targets.get(this.target) ?? { tweens: new Set(), claims: new Map() };
    this.#state.tweens.add(this as unknown as Tween);
    targets.set(this.target, this.#state);
  }

  readonly #tick = (step: Step): void => {
    if (this.#stopIfTargetDisposed() || this.paused) return;
    this.#step.seconds = step.seconds - this.#delayLeft;
    this.#delayLeft = this.#step.seconds < -TIME_TOLERANCE ? -this.#step.seconds : 0;
    if (this.#delayLeft === 0) this.#run(this.#moveOn);
  };

  readonly #moveOn = (): void => {
    const playhead = this.#playhead;
    if (this.#step.seconds < 0) this.#step.seconds = 0;
    if (!this.#isMotionReduced()) {
      playhead.advance(this.#step, null);
    } else if (playhead.passesLeft === Infinity) {
      playhead.time = 0;
    } else {
      this.#skipToEnd();
      playhead.isFinished = this.#isMade;
    }
  };

  readonly #skipToEnd = (): void => {
    const playhead = this.#playhead;
    playhead.time = this.#endsAtStart ? 0 : playhead.duration;
    playhead.isFinished = true;
  };

  /** Moves the playhead with `move`, and the target with it. A throw ends the tween, since it would only recur. */
  #run(move: () => void): void {
    if (this.#isOver) return;
    try {
      if (!this.#hasStarted) this.#start();
      move();
      this.#write();
    } catch (error) {
      this.stop();
      throw error;
    }
    if (!this.#playhead.isFinished || this.#isOver) return;
    this.#end(true);
    this.#options.onFinished?.(this.target);
  }

  #stopIfTargetDisposed(): boolean {
    if ((this.target as { disposed?: unknown }).disposed !== true) return false;
    this.stop();
    return true;
  }

  #start(): void {
    this.#hasStarted = true;
    for (const property of this.#properties) property.start();
    this.#claim();
  }

  #claim(): void {
    const { claims } = this.#state;
    const tween = this as unknown as Tween;
    for (const property of this.#properties) {
      if (property.isReleased) continue;
      const kept: Claim[] = [];
      for (const claim of claims.get(property.key) ?? []) {
        if (claim.tween === tween || claim.property.giveWayTo(property)) kept.push(claim);
        else claim.tween.#lose(claim.property);
      }
      kept.push({ tween, property });
      claims.set(property.key, kept);
    }
  }

  #lose(property: TweenedProperty): void {
    property.isReleased = true;
    if (++this.#lostCount === this.#properties.length) this.stop();
  }

  #write(): void {
    const { time, duration, isFinished } = this.#playhead;
    if (this.ticker?.clock === 'fixed' && this.target instanceof SceneNode) this.ticker.smooth(this.target);
    const state = this.ticker?.listedIn ?? null;
    if (state !== null && state !== this.#notedIn) this.#noteValues(state);
    this.#eased[0] = duration > 0 ? time / duration : Number(isFinished && !this.#endsAtStart);
    this.#easer(this.#eased);
    this.#apply();
    // A limit may depend on what this tween moves, as a fog's `far` does on its `near`.
    if (this.#rangeCheck !== null && this.#state.tweens.size > 1) this.#state.claims.forEach(this.#refitOthers);
    if (this.#isMade && !this.#isOver) this.#options.onUpdate?.(this.target);
  }

  #noteValues(state: FixedState): void {
    this.#notedIn = state;
    state.tweened ??= new TweenedValues();
    for (const { name } of this.#properties) (state.tweened as TweenedValues).note(this.target, name);
  }

  get #isOvershooting(): boolean {
    return this.#eased[0] < 0 || this.#eased[0] > 1;
  }

  #apply(): void {
    const properties = this.#properties;
    if (this.#isOvershooting) {
      applyOvershoot(properties, this.#eased, this.#rangeCheck);
      return;
    }
    for (let index = 0; index < properties.length; index++) properties[index].apply(this.#eased);
  }

  readonly #refitOthers = (claims: Claim[]): void => {
    const { tween, property } = claims[0];
    if (tween !== (this as unknown) && tween.#isOvershooting && typeof property.key === 'string') tween.#apply();
  };

  #isMotionReduced(): boolean {
    const policy = this.#options.reducedMotion ?? this.ticker?.system?.reducedMotion;
    return typeof policy === 'function' ? policy() : policy === true;
  }

  #end(hasFinished: boolean): void {
    if (this.#isOver) return;
    this.#isOver = true;
    // Another process would take one of the set-up that a save lacks for one that no step has advanced yet.
    const staysListed = this.ticker?.isStepped && this.#birthStep === 0;
    if (!staysListed) {
      this.ticker?.dispose();
      this.#owner?.scope.untrack(this);
    }
    const { tweens } = this.#state;
    tweens.delete(this as unknown as Tween);
    if (tweens.size === 0) targets.delete(this.target);
    for (const property of this.#properties) property.isReleased = true;
    this.#dropClaims();
    this.#outcome.settle(hasFinished);
  }

  #dropClaims(): void {
    const { claims } = this.#state;
    for (const { key } of this.#properties) {
      const kept = claims.get(key)?.filter(({ tween }) => tween !== (this as unknown));
      if (kept?.length) claims.set(key, kept);
      else claims.delete(key);
    }
  }
}

/**
 * Moves an object's numbers to new values over time, with no call in each frame. It takes these properties over from
 * any tween that is already moving them.
 */
export function tween<Target extends object>(
  target: Target,
  to: TweenValues<NoInfer<Target>>,
  options: TweenOptions<NoInfer<Target>> = {},
): Tween<Target> {
  return new Tween(target, to, options);
}

/** Ends all of an object's tweens where they are, waiting ones too. */
export function stopTweens(target: object): void {
  for (const running of targets.get(target)?.tweens ?? []) running.stop();
}
