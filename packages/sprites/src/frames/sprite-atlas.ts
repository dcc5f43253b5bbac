import type { AssetWithParts } from '@tickwork/assets';
import { refuseArgument, TickworkError } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { Resource, requireAlive, type Texture } from '@tickwork/scene';
import { findNamed } from '../find-named.js';
import { $absences } from '../keys.js';
import { FlipBook, type FlipBookOptions } from './flip-book.js';
import type { SpriteFrame } from './sprite-frame.js';

/** Named frames and flip-books. It holds their textures, as does each sprite that shows one. */
export class SpriteAtlas extends Resource {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** By name, in the file's order. Aseprite's slices come last. */
  readonly frames: ReadonlyMap<string, SpriteFrame>;
  /** By name: Aseprite's tags, or TexturePacker's animations. */
  readonly flipBooks: ReadonlyMap<string, FlipBook>;
  /** One for each page. */
  readonly textures: readonly Texture[];
  /** @internal Why some of the file's tags have no flip-book. */
  [$absences]: ReadonlyMap<string, string> = new Map();

  #sortedNames: string[] | undefined;

  constructor(frames: Iterable<SpriteFrame>, flipBooks: Iterable<FlipBook> = []) {
    super();
    const allFrames = [...frames];
    this.frames = new Map(allFrames.map((frame) => [frame.name, frame]));
    this.flipBooks = new Map([...flipBooks].map((book) => [book.name, book]));
    const inBooks = [...this.flipBooks.values()].flatMap((book) => book.frames);
    this.textures = [...new Set([...allFrames, ...inBooks].map((frame) => frame.texture))];
    for (const texture of this.textures) requireAlive('new SpriteAtlas', texture);
    for (const texture of this.textures) retain(texture);
  }

  /** What a scene file can name. */
  get parts(): AssetWithParts['parts'] {
    return { frames: this.frames.values(), flipBooks: this.flipBooks.values() };
  }

  /** The frame of a name, whose `.png` may be left off. Throws if there is none. */
  getFrame(name: string): SpriteFrame {
    return this.frames.get(name) ?? this.frames.get(`${name}.png`) ?? findNamed('getFrame', this.frames, name);
  }

  /** The flip-book of a name. Throws if there is none. */
  getFlipBook(name: string): FlipBook {
    if (this[$absences].has(name) && !this.flipBooks.has(name))
      throw new TickworkError('INVALID_ARGUMENT', `getFlipBook: for the tag "${name}", ${this[$absences].get(name)}.`);
    return findNamed('getFlipBook', this.flipBooks, name);
  }

  /** Makes a flip-book of the frames whose names start with `prefix`, in the order of the numbers in them. */
  createFlipBook(prefix: string, options?: FlipBookOptions): FlipBook {
    this.#sortedNames ??= [...this.frames.keys()].sort();
    const names = this.#sortedNames;
    let first = 0;
    for (let end = names.length; first < end; ) {
      const middle = (first + end) >> 1;
      if (names[middle] < prefix) first = middle + 1;
      else end = middle;
    }
    const frames: SpriteFrame[] = [];
    while (names[first]?.startsWith(prefix)) frames.push(this.frames.get(names[first++]) as SpriteFrame);
    if (frames.length === 0) refuseArgument('createFlipBook', 'prefix', prefix, "the start of some frames' names");
    return new FlipBook(sortByNumber(frames), { name: prefix, ...options });
  }

  protected override onDispose(): void {
    for (const texture of this.textures) release(texture);
    super.onDispose();
  }
}

/** By name, with 9 before 10. Not with a collator, whose order may differ between platforms. */
export function sortByNumber(frames: readonly SpriteFrame[]): SpriteFrame[] {
  return frames
    .map((frame) => ({ frame, key: frame.name.replace(/\d+/g, (digits) => digits.padStart(16, '0')) }))
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    .map(({ frame }) => frame);
}
