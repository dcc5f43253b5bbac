/** How to make a handle again: the objects that it needs, of which another process may lack any, and plain data. */
export interface HandleRecipe<Data = unknown> {
  /** The objects that it needs. */
  readonly owners: readonly (object | null | undefined)[];
  /** The rest, as plain data. */
  readonly data: Data;
}

/**
 * How a part of a snapshot gives another process the objects by which a game controls it, such as joints and tweens. A
 * handle is made as one that has ended. If the part's saved state lists it, loading that brings it back to life.
 */
export interface StateHandles {
  /** Undefined if the object is none of this part's. `isLive` says whether its saved state lists the object. */
  describe(target: object, isLive: boolean): HandleRecipe | undefined;
  /** `mayTake` says whether a live one that this process has already can stand for it. */
  make(recipe: HandleRecipe, mayTake: (present: object) => boolean): object;
}
