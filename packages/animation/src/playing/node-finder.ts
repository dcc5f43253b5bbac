import { SceneNode } from '@tickwork/scene';
import type { Curve } from '../clips/curve.js';
import { nodeNameOf } from '../clips/track.js';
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

  /** The node of each curve: null where `targets` says that there is none, and undefined where none is found. */
  find(curves: readonly Curve[]): (SceneNode | null | undefined)[] {
    const nodes = curves.map(({ node }) => this.#findKnown(node));
    if (nodes.includes(undefined)) this.#findNamed(curves, nodes);
    return nodes;
  }

  #findKnown(target: Curve['node']): SceneNode | null | undefined {
    const known = typeof target === 'string' ? undefined : this.targets.get(target);
    if (known !== undefined) return known?.disposed ? null : known;
    if (target instanceof SceneNode && this.#contains(target)) return target;
    const node = this.#index?.get(nodeNameOf(target));
    return node?.name === nodeNameOf(target) && node.name !== '' && this.#contains(node) ? node : undefined;
  }

  #findNamed(curves: readonly Curve[], nodes: (SceneNode | null | undefined)[]): void {
    const missing = curves.filter(({ index, node }) => nodes[index] === undefined && nodeNameOf(node) !== '');
    if (missing.length === 0) return;
    const found = this.#search(new Set(missing.map(({ node }) => nodeNameOf(node))));
    for (const { index, node } of missing) nodes[index] = found.get(nodeNameOf(node));
    if (++this.#searches === SEARCHES_BEFORE_INDEXING) this.#index = this.#search(null);
  }

  #contains(node: SceneNode): boolean {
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
