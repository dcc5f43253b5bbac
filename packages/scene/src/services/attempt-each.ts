import { log } from '@tickwork/core';

/** Reaches every item whatever throws, and then throws the first failure: half a restore is worse than either state. */
export function attemptEach<Item>(items: Iterable<Item>, work: (item: Item) => void): void {
  const failures: unknown[] = [];
  for (const item of items) {
    try {
      work(item);
    } catch (error) {
      if (failures.push(error) > 1) log.error('Another error in the same restore.', error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
