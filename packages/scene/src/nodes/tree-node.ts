import { $ensureHooks, $hooks, $link, $nextWithin, $rank, $unlink } from '../keys.js';
import { ChildList, MANY_CHILDREN } from './child-list.js';
import { NodeHooks } from './node-hooks.js';
import type { SceneNode } from './scene-node.js';
import { TransformNode } from './transform-node.js';

const NO_CHILDREN: readonly SceneNode[] = /* @__PURE__ */ Object.freeze([]);

/** The part of a {@link SceneNode} that links it to its parent and children, and walks and searches those links. */
export abstract class TreeNode extends TransformNode {
  // Siblings are a linked list, so that removing one among thousands takes constant time.
  #parent: SceneNode | null = null;
  #firstChild: SceneNode | null = null;
  #lastChild: SceneNode | null = null;
  #nextSibling: SceneNode | null = null;
  #previousSibling: SceneNode | null = null;
  #rank = 0;

  /** The node that holds this one. */
  override get parent(): SceneNode | null {
    return this.#parent;
  }

  /** The children in order of adding. It is a snapshot, so a loop over it may add and remove. */
  get children(): readonly SceneNode[] {
    if (this.#firstChild === null) return NO_CHILDREN;
    const hooks = this[$ensureHooks]();
    hooks.children ??= hooks.childList?.view(this as TreeNode as SceneNode) ?? null;
    if (hooks.children === null) {
      const children: SceneNode[] = [];
      for (let child: SceneNode | null = this.#firstChild; child !== null; child = child.#nextSibling)
        children.push(child);
      hooks.children = children;
      if (children.length >= MANY_CHILDREN) hooks.childList ??= new ChildList();
    }
    return hooks.children;
  }

  /** With {@link nextSibling}, a way through the children that never allocates. */
  get firstChild(): SceneNode | null {
    return this.#firstChild;
  }

  /** The next child of the same parent. */
  get nextSibling(): SceneNode | null {
    return this.#nextSibling;
  }

  /** Calls `visit` on this node and its descendants, parents first. `visit` may edit the hierarchy. */
  traverse(visit: (node: SceneNode) => void): void {
    for (const node of this.findAll(() => true)) if (!node.disposed) visit(node);
  }

  /** The first of this node and its descendants that has a name, or passes a test; null if there is none. */
  find<T extends SceneNode>(test: (node: SceneNode) => node is T): T | null;
  find(nameOrTest: string | ((node: SceneNode) => boolean)): SceneNode | null;
  find(nameOrTest: string | ((node: SceneNode) => boolean)): SceneNode | null {
    let node: SceneNode | null = this as TreeNode as SceneNode;
    while (node !== null && !matches(node, nameOrTest)) node = node[$nextWithin](this);
    return node;
  }

  /** Like {@link find}, for every match. */
  findAll<T extends SceneNode>(test: (node: SceneNode) => node is T): T[];
  findAll(nameOrTest: string | ((node: SceneNode) => boolean)): SceneNode[];
  findAll(nameOrTest: string | ((node: SceneNode) => boolean)): SceneNode[] {
    const found: SceneNode[] = [];
    for (let node: SceneNode | null = this as TreeNode as SceneNode; node !== null; node = node[$nextWithin](this)) {
      if (matches(node, nameOrTest)) found.push(node);
    }
    return found;
  }

  /** @internal */
  [$ensureHooks](): NodeHooks {
    this[$hooks] ??= new NodeHooks(this as TreeNode as SceneNode);
    return this[$hooks];
  }

  /** @internal A number that rises along the siblings, so that a few can be put in order without passing the rest. */
  get [$rank](): number {
    const hooks = this.#parent?.[$hooks];
    if (hooks?.hasStaleRanks) {
      hooks.hasStaleRanks = false;
      let rank = 0;
      for (let node = (this.#parent as SceneNode).#firstChild; node; node = node.#nextSibling) node.#rank = rank++;
    }
    return this.#rank;
  }

  /** @internal The node after this one in a parents-first walk of `root`'s subtree. */
  [$nextWithin](root: TreeNode): SceneNode | null {
    if (this.#firstChild !== null) return this.#firstChild;
    let node: SceneNode | null = this as TreeNode as SceneNode;
    while (node !== null && node !== root && node.#nextSibling === null) node = node.#parent;
    return node === null || node === root ? null : node.#nextSibling;
  }

  /** @internal Joins `parent`'s children before `next`, or last. */
  protected [$link](this: SceneNode, parent: SceneNode, next: SceneNode | null): void {
    const previous = next === null ? parent.#lastChild : next.#previousSibling;
    this.#parent = parent;
    this.#previousSibling = previous;
    this.#nextSibling = next;
    if (previous === null) parent.#firstChild = this;
    else previous.#nextSibling = this;
    if (parent[$hooks] !== null) parent[$hooks].children = null;
    if (next === null) {
      parent.#lastChild = this;
      this.#rank = previous === null ? 0 : previous.#rank + 1;
      parent[$hooks]?.childList?.add(this);
      return;
    }
    next.#previousSibling = this;
    this.#rank = next.#rank - 1;
    if (previous !== null && previous.#rank >= this.#rank) parent[$ensureHooks]().hasStaleRanks = true;
    // The index can only be appended to.
    if (parent[$hooks] !== null) parent[$hooks].childList = null;
  }

  /** @internal Leaves its parent's children. */
  protected [$unlink](this: SceneNode): void {
    const parent = this.#parent as SceneNode;
    if (this.#previousSibling === null) parent.#firstChild = this.#nextSibling;
    else this.#previousSibling.#nextSibling = this.#nextSibling;
    if (this.#nextSibling === null) parent.#lastChild = this.#previousSibling;
    else this.#nextSibling.#previousSibling = this.#previousSibling;
    if (parent[$hooks] !== null) parent[$hooks].children = null;
    if (parent[$hooks]?.childList?.remove(this)) parent[$hooks].childList = null;
    this.#parent = this.#nextSibling = this.#previousSibling = null;
  }
}

function matches(node: SceneNode, nameOrTest: string | ((node: SceneNode) => boolean)): boolean {
  return typeof nameOrTest === 'string' ? node.name === nameOrTest : nameOrTest(node);
}
