import { requireInstance, TickworkError } from '@tickwork/core';
import { Disposable, release, retain } from '@tickwork/lifetime';
import { requireAlive } from '@tickwork/scene';
import { $requireClip } from '../keys.js';
import { AnimationClip } from './animation-clip.js';
import { NameIndex } from './name-index.js';

/** A clip, or its name or index in the player's set. */
export type ClipReference = AnimationClip | string | number;

const MOST_NAMES_LISTED = 20;
/** Up to this many, a name is found by looking at each, which needs no index and allocates nothing. */
const FEW = 128;

/** The clips of a character, which all its copies share. It is counted, and holds its clips. */
export class AnimationSet extends Disposable implements Iterable<AnimationClip> {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** For messages. */
  name = '';

  readonly #clips: Set<AnimationClip>;
  /** The same by index; null from a removal until it is next needed. */
  #list: AnimationClip[] | null = null;
  #names: NameIndex | null = null;

  constructor(clips: Iterable<AnimationClip> = []) {
    super();
    if (clips !== null && !clips[Symbol.iterator]) requireInstance('new AnimationSet', 'clips', clips, Array);
    this.#clips = new Set(clips);
    // A refusal must come before anything is counted.
    for (const clip of this.#clips) checkClip('new AnimationSet', clip);
    for (const clip of this.#clips) retain(clip);
  }

  /** The number of clips. */
  get size(): number {
    return this.#clips.size;
  }

  /** The clips' names, in order. */
  get names(): string[] {
    return [...this.#clips].map((clip) => clip.name);
  }

  /** Adds a clip at the end, unless it is already there, and returns it. */
  add(clip: AnimationClip): AnimationClip {
    requireAlive('clips.add', this);
    checkClip('clips.add', clip);
    if (this.#clips.has(clip)) return clip;
    this.#clips.add(retain(clip));
    this.#list?.push(clip);
    this.#names?.add(clip);
    return clip;
  }

  /** Lets go of a clip. Returns whether it was there. Players that are playing it go on. */
  remove(reference: ClipReference): boolean {
    const clip = this.find(reference);
    if (clip === null) return false;
    this.#clips.delete(clip);
    this.#list = null;
    this.#names?.remove(clip);
    release(clip);
    return true;
  }

  /** Whether there is such a clip. */
  has(reference: ClipReference): boolean {
    return this.find(reference) !== null;
  }

  /** The clip at an index, or the first with a name; null if there is none. */
  find(reference: ClipReference): AnimationClip | null {
    if (reference instanceof AnimationClip) return this.#clips.has(reference) ? reference : null;
    if (typeof reference === 'string' && this.size > FEW) return this.#findNamed(reference);
    this.#list ??= [...this.#clips];
    const clips = this.#list;
    if (typeof reference === 'number') return clips[reference] ?? null;
    for (let index = 0; index < clips.length; index++) if (clips[index].name === reference) return clips[index];
    return null;
  }

  /** Like {@link find}, but throws `UNKNOWN_CLIP` with the names that there are. */
  get(reference: ClipReference): AnimationClip {
    return this[$requireClip]('clips.get', reference);
  }

  /** The clips in order. A loop over them may add and remove. */
  [Symbol.iterator](): Iterator<AnimationClip> {
    return [...this.#clips].values();
  }

  /** @internal -1 for a clip that is not in it. */
  indexOf(clip: AnimationClip): number {
    this.#list ??= [...this.#clips];
    return this.#list.indexOf(clip);
  }

  /** @internal {@link get}, with errors that name `call`. */
  [$requireClip](call: string, reference: ClipReference): AnimationClip {
    const clip = this.find(reference);
    if (clip !== null) return clip;
    requireAlive(call, this);
    const wanted = String(reference instanceof AnimationClip ? reference.name : reference);
    const similar = this.names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
    const names = (similar.length > 0 ? similar : this.names).map((name) => `"${name}"`);
    const list = names.slice(0, MOST_NAMES_LISTED).join(', ') + (names.length > MOST_NAMES_LISTED ? ' and more' : '');
    const fix =
      this.size === 0 ? 'There are none: add one first' : `Pass an index below ${this.size} or one of ${list}`;
    throw new TickworkError('UNKNOWN_CLIP', `${call}: there is no clip "${wanted}". ${fix}.`);
  }

  protected override onDispose(): void {
    for (const clip of this.#clips) release(clip);
    this.#clips.clear();
    this.#list = this.#names = null;
  }

  #findNamed(name: string): AnimationClip | null {
    this.#names ??= new NameIndex(() => this.#clips);
    return this.#names.get(name).values().next().value ?? null;
  }
}

function checkClip(call: string, clip: AnimationClip): void {
  requireInstance(call, 'clip', clip, AnimationClip);
  requireAlive(call, clip);
}
