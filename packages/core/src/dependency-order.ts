import { describe } from './checks.js';
import { TickworkError } from './errors.js';

/**
 * Orders the keys of `prerequisites`: the next is always the earliest key whose prerequisites are all placed.
 * A prerequisite that is not a key is ignored. A cycle throws `code`, naming its members and nothing else.
 */
export function dependencyOrder<Item>(prerequisites: Map<Item, Item[]>, call: string, code: string): Item[] {
  const placed = new Set<Item>();
  const waiting: Item[] = [];
  const blockerOf = (item: Item): Item | undefined =>
    prerequisites.get(item)?.find((other) => prerequisites.has(other) && !placed.has(other));

  for (const item of prerequisites.keys()) {
    for (let index = waiting.push(item) - 1; index < waiting.length; index++) {
      if (blockerOf(waiting[index])) continue;
      placed.add(waiting.splice(index, 1)[0]);
      // Placing one may have freed any of those before it.
      index = -1;
    }
  }
  if (!waiting.length) return [...placed];

  // Whatever still waits is blocked by another that waits, so following blockers must come round.
  const path: Item[] = [];
  let item = waiting[0];
  for (; !path.includes(item); item = blockerOf(item) as Item) path.push(item);
  const cycle = [...path.slice(path.indexOf(item)), item].map(describe).join(' waits for ');
  throw new TickworkError(code, `${call}: ${cycle}. Break this cycle.`);
}
