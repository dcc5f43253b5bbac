import { refuseArgument, requirePositive } from '@tickwork/core';
import { defineSchema, property, type Schema } from '@tickwork/scene';
import { noteBook } from './known-books.js';
import { SpriteFrame } from './sprite-frame.js';

/** What a {@link FlipBook} is made with. */
export interface FlipBookOptions {
  /** For people. */
  name?: string;
  /** Frames in a second. Default 10. */
  framesPerSecond?: number;
  /** The seconds of each frame, in place of `framesPerSecond`. */
  durations?: readonly number[];
  /** Whether it starts again at its end. Default true. */
  loop?: boolean;
}

/** Without it, six steps of 1/60 s would fall short of a frame of 0.1 s by rounding. */
export const TIME_TOLERANCE = 1e-9;

const PROPERTIES = {
  name: property.string('', { readOnly: true }),
  frames: property.list(
    property.reference(() => SpriteFrame, { nullable: false }),
    { readOnly: true },
  ),
  durations: property.list(property.number(undefined, { above: 0 }), { readOnly: true }),
  loop: property.boolean(true, { readOnly: true }),
};

/** Frames to be shown one after another by an `AnimatedSprite`. It never changes, and holds nothing. */
export class FlipBook {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'FlipBook', PROPERTIES, {
    create: (type: typeof FlipBook, { frames, durations, ...options }: FlipBook) =>
      new type(frames, durations.length > 0 ? { ...options, durations } : options),
  });

  /** For people. */
  readonly name: string;
  /** In order. */
  readonly frames: readonly SpriteFrame[];
  /** The seconds of each frame. */
  readonly durations: readonly number[];
  /** The seconds of all frames together. */
  readonly duration: number;
  /** Whether it starts again at its end. */
  readonly loop: boolean;

  constructor(frames: readonly SpriteFrame[], options: FlipBookOptions = {}) {
    const call = 'new FlipBook';
    if (!Array.isArray(frames) || frames.length === 0 || !frames.every((frame) => frame instanceof SpriteFrame)) {
      refuseArgument(call, 'frames', frames, 'an array of one or more SpriteFrames');
    }
    const framesPerSecond = requirePositive(call, 'framesPerSecond', options.framesPerSecond ?? 10);
    this.name = options.name ?? '';
    this.frames = [...frames];
    this.durations = PROPERTIES.durations.check(
      frames.map((_, index) => (options.durations ? options.durations[index] : 1 / framesPerSecond)),
    );
    this.duration = this.durations.reduce((sum, seconds) => sum + seconds);
    this.loop = PROPERTIES.loop.check(options.loop ?? true);
    noteBook(this);
  }

  /** The index of the frame that is shown after so many seconds of one pass. */
  indexAt(seconds: number): number {
    const { durations } = this;
    let index = 0;
    let end = durations[0] - TIME_TOLERANCE;
    while (seconds >= end && index < durations.length - 1) end += durations[++index];
    return index;
  }
}
