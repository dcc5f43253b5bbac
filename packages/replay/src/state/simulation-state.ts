import { DestroyScope, describeValue, requireInstance, TickworkError, type TimeState } from '@tickwork/core';
import { Disposable, hold, referenceCount, release, retain } from '@tickwork/lifetime';
import { nodeState, type PoseStore, Scene, type SceneNode } from '@tickwork/scene';
import { combineHashes } from '../data/checksum.js';
import { createUnpacker } from '../data/packing.js';
import { register } from '../named-entries.js';
import { describeImage, type Surroundings } from '../saves/describe-image.js';
import { Directory } from '../saves/directory.js';
import { Finder } from '../saves/finder.js';
import { blameFile, loadImage } from '../saves/load-image.js';
import type { Save } from '../saves/save.js';
import { type Legacy, SetUp } from '../saves/set-up.js';
import { deferHashes, type Hashes, hashPart } from './hashing.js';
import type { Image } from './image.js';
import { Pickups } from './pickups.js';
import { type Restoring, restoreImage } from './restore.js';
import { type Live, Snapshot } from './snapshot.js';
import type { StatePart } from './state-part.js';
import { UsedPools } from './used-pools.js';
import { Walker } from './walker.js';

const NO_NODES: readonly SceneNode[] = [];

/** What the process that took a snapshot still knows of it. */
export interface Acquaintance {
  /** The object that each of its references stands for. */
  readonly originals: readonly (object | undefined)[];
  readonly arrivals: number;
}

export interface RestoreRequest {
  readonly call: string;
  readonly time: TimeState;
  /**
   * Refuse parts of other versions, which would not go on exactly. Accept objects that cannot be found, if the state now
   * refers to a like list of them.
   */
  readonly isPlayback?: boolean;
  readonly recalled?: Acquaintance;
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** The registered parts of a simulation: their checksums, and taking and restoring snapshots of them. */
export class SimulationState {
  readonly parts: Map<string, StatePart> = new Map();
  readonly directory: Directory = new Directory();
  readonly usedPools: UsedPools = new UsedPools();
  poses: PoseStore | null = null;
  /** Null until the start is marked. */
  setUp: SetUp | null = null;
  /** Stands for the state of the random numbers. */
  hashRandom: () => number = () => 0;
  /** What it was when the present set-up began. */
  undrawn = 0;
  /** Tells what transitions have set up, such as the level. */
  surroundings: () => Surroundings = () => [];

  /** Sets the scheduler's clock. */
  setStep: (step: number) => void = () => {};

  /** Holds nodes that nothing else counts. */
  readonly #scope = new DestroyScope();
  readonly #snapshots = new Set<Snapshot>();
  readonly #walker = new Walker();
  readonly #pickups = new Pickups();
  /** Between a transition and the start that is marked after it, what will give the next set-up its legacy. */
  #bequeath: (() => Legacy) | null = null;
  #played: WeakSet<object> | null = null;
  /** The parts that were there before the last transition, and so are no level's own. */
  #lastingParts = new WeakSet<StatePart>();

  add(call: string, name: string, part: StatePart): () => void {
    requireInstance(call, "the part's save", part?.save, Function);
    requireInstance(call, "the part's load", part.load, Function);
    return register(call, this.parts, name, part);
  }

  hashes(): Hashes {
    return [...this.parts].flatMap(([name, part]) => hashPart(name, part));
  }

  checksum(): string {
    return combineHashes(this.hashes());
  }

  markStart(): SetUp {
    const legacy = this.#bequeath?.();
    this.#bequeath = this.#played = null;
    const image = this.#walk(false, true, legacy ? [...legacy.entries.keys()] : NO_NODES);
    this.setUp = new SetUp(image, this.hashRandom() === this.undrawn ? 0 : this.undrawn, legacy);
    return this.setUp;
  }

  /** Notes what is state so far, to tell it from what the next level brings. */
  notePlayed(): WeakSet<object> {
    if (this.#played) return this.#played;
    const image = this.#walk(true);
    this.#played = new WeakSet(image.kept.map(({ target }) => target));
    this.#walker.recycle(image);
    return this.#played;
  }

  /** Comes before a step moves a node to a parent. */
  noteMove(node: SceneNode, parent: SceneNode): void {
    const isPickup = !(parent instanceof Scene) && this.#walker.hasMet(parent) && !this.#walker.hasMet(node);
    if (isPickup) this.#pickups.note(node);
  }

  /** Comes just before a transition, such as a level swap. */
  noteTransition(): void {
    const { setUp, directory } = this;
    this.#lastingParts = new WeakSet(this.parts.values());
    if (setUp === null) return;
    this.undrawn = this.hashRandom();
    const [listLasting, arrivals] = [setUp.prepareSwap(), nodeState.countArrivals()];
    const isRemade = (node: SceneNode): boolean => nodeState.arrivalOf(node) <= arrivals && directory.canRemake(node);
    const played = this.notePlayed();
    this.#bequeath = () => ({ entries: listLasting(), first: setUp.first, played, isRemade });
  }

  /** What must be set up for a snapshot. One without nodes, and without a level's parts, needs nothing. */
  surroundingsOf(call: string, snapshot: Snapshot): Surroundings {
    if (snapshot.live) return snapshot.live.surroundings;
    const { data, arrays } = snapshot.toSave(call);
    return data.surroundings?.map(({ kind, data: packed }) => [kind, createUnpacker(arrays)(packed)] as const) ?? [];
  }

  capture(time: TimeState): Snapshot {
    const setUp = this.setUp ?? this.markStart();
    const { simulationStep: step, fixedDeltaTime: fixedTimeStep } = time;
    const image = this.#walk(true);
    const idle = this.usedPools.capture((pool) => this.#walker.hasMet(pool));
    const hashes = deferHashes(image);
    const held = this.#hold(image);
    for (const nodes of idle.values()) for (const { node } of nodes) held.push(retain(node));
    const isBound = image.places.length > 0 || image.parts.some(({ part }) => !this.#lastingParts.has(part));
    const surroundings = isBound ? this.surroundings() : [];
    const live: Live = {
      surroundings,
      idle,
      owner: this,
      image,
      checksum: once(() => combineHashes(hashes())),
      describe: once(() =>
        describeImage(image, setUp, this.directory, { step, fixedTimeStep, checksum: live.checksum() }, surroundings),
      ),
      release: () => {
        this.#snapshots.delete(snapshot);
        this.#pickups.removeImage(image);
        for (const each of held) release(each);
        this.#walker.recycle(image);
      },
    };
    const snapshot = new Snapshot(step, fixedTimeStep, live, null);
    this.#snapshots.add(snapshot);
    this.#pickups.addImage(image);
    return snapshot;
  }

  /** Checks that a snapshot suits this simulation, and returns a function that restores it, and says when that begins. */
  prepareRestore(snapshot: Snapshot, request: RestoreRequest): (onAccepted: () => void) => void {
    const { call, time, isPlayback = false, recalled } = request;
    if (snapshot.fixedTimeStep !== time.fixedDeltaTime) {
      const problem = `it has steps of ${snapshot.fixedTimeStep} s, not ${time.fixedDeltaTime} s`;
      throw new TickworkError('SNAPSHOT_MISMATCH', `${call}: ${problem}. Set that fixedTimeStep.`);
    }
    const live = snapshot.live?.owner === this ? snapshot.live : null;
    if (live && this.#isIntact(live.image)) {
      return (onAccepted) => {
        onAccepted();
        this.#restoreOwn(call, live, snapshot.step);
      };
    }

    const save = snapshot.toSave(call);
    this.#requireParts(call, save, isPlayback);
    const setUp = this.setUp ?? this.markStart();
    const { directory, parts } = this;
    const known = live ? { originals: live.describe().originals, arrivals: live.image.arrivals } : recalled;
    const present = isPlayback && !live ? () => this.#walk(false, !save.migration) : null;
    const finder = new Finder(call, save, { setUp, directory, parts, originals: known?.originals, present });
    finder.check();
    const load = (): Image => {
      // Spawners and constructors are the game's code, and may change anything before the file proves to be of no use.
      const before = finder.runsCode ? this.capture(time) : null;
      try {
        return loadImage(call, save, finder, parts);
      } catch (error) {
        finder.discardMade(() => false);
        if (before) this.#restoreOwn(call, before.live as Live, before.step);
        throw error;
      } finally {
        before?.dispose();
      }
    };
    // If none of that runs, the file is refused here, before the caller ends a playback.
    const loaded = finder.runsCode ? null : load();
    return (onAccepted) => {
      const image = loaded ?? load();
      onAccepted();
      const stays = (node: SceneNode): boolean =>
        known ? nodeState.arrivalOf(node) <= known.arrivals : finder.isBystander(node);
      finder.discardMade((node) => image.indexOf(node) >= 0);
      this.#restore(call, image, snapshot.step, {
        isFresh: true,
        isNew: (node) => !known && finder.isNew(node),
        findNewer: () => this.#findNewer(image, stays, !save.migration),
        blame: live ? undefined : (name, cause) => blameFile(call, name, cause),
      });
    };
  }

  destroy(): void {
    for (const snapshot of this.#snapshots) {
      try {
        snapshot.toSave('Replay');
      } catch {
        // Its world went first. Using it now gives the error of a disposed snapshot.
      }
      snapshot.dispose();
    }
    this.setUp = this.#bequeath = null;
    this.#scope.destroy();
  }

  #walk(usesCaptures: boolean, includesDescendants = true, nodes = this.setUp?.nodes ?? NO_NODES): Image {
    return this.#walker.walk(this.parts, {
      usesCaptures,
      includesDescendants,
      extras: this.directory.defined(),
      nodes,
    });
  }

  #hold({ places, kept, held: others, assets }: Image): Disposable[] {
    const held: Disposable[] = [];
    const add = (target: Disposable, isWeak: boolean): void => {
      // One that nothing counts is its maker's to dispose, so the snapshot's release must not be its last.
      if (referenceCount(target) === 0) hold(this.#scope, target);
      else if (!isWeak) held.push(retain(target));
    };
    for (const { node, parent, isWeak } of places) if (parent !== null || !(node instanceof Scene)) add(node, isWeak);
    for (const { target, kind } of kept) {
      if (kind === 'resource' && referenceCount(target as Disposable) > 0) add(target as Disposable, false);
    }
    for (const target of [...others, ...assets]) {
      if (target instanceof Disposable && !target.disposed && referenceCount(target) > 0) held.push(retain(target));
    }
    return held;
  }

  /** Whether an image can be restored as it is. Otherwise it is treated as a file, which can find and make things again. */
  #isIntact({ parts, places }: Image): boolean {
    return (
      parts.every(({ name, part }) => this.parts.get(name) === part) &&
      places.every(({ node, isWeak }) => isWeak || !node.disposed)
    );
  }

  #restoreOwn(call: string, { image, idle }: Live, step: number): void {
    const stays = (node: SceneNode): boolean => nodeState.arrivalOf(node) <= image.arrivals;
    const refillPools = this.usedPools.prepareRestore(idle, (target) => image.find(target) !== undefined);
    this.#restore(call, image, step, {
      isNew: () => false,
      putBack: (attempt) => this.#pickups.putBack(image, attempt),
      findNewer: () => (nodeState.countArrivals() === image.arrivals ? [] : this.#findNewer(image, stays, true)),
    });
    refillPools();
  }

  #restore(call: string, image: Image, step: number, restoring: Omit<Restoring, 'onPlaced'>): void {
    try {
      restoreImage(call, image, { ...restoring, onPlaced: () => this.setStep(step) });
    } finally {
      for (const { node } of image.places) this.poses?.teleport(node);
    }
  }

  #findNewer(image: Image, stays: (node: SceneNode) => boolean, includesDescendants: boolean): SceneNode[] {
    const present = this.#walk(true, includesDescendants);
    const newer = present.places.filter(
      ({ node, parent }) => parent && node.inScene && !stays(node) && image.indexOf(node) < 0,
    );
    this.#walker.recycle(present);
    return newer.map(({ node }) => node);
  }

  #requireParts(call: string, { data }: Save, isPlayback: boolean): void {
    for (const { name, version } of data.parts) {
      const part = this.parts.get(name);
      if (!part) {
        const problem = `it has the state "${name}", which is not registered here`;
        throw new TickworkError('SNAPSHOT_MISMATCH', `${call}: ${problem}. Register it first.`);
      }
      if (version === (part.version ?? null) || (part.migrate && !isPlayback)) continue;
      const remedy = isPlayback ? "play the recording's inputs alone" : 'give the part a migrate';
      throw new TickworkError(
        'VERSION_MISMATCH',
        `${call}: its "${name}" was saved by ${describeValue(version)}, and this is ${describeValue(part.version ?? null)}. ` +
          `Use that version, or ${remedy}.`,
      );
    }
  }
}
