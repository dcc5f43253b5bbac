/** Values that equal keys share, each kept while someone has acquired it and until the next sweep after that. */
export class SharedCache<Value> {
  readonly #entries = new Map<string, { value: Value; users: number }>();
  readonly #free: (value: Value) => void;
  #hasUnused = false;

  constructor(free: (value: Value) => void) {
    this.#free = free;
  }

  acquire(key: string, create: () => Value): Value {
    const entry = this.#entries.get(key) ?? { value: create(), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    return entry.value;
  }

  release(key: string): void {
    const entry = this.#entries.get(key);
    if (entry !== undefined && --entry.users === 0) this.#hasUnused = true;
  }

  values(): Value[] {
    return Array.from(this.#entries.values(), ({ value }) => value);
  }

  /** Frees what nobody uses. Waiting for this lets a replacement made in the same frame take a value over. */
  sweep(): void {
    if (!this.#hasUnused) return;
    this.#hasUnused = false;
    for (const [key, { value, users }] of this.#entries) {
      if (users > 0) continue;
      this.#entries.delete(key);
      this.#free(value);
    }
  }
}
