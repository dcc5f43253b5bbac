const handleAsFloat = /* @__PURE__ */ new Float64Array(1);
const handleAsWords = /* @__PURE__ */ new Uint32Array(handleAsFloat.buffer);

/** A handle's place in the solver's list. */
export function slotOf(handle: number): number {
  handleAsFloat[0] = handle;
  return handleAsWords[0];
}

/**
 * Finds the owners of Rapier's handles. A handle is a double whose halves are a slot and a generation. Slots are used
 * again at once, and events still come for what was removed, so both halves must match.
 */
export class HandleTable<Owner> {
  readonly #owners: (Owner | null)[] = [];
  readonly #generations: number[] = [];

  get(handle: number): Owner | null {
    handleAsFloat[0] = handle;
    return this.#generations[handleAsWords[0]] === handleAsWords[1] ? this.#owners[handleAsWords[0]] : null;
  }

  set(handle: number, owner: Owner | null): void {
    handleAsFloat[0] = handle;
    const slot = handleAsWords[0];
    while (this.#owners.length <= slot) {
      this.#owners.push(null);
      this.#generations.push(-1);
    }
    this.#owners[slot] = owner;
    this.#generations[slot] = handleAsWords[1];
  }
}
