import { DestroyScope, describe, requireInstance, requireOptions, Signal, TickworkError } from '@tickwork/core';
import { hold, type IDisposable, release, retain } from '@tickwork/lifetime';
import { DisposalSignal } from '../disposal-signal.js';
import {
  $arrival,
  $ensureHooks,
  $hooks,
  $link,
  $markChanged,
  $nextWithin,
  $relocate,
  $setScene,
  $slot,
  $transforms,
  $unlink,
} from '../keys.js';
import { type Bounds, createBounds } from '../math/bounds.js';
import { requireAlive } from '../require-alive.js';
import { copyOrigins } from '../schema/origin.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { findStepWatcher } from '../services/step-watchers.js';
import { openDetachedPage } from '../transforms/transform-page.js';
import { computeWorldBounds } from '../transforms/world-bounds.js';
import { rebaseTransform } from '../transforms/world-matrix.js';
import { arrivals } from './arrivals.js';
import { BuiltCopies } from './built-copies.js';
import { announceMembership, type NodeHooks } from './node-hooks.js';
import { NODE_PROPERTIES } from './node-properties.js';
import type { Scene } from './scene.js';
import { TreeNode } from './tree-node.js';

/** What every kind of node can be made with. */
export interface SceneNodeOptions {
  /** For `find`, and for messages. */
  name?: string;
}

const VISIBLE = 1;
const SHOWN = 2;

/**
 * A place in a hierarchy. A parent holds its children, so a subtree that is removed is freed at the start of the next
 * frame, with all that only it used, unless something else holds it. Nothing here recurses, so depth has no limit.
 */
export class SceneNode extends TreeNode {
  /** The class's properties. A subclass that has more declares its own. */
  static readonly schema: Schema = defineSchema(this, 'SceneNode', NODE_PROPERTIES);

  #scene: Scene | null = null;
  #arrival = 0;
  /** {@link VISIBLE} and {@link SHOWN}, in one field since every node pays for each. */
  #flags = VISIBLE;
  // Not started at 1: V8 would then box the field of every node once any mask outgrew a small integer.
  #layers: number;

  constructor(options?: SceneNodeOptions) {
    super();
    this.#layers = 1;
    if (options !== undefined) this.name = requireOptions(`new ${new.target.name}`, options).name ?? '';
  }

  /** The scene at the root of this node's hierarchy, if there is one. */
  get scene(): Scene | null {
    return this.#scene;
  }

  /** Whether the node is in a scene. It changes at once; only memory waits for the next frame. */
  get inScene(): boolean {
    return this.#scene !== null;
  }

  /** False hides the node and its descendants from drawing and picking, and turns their lights off. */
  get visible(): boolean {
    return this.#has(VISIBLE);
  }
  set visible(visible: boolean) {
    if (visible === this.#has(VISIBLE)) return;
    this.#setFlag(VISIBLE, Boolean(visible));
    this.#refreshShown();
  }

  /** Whether the node is in a scene, and it and all its ancestors are visible. */
  get shown(): boolean {
    return this.#has(SHOWN);
  }

  /** A mask of 32 layers; by default 1. A viewport sees nodes that share a layer with it. Children have their own. */
  get layers(): number {
    return this.#layers;
  }
  set layers(layers: number) {
    this.#layers = NODE_PROPERTIES.layers.check(layers) >>> 0;
    this[$markChanged]();
    this.onPlaced?.();
  }

  /**
   * What a shader passes to `placeAtNode` to draw at this node; -1 outside a scene. It lasts until the node leaves the
   * scene. Blended meshes of equal order and distance are drawn from the lowest index up.
   */
  get transformIndex(): number {
    return this.#scene === null ? -1 : this[$slot];
  }

  /** The box around what this node itself draws, in its own space; null if it draws nothing. */
  get localBounds(): Readonly<Bounds> | null {
    return null;
  }

  /** Yours to use. A clone gets a shallow copy. */
  get userData(): Record<string, unknown> {
    const hooks = this[$ensureHooks]();
    hooks.userData ??= {};
    return hooks.userData;
  }

  /** Destroyed with the node. */
  get scope(): DestroyScope {
    const hooks = this[$ensureHooks]();
    hooks.scope ??= new DestroyScope();
    if (this.disposed) hooks.scope.destroy();
    return hooks.scope;
  }

  /** Sent when the node has entered a scene, on its own or with an ancestor. */
  get onEnter(): Signal<[node: SceneNode]> {
    return this.#signal('onEnter');
  }

  /** Sent when the node has left its scene. Moving within a scene sends neither this nor `onEnter`. */
  get onExit(): Signal<[node: SceneNode]> {
    return this.#signal('onExit');
  }

  /** Sent after each write to this node's own transform, and when it is added to another parent. */
  get onTransform(): Signal<[node: SceneNode]> {
    return this.#signal('onTransform');
  }

  /** Sent once, when the node is disposed. */
  get onDisposed(): Signal<[node: SceneNode]> {
    const hooks = this[$ensureHooks]();
    hooks.onDisposed ??= new DisposalSignal();
    return hooks.onDisposed;
  }

  /** Makes `child` the last child, taking it from any other parent, and returns it. Its local transform stays. */
  add<T extends SceneNode>(child: T): T {
    prepareToAdopt('add', this, child);
    return this.#insert(child, null);
  }

  /** Like {@link add}, but puts `child` just before the child `next`. With null it goes last. */
  insertBefore<T extends SceneNode>(child: T, next: SceneNode | null): T {
    prepareToAdopt('insertBefore', this, child);
    if (next !== null) requireInstance('insertBefore', 'next', next, SceneNode);
    if (next !== null && next.parent !== this) {
      const problem = `${describe(next)} is no child of ${describe(this)}`;
      throw new TickworkError('INVALID_HIERARCHY', `insertBefore: ${problem}. Pass one that is, or null.`);
    }
    return this.#insert(child, next === child ? child.nextSibling : next);
  }

  #insert<T extends SceneNode>(child: T, next: SceneNode | null): T {
    const formerParent = child.parent;
    if (formerParent === null) retain(child);
    else child[$unlink]();

    child[$link](this, next);
    if (formerParent === this) {
      child.#announcePlacement();
      return child;
    }

    child[$hooks]?.pose?.store.teleport(child);
    try {
      if (child.#scene !== this.#scene) {
        child[$setScene](this.#scene);
      } else if (this.#scene !== null) {
        this.#scene[$transforms].setParent(child[$slot], this[$slot]);
        child.#refreshShown();
        child.#announcePlacement();
      }
    } finally {
      child[$hooks]?.onTransform?.dispatchToAll(child);
    }
    return child;
  }

  /** Like {@link add}, but the child stays where it is in the world, as far as that needs no shear. */
  attach<T extends SceneNode>(child: T): T {
    prepareToAdopt('attach', this, child);
    // The transform comes first, so that listeners find the child at its place.
    if (child.parent !== this && !rebaseTransform(child, this)) {
      throw new TickworkError(
        'INVALID_HIERARCHY',
        `attach: ${describe(this)} has a world scale of 0. Use add instead.`,
      );
    }
    return this.add(child);
  }

  /** Lets go of a child. Returns whether it was one. */
  remove(child: SceneNode): boolean {
    requireInstance('remove', 'child', child, SceneNode);
    if (child.parent !== this) return false;
    child[$unlink]();
    release(child);
    if (child.#scene !== null) child[$setScene](null);
    else child[$hooks]?.pose?.store.teleport(child);
    return true;
  }

  /** Leaves the parent, if there is one. */
  removeFromParent(): this {
    this.parent?.remove(this);
    return this;
  }

  /** Lets go of every child. */
  removeChildren(): this {
    const failures: unknown[] = [];
    for (const child of this.children) {
      try {
        this.remove(child);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
    return this;
  }

  /** Holds a resource until this node is disposed, and returns it. */
  keep<T extends IDisposable>(resource: T): T {
    hold(this.scope, resource);
    return resource;
  }

  /** Fills `out` with the world box around every mesh in this subtree, hidden ones too. */
  getWorldBounds(out: Bounds = createBounds()): Bounds {
    return computeWorldBounds(this, out);
  }

  /** Copies this subtree. Copies share primitives and materials, and have no listeners and nothing kept. */
  clone(): this {
    requireAlive('clone', this);
    const copies = new Map<SceneNode, SceneNode>();
    let built: BuiltCopies | undefined;
    try {
      for (let node: SceneNode | null = this; node !== null; node = node[$nextWithin](this)) {
        const parent = copies.get(node.parent as SceneNode);
        const copy = (built?.spare.size && built.take(node, parent)) || node.createCopy();
        if (copy.firstChild !== null) {
          built ??= new BuiltCopies();
          built.note(node, copy);
        }
        parent?.add(copy);
        copies.set(node, copy);
      }
      for (const node of built?.spare ?? []) node.removeFromParent();
      const toCopy = (target: object): object => copies.get(target as SceneNode) ?? target;
      for (const [node, copy] of copies) (node.constructor as typeof SceneNode).schema.copy(node, copy, toCopy);
      for (const [node, copy] of copies) copy.finishCopy(node, copies);
      copyOrigins(copies);
    } catch (error) {
      copies.get(this)?.dispose();
      throw error;
    }
    return copies.get(this) as this;
  }

  /** Makes a new node of the same kind for {@link clone}, which then writes its properties. */
  protected createCopy(): SceneNode {
    return (this.constructor as typeof SceneNode).schema.constructLike(this, SceneNode.schema) as SceneNode;
  }

  /** Runs on each copy once {@link clone} has made them all. Override it for state that is no property. */
  protected finishCopy(_original: SceneNode, _copies: ReadonlyMap<SceneNode, SceneNode>): void {}

  /**
   * For a subclass that follows where it is: runs when its scene, `shown` or `layers` changes, and when it or an ancestor
   * is added again within a scene. Parents come first. It must not throw or edit the hierarchy.
   */
  protected onPlaced?(): void;

  /** A subclass that overrides this calls it last. */
  protected override onDispose(): void {
    if (this[$hooks] === null && this.firstChild === null) {
      this.#leaveForGood();
      return;
    }
    // Listeners may throw; a scope runs every part regardless, last first.
    const teardown = new DestroyScope();
    teardown.track(() => {
      this[$hooks]?.pose?.store.untrack(this);
      this[$hooks]?.onDisposed?.finish(this);
    });
    teardown.track(() => this.removeChildren());
    teardown.track(() => this[$hooks]?.scope?.destroy());
    teardown.track(() => this.#leaveForGood());
    teardown.destroy();
  }

  /** @internal What `arrivals.count` became when the node last entered a scene. */
  get [$arrival](): number {
    return this.#arrival;
  }

  /** @internal Tells renderers to look at this node again. */
  [$markChanged](): void {
    this.#scene?.[$transforms].markChanged(this[$slot]);
  }

  /** @internal Moves this subtree's transforms to another scene's store, or to none, and then tells listeners. */
  protected [$setScene](scene: Scene | null): void {
    const formerStore = this.#scene?.[$transforms];
    let listening: NodeHooks[] | null = null;
    if (scene !== null) arrivals.count++;
    for (let node: SceneNode | null = this; node !== null; node = node[$nextWithin](this)) {
      node.#scene?.[$transforms].free(node[$slot]);
      const page = scene === null ? openDetachedPage() : scene[$transforms].page;
      node[$relocate](page, scene === null ? page.end++ : scene[$transforms].allocate(node));
      node.#scene = scene;
      node.#arrival = arrivals.count;
      node.#setFlag(SHOWN, node.#deservesShowing());
      node.onPlaced?.();
      if (!node[$hooks]?.noteScene()) continue;
      listening ??= [];
      listening.push(node[$hooks]);
    }
    formerStore?.trim();
    if (listening !== null) announceMembership(listening);
  }

  #leaveForGood(): void {
    if (this.parent !== null) this[$unlink]();
    if (this.#scene !== null) this[$setScene](null);
    // An ancestor's `onExit` listener may be disposing this node before its own turn has come.
    else if (this[$hooks] !== null) announceMembership([this[$hooks]]);
  }

  #has(flag: number): boolean {
    return (this.#flags & flag) !== 0;
  }

  #setFlag(flag: number, isSet: boolean): void {
    this.#flags = isSet ? this.#flags | flag : this.#flags & ~flag;
  }

  #deservesShowing(): boolean {
    return this.#has(VISIBLE) && this.#scene !== null && (this.parent === null || this.parent.#has(SHOWN));
  }

  #refreshShown(): void {
    if (this.#has(SHOWN) === this.#deservesShowing()) return;
    for (let node: SceneNode | null = this; node !== null; node = node[$nextWithin](this)) {
      node.#setFlag(SHOWN, node.#deservesShowing());
      node[$markChanged]();
      node.onPlaced?.();
    }
  }

  #announcePlacement(): void {
    if (this.#scene === null) return;
    for (let node: SceneNode | null = this; node !== null; node = node[$nextWithin](this)) node.onPlaced?.();
  }

  #signal(name: 'onEnter' | 'onExit' | 'onTransform'): Signal<[node: SceneNode]> {
    const hooks = this[$ensureHooks]();
    hooks[name] ??= new Signal();
    return hooks[name];
  }
}

/** Throws unless `parent` may hold `child`, and tells what takes snapshots of the move. */
function prepareToAdopt(call: string, parent: SceneNode, child: SceneNode): void {
  requireInstance(call, 'child', child, SceneNode);
  requireAlive(call, parent);
  // Counting a disposed node throws, and says where it was released.
  if (child.disposed) retain(child);
  // An ancestor n levels up has more than n nodes, so the walk up need be no longer than one through the child's.
  let ancestor: SceneNode | null = parent;
  for (let node = child.firstChild; node && ancestor && ancestor !== child; node = node[$nextWithin](child)) {
    ancestor = ancestor.parent;
  }
  if (ancestor === child || child.scene === child) {
    const cause = ancestor === child ? 'it would be its own ancestor' : 'a Scene is always a root';
    throw new TickworkError(
      'INVALID_HIERARCHY',
      `${call}: ${describe(parent)} cannot hold ${describe(child)}: ${cause}.`,
    );
  }
  if (child.inScene) findStepWatcher()?.noteMove(child, parent);
}
