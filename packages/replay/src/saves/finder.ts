// Finds the objects that a file's references stand for, and has the program's spawners and classes make the rest.
import { TickworkError } from '@tickwork/core';
import { referenceCount, release, retain } from '@tickwork/lifetime';
import { NodePool, nodeState, SceneNode, schemaOf, stableIdOf } from '@tickwork/scene';
import { createUnpacker, type TypedArray } from '../data/packing.js';
import { type Contents, isData, isStateful, kindOf, readContents } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { makeFrom } from '../state/saved-pool.js';
import { ObjectPart, type StatePart } from '../state/state-part.js';
import { isDisposed } from '../state/walker.js';
import { describeImage } from './describe-image.js';
import type { Directory } from './directory.js';
import type { Holdings } from './holdings.js';
import { blameFile } from './load-image.js';
import { FIRST_KEY, methodsOf, unwrap } from './members.js';
import {
  type Id,
  isUnfindable,
  labelOf,
  type Save,
  type SavedReference,
  type SetUpMatch,
  unfindableError,
} from './save.js';
import type { SetUp } from './set-up.js';

export interface Whereabouts {
  readonly setUp: SetUp;
  readonly directory: Directory;
  readonly parts: ReadonlyMap<string, StatePart>;
  /** The objects themselves, in the process that took the snapshot. */
  readonly originals: readonly (object | undefined)[] | undefined;
  /** Gives the present state, if objects without ids may be matched by their order in it. */
  readonly present: (() => Image) | null;
}

/** Stands for what a check would have had to make. */
const UNMADE = {};
const HAS_OWNER = new Set<Id[0]>(['member', 'method', 'child', 'pooled']);
const ownersOf = (id: Id): readonly (number | null)[] =>
  id[0] === 'handle' ? id[2] : HAS_OWNER.has(id[0]) ? [id[1] as number] : [];
const isSetUp = ([way]: Id): boolean => way === 'setUp';
const isFirst = (id?: Id): boolean => (id?.[0] === 'part' || id?.[0] === 'member') && id[2] === FIRST_KEY;

export class Finder {
  /** Whether finding will run spawners or constructors. {@link check} sets it. */
  runsCode = false;

  readonly #match: SetUpMatch;
  #given: readonly (object | undefined)[];
  #found: (object | null)[] = [];
  #claimed = new Set<object>();
  /** Each of these is one reference's own, so no id may lead another to it. */
  readonly #reserved: ReadonlySet<object | null | undefined>;
  #isChecking = false;
  readonly #spawned = new Map<number, SceneNode[]>();
  readonly #made: SceneNode[] = [];
  /** Nodes that a spawner makes now, and did not when the file was written. */
  readonly #additions = new Set<SceneNode>();
  readonly #indices = new Map<SceneNode, Map<string, SceneNode[]>>();
  #sceneIndex: Map<string, SceneNode[]> | null = null;

  constructor(
    readonly call: string,
    readonly save: Save,
    readonly here: Whereabouts,
  ) {
    const { references, setUp } = save.data;
    const listed = new Set(
      references.flatMap(({ ids, placement }) => (placement ? ids.filter(isSetUp) : [])).map(([, index]) => index),
    );
    const options = { mayGuess: here.present !== null, isListed: (index: number) => listed.has(index) };
    this.#match = save.migration?.matchSetUp(here.setUp) ?? here.setUp.match(setUp, options);
    this.#given = here.originals ?? [];
    this.#reserved = new Set(this.#given.filter(Boolean));
  }

  /** Throws if something can be neither found nor made. It changes nothing. */
  check(): void {
    this.#isChecking = true;
    try {
      this.find();
    } catch (error) {
      const byOrder = this.here.present && this.#matchByOrder(this.here.present());
      if (!byOrder) throw error;
      this.#given = this.save.data.references.map((_, index) => this.#given[index] ?? byOrder[index]);
      this.find();
    }
    this.#isChecking = false;
  }

  /** The object for each reference; null for data that must be made, and for what the file can do without. */
  find(): (object | null)[] {
    const { references } = this.save.data;
    this.#found = [];
    this.#claimed = new Set();
    // What the game began with goes first, or a later object that took its place in a list would claim it.
    for (const [index, { ids, need }] of references.entries())
      if (need === 'required' && isFirst(ids[0])) this.#resolve(index, true);
    for (const need of ['required', 'wanted', 'weak']) {
      references.forEach((reference, index) => {
        if (reference.need !== need || this.#resolve(index, need !== 'weak') || need === 'weak') return;
        // A playback checks itself, and a snapshot of this process lacks only what the game has disposed by hand.
        const isFile = !this.here.present && !this.here.originals;
        if (need === 'required' ? !isData(reference.kind) : isFile && this.#wasFreed(reference))
          throw this.#refusal(reference);
      });
    }
    return this.#found;
  }

  isNew(node: SceneNode): boolean {
    return this.#additions.has(node) || (this.here.setUp.names.has(node) && !this.#match.knows(node));
  }

  /** Whether a node that the file does not list may stay in the scene. */
  isBystander(node: SceneNode): boolean {
    const { names, image } = this.here.setUp;
    return this.isNew(node) || (!names.has(node) && nodeState.arrivalOf(node) <= image.arrivals);
  }

  /** Where only a piece of a spawn was wanted, the rest goes with the next flush. */
  discardMade(isWanted: (node: SceneNode) => boolean): void {
    for (const root of this.#made) {
      if (!isWanted(root) && !root.disposed && referenceCount(root.removeFromParent()) === 0) release(retain(root));
    }
  }

  /** What an object held when it was made. */
  birthOf(target: object): Contents | undefined {
    // The very object that was saved has no new fields, whatever it held when a later start was marked.
    if (this.#reserved.has(target)) return { ...readContents(target, null, false), values: [] };
    return this.here.setUp.defaultsOf(target) ?? this.here.directory.births.get(target);
  }

  #wasFreed({ ids }: SavedReference): boolean {
    const ours = ids.filter(isSetUp).map(([, index]) => this.#match.find(index as number));
    return ours.some((node) => node instanceof SceneNode && node.disposed);
  }

  #refusal(reference: SavedReference): TickworkError {
    const { ids, kind } = reference;
    if (this.#wasFreed(reference)) {
      return new TickworkError(
        'UNFINDABLE_OBJECT',
        `${this.call}: the snapshot needs ${labelOf(reference)} of the set-up, which this game has freed. Make it in a ` +
          'level or with replay.createSpawner, or keep a snapshot of the start, which holds it.',
      );
    }
    if (!ids.some(([way]) => way === 'setUp' || way === 'part' || way === 'member'))
      return unfindableError(this.call, reference);
    const remedy =
      kind === 'node'
        ? 'A node is known by its id, a name of its own, or else where it begins. Give it an id with setId in both'
        : 'Name it with replay.define in both';
    return new TickworkError(
      'SNAPSHOT_MISMATCH',
      `${this.call}: the snapshot needs ${labelOf(reference)} from a simulation that was set up differently. ${remedy}, ` +
        'and call replay.markStart() in both if set-up ends after the first step.',
    );
  }

  /** Owners first, with a stack of its own, since a chain of them may be longer than the engine's. */
  #resolve(first: number, mayMake: boolean): object | null {
    const { references } = this.save.data;
    const found = this.#found;
    const stack = found[first] === undefined ? [first] : [];
    const open = new Set(stack);
    while (stack.length > 0) {
      const index = stack[stack.length - 1];
      const reference = references[index];
      let target = this.#accept(reference, this.#given[index]);
      let owner: number | undefined;
      for (const id of reference.ids) {
        if (target) break;
        owner = ownersOf(id).find((each) => each !== null && found[each] === undefined && !open.has(each)) ?? undefined;
        if (owner !== undefined) break;
        const candidate = this.#follow(id, mayMake);
        if (reference.values && reference.kind !== 'resource' && this.#reserved.has(candidate)) continue;
        target =
          id[0] === 'disposed' ? (this.#given[index] ?? (candidate as object)) : this.#accept(reference, candidate);
      }
      if (owner !== undefined) {
        open.add(owner);
        stack.push(owner);
        continue;
      }
      found[index] = target ?? (mayMake ? this.#construct(reference) : null);
      if (target && target !== UNMADE && (reference.values || reference.placement)) this.#claimed.add(target);
      stack.pop();
    }
    return found[first];
  }

  #accept(reference: SavedReference, candidate: object | null | undefined): object | null {
    if (candidate === UNMADE) return candidate;
    if (candidate === undefined || candidate === null) return null;
    const { kind, values, placement, type } = reference;
    const actual = kindOf(candidate);
    const isAlike = actual === kind || (kind === 'opaque' && actual !== 'node');
    if (!isAlike || isDisposed(candidate, actual)) return null;
    if (type !== undefined && candidate.constructor !== (this.here.directory.named.get(type) ?? candidate.constructor))
      return null;
    if (values && (kind === 'typed' || kind === 'buffer' || kind === 'view')) {
      const saved = this.save.arrays[(values[0] as number[])[1]];
      const isSameType =
        kind !== 'typed' || saved[Symbol.toStringTag] === (candidate as TypedArray)[Symbol.toStringTag];
      if (!isSameType || saved.byteLength !== (candidate as TypedArray).byteLength) return null;
    }
    if (!(values || placement) || !this.#claimed.has(candidate) || kind === 'resource') return candidate;
    if (kind !== 'node' || reference.need !== 'required' || reference.ids.length > 1) return null;
    throw new TickworkError(
      'DAMAGED_FILE',
      `${this.call}: /references in the file lists one node twice. Get an intact copy.`,
    );
  }

  #follow(id: Id, mayMake: boolean): object | null | undefined {
    const { directory, parts } = this.here;
    const owner = HAS_OWNER.has(id[0]) ? this.#found[id[1] as number] : null;
    if (HAS_OWNER.has(id[0]) && (!owner || owner === UNMADE)) return owner;
    switch (id[0]) {
      case 'scene':
        return directory.scene;
      case 'disposed': {
        const node = new SceneNode();
        node.dispose();
        return node;
      }
      case 'defined':
        return directory.named.get(id[1]);
      case 'stable':
        return only(this.#inScene().get(`#${id[1]}`));
      case 'part': {
        const part = parts.get(id[1]);
        if (part instanceof ObjectPart) return this.#along(() => part.target, id.slice(2));
        const found = this.#along((holdings) => unwrap(holdings.rootOf(id[1])), id.slice(2));
        // Any other part is given a copy of its data.
        return found && id.length === (isFirst(id) ? 3 : 2) && isData(kindOf(found)) ? null : found;
      }
      case 'setUp':
        return this.#match.find(id[1]);
      case 'spawn':
        return this.#spawn(id[1], id[2], id[3], mayMake);
      case 'member':
        return this.#along(() => owner as object, id.slice(2) as string[]);
      case 'method':
        return methodsOf(owner as object).get(id[2]);
      case 'child':
        return owner instanceof SceneNode ? this.#child(owner, id[2], id[3]) : null;
      case 'handle':
        return mayMake ? this.#handle(id) : null;
      case 'pooled':
        if (!(owner instanceof NodePool) || owner.disposed || !mayMake) return null;
        return this.#make(() => makeFrom(owner));
    }
  }

  #along(rootIn: (holdings: Holdings) => object | undefined, path: readonly string[]): object | undefined {
    const { setUp, directory } = this.here;
    const otherwise = (owner: object): Contents | undefined =>
      directory.births.get(owner) ?? (isDisposed(owner, kindOf(owner)) ? undefined : readContents(owner));
    const lookIn = (holdings: Holdings, keys: readonly string[]): object | undefined => {
      let at = rootIn(holdings);
      for (const key of keys) at = typeof at === 'object' ? holdings.memberOf(at, key, otherwise) : undefined;
      return at;
    };
    const { first, latest } = setUp;
    if (path[0] === FIRST_KEY) return lookIn(first, path.slice(1));
    const found = lookIn(latest, path);
    if (first === latest || this.save.migration || path.length === 0) return found;
    const isOriginal = found !== undefined && first.memberships.has(found);
    // In a later file, what the game began with says so. A function or a service is the same whoever holds it.
    if (this.save.data.setUp.isLater) return isOriginal && kindOf(found) !== 'opaque' ? undefined : found;
    // A file from before any swap means the first start, except by what a level has brought.
    return !found || isOriginal ? (lookIn(first, path) ?? found) : found;
  }

  #handle([, part, owners, data, isLive]: Extract<Id, ['handle', ...unknown[]]>): object | null {
    const handles = this.here.parts.get(part)?.handles;
    if (!handles) return null;
    this.runsCode = true;
    if (this.#isChecking) return UNMADE;
    const recipe = {
      owners: owners.map((owner) => this.#found[owner ?? -1] ?? null),
      data: createUnpacker(this.save.arrays)(data),
    };
    try {
      const handle = handles.make(recipe, (present) => isLive && !this.#claimed.has(present));
      this.#claimed.add(handle);
      return handle;
    } catch (cause) {
      throw blameFile(this.call, `the state "${part}"`, cause);
    }
  }

  #make(create: () => SceneNode): object {
    this.runsCode = true;
    return this.#isChecking ? UNMADE : this.#made[this.#made.push(create()) - 1];
  }

  #spawn(index: number, order: number, name: string | undefined, mayMake: boolean): object | null | undefined {
    const { directory } = this.here;
    const { spawner, args, size } = this.save.data.spawns[index];
    const create = directory.spawners.get(spawner) as ((...args: unknown[]) => SceneNode) | undefined;
    if (!this.#spawned.has(index)) {
      if (!create || !mayMake) return null;
      const unpack = (): unknown[] => createUnpacker(this.save.arrays)(args) as unknown[];
      const root = this.#make(() => directory.noteSpawned(spawner, unpack(), create(...unpack())));
      if (!(root instanceof SceneNode)) return root;
      const nodes = root.findAll(() => true);
      this.#spawned.set(index, nodes);
      // Which of them are new cannot be told, so none is taken for one that had been removed.
      if (nodes.length !== size) for (const node of nodes.slice(1)) this.#additions.add(node);
    }
    const nodes = this.#spawned.get(index) as SceneNode[];
    const isSame = order === 0 || name === undefined || nodes.length === size;
    const isInPlace = order === 0 || name === undefined || nodes[order]?.name === name;
    if (isSame && isInPlace) return nodes[order];
    return only(nodes.slice(1).filter((node) => node.name === name)) ?? (isSame || isInPlace ? nodes[order] : null);
  }

  #child(parent: SceneNode, name: string, nth: number | undefined): SceneNode | null | undefined {
    if (!this.#indices.has(parent))
      this.#indices.set(
        parent,
        indexBy(parent.children, (child) => [child.name]),
      );
    const namesakes = this.#indices.get(parent)?.get(name);
    if (nth !== undefined) return namesakes?.[nth];
    const isScenery = (node: SceneNode): boolean => this.isBystander(node);
    // It may have been moved to that parent.
    return only(namesakes?.filter(isScenery)) ?? only(this.#inScene().get(`"${name}`)?.filter(isScenery));
  }

  #inScene(): Map<string, SceneNode[]> {
    const keysOf = (node: SceneNode): string[] => [
      `"${node.name}`,
      ...(stableIdOf(node) === null ? [] : [`#${stableIdOf(node)}`]),
    ];
    this.#sceneIndex ??= indexBy(this.here.directory.scene?.findAll(() => true) ?? [], keysOf);
    return this.#sceneIndex;
  }

  /** Only a class that the program has defined is ever called. */
  #construct({ kind, type: name, values }: SavedReference): object | null {
    const type = name === undefined ? undefined : (this.here.directory.named.get(name) as new () => object);
    if (kind !== 'instance' || !values || typeof type !== 'function' || !type.prototype) return null;
    const blank = Object.create(type.prototype);
    if (kindOf(blank) !== 'instance') return null;
    this.runsCode = true;
    if (this.#isChecking) return UNMADE;
    let instance = blank;
    const schema = schemaOf(blank);
    try {
      if (schema?.options.create) instance = schema.create({}, type);
      else if (type.length === 0 || isStateful(blank)) instance = new type();
    } catch (cause) {
      // It needs arguments. Its fields can do without it, but private ones exist only once it has run.
      const message = `${this.call}: the class "${name}" has private state, so its constructor must work without arguments.`;
      if (isStateful(blank)) throw new TickworkError('UNFINDABLE_OBJECT', message, { cause });
    }
    if (instance !== blank) this.here.directory.noteBirth(instance);
    return instance;
  }

  /** Set-up that ends after the first step, unmarked, leaves objects without ids. A playback's checks would show a wrong guess. */
  #matchByOrder(present: Image): (object | undefined)[] | null {
    const { setUp, directory } = this.here;
    const { data, migration } = this.save;
    if (migration) return migration.matchByOrder(present, setUp);
    const { save, originals } = describeImage(present, setUp, directory, data);
    const lacking = (references: SavedReference[]): number[] =>
      references.flatMap((reference, index) => (isUnfindable(reference) && reference.need !== 'weak' ? [index] : []));
    const [theirs, ours] = [lacking(data.references), lacking(save.data.references)];
    const isAlike = (index: number, at: number): boolean =>
      labelOf(data.references[index]) === labelOf(save.data.references[ours[at]]);
    if (theirs.length !== ours.length || !theirs.every(isAlike)) return null;
    const given: object[] = [];
    for (const [at, index] of theirs.entries()) given[index] = originals[ours[at]];
    return given;
  }
}

const only = (nodes: SceneNode[] | undefined): SceneNode | null => (nodes?.length === 1 ? nodes[0] : null);

function indexBy(nodes: readonly SceneNode[], keysOf: (node: SceneNode) => string[]): Map<string, SceneNode[]> {
  const index = new Map<string, SceneNode[]>();
  for (const node of nodes) {
    for (const key of keysOf(node)) {
      if (!index.has(key)) index.set(key, []);
      index.get(key)?.push(node);
    }
  }
  return index;
}
