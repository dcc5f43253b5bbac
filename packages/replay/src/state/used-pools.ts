// A pool that fixed steps use, though no state refers to it or its nodes. It may be the game's, or only one of sparks that
// the frame takes back. So a restore sets its idle nodes as they were, and takes no node that is still in use.
import { type NodePool, nodeState, type SceneNode } from '@tickwork/scene';
import { type Contents, readContents, writeContents } from './contents.js';
import { TRANSFORM_LENGTH } from './placement.js';

interface IdleNode {
  readonly node: SceneNode;
  readonly fields: Contents;
  readonly userData: Contents | null;
  readonly transform: Float64Array;
  readonly visible: boolean;
}

/** The idle nodes of each pool at one moment. */
export type IdleNodes = ReadonlyMap<NodePool, readonly IdleNode[]>;

const NONE: IdleNodes = new Map();
const transform = /* @__PURE__ */ new Float64Array(TRANSFORM_LENGTH);

export class UsedPools {
  readonly #pools = new Set<WeakRef<NodePool>>();
  /** As each was when a step first used it, and so in all snapshots before. */
  readonly #unused = new WeakMap<NodePool, readonly IdleNode[]>();
  readonly #lastRead = new WeakMap<SceneNode, IdleNode>();

  note(pool: NodePool): void {
    if (this.#unused.has(pool)) return;
    this.#list();
    this.#unused.set(pool, this.#read(pool));
    this.#pools.add(new WeakRef(pool));
  }

  capture(isState: (pool: NodePool) => boolean): IdleNodes {
    if (this.#pools.size === 0) return NONE;
    return new Map(this.#list().flatMap((pool) => (isState(pool) ? [] : [[pool, this.#read(pool)] as const])));
  }

  /** Comes before a restore, and returns what follows it. `isState` tells what that restore sees to itself. */
  prepareRestore(saved: IdleNodes, isState: (target: object) => boolean): () => void {
    const pools = this.#list().filter((pool) => !isState(pool));
    const plans = pools.map((pool) => {
      const idle = saved.get(pool) ?? (this.#unused.get(pool) as readonly IdleNode[]);
      const free = new Set(pool.saveState());
      // One that the restore takes out of the scene is free again too.
      return { pool, idle: idle.filter(({ node }) => free.has(node) || node.inScene) };
    });
    return () => {
      for (const { pool, idle } of plans) {
        const back = idle.filter(({ node }) => !node.disposed && node.parent === null && !isState(node));
        for (const { node, fields, userData, transform, visible } of back) {
          if (userData) writeContents(userData);
          writeContents(fields);
          nodeState.writeTransform(node, transform, 0);
          node.visible = visible;
        }
        pool.loadState(back.map(({ node }) => node));
      }
    };
  }

  #list(): NodePool[] {
    for (const weak of this.#pools) if (weak.deref()?.disposed !== false) this.#pools.delete(weak);
    return [...this.#pools].map((weak) => weak.deref() as NodePool);
  }

  #read(pool: NodePool): IdleNode[] {
    return pool.saveState().map((node) => {
      const last = this.#lastRead.get(node);
      const data = nodeState.peekUserData(node);
      const fields = readContents(node, last?.fields, false);
      const userData = data && readContents(data, last?.userData?.target === data ? last.userData : null);
      nodeState.readTransform(node, transform, 0);
      const isSame = last?.fields === fields && last.userData === userData && last.visible === node.visible;
      if (isSame && last.transform.every((value, at) => Object.is(value, transform[at]))) return last;
      const idle = { node, fields, userData, transform: transform.slice(), visible: node.visible };
      this.#lastRead.set(node, idle);
      return idle;
    });
  }
}
