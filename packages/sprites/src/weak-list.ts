/** Objects in the order of adding, which it does not keep alive. Nothing stays of those that are collected. */
export class WeakList<Item extends object> {
  readonly #references = new Set<WeakRef<Item>>();
  readonly #collected = new FinalizationRegistry<WeakRef<Item>>((reference) => this.#references.delete(reference));

  add(item: Item): void {
    const reference = new WeakRef(item);
    this.#references.add(reference);
    this.#collected.register(item, reference);
  }

  toArray(): Item[] {
    return [...this.#references].flatMap((reference) => reference.deref() ?? []) as Item[];
  }
}
