import type { Resource } from '@tickwork/scene';

/**
 * Maps resources of one kind to what stands for them on one device. An entry is made on first use, refreshed once before
 * the next frame however often its resource changed, and freed the moment its resource is disposed.
 */
export abstract class Residency<R extends Resource, Entry> {
  readonly #entries = new Map<R, Entry>();
  /** A list and flags rather than a Set, which would allocate in each frame with a change. */
  readonly #stale: (R | null)[] = [];
  readonly #isStale = new Map<R, boolean>();
  #staleCount = 0;

  /** The entry of a resource that is not disposed. */
  get(resource: R): Entry {
    let entry = this.#entries.get(resource);
    if (entry === undefined) {
      entry = this.create(resource);
      this.#entries.set(resource, entry);
      resource.onChange.add(this.markStale);
      resource.onDisposed.add(this.evict);
    }
    return entry;
  }

  /** Brings entries up to date with their resources. */
  flush(): void {
    while (this.#staleCount > 0) {
      const resource = this.#stale[--this.#staleCount] as R;
      this.#stale[this.#staleCount] = null;
      const entry = this.#entries.get(resource);
      if (entry === undefined) continue;
      this.#isStale.set(resource, false);
      this.refresh(resource, entry);
    }
  }

  /** Frees every entry and stops listening, leaving the resources as they are. */
  dispose(): void {
    for (const resource of this.#entries.keys()) this.evict(resource);
  }

  protected get entries(): ReadonlyMap<R, Entry> {
    return this.#entries;
  }

  protected abstract create(resource: R): Entry;
  protected abstract refresh(resource: R, entry: Entry): void;
  protected abstract free(entry: Entry): void;

  protected readonly markStale = (resource: Resource): void => {
    if (this.#isStale.get(resource as R)) return;
    this.#isStale.set(resource as R, true);
    this.#stale[this.#staleCount++] = resource as R;
  };

  protected readonly evict = (resource: Resource): void => {
    const entry = this.#entries.get(resource as R);
    if (entry === undefined) return;
    this.#entries.delete(resource as R);
    this.#isStale.delete(resource as R);
    resource.onChange.remove(this.markStale);
    resource.onDisposed.remove(this.evict);
    this.free(entry);
  };
}
