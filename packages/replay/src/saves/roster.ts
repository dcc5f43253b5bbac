// Pairs the nodes of a file's set-up with those of this one. A node is known by its id, its name, the field that refers
// to it, or else by where it began under its parent. Where pairing would be a guess, it stays unpaired.
import type { SetUpNode } from './save.js';

/** Nodes that share a key: the file's, and ours. */
type Group = [theirs: number[], ours: number[]];

export interface Pairing {
  /** Ours by theirs. */
  readonly partners: ReadonlyMap<number, number>;
  /** Those of ours that are not new. */
  readonly known: ReadonlySet<number>;
}

export interface PairingOptions {
  /** A playback checks every step, so it may try the order of making, and a wrong guess would show. */
  readonly mayGuess: boolean;
  /** Whether the file still has one of its set-up's nodes. */
  isListed(index: number): boolean;
}

function groupBy([theirs, ours]: Group, keyOf: (index: number, side: number) => unknown): Group[] {
  const groups = new Map<unknown, Group>();
  [theirs, ours].forEach((indices, side) => {
    for (const index of indices) {
      const key = keyOf(index, side);
      if (key === undefined) continue;
      if (!groups.has(key)) groups.set(key, [[], []]);
      groups.get(key)?.[side].push(index);
    }
  });
  return [...groups.values()];
}

export function pairNodes(
  theirs: readonly SetUpNode[],
  ours: readonly SetUpNode[],
  { mayGuess, isListed }: PairingOptions,
): Pairing {
  const partners = new Map<number, number>();
  const known = new Set<number>();
  const all: Group = [[...theirs.keys()], [...ours.keys()]];
  const unpaired = ([their, our]: Group): Group => [
    their.filter((index) => !partners.has(index)),
    our.filter((index) => !known.has(index)),
  ];
  const split = (group: Group, keyOf: (node: SetUpNode) => unknown): Group[] =>
    groupBy(unpaired(group), (index, side) => keyOf((side === 0 ? theirs : ours)[index]));
  const pair = ([their, our]: Group, most = Infinity): void => {
    if (their.length !== our.length || our.length > most) return;
    for (const [at, index] of their.entries()) {
      partners.set(index, our[at]);
      known.add(our[at]);
    }
  };

  for (const group of split(all, ({ id }) => id)) pair(group, 1);
  // Two nodes with different ids are different, whatever else they share.
  const haveIds = [theirs, ours].every((nodes) => nodes.some(({ id }) => id !== undefined));
  const nameOf = ({ name, id }: SetUpNode): string => (haveIds && id !== undefined ? `#${id}` : `"${name}`);
  for (const group of split(all, (node) => (node.name === '' ? undefined : nameOf(node)))) pair(group, 1);
  for (const group of split(all, (node) => node.role && `${node.role} ${nameOf(node)}`)) pair(group, 1);

  const pairNamesakes = (group: Group, placeOf: (node: SetUpNode) => unknown): void => {
    const [their, our] = group;
    const isAsMany = their.length === our.length;
    const isRedrawn =
      isAsMany && their.some((index, at) => theirs[index].luck && theirs[index].luck !== ours[our[at]].luck);
    if (isRedrawn && mayGuess) pair(group);
    const alike = split(group, placeOf).filter((each) => each[0].length === each[1].length);
    const byPlace = new Map(alike.flatMap((each) => each[0].map((index, at) => [index, each[1][at]] as const)));
    const isInOrder = isAsMany && their.every((index, at) => (byPlace.get(index) ?? our[at]) === our[at]);
    // After other random numbers, a shuffle and a new order look the same.
    if (isRedrawn && !isInOrder) return;
    for (const each of alike) pair(each);
    // Two that have moved may also have changed their order.
    if (isInOrder) pair(unpaired(group), isRedrawn || mayGuess ? Infinity : 1);
  };

  // Parents first, so that what is below a node that has moved is still known by its place in it.
  const [theirChildren, ourChildren] = [theirs, ours].map((nodes) => {
    const children = new Map<number | undefined, number[]>();
    for (const [index, { parent, place }] of nodes.entries()) {
      if (place === undefined) continue;
      if (!children.has(parent)) children.set(parent, []);
      children.get(parent)?.push(index);
    }
    return children;
  });
  const pairChildren = (their?: number, our?: number): void => {
    const family: Group = [theirChildren.get(their) ?? [], ourChildren.get(our) ?? []];
    for (const group of split(family, nameOf)) pairNamesakes(group, ({ place }) => place);
  };
  pairChildren();
  // It reaches the pairs that it adds.
  for (const [their, our] of partners) if (theirChildren.has(their)) pairChildren(their, our);
  for (const group of split(all, nameOf)) {
    if (mayGuess || theirs[group[0][0]]?.place === undefined) pairNamesakes(group, ({ mark }) => mark);
    const [their, our] = unpaired(group);
    // What is left here may be what had been removed there.
    if (!their.every(isListed)) for (const index of our) known.add(index);
  }
  return { partners, known };
}
