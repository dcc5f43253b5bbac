import { describe, requireAtLeast, requireBetween, requireOptions, TickworkError } from '@tickwork/core';
import { Disposable } from '@tickwork/lifetime';
import { requireAlive } from '@tickwork/scene';
import { $sampler } from '../keys.js';
import { ClipSampler } from './clip-sampler.js';
import { isSameTime, snapDown, type Track } from './track.js';

/** A named point on a clip's timeline, such as a footstep. */
export interface ClipEvent {
  /** What listeners tell events apart by. */
  readonly name: string;
  /** Seconds from the clip's start. */
  readonly time: number;
  /** Yours to use. */
  readonly data?: unknown;
}

/** What an {@link AnimationClip} is made with. */
export interface AnimationClipOptions {
  /** What it is played by. */
  name?: string;
  /** The tracks, or a function that gives them when they are first needed. Their numbers are copied then. */
  tracks?: readonly Track[] | (() => readonly Track[]);
  /** In seconds. By default the time of the last key; required when `tracks` is a function. */
  duration?: number;
  /** Events on its timeline, in any order. */
  events?: readonly ClipEvent[];
  /** Yours to use. */
  userData?: Record<string, unknown>;
}

/** Rises whenever a clip is renamed, which outdates every index by name. */
export let renameCount = 0;

/** Keyframes for any number of nodes. It is counted, and has no state of play, so any number of players share it. */
export class AnimationClip extends Disposable {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** In seconds. */
  readonly duration: number;
  /** Yours to use. A loaded clip has its `extras` here. */
  readonly userData: Record<string, unknown>;

  #tracks: NonNullable<AnimationClipOptions['tracks']>;
  #sampler: ClipSampler | null = null;
  #name: string;
  /** In order of adding. */
  readonly #events = new Set<ClipEvent>();
  #sortedEvents: readonly ClipEvent[] | null = null;

  constructor(options: AnimationClipOptions) {
    super();
    const call = 'new AnimationClip';
    requireOptions(call, options, ['name', 'tracks', 'duration', 'events', 'userData']);
    this.#name = options.name ?? '';
    this.userData = options.userData ?? {};
    this.#tracks = options.tracks ?? [];
    // Loading reads the duration, which may in turn come from the keys.
    this.duration = options.duration ?? Infinity;
    const lastTime = typeof this.#tracks === 'function' ? undefined : this[$sampler].lastTime;
    const duration = options.duration ?? lastTime;
    if (duration === undefined) {
      throw new TickworkError(
        'INVALID_ARGUMENT',
        `${call}: ${describe(this)} reads its tracks later. Pass a duration.`,
      );
    }
    this.duration = requireAtLeast(call, 'duration', duration, 0);
    for (const event of options.events ?? []) this.addEvent(event?.name, event?.time, event?.data);
  }

  /** What it is played by. */
  get name(): string {
    return this.#name;
  }
  set name(name: string) {
    if (name !== this.#name) renameCount++;
    this.#name = name;
  }

  /** The tracks as they were given. Reading this loads them. */
  get tracks(): readonly Track[] {
    return this.load().#tracks as readonly Track[];
  }

  /** Whether the tracks have been read and checked. */
  get loaded(): boolean {
    return this.#sampler !== null;
  }

  /** The events in order of time. */
  get events(): readonly ClipEvent[] {
    this.#sortedEvents ??= [...this.#events].sort((first, second) => first.time - second.time);
    return this.#sortedEvents;
  }

  /** @internal */
  get [$sampler](): ClipSampler {
    return this.load().#sampler as ClipSampler;
  }

  /** Reads and checks the tracks now, which otherwise happens when the clip is first played. */
  load(): this {
    requireAlive('clip.load', this);
    if (this.#sampler !== null) return this;
    const tracks = typeof this.#tracks === 'function' ? this.#tracks() : this.#tracks;
    this.#sampler = new ClipSampler(describe(this), tracks, this.duration);
    this.#tracks = tracks;
    return this;
  }

  /** Adds an event, which every player of this clip sends each time that it passes `time`. */
  addEvent(name: string, time: number, data?: unknown): ClipEvent {
    if (typeof name !== 'string') {
      throw new TickworkError('INVALID_ARGUMENT', `clip.addEvent: the name is ${String(name)}. Pass a string first.`);
    }
    const wanted = isSameTime(time, this.duration) ? this.duration : time;
    const event = {
      name,
      time: requireBetween('clip.addEvent', `the time of "${name}"`, wanted, 0, this.duration),
      data,
    };
    this.#events.add(event);
    this.#sortedEvents = null;
    return event;
  }

  /** Removes one event, or all that have a name. Returns whether there were any. */
  removeEvent(eventOrName: ClipEvent | string): boolean {
    const count = this.#events.size;
    if (typeof eventOrName !== 'string') this.#events.delete(eventOrName);
    else for (const event of this.#events) if (event.name === eventOrName) this.#events.delete(event);
    this.#sortedEvents = null;
    return this.#events.size < count;
  }

  /**
   * Makes a clip of the part between two times, with its events, for files that have all their moves in one take. It
   * reads {@link tracks} again, so their arrays must not have been reused.
   */
  slice(start: number, end: number = this.duration, name: string = this.name): AnimationClip {
    const last = requireBetween('clip.slice', 'end', snapDown(end, this.duration), 0, this.duration);
    const first = requireBetween('clip.slice', 'start', snapDown(start, last), 0, last);
    const duration = last - first;
    const shift = (time: number): number =>
      isSameTime(time, first) ? 0 : isSameTime(time, last) ? duration : time - first;
    return new AnimationClip({
      name,
      duration,
      tracks: this.tracks.map((track) => ({ ...track, times: Float64Array.from(track.times, shift) })),
      events: this.events
        .map((event) => ({ ...event, time: shift(event.time) }))
        .filter(({ time }) => time >= 0 && time <= duration),
    });
  }

  protected override onDispose(): void {
    this.#tracks = [];
    this.#sampler = null;
  }
}
