import { SceneNode } from '@tickwork/scene';

/** Where a node was. Other nodes are named by their index among the snapshot's references. */
export interface Placement {
  parent: number | null;
  /** Its place among its parent's children. */
  order: number;
  /** Where its position, rotation and scale begin among the snapshot's transforms. */
  transform: number;
  visible: boolean;
  /** Nothing counted it, so it was its maker's to dispose. */
  isUnheld: boolean;
}

export const TRANSFORM_LENGTH = 10;

export interface PlacedNode {
  node: SceneNode;
  parent: SceneNode | null;
  placement: Placement;
}

/** Moves a child to the end by way of a node beside it, which sends neither `onExit` nor `onEnter`. */
function moveToEnd(parent: SceneNode, children: readonly SceneNode[]): void {
  const detour = parent.add(new SceneNode());
  for (const child of children) parent.add(detour.add(child));
  detour.removeFromParent().dispose();
}

/** Puts nodes back under their parents, in their order, with their transforms. A listener's throw goes to `attempt`. */
export function placeNodes(
  placed: readonly PlacedNode[],
  transforms: Float64Array,
  attempt: (work: () => void) => void,
): void {
  const families = new Map<SceneNode | null, PlacedNode[]>();
  for (const entry of placed) {
    if (!families.has(entry.parent)) families.set(entry.parent, []);
    families.get(entry.parent)?.push(entry);
  }
  const setTransform = ({ node, placement }: PlacedNode): void => {
    const values = transforms.subarray(placement.transform, placement.transform + TRANSFORM_LENGTH);
    node.visible = placement.visible;
    attempt(() => node.setScale(values[7], values[8], values[9]));
    attempt(() => node.setRotation(values[3], values[4], values[5], values[6]));
    attempt(() => node.setPosition(values[0], values[1], values[2]));
  };

  // Parents first, so that no node is ever asked to hold its own ancestor.
  const inOrder = families.get(null) ?? [];
  for (const { node } of inOrder) attempt(() => node.removeFromParent());
  for (const { node: parent } of inOrder) {
    const family = families.get(parent)?.sort((one, another) => one.placement.order - another.placement.order) ?? [];
    // A damaged file may list a node twice, and so below itself.
    families.delete(parent);
    const children = family.map(({ node }) => node);
    for (const entry of family) {
      inOrder.push(entry);
      if (entry.node.parent === parent) continue;
      // Before as well as after, so that `onEnter` finds it in its place.
      setTransform(entry);
      attempt(() => parent.add(entry.node));
    }
    let inPlace = 0;
    for (const child of parent.children) if (child === children[inPlace]) inPlace++;
    if (inPlace < children.length) attempt(() => moveToEnd(parent, children.slice(inPlace)));
  }
  for (const entry of inOrder) if (!entry.node.disposed) setTransform(entry);
}
