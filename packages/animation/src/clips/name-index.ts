import { type AnimationClip, renameCount } from './animation-clip.js';

const NONE: ReadonlySet<AnimationClip> = new Set();

/** Finds clips by name. It is built on first use, and again after any clip has been renamed. */
export class NameIndex {
  readonly #listClips: () => Iterable<AnimationClip>;
  #byName: Map<string, Set<AnimationClip>> | null = null;
  #builtAt = 0;

  constructor(listClips: () => Iterable<AnimationClip>) {
    this.#listClips = listClips;
  }

  /** The clips of a name, in order of adding. */
  get(name: string): ReadonlySet<AnimationClip> {
    if (this.#byName === null || this.#builtAt !== renameCount) {
      this.#byName = new Map();
      this.#builtAt = renameCount;
      for (const clip of this.#listClips()) this.add(clip);
    }
    return this.#byName.get(name) ?? NONE;
  }

  add(clip: AnimationClip): void {
    this.#byName?.set(clip.name, (this.#byName.get(clip.name) ?? new Set<AnimationClip>()).add(clip));
  }

  remove(clip: AnimationClip): void {
    if (this.#builtAt !== renameCount) this.#byName = null;
    const clips = this.#byName?.get(clip.name);
    if (clips?.delete(clip) && clips.size === 0) this.#byName?.delete(clip.name);
  }
}
