import { refuseArgument } from './arguments.js';
import { log } from './log.js';

/** What a {@link DestroyScope} can clean up. An object with several of these methods gets only the first. */
export type Destroyable =
  (() => unknown) | { destroy(): unknown } | { dispose(): unknown } | { [Symbol.dispose](): void };

/** The function that cleans `item` up when called on it, if there is one. */
export function destructorOf(item: unknown): (() => unknown) | undefined {
  const methods = item as Record<PropertyKey, unknown> | null | undefined;
  return [item, methods?.destroy, methods?.dispose, methods?.[Symbol.dispose]].find(
    (candidate): candidate is () => unknown => typeof candidate === 'function',
  );
}

/** Collects things to clean up together, and destroys them last first. Scopes nest: track one in another. */
export class DestroyScope {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly #items = new Set<Destroyable>();
  #destroyed = false;

  /** The number of tracked items. */
  get size(): number {
    return this.#items.size;
  }

  /** True from the moment {@link DestroyScope.destroy} is called. */
  get destroyed(): boolean {
    return this.#destroyed;
  }

  /** Tracks `item`, once, and returns it. A destroyed scope destroys it on the spot, so a late `await` cannot leak. */
  track<Item extends Destroyable>(item: Item): Item {
    if (!destructorOf(item) && __DEV__) {
      refuseArgument('DestroyScope.track', 'item', item, 'a function or an object with destroy() or dispose()');
    }
    if (!this.has(item)) {
      this.#items.add(item);
      if (this.#destroyed) this.#destroyItems([item]);
    }
    return item;
  }

  /** Forgets `item` without destroying it. Returns whether it was tracked. */
  untrack(item: Destroyable): boolean {
    return this.#items.delete(item);
  }

  /** Whether `item` is tracked. */
  has(item: Destroyable): boolean {
    return this.#items.has(item);
  }

  /**
   * Destroys every item, whatever throws. Failures, those of nested scopes included, are then thrown as one
   * AggregateError in development, and logged in production. Later calls do nothing.
   */
  destroy(): void {
    if (this.#destroyed) return;
    this.#destroyed = true;
    this.#destroyItems([...this.#items].reverse());
  }

  /** Lets `using` destroy the scope. */
  [Symbol.dispose](): void {
    this.destroy();
  }

  #destroyItems(items: Destroyable[]): void {
    const failures: unknown[] = [];
    for (const item of items) {
      try {
        // An earlier item may have untracked this one.
        if (this.has(item)) destructorOf(item)?.call(item);
      } catch (error) {
        const fromNestedScope = __DEV__ && item instanceof DestroyScope && error instanceof AggregateError;
        for (const failure of fromNestedScope ? error.errors : [error]) failures.push(failure);
      }
      this.untrack(item);
    }
    if (!failures.length) return;
    if (__DEV__) throw new AggregateError(failures, `DestroyScope.destroy: ${failures.length} of its items threw.`);
    log.error('DestroyScope.destroy: an item threw.', ...failures);
  }
}
