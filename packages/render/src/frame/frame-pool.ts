/** Objects that a frame takes in turn, so that the next frame meets the same ones with their GPU state still valid. */
export class FramePool<Item extends { dispose(): void }> {
  readonly items: Item[] = [];
  count = 0;

  readonly #create: () => Item;

  constructor(create: () => Item) {
    this.#create = create;
  }

  take(): Item {
    if (this.count === this.items.length) this.items.push(this.#create());
    return this.items[this.count++];
  }

  /** Disposes those that were not taken, and makes the rest free again. Twice in a row, it empties the pool. */
  reset(): void {
    while (this.items.length > this.count) this.items.pop()?.dispose();
    this.count = 0;
  }
}
