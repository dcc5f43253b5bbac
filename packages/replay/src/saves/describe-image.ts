// Turns an image into what a file holds: data in place, and for every other object its ids.

import type { HandleRecipe } from '@tickwork/scene';
import { NodePool, nodeState, Scene, type SceneNode, stableIdOf } from '@tickwork/scene';
import { byName } from '../data/checksum.js';
import { type Json, Packer, Reference } from '../data/packing.js';
import { type Contents, hasFields, isData, isStateless, type Kind, kindOf } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { type Place, TRANSFORM_LENGTH } from '../state/placement.js';
import { ObjectPart } from '../state/state-part.js';
import type { Directory, Spawn } from './directory.js';
import { type Item, type Listing, listImage, pathTo } from './listing.js';
import { type Membership, methodsOf, unwrap } from './members.js';
import { type Id, isUnfindable, labelOf, type Save, type SavedReference, type SnapshotData } from './save.js';
import type { SetUp } from './set-up.js';
import { findForerunners, findViews, hasAccessors, hasClass, isBare } from './shapes.js';

/** Data that lies deeper becomes a reference, so that nothing that reads a file need recurse further. */
const DEEPEST_IN_PLACE = 40;
const IN_PLACE: readonly Kind[] = ['object', 'array', 'map', 'set', 'typed'];
const LONGEST_NAME = 8;

type Header = Pick<SnapshotData, 'step' | 'fixedTimeStep' | 'checksum'>;

/** By kind of transition, its data for what is set up. */
export type Surroundings = readonly (readonly [kind: string, data: unknown])[];

export function describeImage(
  image: Image,
  setUp: SetUp,
  directory: Directory,
  header: Header,
  surroundings: Surroundings = [],
): { save: Save; originals: object[] } {
  return new Describer(image, setUp, directory).describe(header, surroundings);
}

class Describer {
  readonly #packer = new Packer('Snapshot.toBytes');
  readonly #indices = new Map<object, number>();
  readonly #spawns = new Map<Spawn, number>();
  readonly #partNames = new Map<object, string>();
  readonly #listing: Listing;
  readonly #childIds = new Map<SceneNode, [name: string, nth?: number]>();
  readonly #recipes = new Map<object, [part: string, recipe: HandleRecipe]>();
  readonly #views: ReturnType<typeof findViews>;
  readonly #forerunners: Map<object, object>;

  constructor(
    readonly image: Image,
    readonly setUp: SetUp,
    readonly directory: Directory,
  ) {
    this.#listing = listImage(image);
    this.#views = findViews(this.#listing.items.values());
    this.#forerunners = findForerunners(this.#listing.items.values(), (target) => this.#birthOf(target));
    for (const { name, part } of image.parts) if (part instanceof ObjectPart) this.#partNames.set(part.target, name);
  }

  describe(header: Header, around: Surroundings): { save: Save; originals: object[] } {
    const { image } = this;
    const { roots, items } = this.#listing;
    this.#nameChildren();
    for (const item of items.values()) if (!isData(item.kind) || this.#hasIdentity(item)) this.#refer(item.target);
    for (const item of items.values()) {
      const { target, kind, need, isCopied } = item;
      if (kind === 'opaque' && need !== 'weak') this.#noteRecipe(target);
      const isSpecial = hasClass(item) || isBare(item) || hasAccessors(item) || this.#forerunners.has(target);
      if (isSpecial && !isCopied) this.#refer(target);
    }
    for (const [view, [whole]] of this.#views) for (const target of [view, whole]) this.#refer(target);
    const versions = new Map(image.parts.map(({ name, part }) => [name, part.version ?? null]));
    const parts = [...roots]
      .sort(byName)
      .map(([name, saved]) => ({ name, version: versions.get(name) ?? null, saved: this.#pack(saved, 0) }));
    // Describing one reference may add others, which this loop then reaches.
    const references: SavedReference[] = [];
    for (const target of this.#indices.keys()) references.push(this.#describe(target));
    const spawns = [...this.#spawns.keys()].map(({ spawner, args, names }) => ({
      spawner,
      args: this.#packer.pack(args),
      size: names.length,
    }));
    const surroundings = around.map(([kind, data]) => ({ kind, data: this.#packer.pack(data) }));
    const { arrays } = this.#packer;
    const transforms =
      arrays.push(Float64Array.from(image.transforms.subarray(0, image.places.length * TRANSFORM_LENGTH))) - 1;
    const data = { ...header, setUp: this.setUp.describe(), surroundings, parts, spawns, references, transforms };
    return { save: { data, arrays, omissions: this.#listOmissions(references) }, originals: [...this.#indices.keys()] };
  }

  /** What play has put below a body or in a property, and no other process could find. */
  #listOmissions(references: readonly SavedReference[]): string[] {
    const { items } = this.#listing;
    return [...this.#indices].flatMap(([target, index]) => {
      const [reference, item] = [references[index], items.get(target)];
      if (!item || reference.need !== 'wanted' || !isUnfindable(reference)) return [];
      const parent = item.kind === 'node' ? this.image.placeOf(target as SceneNode)?.parent : null;
      if (parent) return !(parent instanceof Scene) && items.get(parent)?.need === 'required' ? labelOf(reference) : [];
      const holder = (pathTo(item, ({ kind }) => !isData(kind))[0] as Item | null)?.target;
      // What runs on a clock gets its frame from that.
      if (holder && 'clock' in holder) return [];
      return item.isLoose && holder && this.#birthOf(holder) ? labelOf(reference) : [];
    });
  }

  #birthOf(target: object): Contents | undefined {
    return this.setUp.birthOf(target) ?? this.directory.births.get(target);
  }

  /** Asks the parts how to make a handle that play has made, such as a joint, and likewise for those that it needs. */
  #noteRecipe(target: object): void {
    if (this.#recipes.has(target) || this.directory.names.has(target) || this.#membershipsOf(target).length > 0) return;
    for (const { name, part } of this.image.parts) {
      const recipe = part.handles?.describe(target, this.#isListed(target));
      if (!recipe) continue;
      this.#recipes.set(target, [name, recipe]);
      for (const owner of recipe.owners) if (owner && kindOf(owner) === 'opaque') this.#noteRecipe(owner);
      return;
    }
  }

  #isListed(target: object): boolean {
    return this.#listing.items.get(target)?.isListed === true;
  }

  #handleIds(target: object): Id[] {
    const [part, recipe] = this.#recipes.get(target) ?? [];
    if (part === undefined || !recipe) return [];
    // Data without an identity has been written in its place, and is no use as an owner.
    const isFound = (owner: object): boolean => !isData(kindOf(owner)) || this.#indices.has(owner);
    const owners = recipe.owners.map((owner) => (owner && isFound(owner) ? this.#refer(owner) : null));
    return [['handle', part, owners, this.#packer.pack(recipe.data), this.#isListed(target)]];
  }

  #refer(target: object): number {
    if (!this.#indices.has(target)) this.#indices.set(target, this.#indices.size);
    return this.#indices.get(target) as number;
  }

  #membershipsOf(target: object): Membership[] {
    const [ofSetUp, ofBirth] = [this.setUp.membershipsOf(target), this.directory.memberships.get(target)];
    // What a spawn was made with is found through it, whatever else held it at a level swap.
    const isLater = this.setUp.first !== this.setUp.latest && !this.setUp.first.memberships.has(target);
    return ofBirth && (ofSetUp.length === 0 || isLater) ? [ofBirth, ...ofSetUp] : ofSetUp;
  }

  #hasIdentity({ target, isCopied, isBehavior }: Item): boolean {
    return (
      !isCopied &&
      (isBehavior ||
        this.#partNames.has(target) ||
        this.directory.names.has(target) ||
        this.#membershipsOf(target).length > 0)
    );
  }

  #pack(value: unknown, depth: number): Json {
    const target = unwrap(value);
    if (target === undefined) return value instanceof WeakRef ? null : this.#packer.pack(value);
    if (target !== value) return [value instanceof Reference ? 'identity' : 'weak', this.#refer(target)];
    const item = this.#listing.items.get(target);
    // The numbers of a vector or a colour.
    if (!item) return this.#packer.pack(value);
    const { kind, contents, mentions } = item;
    if (this.#indices.has(target) || mentions > 1 || depth > DEEPEST_IN_PLACE || !IN_PLACE.includes(kind)) {
      return ['reference', this.#refer(target)];
    }
    const values = this.#packValues(contents as Contents, depth + 1);
    if (kind === 'typed') return values[0];
    if (kind === 'array' || kind === 'set') return [kind as Json].concat(values);
    const pairs = Array.from({ length: values.length / 2 }, (_, at) => [values[at * 2], values[at * 2 + 1]]);
    return kind === 'map' ? ['map', ...pairs.map((pair) => ['array', ...pair])] : Object.fromEntries(pairs);
  }

  #packValues({ values }: Contents, depth: number): Json[] {
    return Array.from(values, (value, at) => (at in values ? this.#pack(value, depth) : ['hole']));
  }

  #describe(target: object): SavedReference {
    const item = this.#listing.items.get(target);
    const { kind = kindOf(target), need = 'weak', contents } = item ?? {};
    const place = kind === 'node' ? this.image.placeOf(target as SceneNode) : undefined;
    if (item && kind === 'node' && !place) return { kind, need: 'wanted', ids: [['disposed']] };
    const reference: SavedReference = { kind, need, ids: item?.isCopied ? [] : this.#idsOf(target, kind) };
    if (kind === 'node') reference.name = this.#nameOf(target as SceneNode);
    const isOfClass = item !== undefined && !item.isCopied && hasClass(item);
    const hasCode =
      item !== undefined && kind === 'object' && (item.isBehavior || (!item.isCopied && hasAccessors(item)));
    if (item && kind !== 'node' && (!isData(kind) || item.isBehavior || hasCode || isOfClass))
      reference.name = this.#whereIs(item);
    if (kind === 'instance' || isOfClass) reference.type = this.directory.names.get(target.constructor);
    if (item && reference.ids.length === 0 && !reference.type && !isData(kind)) reference.ids = this.#implicitIds(item);
    reference.ids.push(...this.#handleIds(target));
    // Its functions could not be written, so it has to be found like one of them.
    if (hasCode && reference.ids.length === 0) return { ...reference, kind: 'opaque' };
    if (isOfClass && reference.ids.length === 0 && !reference.type) return { ...reference, kind: 'instance' };
    if (place) {
      const { node, parent, rank: order, visible } = place;
      const transform = this.image.indexOf(node) * TRANSFORM_LENGTH;
      reference.placement = { parent: parent && this.#refer(parent), order, transform, visible };
    }
    if (!contents || kind === 'opaque') return reference;
    reference.values = this.#packValues(contents, 0);
    if (contents.extras) reference.extras = contents.extras.map((value) => this.#pack(value, 0));
    if (isBare(item as Item)) reference.isBare = true;
    const [view, forerunner] = [this.#views.get(target), this.#forerunners.get(target)];
    if (view) reference.within = [this.#refer(view[0]), view[1]];
    if (forerunner) reference.like = this.#refer(forerunner);
    if (contents.state) reference.state = this.#pack(contents.state.saved, 0);
    const version = contents.layout.schema?.options.version ?? 1;
    if (version !== 1) reference.version = version;
    const removed = hasFields(kind) ? this.#removedFrom(contents) : [];
    if (removed.length > 0) reference.removed = removed;
    return reference;
  }

  #removedFrom({ target, values }: Contents): string[] {
    const birth = this.#birthOf(target);
    if (!birth || birth.values === values) return [];
    const keysOf = (list: readonly unknown[]): string[] => list.filter((_, at) => at % 2 === 0) as string[];
    const present = new Set(keysOf(values));
    return keysOf(birth.values).filter((key) => !present.has(key));
  }

  #nameOf(node: SceneNode): string {
    const values = this.image.find(node)?.values;
    return values?.[0] === 'name' ? (values[1] as string) : node.name;
  }

  #whereIs(item: Item): string {
    let steps = 0;
    const [owner, path] = pathTo(item, ({ kind }) => kind === 'node' || ++steps >= LONGEST_NAME);
    const start =
      typeof owner === 'string' ? owner : owner?.kind === 'node' ? `"${this.#nameOf(owner.target as SceneNode)}"` : '';
    const what = typeof item.target === 'function' ? 'a function' : 'an object';
    return owner === null ? what : `${what} at ${[start, ...path.map((key) => key.replace(/\/\d+$/, ''))].join('.')}`;
  }

  #idsOf(target: object, kind: Kind): Id[] {
    const { directory, setUp } = this;
    if (target === directory.scene) return [['scene']];
    const ids: Id[] = [];
    const [part, name] = [this.#partNames.get(target), directory.names.get(target)];
    if (part !== undefined) ids.push(['part', part]);
    if (name !== undefined) ids.push(['defined', name]);
    if (kind !== 'node') {
      for (const { owner, path } of ids.length === 0 ? this.#membershipsOf(target) : [])
        ids.push(typeof owner === 'string' ? ['part', owner, ...path] : ['member', this.#refer(owner), ...path]);
      return ids;
    }
    const node = target as SceneNode;
    const [number, stable, origin] = [setUp.numberOf(node), stableIdOf(node), directory.origins.get(node)];
    if (number !== undefined) ids.push(['setUp', number]);
    if (origin) {
      const [spawn, index] = origin;
      if (!this.#spawns.has(spawn)) this.#spawns.set(spawn, this.#spawns.size);
      ids.push(['spawn', this.#spawns.get(spawn) as number, index, spawn.names[index]]);
    } else if (stable !== null) ids.push(['stable', stable]);
    const [pool, parent, child] = [nodeState.poolOf(node), this.image.placeOf(node)?.parent, this.#childIds.get(node)];
    if (pool && !origin && this.#idsOf(pool, 'instance').length > 0) ids.push(['pooled', this.#refer(pool)]);
    if ((ids.length === 0 || setUp.isLate(node)) && parent && child) ids.push(['child', this.#refer(parent), ...child]);
    return ids;
  }

  /** Named scenery is found below its parent, and so is all that an ordinary pool makes with a node. */
  #nameChildren(): void {
    const { image, setUp, directory } = this;
    const families = new Map<SceneNode | null, Place[]>();
    for (const place of image.places) {
      if (!families.has(place.parent)) families.set(place.parent, []);
      families.get(place.parent)?.push(place);
    }
    const pooled = new Set(
      image.places.filter(({ node, pool }) => pool && !directory.origins.has(node)).map(({ node }) => node),
    );
    for (const parent of pooled) {
      const counts = new Map<string, number>();
      for (const { node } of families.get(parent)?.sort((one, another) => one.rank - another.rank) ?? []) {
        if (directory.origins.has(node) || nodeState.poolOf(node)) continue;
        const name = this.#nameOf(node);
        this.#childIds.set(node, [name, counts.get(name) ?? 0]);
        counts.set(name, (counts.get(name) ?? 0) + 1);
        pooled.add(node);
      }
    }
    const isScenery = (node: SceneNode): boolean =>
      nodeState.arrivalOf(node) <= setUp.image.arrivals && (!setUp.names.has(node) || setUp.isLate(node));
    for (const [parent, family] of families) {
      const named = family.filter(({ node }) => node.name !== '' && isScenery(node));
      if (!parent || named.length === 0) continue;
      const counts = new Map<string, number>();
      for (const child of parent.children)
        if (isScenery(child)) counts.set(child.name, (counts.get(child.name) ?? 0) + 1);
      for (const { node } of named) if ((counts.get(node.name) ?? 1) === 1) this.#childIds.set(node, [node.name]);
    }
  }

  /** For what nothing noted when it was made: a method, or what its holder's constructor makes for each instance. */
  #implicitIds(item: Item): Id[] {
    const { target, kind } = item;
    const [holder, path] = pathTo(item, (each) => !isData(each.kind) || each.isBehavior);
    if (kind === 'node' || kind === 'resource' || typeof holder !== 'object' || holder === null) return [];
    const owner = this.#refer(holder.target);
    const name = typeof target === 'function' ? target.name : null;
    const method = name === null ? undefined : [...methodsOf(holder.target)].find(([, each]) => each === target);
    if (method) return [['method', owner, method[0]]];
    const isNoted = this.setUp.birthOf(holder.target) || this.directory.births.has(holder.target);
    const isService =
      name === null && typeof target === 'object' && isStateless(target) && !(target instanceof NodePool);
    const isOwn = holder.kind === 'node' || isService || name === item.key || name?.startsWith('bound ');
    return !isNoted && isOwn ? [['member', owner, ...path]] : [];
  }
}
