import { requireAtLeast, Signal, type TimeState } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import type { Scene, SceneNode } from '@tickwork/scene';
import { applyOptions, refuse, requireAlive, requireOneOf } from '../checks.js';
import { switchClock } from '../clock.js';
import { FlipBook, TIME_TOLERANCE } from '../frames/flip-book.js';
import { Sprite, type SpriteOptions } from './sprite.js';

/** `scaled` follows the game's time, `real` goes on in a pause, and `fixed` advances in fixed steps, so it replays. */
export type FlipBookClock = 'scaled' | 'real' | 'fixed';

/** What an {@link AnimatedSprite} is made with. Each is also a property. */
export interface AnimatedSpriteOptions extends SpriteOptions {
  /** Default 1. */
  speed?: number;
  /** Default `scaled`. */
  clock?: FlipBookClock;
  /** Default false. */
  paused?: boolean;
}

/** How a flip-book is played. */
export interface FlipBookPlayOptions {
  /** Default: the flip-book's own. */
  loop?: boolean;
  /** Whether it starts over if it is the present one already. Default false, so `play` can be called in every step. */
  restart?: boolean;
}

/** A sprite that plays flip-books while it is in a scene whose systems run. It holds the present one's textures. */
export class AnimatedSprite extends Sprite {
  /** Stops its time. */
  paused = false;

  #book: FlipBook | null = null;
  #loops = false;
  #isFinished = false;
  #time = 0;
  #speed = 1;
  #clock: FlipBookClock = 'scaled';
  #tickingIn: Scene | null = null;
  #onFinished: Signal<[sprite: AnimatedSprite]> | null = null;

  constructor(book: FlipBook | null = null, options?: AnimatedSpriteOptions) {
    super();
    if (options !== undefined) applyOptions(this, options);
    if (book !== null) this.play(book);
  }

  /** What was last played. */
  get flipBook(): FlipBook | null {
    return this.#book;
  }

  /** Which of its frames is shown. */
  get frameIndex(): number {
    return this.#book?.indexAt(this.#time) ?? 0;
  }

  /** True from {@link play} until a flip-book that does not loop has ended. Its last frame then stays. */
  get playing(): boolean {
    return this.#book !== null && !this.#isFinished;
  }

  /** Sent when a flip-book that does not loop ends. */
  get onFinished(): Signal<[sprite: AnimatedSprite]> {
    this.#onFinished ??= new Signal();
    return this.#onFinished;
  }

  /** The seconds since the start of this pass. */
  get time(): number {
    return this.#time;
  }
  set time(time: number) {
    this.#time = requireAtLeast('AnimatedSprite', 'time', time, 0);
    this.#isFinished = false;
    this.#show();
  }

  /** What time is multiplied by. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = requireAtLeast('AnimatedSprite', 'speed', speed, 0);
  }

  /** Which time it follows. */
  get clock(): FlipBookClock {
    return this.#clock;
  }
  set clock(clock: FlipBookClock) {
    this.#clock = requireOneOf('clock', clock, ['scaled', 'real', 'fixed']);
  }

  /** Shows a flip-book from its first frame, unless it is the present one. */
  play(book: FlipBook, options?: FlipBookPlayOptions): this {
    if (!(book instanceof FlipBook)) refuse('play', book, 'a FlipBook, such as atlas.getFlipBook("run")');
    requireAlive('play', this);
    if (book === this.#book && !options?.restart) {
      this.#loops = options?.loop ?? this.#loops;
      return this;
    }
    for (const { texture } of book.frames) requireAlive('play', texture);
    for (const { texture } of book.frames) retain(texture);
    this.#releaseBook();
    this.#book = book;
    this.#loops = options?.loop ?? book.loop;
    this.time = 0;
    return this;
  }

  /** @internal */
  advanceFrames(time: TimeState, isFixedStep: boolean): void {
    const book = this.#book;
    if (book === null || this.paused || this.#isFinished || isFixedStep !== (this.#clock === 'fixed')) return;
    const elapsed = isFixedStep
      ? time.fixedDeltaTime
      : this.#clock === 'real'
        ? time.unscaledDeltaTime
        : time.deltaTime;
    this.#time += elapsed * this.#speed;
    this.#show();
    if (this.#loops || this.#time + TIME_TOLERANCE < book.duration) return;
    this.#isFinished = true;
    this.#onFinished?.dispatch(this);
  }

  protected override onPlaced(): void {
    super.onPlaced();
    this.#tickingIn = switchClock(this, this.#tickingIn, this.scene);
  }

  protected override finishCopy(original: SceneNode, copies: ReadonlyMap<SceneNode, SceneNode>): void {
    const source = original as AnimatedSprite;
    super.finishCopy(source, copies);
    const { paused, speed, clock, time } = source;
    if (source.#book !== null) this.play(source.#book, { loop: source.#loops });
    Object.assign(this, { paused, speed, clock, time });
    this.#isFinished = source.#isFinished;
  }

  protected override onDispose(): void {
    this.#releaseBook();
    this.#onFinished?.destroy();
    super.onDispose();
  }

  #show(): void {
    const book = this.#book;
    if (book === null) return;
    if (this.#loops) this.#time -= Math.floor((this.#time + TIME_TOLERANCE) / book.duration) * book.duration;
    this.#time = Math.min(Math.max(this.#time, 0), book.duration);
    this.frame = book.frames[book.indexAt(this.#time)];
  }

  #releaseBook(): void {
    for (const { texture } of this.#book?.frames ?? []) release(texture);
  }
}
