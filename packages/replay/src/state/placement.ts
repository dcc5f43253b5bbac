import { type NodePool, nodeState, type SceneNode } from '@tickwork/scene';

/** Where a node was. It never changes, so snapshots share it until the node is moved in the hierarchy. */
export interface Place {
  readonly node: SceneNode;
  readonly parent: SceneNode | null;
  /** The sibling after it, which may be scenery. Undefined if that is not known. */
  readonly next: SceneNode | null | undefined;
  /** Puts siblings in order. */
  readonly rank: number;
  readonly visible: boolean;
  /** The snapshot does not hold it, and can do without it. */
  readonly isWeak: boolean;
  readonly pool: NodePool | undefined;
}

export const TRANSFORM_LENGTH = 10;

/** Runs work that may throw, so that a restore can go on. */
export type Attempt = (work: () => void) => void;

/** Puts nodes back under their parents, in their order, with their transforms. A listener's throw goes to `attempt`. */
export function placeNodes(places: readonly Place[], transforms: Float64Array, attempt: Attempt): void {
  const setLocal = (index: number): void => {
    const { node, visible } = places[index];
    if (node.disposed) return;
    node.visible = visible;
    nodeState.writeTransform(node, transforms, index * TRANSFORM_LENGTH);
  };
  const isLinked = ({ node, parent, next, rank }: Place): boolean =>
    node.disposed ||
    (node.parent === parent && (parent === null || (node.nextSibling === next && nodeState.rankOf(node) === rank)));
  if (!places.every(isLinked)) relink(places, (index) => attempt(() => setLocal(index)), attempt);
  attemptEach(places.length, setLocal, attempt);
}

/** Like an `attempt` for each index, without a closure for each. */
export function attemptEach(count: number, work: (index: number) => void, attempt: Attempt): void {
  let index = 0;
  const run = (): void => {
    while (index < count) work(index++);
  };
  while (index < count) attempt(run);
}

function relink(places: readonly Place[], setLocal: (index: number) => void, attempt: Attempt): void {
  const families = new Map<SceneNode | null, number[]>();
  places.forEach(({ node, parent }, index) => {
    if (node.disposed) return;
    if (!families.has(parent)) families.set(parent, []);
    families.get(parent)?.push(index);
  });

  // Parents first, so that no node is ever asked to hold its own ancestor.
  const inOrder = families.get(null) ?? [];
  for (const index of inOrder) attempt(() => places[index].node.removeFromParent());
  for (const at of inOrder) {
    const parent = places[at].node;
    const family = families.get(parent)?.sort((one, another) => places[one].rank - places[another].rank);
    if (!family) continue;
    families.delete(parent);
    for (const index of family) inOrder.push(index);
    const anchors = findAnchors(
      parent,
      family.map((index) => places[index]),
    );
    family.forEach((index, order) => {
      const anchor = anchors[order];
      if (anchor === undefined) return;
      // Before as well as after, so that `onEnter` finds it in its place.
      setLocal(index);
      attempt(() => parent.insertBefore(places[index].node, anchor?.parent === parent ? anchor : null));
    });
  }
}

/**
 * For each of a parent's nodes, in their order, the child before which it must be put, or undefined if it may stay. It
 * never passes the other children. Anchors are children that stay, so the nodes can enter first to last.
 */
function findAnchors(parent: SceneNode, family: readonly Place[]): (SceneNode | null | undefined)[] {
  const anchors = new Array<SceneNode | null | undefined>(family.length);
  const members = new Set(family.map(({ node }) => node));
  let anchor: SceneNode | null = null;
  for (let order = family.length - 1; order >= 0; order--) {
    const { node, next, rank } = family[order];
    const isBeforeAnchor = (child: SceneNode): boolean =>
      child.parent === parent && (anchor === null || nodeState.rankOf(child) < nodeState.rankOf(anchor));
    if (next && !members.has(next) && isBeforeAnchor(next)) anchor = next;
    // One whose rank has changed was moved. It is put back, or all that were before it would have to follow it.
    const isUnmoved = next === undefined || nodeState.rankOf(node) === rank || node.nextSibling === anchor;
    if (isBeforeAnchor(node) && isUnmoved) anchor = node;
    else anchors[order] = anchor;
  }
  return anchors;
}
