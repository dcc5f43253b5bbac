import type { PoseStore } from './pose-store.js';
import { PrecisePlacer } from './precise-placer.js';
import { clearBit, hasBit, lowestSlot, nextWord, withLength } from './slot-bits.js';
import type { TransformStore } from './transform-store.js';

/** A scene's drawn matrices with positions counted from a far point of the world, around which they are precise. */
export class AnchoredRows {
  world: Float32Array = new Float32Array(0);

  readonly #placer = new PrecisePlacer();
  #stale: Int32Array = new Int32Array(0);
  readonly #stack: number[] = [];

  constructor(anchor: Float64Array) {
    this.#placer.anchor.set(anchor);
  }

  /** Follows a store that has just been resolved, for the slots that `moved` lists. */
  update(store: TransformStore, moved: Int32Array, poses: PoseStore | null): void {
    this.world = withLength(this.world, store.world.length);
    this.#stale = withLength(this.#stale, moved.length);
    this.#placer.begin(poses);
    const stale = this.#stale;
    const stack = this.#stack;
    stale.set(moved);
    for (let word = nextWord(stale, 0); word < stale.length; word = nextWord(stale, word + 1)) {
      while (stale[word] !== 0) {
        // Slots are in no order, so stale ancestors go first.
        let depth = 0;
        for (let slot = lowestSlot(word, stale[word]); slot >= 0 && hasBit(stale, slot); ) {
          clearBit(stale, slot);
          if (!store.nodes[slot]) break;
          stack[depth++] = slot;
          slot = store.parentOf(slot);
        }
        while (depth > 0) store.place(this.world, stack[--depth], this.#placer);
      }
    }
  }
}
