import { requireAtLeast, requireFinite } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import type { AnimationClip } from '../clips/animation-clip.js';
import { Outcome } from '../timing/outcome.js';
import { Playhead } from '../timing/playhead.js';
import { Ramp } from '../timing/ramp.js';
import { Step, TIME_TOLERANCE } from '../timing/step.js';
import type { AnimationLayer } from './animation-layer.js';
import type { Binding } from './binding.js';
import type { Mixer } from './mixer.js';
import { countPasses, type LoopMode, type PlaybackOptions, requireLoopMode } from './playback-options.js';

const NO_OFFSETS = /* @__PURE__ */ new Int32Array(0);
const clipStep = /* @__PURE__ */ new Step();
let nextSerial = 0;

/** One run of a clip on a player. It holds the clip until it has stopped. */
export class Playback {
  /** Snapshots keep it by identity: its scene's service has its state. */
  static readonly stateless = true;

  /** What is played. */
  readonly clip: AnimationClip;
  /** Where it is played. */
  readonly layer: AnimationLayer;

  /** @internal */
  readonly binding: Binding;
  /** @internal What an additive clip is measured against, if not itself. */
  readonly reference: { readonly clip: AnimationClip; readonly binding: Binding } | null;
  /** @internal */
  readonly playhead: Playhead = new Playhead();
  /** @internal How far it has faded in. It is apart from the weight, so that setting that disturbs no cross-fade. */
  readonly presence: Ramp = new Ramp();
  /** @internal Where each curve's value lies in the player's pose. */
  offsets: Int32Array = NO_OFFSETS;
  /** @internal The pose that adds nothing. */
  referenceValues: Float64Array | null = null;
  /** @internal The weight with all fades. */
  influence = 0;
  /** @internal Higher for a newer one. */
  serial: number = nextSerial++;
  /** @internal Its neighbours in its layer. */
  older: Playback | null = null;
  /** @internal */
  newer: Playback | null = null;
  /** @internal What poses it, until it has left. */
  mixer: Mixer | null = null;
  /** @internal Where its latest notice is in the player's queue. */
  lastNotice = 0;
  /** @internal */
  onFinished: PlaybackOptions['onFinished'];

  readonly #weight = new Ramp();
  readonly #outcome = new Outcome();
  #speed = 1;
  /** The last speed that was not 0, by which a clip that is held still keeps its place in its fade-out. */
  #pace = 1;
  #loop: LoopMode = true;
  #repetitions = Infinity;
  #fadeOut = 0;
  #hasLeft = false;

  /** @internal */
  constructor(layer: AnimationLayer, clip: AnimationClip, binding: Binding, reference: Playback['reference']) {
    this.layer = layer;
    this.clip = retain(clip);
    this.binding = binding;
    this.reference = reference;
    if (reference !== null) retain(reference.clip);
    this.playhead.duration = clip.duration;
  }

  /** Where it is in the clip, in seconds. Setting it poses the nodes at once, and sends no events on the way. */
  get time(): number {
    return this.playhead.time;
  }
  set time(time: number) {
    this.playhead.seek(Math.min(Math.max(requireFinite('playback.time', 'time', time), 0), this.clip.duration));
    this.mixer?.noteChange(this);
    this.layer.player.notices.dropLater(this);
    this.layer.player.poser.refresh(this.mixer);
  }

  /** {@link time} as a fraction of the clip's duration. */
  get progress(): number {
    return this.clip.duration > 0 ? this.playhead.time / this.clip.duration : 0;
  }
  set progress(progress: number) {
    this.time = requireFinite('playback.progress', 'progress', progress) * this.clip.duration;
  }

  /** Seconds of the clip for each second of the player. 0 holds it still, and a negative speed runs it backwards. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = requireFinite('playback.speed', 'speed', speed);
    if (speed !== 0) this.#pace = speed;
    this.mixer?.noteChange(this);
  }

  /** Its share among the layer's clips. Where they add up to less than 1, the rest is what lies below. */
  get weight(): number {
    return this.#weight.value;
  }
  set weight(weight: number) {
    this.fadeTo(weight, 0);
  }

  /** {@link weight} as far as it has faded in or out. */
  get effectiveWeight(): number {
    this.updateInfluence();
    return this.influence;
  }

  /** What happens at the clip's end. */
  get loop(): LoopMode {
    return this.#loop;
  }
  set loop(loop: LoopMode) {
    if (requireLoopMode('playback.loop', loop) === this.#loop) return;
    this.mixer?.noteChange(this);
    this.#loop = loop;
    // A ping-pong that is on its way back would never turn round again.
    if (loop === true) this.playhead.direction = 1;
    this.#restartCount();
    if (this.playhead.passesLeft > 1) this.playhead.isFinished = false;
  }

  /** False once it has finished or been told to stop, though it may still be held or fading out. */
  get playing(): boolean {
    return !this.isStopping && !this.playhead.isFinished;
  }

  /** Resolves to true when it first reaches its end, or to false if it is stopped before. */
  get finished(): Promise<boolean> {
    return this.#outcome.promise;
  }

  /** @internal */
  get isStopping(): boolean {
    return this.#hasLeft || this.presence.goal === 0;
  }

  /** @internal Whether it has no more to show. */
  get isSpent(): boolean {
    return this.presence.goal === 0 ? this.presence.value === 0 : this.playhead.isFinished && this.#loop === false;
  }

  /** Moves {@link weight} to a new value at a steady rate. At 0 it plays on, unseen. */
  fadeTo(weight: number, seconds: number): this {
    requireAtLeast('playback.fadeTo', 'seconds', seconds, 0);
    this.#weight.moveTo(requireAtLeast('playback', 'weight', weight, 0), seconds);
    this.mixer?.noteChange(this);
    return this;
  }

  /** Stops it, at once or over `fadeOut` seconds. From now on it sends no events. */
  stop(fadeOut = 0): void {
    this.beginStop(requireAtLeast('playback.stop', 'fadeOut', fadeOut, 0));
    this.layer.player.poser.refresh(this.mixer);
  }

  /** @internal A fade that will end sooner goes on, or asking in every frame would never end it. */
  beginStop(fadeOut: number): void {
    if (this.presence.goal !== 0 || fadeOut < this.presence.secondsLeft) this.presence.moveTo(0, fadeOut);
    this.mixer?.noteChange(this);
  }

  /** @internal Takes the options that are given, and keeps the rest. */
  configure(options: PlaybackOptions, weightFade: number): void {
    this.mixer?.noteChange(this);
    if (options.speed !== undefined) this.speed = options.speed;
    if (options.fadeOut !== undefined) this.#fadeOut = options.fadeOut;
    if (options.onFinished !== undefined) this.onFinished = options.onFinished;
    if (options.loop !== undefined) this.loop = options.loop;
    if (options.weight !== undefined && options.weight !== this.#weight.goal) {
      this.#weight.moveTo(options.weight, weightFade);
    }
    if (options.repetitions !== undefined && options.repetitions !== this.#repetitions) {
      this.#repetitions = options.repetitions;
      this.#restartCount();
    }
  }

  /** @internal Like {@link configure}, with defaults for the rest, as if it had faded out already and were new. */
  configureAnew(options: PlaybackOptions, weightFade: number): void {
    const { speed = 1, weight = 1, loop = true, fadeOut = 0 } = options;
    this.onFinished = undefined;
    this.configure({ ...options, speed, weight, loop, fadeOut }, weightFade);
  }

  /** @internal Takes the state of the same clip on the character that this one is a copy of. */
  copyFrom(other: Playback): void {
    Object.assign(this.playhead, other.playhead);
    this.presence.copyFrom(other.presence);
    this.#weight.copyFrom(other.#weight);
    this.#speed = other.#speed;
    this.#pace = other.#pace;
    this.#loop = other.#loop;
    this.#repetitions = other.#repetitions;
    this.#fadeOut = other.#fadeOut;
    if (this.playhead.isFinished && !this.isStopping) this.#outcome.settle(true);
  }

  /** @internal */
  saveNumbers(): number[] {
    const own = [this.#speed, this.#pace, this.#repetitions, this.#fadeOut, this.#outcome.save()];
    return [...own, ...this.playhead.save(), ...this.presence.save(), ...this.#weight.save()];
  }

  /** @internal It becomes the newest, and comes back if it had left. */
  load(saved: readonly number[], loop: LoopMode): void {
    if (this.#hasLeft) {
      retain(this.clip);
      if (this.reference !== null) retain(this.reference.clip);
    }
    this.#hasLeft = false;
    this.serial = nextSerial++;
    this.#loop = loop;
    const numbers = [...saved];
    [this.#speed, this.#pace, this.#repetitions, this.#fadeOut] = numbers.splice(0, 4);
    this.#outcome.load(numbers.shift() as number);
    for (const part of [this.playhead, this.presence, this.#weight]) part.load(numbers);
  }

  /** @internal */
  advance(step: Step): void {
    this.presence.advance(step);
    this.#weight.advance(step);
    const { playhead } = this;
    const wasHeld = playhead.isFinished;
    const timeBefore = playhead.time;
    clipStep.seconds = step.seconds * this.#speed;
    playhead.advance(clipStep, this.isStopping ? null : this);
    if (playhead.isFinished && (!wasHeld || playhead.time !== timeBefore)) {
      this.layer.player.notices.add(this, 'finished');
    }
  }

  /** @internal Queues the events that the playhead has reached, and had not reached before. */
  noteSweep({ sweepStart, time, isForward, sweepIncludesStart }: Playhead): void {
    const { events } = this.clip;
    const { notices } = this.layer.player;
    const sign = isForward ? 1 : -1;
    const startMargin = sweepIncludesStart ? -TIME_TOLERANCE : TIME_TOLERANCE;
    let reached = sweepStart;
    for (let count = 0; count < events.length; count++) {
      const event = events[isForward ? count : events.length - 1 - count];
      if ((event.time - time) * sign > TIME_TOLERANCE) break;
      if ((event.time - sweepStart) * sign <= startMargin) continue;
      if (event.time !== reached) notices.passTime();
      reached = event.time;
      notices.add(this, event);
    }
    if (time !== reached) notices.passTime();
  }

  /** @internal */
  noteLoop(): void {
    this.layer.player.notices.add(this, 'loop');
  }

  /** @internal */
  announceEnd(): void {
    this.#outcome.settle(true);
    this.onFinished?.(this);
  }

  /** @internal */
  updateInfluence(): void {
    this.influence = this.#hasLeft ? 0 : this.#weight.value * this.presence.value;
    if (this.#fadeOut === 0 || this.#loop !== false) return;
    const { time, duration, direction } = this.playhead;
    const left = this.#pace * this.layer.player.direction * direction < 0 ? time : duration - time;
    const span = Math.min(duration, this.#fadeOut * Math.abs(this.#pace));
    if (left < span) this.influence *= left / span;
  }

  /** @internal Follows its removal from the layer. */
  leave(): void {
    this.#hasLeft = true;
    if (this.mixer !== null) this.mixer.isChanged = true;
    this.mixer = null;
    this.#outcome.settle(false);
    release(this.clip);
    if (this.reference !== null) release(this.reference.clip);
  }

  #restartCount(): void {
    this.playhead.bounces = this.#loop === 'ping-pong';
    this.playhead.passesLeft = countPasses(this.#loop, this.#repetitions);
  }
}
