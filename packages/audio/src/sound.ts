import { type DestroyScope, requireAtLeast } from '@tickwork/core';
import type { AudioBus } from './audio-bus.js';
import type { AudioClip } from './audio-clip.js';
import { DECLICK_TIME, Fader } from './mixing/fader.js';
import { SOUND_PROPERTIES, type SoundOptions } from './options.js';
import type { Track } from './playback/track.js';
import { Voice } from './playback/voice.js';
import type { Placement } from './spatial/placement.js';

/** `waiting`: something other than its own `paused` holds it up, such as its bus or a locked output. */
export type SoundState = 'playing' | 'paused' | 'waiting' | 'stopped';

/** How long a one-shot may wait for the output, in milliseconds: enough for the gesture that caused it to unlock that. */
const PATIENCE = 300;

/** One playing of a clip or a stream. It needs no disposing, and once it has stopped its methods do nothing. */
export class Sound {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The bus that it plays into. */
  readonly bus: AudioBus;
  /** What it plays; null for a stream. */
  readonly clip: AudioClip | null;
  /** At the voice limit, a lower priority gives way first. */
  readonly priority: number;
  /** @internal Loops and music wait for as long as it takes. Other sounds belong to a moment, and go stale. */
  readonly isLasting: boolean;
  /** @internal */
  isFadingOut = false;

  readonly #track: Track;
  readonly #loops: boolean;
  readonly #placement: Placement | null;
  readonly #scope: DestroyScope | undefined;
  readonly #fader: Fader;
  readonly #stopNow = (): void => this.stop();
  #voice: Voice | null = null;
  #volume: number;
  #speed: number;
  #pan: number;
  /** Whether it has had a voice, so that the next one begins in the middle of a wave. */
  #isUnderWay = false;
  /** When it began to wait for its first start or for the output; null while it has no such wait. */
  #waitingSince: number | null = performance.now();
  #isPaused = false;
  #isStopped = false;
  #hasReachedEnd = false;
  #finished: Promise<boolean> | null = null;
  #onFinished: ((hasReachedEnd: boolean) => void) | null = null;

  /** @internal */
  constructor(
    track: Track,
    clip: AudioClip | null,
    placement: Placement | null,
    options: SoundOptions & { bus: AudioBus; isLasting: boolean },
  ) {
    this.bus = options.bus;
    this.clip = clip;
    this.priority = options.priority ?? 0;
    this.isLasting = options.isLasting;
    this.#track = track;
    this.#loops = options.loop ?? false;
    this.#placement = placement;
    this.#scope = options.scope;
    this.#volume = options.volume ?? 1;
    this.#speed = options.speed ?? 1;
    this.#pan = options.pan ?? 0;
    this.#fader = new Fader(0);
    this.#fader.fadeTo(this.#volume, options.fadeIn ?? 0);
    track.onEnded = (hasFailed) => this.#runOut(hasFailed);
  }

  /** What it is doing. It is `playing` during a delay, and until a fade-out ends. */
  get state(): SoundState {
    if (this.#isStopped) return 'stopped';
    if (this.#isPaused) return 'paused';
    return this.#voice === null ? 'waiting' : 'playing';
  }

  /** Resolves to true when it has played to its end, or to false if it is stopped, dropped or cannot be played. */
  get finished(): Promise<boolean> {
    this.#finished ??= new Promise((resolve) => {
      this.#onFinished = resolve;
      if (this.#isStopped) resolve(this.#hasReachedEnd);
    });
    return this.#finished;
  }

  /** Holds it where it is. */
  get paused(): boolean {
    return this.#isPaused;
  }
  set paused(paused: boolean) {
    this.#isPaused = paused;
    if (paused) this.#waitingSince = null;
    this.refresh();
  }

  /** What its amplitude is multiplied by. During a fade it reads as the level that the fade ends at. */
  get volume(): number {
    return this.#volume;
  }
  set volume(volume: number) {
    this.#fade('sound.volume', volume, 0);
  }

  /** Its speed, and with it its pitch. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = SOUND_PROPERTIES.speed.check(speed, 'sound.speed');
    this.#track.setSpeed(speed);
  }

  /** From -1, left, to 1, right. A sound at a node ignores it. */
  get pan(): number {
    return this.#pan;
  }
  set pan(pan: number) {
    this.#pan = SOUND_PROPERTIES.pan.check(pan, 'sound.pan');
    this.#voice?.setPan(pan);
  }

  /** How far into its clip or file it is, in seconds. Set it to jump. */
  get time(): number {
    return this.#track.time;
  }
  set time(time: number) {
    requireAtLeast('sound.time', 'time', time, 0);
    if (this.#isStopped || this.isFadingOut) return;
    this.#silence();
    this.#track.seek(time);
    this.refresh();
  }

  /** @internal Whether it lasts, and its node is out of the scene. */
  get waitsForNode(): boolean {
    return this.isLasting && this.#placement?.node.inScene === false;
  }

  /** Moves the volume to `volume` over so many seconds, from wherever it is now. */
  fadeTo(volume: number, seconds: number): this {
    this.#fade('sound.fadeTo', volume, seconds);
    return this;
  }

  /** Ends it for good, after fading out over `fadeOut` seconds. */
  stop(fadeOut = 0): void {
    requireAtLeast('sound.stop', 'fadeOut', fadeOut, 0);
    if (this.#isStopped) return;
    const voice = this.#voice;
    if (voice === null || fadeOut === 0) {
      this.#end();
    } else if (!this.isFadingOut || fadeOut < this.#fader.timeLeft(voice.now)) {
      this.isFadingOut = true;
      this.#fader.fadeTo(0, fadeOut);
      this.#track.endAt(voice.now + Math.max(fadeOut, DECLICK_TIME), () => {
        voice.disconnect();
        this.#voice = null;
        this.#end();
      });
    }
  }

  /** @internal Whether both loop the same clip at the same place, and this one is here to stay. */
  isSameLoop(other: Sound): boolean {
    const isAlike = this.clip === other.clip && this.bus === other.bus && this.#scope === other.#scope;
    const isLoop = this.clip !== null && this.#loops && other.#loops && !this.isFadingOut;
    return isLoop && isAlike && this.#placement?.node === other.#placement?.node;
  }

  /** @internal Joins the mix, or ends at once if there is no place for it. */
  begin(isWanted: boolean, maxInstances: number): this {
    if (isWanted && !this.#scope?.destroyed && this.bus.mix.admit(this, this.clip, maxInstances)) {
      this.#scope?.track(this.#stopNow);
      this.refresh();
    } else {
      this.#end();
    }
    return this;
  }

  /** @internal Brings it in line with all that can hold it up or end it. */
  refresh(): void {
    if (this.#isStopped) return;
    const { mix, input } = this.bus;
    const node = this.#placement?.node;
    const canPlay = input !== null && mix.output.state !== 'silent' && this.#track.suits(input.context);
    const isLocked = mix.output.state !== 'running';
    const isHeld = this.#isPaused || mix.isHeld || this.bus.isHeld || this.waitsForNode;
    const isOrphaned = this.clip?.disposed || (this.isLasting && node?.disposed);
    // What can never be heard would never reach its end.
    const isHopeless = !canPlay && !this.#loops;

    if (this.isFadingOut) {
      if (isLocked || isHeld) this.#end();
      else this.#placement?.follow();
    } else if (isOrphaned || isHopeless || (!this.isLasting && this.#isStale(isLocked, isHeld))) {
      this.#end();
    } else if (isLocked || isHeld || !canPlay) {
      this.#silence();
    } else if (this.#voice === null) {
      this.#startVoice(input);
    } else {
      this.#placement?.follow();
    }
  }

  /** @internal */
  retry(): void {
    this.#track.retry();
  }

  #isStale(isLocked: boolean, isHeld: boolean): boolean {
    if (isLocked && !isHeld) this.#waitingSince ??= performance.now();
    return this.#waitingSince !== null && performance.now() - this.#waitingSince > PATIENCE;
  }

  #fade(call: string, volume: number, seconds: number): void {
    requireAtLeast(call, 'seconds', seconds, 0);
    this.#volume = requireAtLeast(call, 'volume', volume, 0);
    if (!this.isFadingOut) this.#fader.fadeTo(volume, seconds);
  }

  #startVoice(bus: AudioNode): void {
    const voice = new Voice(this.#track, bus, this.#placement, this.#pan);
    this.#voice = voice;
    this.#waitingSince = null;
    this.#fader.attach(voice.gain, voice.now + this.#track.delay, this.#isUnderWay);
    this.#isUnderWay = true;
    this.#track.start(voice.gain);
  }

  /** Lets the voice go without a click, and remembers what is left of a fade for the next one. */
  #silence(then?: () => void): void {
    const voice = this.#voice;
    if (voice === null) {
      then?.();
      return;
    }
    this.#voice = null;
    this.#fader.silence(voice.now + this.#track.delay);
    // With the clock standing still, the tail would be heard whenever it runs again.
    const isHeard = this.bus.mix.output.state === 'running';
    const finish = (): void => {
      voice.disconnect();
      then?.();
    };
    this.#track.halt(voice.now + (isHeard ? DECLICK_TIME : 0), finish);
    if (!isHeard) finish();
  }

  /** The news can come while the last samples are still on their way, so a fade against clicks would bend them. */
  #runOut(hasFailed: boolean): void {
    if (!this.#isStopped) this.#hasReachedEnd = !hasFailed && !this.isFadingOut;
    this.#fader.detach(Infinity);
    this.#voice?.disconnect();
    this.#voice = null;
    this.#end();
  }

  #end(): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    this.bus.mix.remove(this);
    this.#scope?.untrack(this.#stopNow);
    this.#silence(() => this.#track.free());
    this.#onFinished?.(this.#hasReachedEnd);
  }
}
