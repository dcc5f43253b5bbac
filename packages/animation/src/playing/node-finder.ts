import type { SceneNode } from '@tickwork/scene';
import type { TargetMap } from './binding.js';

/** More searches than this between two frames are worth an index, as when each object of a level has its own clip. */
const SEARCHES_BEFORE_INDEXING = 16;

/** Finds a player's nodes by name: the first in `targets`, since what hangs from a bone may have the same names, or else the first. */
export class NodeFinder {
  readonly root: SceneNode;
  readonly targets: TargetMap;

  #searches = 0;
  #index: Map<string, SceneNode> | null = null;

  constructor(root: SceneNode, targets: TargetMap) {
    this.root = root;
    this.targets = targets;
  }

  /** Nodes come and go unannounced, so an index lasts only until the player next advances. */
  forget(): void {
    this.#searches = 0;
    this.#index = null;
  }

  /** Has a node for each of the names that there is one of. */
  find(names: ReadonlySet<string>): ReadonlyMap<string, SceneNode> {
    if (++this.#searches <= SEARCHES_BEFORE_INDEXING) return this.#search(names);
    this.#index ??= this.#search(null);
    for (const name of names) {
      const node = this.#index.get(name);
      if (node?.name !== name || !this.contains(node)) return this.#search(names);
    }
    return this.#index;
  }

  contains(node: SceneNode): boolean {
    let link: SceneNode | null = node;
    while (link !== null && link !== this.root) link = link.parent;
    return link !== null;
  }

  /** @param names Null for all. */
  #search(names: ReadonlySet<string> | null): Map<string, SceneNode> {
    const found = new Map<string, SceneNode>();
    // A walk ends at the last name, since the root may be a whole level.
    const take = (node: SceneNode): boolean => {
      if ((names?.has(node.name) ?? true) && !found.has(node.name)) found.set(node.name, node);
      return found.size === names?.size;
    };
    const own = new Set(this.targets.values());
    if (own.size > 0) this.root.find((node) => own.has(node) && take(node));
    if (found.size !== names?.size) this.root.find(take);
    return found;
  }
}
