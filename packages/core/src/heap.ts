/** A binary heap: adding an item and taking the first both take logarithmic time. @internal */
export class Heap<Item> {
  readonly #items: Item[];
  readonly #compare: (one: Item, another: Item) => number;

  /** @param sorted The first items, in order. The heap takes the array over. */
  constructor(compare: (one: Item, another: Item) => number, sorted: Item[] = []) {
    this.#compare = compare;
    this.#items = sorted;
  }

  get size(): number {
    return this.#items.length;
  }

  get first(): Item | undefined {
    return this.#items[0];
  }

  push(item: Item): void {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && this.#compare(item, items[(at - 1) >> 1]) < 0; at = (at - 1) >> 1)
      items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  pop(): Item | undefined {
    const items = this.#items;
    const first = items[0];
    const last = items.pop() as Item;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = at * 2 + 1) {
      if (child + 1 < items.length && this.#compare(items[child + 1], items[child]) < 0) child++;
      if (this.#compare(last, items[child]) <= 0) break;
      items[at] = items[child];
    }
    if (items.length > 0) items[at] = last;
    return first;
  }
}
