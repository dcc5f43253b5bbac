import { refuseArgument, requireAtLeast, requireOneOf, Signal, type TimeState } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { defineSchema, property, requireAlive, type Schema } from '@tickwork/scene';
import { ClockSeat } from '../clock.js';
import { $loadRun, $saveRun, $turn, type FlipBookRun, type FlipBookState } from '../flip-book-state.js';
import { FlipBook, TIME_TOLERANCE } from '../frames/flip-book.js';
import { bookOf, signatureOf } from '../frames/known-books.js';
import { applyOptions } from './apply-options.js';
import { Sprite, type SpriteOptions } from './sprite.js';

/**
 * What moves a flip-book on. `scaled` follows the scheduler's time scale and pause, and `real` ignores both. `fixed`
 * advances in fixed steps, so it replays exactly. `manual` waits for `advance(seconds)`.
 */
export type FlipBookClock = 'scaled' | 'real' | 'fixed' | 'manual';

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

const PROPERTIES = {
  time: property.number(0, { min: 0 }),
  speed: property.number(1, { min: 0 }),
  clock: property.choice(['scaled', 'real', 'fixed', 'manual']),
  paused: property.boolean(false),
};

/** A sprite that plays flip-books while it is in a scene whose systems run. It holds the present one's textures. */
export class AnimatedSprite extends Sprite {
  static override readonly schema: Schema = defineSchema(this, 'AnimatedSprite', {
    flipBook: property.reference(() => FlipBook, {
      set(sprite: AnimatedSprite, book): void {
        if (book !== null) sprite.play(book);
        else sprite.#dropBook();
      },
    }),
    loop: property.boolean(null, {
      // Null while it is as the flip-book says.
      get: (sprite: AnimatedSprite) => (sprite.#loops === (sprite.#book?.loop ?? false) ? null : sprite.#loops),
      set(sprite: AnimatedSprite, loops): void {
        sprite.#loops = loops ?? sprite.#book?.loop ?? false;
      },
    }),
    ...PROPERTIES,
    finished: property.boolean(false, {
      get: (sprite: AnimatedSprite) => sprite.#isFinished,
      set(sprite: AnimatedSprite, isFinished): void {
        sprite.#isFinished = isFinished;
      },
    }),
  });

  /** Stops its time. */
  paused = false;

  #book: FlipBook | null = null;
  #loops = false;
  #isFinished = false;
  #time = 0;
  #speed = 1;
  #clock: FlipBookClock = 'scaled';
  readonly #seat = new ClockSeat((time) => this.#advanceFrames(time));
  /** The snapshots' list that it is on. */
  #listedIn: FlipBookState | null = null;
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
    this.#time = PROPERTIES.time.check(time);
    this.#isFinished = false;
    this.#show();
  }

  /** What time is multiplied by. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = PROPERTIES.speed.check(speed);
  }

  /** Which time it follows. */
  get clock(): FlipBookClock {
    return this.#clock;
  }
  set clock(clock: FlipBookClock) {
    const former = this.#clock;
    this.#clock = PROPERTIES.clock.check(clock);
    this.#takeSeat(former);
  }

  /** Shows a flip-book from its first frame, unless it is the present one. */
  play(book: FlipBook, options?: FlipBookPlayOptions): this {
    if (!(book instanceof FlipBook))
      refuseArgument('play', 'book', book, 'a FlipBook, such as atlas.getFlipBook("run")');
    requireAlive('play', this);
    if (options?.loop !== undefined) requireOneOf('play', 'loop', options.loop, [true, false]);
    if (book === this.#book && !options?.restart) {
      this.#loops = options?.loop ?? this.#loops;
      if (this.#loops) this.#isFinished = false;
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

  /** Moves it on by hand, on any clock and outside a scene too. */
  advance(seconds: number): this {
    requireAlive('advance', this);
    requireAtLeast('sprite.advance', 'seconds', seconds, 0);
    if (this.paused || !this.playing) return this;
    this.#time += seconds * this.#speed;
    this.#showAndFinish();
    return this;
  }

  /** @internal */
  get [$turn](): number {
    return this.#seat.listIndex;
  }

  /** @internal */
  [$saveRun](): FlipBookRun {
    const book = this.#book;
    const { clock, paused, time, speed } = this;
    const [loops, isFinished] = [this.#loops, this.#isFinished];
    return {
      book: book && new WeakRef(book),
      signature: book && signatureOf(book),
      clock,
      loops,
      isFinished,
      paused,
      time,
      speed,
    };
  }

  /** @internal */
  [$loadRun](run: FlipBookRun): void {
    const { clock, paused, speed, time } = run;
    const book = bookOf(run, this.#book);
    if (book === null) this.#dropBook();
    else this.play(book);
    this.#loops = run.loops;
    this.#seat.moveTo(null, 'inSteps');
    Object.assign(this, { paused, speed, time, clock });
    // One that was told to loop at its end has yet to wrap round.
    this.#time = time;
    if (book !== null) this.frame = book.frames[book.indexAt(time)];
    this.#isFinished = run.isFinished;
  }

  /** It does not call {@link advance}, since V8 allocates for a double argument. */
  #advanceFrames(time: TimeState): void {
    const clock = this.#clock;
    if (this.paused || !this.playing || clock === 'manual') return;
    const seconds =
      clock === 'fixed' ? time.fixedDeltaTime : clock === 'real' ? time.unscaledDeltaTime : time.deltaTime;
    this.#time += seconds * this.#speed;
    this.#showAndFinish();
  }

  protected override onPlaced(): void {
    super.onPlaced();
    this.#takeSeat(this.#clock);
  }

  protected override onDispose(): void {
    this.#listedIn?.sprites.delete(this);
    this.#releaseBook();
    this.#onFinished?.destroy();
    super.onDispose();
  }

  #takeSeat(formerClock: FlipBookClock): void {
    const isFixed = this.#clock === 'fixed';
    const clock = this.#seat.moveTo(this.scene, isFixed ? 'inSteps' : 'inFrames');
    const state = isFixed ? (clock?.state ?? this.#listedIn) : null;
    if (state === this.#listedIn) return;
    this.#listedIn?.sprites.delete(this);
    state?.sprites.set(this, { ...this[$saveRun](), clock: formerClock });
    this.#listedIn = state;
  }

  #showAndFinish(): void {
    this.#show();
    if (this.#loops || this.#time + TIME_TOLERANCE < (this.#book as FlipBook).duration) return;
    this.#isFinished = true;
    this.#onFinished?.dispatch(this);
  }

  #show(): void {
    const book = this.#book;
    if (book === null) return;
    if (this.#loops) this.#time -= Math.floor((this.#time + TIME_TOLERANCE) / book.duration) * book.duration;
    this.#time = Math.min(Math.max(this.#time, 0), book.duration);
    this.frame = book.frames[book.indexAt(this.#time)];
  }

  #dropBook(): void {
    if (!this.disposed) this.#releaseBook();
    this.#book = null;
  }

  #releaseBook(): void {
    for (const { texture } of this.#book?.frames ?? []) release(texture);
  }
}
