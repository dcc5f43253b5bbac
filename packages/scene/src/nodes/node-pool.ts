import {
  describe,
  refuseArgument,
  requireInstance,
  requireInteger,
  requireOptions,
  TickworkError,
} from '@tickwork/core';
import { Disposable, release, retain } from '@tickwork/lifetime';
import { $lend, $make } from '../keys.js';
import { requireAlive } from '../require-alive.js';
import { findStepWatcher } from '../services/step-watchers.js';
import { SceneNode } from './scene-node.js';

/** What a {@link NodePool} is made with. */
export interface NodePoolOptions<T extends SceneNode> {
  /** For messages. */
  name?: string;
  /** The most idle nodes that it holds; any more that come back are freed. Default `Infinity`. */
  limit?: number;
  /** Readies a node for its next use, once it has come back and left its parent. */
  reset?: (node: T) => void;
}

type Standing = 'lent' | 'returning' | 'returned';

const makers = /* @__PURE__ */ new WeakMap<SceneNode, NodePool>();

/** The pool that made a node, if one did. Snapshots find pools through their nodes. */
export const poolOf = (node: SceneNode): NodePool | undefined => makers.get(node);

/**
 * Keeps nodes that are spawned often for their next use. It holds the idle ones only: a node that is out is freed like
 * any other when nothing holds it. The pool is counted too, so `level.keep(pool)` ties it to a level.
 */
export class NodePool<T extends SceneNode = SceneNode> extends Disposable {
  /** For messages. */
  name: string;
  /** The most idle nodes that it holds. */
  readonly limit: number;

  readonly #create: () => T;
  readonly #reset: ((node: T) => void) | undefined;
  /** Only `clear` shrinks the array, since growing it again would allocate. */
  readonly #idle: (T | null)[] = [];
  #idleCount = 0;
  readonly #standings = new WeakMap<SceneNode, Standing>();

  /** @param create Makes a new node each time, such as `() => model.instantiate()`. Keep what it uses held. */
  constructor(create: () => T, options: NodePoolOptions<T> = {}) {
    super();
    const call = 'new NodePool';
    if (typeof create !== 'function') refuseArgument(call, 'create', create, 'a function that makes a node');
    const { name = '', limit = Infinity, reset } = requireOptions(call, options, ['name', 'limit', 'reset']);
    if (reset !== undefined && typeof reset !== 'function') refuseArgument(call, 'reset', reset, 'a function');
    this.name = name;
    this.limit = limit === Infinity ? limit : requireInteger(call, 'limit', limit, 0);
    this.#create = create;
    this.#reset = reset;
  }

  /** How many nodes wait to be used. */
  get idleCount(): number {
    return this.#idleCount;
  }

  /** Takes an idle node, or makes one, and adds it to `parent`. With none, add or hold it before the next frame. */
  acquire(parent?: SceneNode): T {
    requireAlive('pool.acquire', this);
    if (parent !== undefined) {
      requireInstance('pool.acquire', 'parent', parent, SceneNode);
      requireAlive('pool.acquire', parent);
    }
    findStepWatcher()?.notePool(this as unknown as NodePool);
    const node = this.#takeIdle() ?? this[$make]('pool.acquire');
    this.#standings.set(node, 'lent');
    try {
      parent?.add(node);
    } finally {
      release(node);
    }
    return node;
  }

  /** Takes a node back, and removes it from its parent. A pool that is full or disposed lets the node be freed. */
  release(node: T): void {
    requireInstance('pool.release', 'node', node, SceneNode);
    const standing = this.#standings.get(node);
    // An `onExit` listener may release the node that is on its way back, or the one that is being disposed.
    if (standing === 'returning' || (standing === 'lent' && node.disposed)) return;
    if (standing !== 'lent') {
      const problem = standing ? 'is already back in' : 'does not come from';
      throw new TickworkError(
        'NOT_ACQUIRED',
        `pool.release: ${describe(node)} ${problem} ${describe(this)}. Release a node once for each acquire().`,
      );
    }
    findStepWatcher()?.notePool(this as unknown as NodePool);
    this.#standings.set(node, 'returning');
    retain(node);
    try {
      node.removeFromParent();
      this.#reset?.(node);
      const hasRoom = this.#idleCount < this.limit && !this.disposed;
      if (hasRoom && !node.disposed) this.#idle[this.#idleCount++] = retain(node);
    } finally {
      this.#standings.set(node, 'returned');
      release(node);
    }
  }

  /** Makes nodes until `count` are idle, so that none need be made in play. */
  prewarm(count: number): this {
    requireAlive('pool.prewarm', this);
    if (requireInteger('pool.prewarm', 'count', count, 0) > this.limit) {
      throw new RangeError(`pool.prewarm: count is ${count}. Pass at most the pool's limit, ${this.limit}.`);
    }
    for (let missing = count - this.#idleCount; missing > 0; missing--) {
      const node = this[$make]('pool.prewarm');
      this.#standings.set(node, 'lent');
      try {
        this.release(node);
      } finally {
        release(node);
      }
    }
    return this;
  }

  /** Lets go of the idle nodes. */
  clear(): this {
    for (let node = this.#takeIdle(); node !== null; node = this.#takeIdle()) release(node);
    this.#idle.length = 0;
    return this;
  }

  /** For snapshots: the idle nodes. */
  saveState(): T[] {
    return (this.#idle.slice(0, this.#idleCount) as T[]).filter((node) => !node.disposed);
  }

  /** For snapshots: makes these the idle nodes, without resetting them. Those that were idle count as lent. */
  loadState(idle: readonly (T | null)[]): void {
    const next = [...new Set(idle)].filter((node): node is T => node instanceof SceneNode && !node.disposed);
    if (this.disposed) return;
    for (const node of this.saveState()) this[$lend](node);
    for (const node of next) this.#standings.set(retain(node), 'returned');
    this.clear();
    for (const node of next) this.#idle[this.#idleCount++] = node;
  }

  /** @internal Lets a node that a restore has put back in use be released again. */
  [$lend](node: T): void {
    this.#standings.set(node, 'lent');
  }

  protected override onDispose(): void {
    this.clear();
  }

  /** The caller gets the pool's count. Nodes that were disposed directly are passed over. */
  #takeIdle(): T | null {
    while (this.#idleCount > 0) {
      const node = this.#idle[--this.#idleCount] as T;
      this.#idle[this.#idleCount] = null;
      if (!node.disposed) return node;
    }
    return null;
  }

  /** @internal The caller gets one count. */
  [$make](call: string): T {
    const node = this.#create();
    if (!(node instanceof SceneNode) || this.#standings.has(node)) {
      refuseArgument(call, 'what its create function made', node, 'a function that returns a new SceneNode each time');
    }
    makers.set(node, this as unknown as NodePool);
    return retain(node);
  }
}
