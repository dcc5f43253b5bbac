// How objects are found again by a process that has only a snapshot's bytes. There are four ways: they were part of the
// state when the simulation started, and so have a number; they were given a name; a spawner can make them again; or
// they are named scenery that has since become a parent.
import { TickworkError } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { type Scene, SceneNode } from '@tickwork/scene';
import { refuse, register } from '../checks.js';
import { Checksum } from '../data/checksum.js';
import { createUnpacker, type Json, type Packer, type TypedArray } from '../data/packing.js';

/** Any of these may be missing. */
export interface Locator {
  isScene?: true;
  /** It was disposed already, so any disposed node can stand in for it. */
  isDisposed?: true;
  startIndex?: number;
  /** For what the start knew only weakly, such as a waiting level: its number holds where this signature does too. */
  weakSignature?: number;
  name?: string;
  sceneryName?: string;
  /** Which of the snapshot's spawns it came from, and its place among that spawn's nodes. */
  spawn?: [spawn: number, node: number];
}

export interface SavedSpawn {
  spawner: string;
  args: Json;
}

interface Spawn {
  spawner: string;
  args: unknown[];
}

/** What the directory needs to know of a snapshot. */
export interface Listing {
  startSignature: number;
  spawns: SavedSpawn[];
  references: { label: string; isRequired: boolean; locator: Locator; placement?: { parent: number | null } }[];
}

/** The same in every build, which the names of functions and classes are not. */
export function labelOf(target: object): string {
  if (target instanceof SceneNode) return target.name ? `the node "${target.name}"` : 'a node without a name';
  return typeof target === 'function' ? 'a function' : 'an object';
}

export function unfindableError(call: string, label: string): TickworkError {
  const advice = label.includes('node')
    ? 'Make it with replay.createSpawner or replay.createPool, or before replay.markStart().'
    : 'Name it with replay.define, or store data in its place.';
  return new TickworkError(
    'UNFINDABLE_OBJECT',
    `${call}: the state refers to ${label}, which cannot be found again. ${advice}`,
  );
}

const isGone = (target: object | null | undefined): boolean =>
  !target || (target instanceof SceneNode && target.disposed);

function signatureOf(references: readonly object[]): number {
  const signature = new Checksum();
  signature.add(references.map(labelOf));
  return signature.value;
}

function createDisposedNode(): SceneNode {
  const node = new SceneNode();
  node.dispose();
  return node;
}

export class Directory {
  scene: Scene | null = null;
  /** Null until the start is marked. */
  startSignature: number | null = null;
  /** Nodes that were in the scene at the start, and no part of the state. */
  scenery: WeakSet<SceneNode> = new WeakSet();

  /** What the state needed at the start, and then what it knew only weakly. */
  #start: WeakRef<object>[] = [];
  #requiredCount = 0;
  #weakSignature = 0;
  #startIndices = new WeakMap<object, number>();
  readonly #named = new Map<string, object>();
  readonly #spawners = new Map<string, (...args: never[]) => SceneNode>();
  readonly #origins = new WeakMap<object, [spawn: Spawn, node: number]>();

  define(call: string, name: string, target: object): () => void {
    if (Object(target) !== target) refuse(call, 'the target', target, 'a function or an object');
    return register(call, this.#named, name, target);
  }

  addSpawner(call: string, name: string, create: (...args: never[]) => SceneNode): () => void {
    return register(call, this.#spawners, name, create);
  }

  noteSpawned<Node extends SceneNode>(spawner: string, args: unknown[], root: Node): Node {
    if (!(root instanceof SceneNode))
      refuse(`The spawner "${spawner}"`, 'its result', root, 'a function that returns a node');
    const spawn = { spawner, args };
    root
      .findAll(() => true)
      .forEach((node, index) => {
        this.#origins.set(node, [spawn, index]);
      });
    return root;
  }

  /** Weak references are signed apart, because they differ with what was played before and what is loaded ahead. */
  markStart(required: readonly object[], weak: readonly object[]): void {
    const references = [...required, ...weak];
    this.startSignature = signatureOf(required);
    this.#weakSignature = signatureOf(weak);
    this.#requiredCount = required.length;
    this.#start = references.map((target) => new WeakRef(target));
    this.#startIndices = new WeakMap(references.map((target, index) => [target, index]));
    this.scenery = new WeakSet(this.scene?.findAll((node) => !this.#startIndices.has(node)));
  }

  /** The nodes from the start that are still in a scene. A snapshot lists them all, so one that it lacks had left. */
  startNodes(): SceneNode[] {
    const targets = this.#start.map((reference) => reference.deref());
    return targets.filter((target): target is SceneNode => target instanceof SceneNode && target.inScene);
  }

  /** Says how to find each object, and lists the spawns that this mentions. */
  locate(targets: readonly object[], packer: Packer): { locators: Locator[]; spawns: SavedSpawn[] } {
    const names = new Map([...this.#named].map(([name, target]) => [target, name]));
    const spawns = new Map<Spawn, number>();
    const locators = targets.map((target) => {
      const locator: Locator = {};
      const origin = this.#origins.get(target);
      if (target === this.scene) locator.isScene = true;
      if (this.#startIndices.has(target)) locator.startIndex = this.#startIndices.get(target);
      if ((locator.startIndex ?? -1) >= this.#requiredCount) locator.weakSignature = this.#weakSignature;
      if (names.has(target)) locator.name = names.get(target);
      if (
        target instanceof SceneNode &&
        this.scenery.has(target) &&
        this.#findScenery(target.parent, target.name) === target
      ) {
        locator.sceneryName = target.name;
      }
      if (origin && !spawns.has(origin[0])) spawns.set(origin[0], spawns.size);
      if (origin) locator.spawn = [spawns.get(origin[0]) as number, origin[1]];
      return locator;
    });
    return { locators, spawns: [...spawns.keys()].map(({ spawner, args }) => ({ spawner, args: packer.pack(args) })) };
  }

  /**
   * Finds what exists, and checks that the rest can be made. It changes nothing, so a failure does no harm.
   * @param originals The objects themselves, in the process that took the snapshot.
   */
  findExisting(call: string, listing: Listing, originals: readonly object[] | null): (object | null)[] {
    const isSameStart = ({ weakSignature = this.#weakSignature }: Locator): boolean =>
      listing.startSignature === this.startSignature && weakSignature === this.#weakSignature;
    const found: (object | null)[] = [];
    const find = (index: number): object | null => {
      if (found[index] !== undefined) return found[index];
      const { locator } = listing.references[index];
      const { isScene, isDisposed, startIndex, name, sceneryName } = locator;
      if (isDisposed) {
        found[index] = originals?.[index] ?? createDisposedNode();
        return found[index];
      }
      const parent = sceneryName === undefined ? null : listing.references[index].placement?.parent;
      const candidates = [
        originals?.[index],
        isScene && this.scene,
        name !== undefined && this.#named.get(name),
        isSameStart(locator) && startIndex !== undefined && this.#start[startIndex]?.deref(),
        typeof parent === 'number' && this.#findScenery(find(parent) as SceneNode | null, sceneryName as string),
      ];
      found[index] = candidates.find((candidate): candidate is object => !isGone(candidate || null)) ?? null;
      return found[index];
    };
    /** Scenery is found through its parent, and a hierarchy may be deeper than the stack. */
    const findFromTop = (index: number): object | null => {
      const chain: number[] = [];
      let at: number | null = index;
      for (; at !== null && found[at] === undefined; at = listing.references[at].placement?.parent ?? null)
        chain.push(at);
      for (const link of chain.reverse()) find(link);
      return found[index];
    };
    listing.references.forEach(({ label, isRequired, locator }, index) => {
      const { spawn, startIndex } = locator;
      if (findFromTop(index) || !isRequired || (spawn && this.#spawners.has(listing.spawns[spawn[0]].spawner))) return;
      if (isSameStart(locator) || startIndex === undefined) throw unfindableError(call, label);
      throw new TickworkError(
        'SNAPSHOT_MISMATCH',
        `${call}: the snapshot needs ${label} from a simulation that was set up differently. Build the same bodies and ` +
          'state in the same order, and call replay.markStart() in both if that ends after the first step.',
      );
    });
    return found;
  }

  /** Has the spawners make the nodes that are missing from `found`. */
  spawnMissing(call: string, listing: Listing, arrays: readonly TypedArray[], found: (object | null)[]): void {
    const made = new Map<number, SceneNode[]>();
    const unpack = createUnpacker(arrays);
    const make = (index: number): SceneNode[] => {
      const { spawner, args } = listing.spawns[index];
      const create = this.#spawners.get(spawner) as (...args: unknown[]) => SceneNode;
      const root = create(...(unpack(args) as unknown[]));
      return this.noteSpawned(spawner, createUnpacker(arrays)(args) as unknown[], root).findAll(() => true);
    };
    for (const isRequiredPass of [true, false]) {
      listing.references.forEach(({ label, isRequired, locator: { spawn } }, index) => {
        if (found[index] || !spawn || isRequired !== isRequiredPass) return;
        if (isRequired && !made.has(spawn[0])) made.set(spawn[0], make(spawn[0]));
        found[index] = made.get(spawn[0])?.[spawn[1]] ?? null;
        if (isRequired && !found[index]) throw unfindableError(call, label);
      });
    }
    // Where only a piece of a spawn was wanted, the rest goes with the next flush.
    const wanted = new Set(found);
    for (const [root] of made.values()) if (!wanted.has(root)) release(retain(root.removeFromParent()));
  }

  #findScenery(parent: SceneNode | null, name: string): SceneNode | null {
    const matches = parent?.children?.filter((child) => name !== '' && child.name === name && this.scenery.has(child));
    return matches?.length === 1 ? matches[0] : null;
  }
}
