import type { AnimationClip } from '../clips/animation-clip.js';
import { NameIndex } from '../clips/name-index.js';
import type { Playback } from './playback.js';

const NONE: readonly Playback[] = [];
/** Up to this many, a name is found by looking at each, which needs no index and allocates nothing. */
const FEW = 32;

/** A layer's playbacks, linked from the oldest to the newest. Adding, removing and finding one take constant time. */
export class PlaybackList {
  oldest: Playback | null = null;

  #newest: Playback | null = null;
  #snapshot: readonly Playback[] | null = null;
  readonly #byClip = new Map<AnimationClip, readonly Playback[]>();
  #names: NameIndex | null = null;

  get all(): readonly Playback[] {
    if (this.#snapshot === null) {
      const all: Playback[] = [];
      for (let playback = this.oldest; playback !== null; playback = playback.newer) all.push(playback);
      this.#snapshot = all;
    }
    return this.#snapshot;
  }

  /** Those of one clip, oldest first. It is a snapshot. */
  of(clip: AnimationClip): readonly Playback[] {
    return this.#byClip.get(clip) ?? NONE;
  }

  add(playback: Playback): void {
    playback.older = this.#newest;
    if (this.#newest === null) this.oldest = playback;
    else this.#newest.newer = playback;
    this.#newest = playback;
    this.#snapshot = null;
    this.#byClip.set(playback.clip, this.of(playback.clip).concat(playback));
    this.#names?.add(playback.clip);
  }

  remove(playback: Playback): void {
    const { older, newer, clip } = playback;
    if (older === null) this.oldest = newer;
    else older.newer = newer;
    if (newer === null) this.#newest = older;
    else newer.older = older;
    playback.older = playback.newer = this.#snapshot = null;
    const others = this.of(clip).filter((other) => other !== playback);
    if (others.length > 0) {
      this.#byClip.set(clip, others);
    } else {
      this.#byClip.delete(clip);
      this.#names?.remove(clip);
    }
  }

  /** The newest of a clip, of a name or of all, among those that have been told to stop or among the others. */
  findNewest(clip: AnimationClip | string | null, isStopping: boolean): Playback | null {
    if (typeof clip === 'string' && this.#byClip.size > FEW) return this.#findNamed(clip, isStopping);
    if (clip !== null && typeof clip !== 'string') {
      const own = this.of(clip);
      for (let index = own.length - 1; index >= 0; index--) if (own[index].isStopping === isStopping) return own[index];
      return null;
    }
    for (let playback = this.#newest; playback !== null; playback = playback.older) {
      if (playback.isStopping === isStopping && (clip === null || playback.clip.name === clip)) return playback;
    }
    return null;
  }

  #findNamed(name: string, isStopping: boolean): Playback | null {
    this.#names ??= new NameIndex(() => this.#byClip.keys());
    let newest: Playback | null = null;
    for (const clip of this.#names.get(name)) {
      const playback = this.findNewest(clip, isStopping);
      if (playback !== null && (newest === null || playback.serial > newest.serial)) newest = playback;
    }
    return newest;
  }
}
