import { describe } from './arguments.js';
import { TickworkError } from './errors.js';
import { Heap } from './heap.js';

/**
 * Orders the keys of `prerequisites`: the next is always the earliest key whose prerequisites are all placed.
 * A prerequisite that is not a key is ignored. A cycle throws `code`, naming its members and nothing else.
 */
export function dependencyOrder<Item extends object>(
  prerequisites: Map<Item, Item[]>,
  call: string,
  code: string,
): Item[] {
  const items = [...prerequisites.keys()];
  const placed = new Set<Item>();
  /** For each item, the indices of those that wait for it. */
  const dependents = new Map<Item, number[]>(items.map((item) => [item, []]));
  const ready = new Heap<number>((one, another) => one - another);
  const blockerCounts = items.map((item, index) => {
    const count = prerequisites.get(item)?.filter((other) => dependents.get(other)?.push(index)).length as number;
    if (!count) ready.push(index);
    return count;
  });
  while (ready.size) {
    const item = items[ready.pop() as number];
    placed.add(item);
    for (const index of dependents.get(item) as number[]) if (!--blockerCounts[index]) ready.push(index);
  }
  if (placed.size === items.length) return [...placed];

  // Whatever still waits is blocked by another that waits, so following blockers must come round.
  const isWaiting = (item: Item): boolean => prerequisites.has(item) && !placed.has(item);
  const seen = new Set<Item>();
  let item = items.find(isWaiting) as Item;
  for (; !seen.has(item); item = prerequisites.get(item)?.find(isWaiting) as Item) seen.add(item);
  const path = [...seen];
  const cycle = [...path.slice(path.indexOf(item)), item].map(describe).join(' waits for ');
  throw new TickworkError(code, `${call}: ${cycle}. Break this cycle.`);
}
