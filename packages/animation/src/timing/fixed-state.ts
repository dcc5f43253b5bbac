// The part of snapshots that covers a scene's tweens and players on the fixed clock. In the process that took a snapshot
// each is found as itself. In another, one that was set up alike stands in for it, or else it is made anew.
import { TickworkError } from '@tickwork/core';
import {
  type HandleRecipe,
  type Keep,
  type Kept,
  keptObject,
  type SceneNode,
  type ServiceState,
  type StateHandles,
} from '@tickwork/scene';
import { attemptEach } from '@tickwork/scene/internal';
import type { Ticker } from './ticker.js';

/** What is saved of every animation. */
export interface SavedRun {
  kind: string;
  /** Whether it is on the `manual` clock, and fixed steps advance it. */
  isManual?: boolean;
  self: Kept<FixedAnimation>;
  owner: SceneNode | WeakRef<SceneNode> | null;
}

/** A tween or a player, as snapshots see it. */
export interface FixedAnimation<Run extends SavedRun = SavedRun> {
  readonly ticker: Ticker | null;
  saveRun(keep: Keep): Omit<Run, 'self' | 'owner'>;
  /** All that decides how it goes on, for a checksum. Null if it is idle. */
  describeRun(): unknown[] | null;
  /** Whether it can stand in for one that was saved with the same owner. */
  isLike(run: Run): boolean;
  /** What a restore will need, though it may have ended by then. */
  listHeld?(): object[];
  /** Lets go of what it moves, until it is loaded or abandoned. */
  unloadRun(): void;
  loadRun(run: Run): void;
  /** Follows a restore to a moment before it was on the fixed clock of this scene. */
  abandonRun(step: number, hasEnded: boolean): void;
}

/** By kind, how to make an animation that this process lacks. Each class adds its own, so a program carries only those. */
export const revivers: Record<string, (run: never, owner: SceneNode) => FixedAnimation | null> = {};

/** By kind, what throws if a run cannot be loaded into an animation, or without one into that which would be made. */
export const checkers: Record<string, (run: never, owner: SceneNode, member: never) => void> = {};

/** By kind, how another process gets the objects that a game's state refers to. Each class adds its own. */
export const handleKinds: Map<string, StateHandles> = /* @__PURE__ */ new Map();

/** By owner, those on the fixed clock that no scene lists, as on an idle node that a pool has just made. */
export const unlisted: WeakMap<SceneNode, Set<FixedAnimation>> = /* @__PURE__ */ new WeakMap();

export const keepWeakly: Keep = (target) => new WeakRef(target);
export const keepInProcess: Keep = (target) => ({ target });

interface Saved {
  runs: SavedRun[];
  tweened: unknown;
  ended?: Kept<SceneNode>[];
}

export class FixedState implements ServiceState<Saved> {
  /** One whose owner leaves the scene stays, since that may come back. */
  readonly members: Set<FixedAnimation> = new Set();
  /** What tweens have moved, from the first tween on. */
  tweened: ServiceState | null = null;
  /** The roots whose players were disposed, so that another process ends those that its set-up made. */
  ended: Set<SceneNode> = new Set();
  /** Set by the tweens' module. */
  static createTweened: (() => ServiceState) | null = null;

  readonly handles: StateHandles = {
    describe(target, isLive): HandleRecipe | undefined {
      for (const [kind, handles] of handleKinds) {
        const recipe = handles.describe(target, isLive);
        if (recipe) return { ...recipe, data: [kind, recipe.data] };
      }
      return undefined;
    },
    make({ owners, data: [kind, data] }: HandleRecipe<[string, unknown]>, mayTake): object {
      const handles = handleKinds.get(kind);
      if (!handles) throw new Error(`it has a ${kind}. Import the code that makes one.`);
      return handles.make({ owners, data }, mayTake);
    },
  };

  /** Those of the file that was checked last which are in no scene yet, as on a node that it has just had spawned. */
  #newcomers: FixedAnimation[] = [];

  get isEmpty(): boolean {
    for (const member of this.members) if (isInScene(member) && member.describeRun() !== null) return false;
    return true;
  }

  save(keep: Keep): Saved | null {
    if (this.members.size === 0 && this.tweened === null) return null;
    const runs = this.#inOrder().map((member): SavedRun => {
      const { owner } = member.ticker as Ticker;
      // Whether a node that has left is disposed yet depends on the frame rate, so nothing may depend on finding it.
      const run = member.saveRun(owner.inScene ? keep : keepWeakly);
      if (member.ticker?.clock === 'manual') run.isManual = true;
      return { ...run, self: new WeakRef(member), owner: owner.inScene ? owner : new WeakRef(owner) };
    });
    const ended = this.pruneEnded().map((root) => new WeakRef(root));
    return { runs, tweened: this.tweened?.save(keep) ?? null, ...(ended.length > 0 && { ended }) };
  }

  pruneEnded(): SceneNode[] {
    for (const root of this.ended) if (root.disposed) this.ended.delete(root);
    return [...this.ended];
  }

  held(): object[] {
    return [...[...this.members].flatMap((member) => member.listHeld?.() ?? []), ...(this.tweened?.held?.() ?? [])];
  }

  check({ runs }: Saved): void {
    const found = this.#find(runs);
    this.#newcomers = found.flatMap(({ member }) => (member && !this.members.has(member) ? member : []));
    for (const { run, owner, member } of found) {
      if (!Object.hasOwn(revivers, run.kind)) {
        const problem = `the node "${owner.name}" has a ${run.kind}, and this program has none`;
        throw new TickworkError('SNAPSHOT_MISMATCH', `${problem}. Import the code that makes one.`);
      }
      checkers[run.kind]?.(run as never, owner, member as never);
    }
  }

  unload(): void {
    attemptEach([...this.members, ...this.#newcomers.splice(0)], (member) => member.unloadRun());
    this.tweened?.unload?.();
  }

  load(saved: Saved | null, step: number): void {
    const found = this.#find(saved?.runs ?? []);
    const kept = new Set(found.map(({ member }) => member));
    if (saved?.tweened) this.tweened ??= FixedState.createTweened?.() ?? null;
    const ended = new Set(saved?.ended?.flatMap((root) => keptObject(root) ?? []));
    const work = [
      ...[...this.members]
        .filter((member) => !kept.has(member))
        .map((member) => () => member.abandonRun(step, ended.has(member.ticker?.owner as SceneNode))),
      () => this.tweened?.load(saved?.tweened ?? null, step),
      ...found.map(({ run, owner, member }) => () => {
        const loaded = member ?? revivers[run.kind](run as never, owner);
        if (run.isManual) loaded?.ticker?.joinSteps(this);
        loaded?.loadRun(run);
        loaded?.ticker?.takeLastTurn(this);
      }),
    ];
    try {
      attemptEach(work, (task) => task());
    } finally {
      this.ended = ended;
    }
  }

  hash(checksum: { add(value: unknown): void }): void {
    for (const member of this.#inOrder()) {
      const description = isInScene(member) ? member.describeRun() : null;
      if (description !== null) checksum.add(description);
    }
  }

  /** As they take their turns in a step, after those that rest. */
  #inOrder(): FixedAnimation[] {
    return [...this.members].sort(
      (one, other) => (one.ticker as Ticker).listIndex - (other.ticker as Ticker).listIndex,
    );
  }

  #find(runs: readonly SavedRun[]): { run: SavedRun; owner: SceneNode; member: FixedAnimation | undefined }[] {
    const found = runs.flatMap((run) => {
      const owner = run.owner instanceof WeakRef ? keptObject(run.owner) : run.owner;
      if (!owner || owner.disposed) return [];
      const self = keptObject(run.self);
      return { run, owner, member: self?.ticker?.owner === owner && self.isLike(run) ? self : undefined };
    });
    if (found.every(({ member }) => member)) return found;
    const taken = new Set(found.map(({ member }) => member));
    const spares = new Map<SceneNode, FixedAnimation[]>();
    const others = found.flatMap(({ owner, member }) => (member ? [] : [...(unlisted.get(owner) ?? [])]));
    for (const member of new Set([...this.members, ...others])) {
      const { owner } = member.ticker as Ticker;
      if (!spares.has(owner)) spares.set(owner, []);
      if (!taken.has(member)) spares.get(owner)?.push(member);
    }
    for (const entry of found) {
      const own = entry.member ? [] : (spares.get(entry.owner) ?? []);
      const index = own.findIndex((member) => member.isLike(entry.run));
      if (index >= 0) [entry.member] = own.splice(index, 1);
    }
    return found;
  }
}

const isInScene = ({ ticker }: FixedAnimation): boolean => ticker?.owner.inScene === true;
