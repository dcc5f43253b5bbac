import { type Kept, keptObject, type SceneNode, type ServiceState } from '@tickwork/scene';
import type { FlipBook } from './frames/flip-book.js';
import { bookOf } from './frames/known-books.js';
import type { FlipBookClock } from './nodes/animated-sprite.js';

/** Where a sprite is in its flip-book. */
export interface FlipBookRun {
  book: Kept<FlipBook>;
  /** How another process finds the flip-book. */
  signature: string | null;
  clock: FlipBookClock;
  loops: boolean;
  isFinished: boolean;
  paused: boolean;
  time: number;
  speed: number;
}

export const $saveRun: unique symbol = /* @__PURE__ */ Symbol('saveRun');
export const $loadRun: unique symbol = /* @__PURE__ */ Symbol('loadRun');
export const $turn: unique symbol = /* @__PURE__ */ Symbol('turn');

export interface FixedSprite extends SceneNode {
  readonly time: number;
  readonly speed: number;
  readonly paused: boolean;
  readonly playing: boolean;
  readonly flipBook: FlipBook | null;
  /** @internal Lower for one that advances earlier in a step. */
  readonly [$turn]: number;
  /** @internal */
  [$saveRun](): FlipBookRun;
  /** @internal It also takes the last turn. */
  [$loadRun](run: FlipBookRun): void;
}

type Saved = [sprite: FixedSprite | WeakRef<FixedSprite> | null, run: FlipBookRun][];

/** The sprites of one scene that are on the fixed clock. One that leaves the scene stays, since it may come back. */
export class FlipBookState implements ServiceState<Saved> {
  /** Each with the state in which it joined, to which it goes back for a snapshot from before that. */
  readonly sprites: Map<FixedSprite, FlipBookRun> = new Map();

  get isEmpty(): boolean {
    for (const sprite of this.sprites.keys()) if (sprite.inScene) return false;
    return true;
  }

  save(): Saved | null {
    if (this.sprites.size === 0) return null;
    return this.#inOrder().map((sprite) => [sprite.inScene ? sprite : new WeakRef(sprite), sprite[$saveRun]()]);
  }

  held(): object[] {
    const books = new Set([...this.sprites.keys()].map(({ flipBook }) => flipBook));
    return [...new Set([...books].flatMap((book) => book?.frames.map(({ texture }) => texture) ?? []))];
  }

  check(saved: Saved): void {
    for (const [kept, run] of saved) {
      const sprite = kept instanceof WeakRef ? keptObject(kept) : kept;
      if (sprite && !sprite.disposed) bookOf(run, sprite.flipBook);
    }
  }

  load(saved: Saved | null): void {
    const runs = new Map(this.sprites);
    for (const [kept, run] of saved ?? []) {
      const sprite = kept instanceof WeakRef ? keptObject(kept) : kept;
      if (!sprite || sprite.disposed) continue;
      runs.delete(sprite);
      runs.set(sprite, run);
    }
    for (const [sprite, run] of runs) sprite[$loadRun](run);
  }

  hash(checksum: { add(value: unknown): void }): void {
    for (const { inScene, flipBook, time, speed, paused, playing } of this.#inOrder()) {
      if (inScene) checksum.add([flipBook?.name, flipBook?.duration, time, speed, paused, playing]);
    }
  }

  #inOrder(): FixedSprite[] {
    return [...this.sprites.keys()].sort((one, other) => one[$turn] - other[$turn]);
  }
}
