// `node.children` is a snapshot, and copying a long list after every change would make a loop such as
// `while (node.children.length) node.remove(node.children[0])` quadratic. So a node with many children that often change
// hands out arrays that are filled only once more than a few items are read. Until then they ask a Fenwick tree.
import type { SceneNode } from './scene-node.js';

/** A shorter list is simply copied. */
export const MANY_CHILDREN = 128;
const COPIES_BEFORE_INDEXING = 8;

/** Each leads to the next. Only snapshots refer to past ones, so a removed child lives no longer than those. */
interface Removal {
  place: number;
  child: SceneNode | null;
  next: Removal | null;
}

export class ChildList {
  #copies = 0;
  #index: ChildIndex | null = null;

  /** A snapshot that is made in constant time; null while copying is the cheaper way. */
  view(parent: SceneNode): readonly SceneNode[] | null {
    if (++this.#copies <= COPIES_BEFORE_INDEXING) return null;
    this.#index ??= new ChildIndex(parent);
    return this.#index.view();
  }

  add(child: SceneNode): void {
    this.#index?.add(child);
  }

  /** Returns whether the list is spent. Its snapshots keep it as it is, and a smaller one can take its place. */
  remove(child: SceneNode): boolean {
    return this.#index?.remove(child) ?? false;
  }
}

class ChildIndex {
  /** In order of adding, with null for those that have left. */
  readonly #slots: (SceneNode | null)[] = [];
  readonly #places = new Map<SceneNode, number>();
  /** Entry `n` counts the children in the `n & -n` slots that end with the nth. */
  readonly #counts: number[] = [0];
  /** The next removal fills it in. */
  #upcoming: Removal = { place: 0, child: null, next: null };

  constructor(parent: SceneNode) {
    for (let child = parent.firstChild; child !== null; child = child.nextSibling) this.add(child);
  }

  add(child: SceneNode): void {
    const end = this.#slots.push(child);
    let count = 1;
    for (let span = 1; span < (end & -end); span *= 2) count += this.#counts[end - span];
    this.#counts.push(count);
    this.#places.set(child, end - 1);
  }

  /** Returns whether most slots are now empty. */
  remove(child: SceneNode): boolean {
    const place = this.#places.get(child) as number;
    const next = { place: 0, child: null, next: null };
    Object.assign(this.#upcoming, { place, child, next });
    this.#upcoming = next;
    this.#places.delete(child);
    this.#slots[place] = null;
    for (let at = place + 1; at < this.#counts.length; at += at & -at) this.#counts[at]--;
    return this.#places.size * 2 < this.#slots.length;
  }

  view(): readonly SceneNode[] {
    const length = this.#places.size;
    const end = this.#slots.length;
    const items: SceneNode[] = [];
    let since: Removal | null = this.#upcoming;
    let readsLeft = length >> 4;
    const fill = (): SceneNode[] => {
      if (since === null) return items;
      const slots = this.#slots.slice(0, end);
      for (; since !== null; since = since.next) if (since.child && since.place < end) slots[since.place] = since.child;
      for (const child of slots) if (child !== null) items.push(child);
      return items;
    };
    const read = (index: number): SceneNode | undefined => {
      if (since !== this.#upcoming || readsLeft-- <= 0) return fill()[index];
      return index >= 0 && index < length ? this.#select(index) : undefined;
    };
    const at = (index: number): SceneNode | undefined => {
      const whole = Math.trunc(index) || 0;
      return read(whole < 0 ? whole + length : whole);
    };
    // For `const [first] = node.children`.
    function* iterate(): Generator<SceneNode | undefined> {
      for (let index = 0; index < length; index++) yield read(index);
    }
    const handler: ProxyHandler<SceneNode[]> = {};
    for (const trap of ['has', 'ownKeys', 'getOwnPropertyDescriptor', 'set', 'preventExtensions'] as const) {
      handler[trap] = (_: unknown, ...rest: unknown[]) => Reflect.apply(Reflect[trap], null, [fill(), ...rest]);
    }
    handler.get = (_, key) => {
      if (since !== null) {
        if (key === 'length') return length;
        if (key === 'at') return at;
        if (key === Symbol.iterator) return iterate;
        if (typeof key === 'string' && /^\d+$/.test(key)) return read(Number(key));
      }
      const value = Reflect.get(fill(), key);
      // Bound to the plain array, loops and methods run at its speed.
      return typeof value === 'function' && key !== 'constructor' ? value.bind(items) : value;
    };
    return new Proxy(items, handler);
  }

  #select(index: number): SceneNode {
    const counts = this.#counts;
    let [place, skipped] = [0, 0];
    for (let span = 1 << (31 - Math.clz32(counts.length)); span > 0; span >>= 1) {
      if (place + span >= counts.length || skipped + counts[place + span] > index) continue;
      place += span;
      skipped += counts[place];
    }
    return this.#slots[place] as SceneNode;
  }
}
