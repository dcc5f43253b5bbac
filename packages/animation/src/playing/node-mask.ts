import { describe, requireBetween, requireInstance, TickworkError } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';

/**
 * The nodes that a layer moves, by name. Each name takes in all that hangs from that node. With numbers, from 0 to 1,
 * the nearest named ancestor counts: `{ spine: 1, head: 0 }` is the upper body without the head.
 */
export type NodeMask = string | readonly string[] | Readonly<Record<string, number>>;

export type MaskWeights = ReadonlyMap<string, number>;

/** Checks a mask against the nodes below `root`. */
export function readMask(call: string, mask: NodeMask, root: SceneNode): MaskWeights {
  const list = typeof mask === 'string' ? [mask] : mask;
  requireInstance(call, 'mask', list, Object);
  const weights = new Map<string, number>(Array.isArray(list) ? list.map((name) => [name, 1]) : Object.entries(list));
  for (const [name, weight] of weights) {
    if (typeof name !== 'string' || root.find(name) === null) {
      throw new TickworkError(
        'UNKNOWN_NODE',
        `${call}: the mask names "${name}", but ${describe(root)} has no such node. Use the name of a bone.`,
      );
    }
    requireBetween(call, `the mask's weight for "${name}"`, weight, 0, 1);
  }
  return weights;
}

/** How much of a masked layer reaches a node. */
export function maskWeightOf(mask: MaskWeights, node: SceneNode, root: SceneNode): number {
  for (let link: SceneNode | null = node; link !== null && link !== root.parent; link = link.parent) {
    const weight = mask.get(link.name);
    if (weight !== undefined) return weight;
  }
  return 0;
}
