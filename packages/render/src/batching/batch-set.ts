import { Batch, type BatchKey, compareBatches } from './batch.js';

/** A scene's batches, found by what they draw and listed in the order of drawing. */
export class BatchSet {
  list: Batch[] = [];

  readonly #byHash = new Map<number, Batch[]>();
  #isSorted = true;
  #mayHaveEmpty = false;

  obtain(key: BatchKey): Batch {
    const hash = hashOf(key);
    const candidates = this.#byHash.get(hash) ?? [];
    for (let index = 0; index < candidates.length; index++)
      if (candidates[index].matches(key)) return candidates[index];
    const batch = new Batch(key);
    this.#byHash.set(hash, [...candidates, batch]);
    this.list.push(batch);
    this.#isSorted = false;
    return batch;
  }

  noteEmptied(): void {
    this.#mayHaveEmpty = true;
  }

  /** Drops empty batches and sorts the rest, if either is called for. */
  tidy(): void {
    if (this.#mayHaveEmpty) this.#dropEmpty();
    if (!this.#isSorted) this.list.sort(compareBatches);
    this.#mayHaveEmpty = false;
    this.#isSorted = true;
  }

  #dropEmpty(): void {
    let kept = 0;
    for (const batch of this.list) {
      if (batch.count > 0) {
        this.list[kept++] = batch;
        continue;
      }
      batch.large?.dispose();
      const hash = hashOf(batch);
      const candidates = this.#byHash.get(hash) as Batch[];
      candidates.splice(candidates.indexOf(batch), 1);
      if (candidates.length === 0) this.#byHash.delete(hash);
    }
    this.list.length = kept;
  }
}

/** Within 30 bits, which V8 stores without allocating. */
function hashOf({ geometry, group, renderOrder }: BatchKey): number {
  return (Math.imul(geometry.id, 40503) + Math.imul(renderOrder, 2654435) + group.id) & 0x3fffffff;
}
