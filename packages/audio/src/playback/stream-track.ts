import { log } from '@tickwork/core';
import type { StreamOptions } from '../options.js';
import type { Track } from './track.js';

/** Plays a file as it downloads, through a media element, so that long music is never decoded whole. */
export class StreamTrack implements Track {
  readonly delay = 0;
  /** Its samples are not known ahead. Most music is near to this, and with it no stream gets louder. */
  readonly correlation = 1;
  onEnded: Track['onEnded'] = () => {};

  readonly #url: string;
  readonly #loop: boolean;
  #speed: number;
  #offset: number;
  #element: HTMLAudioElement | null = null;
  #source: MediaElementAudioSourceNode | null = null;
  #isRunning = false;

  constructor(url: string, options: StreamOptions) {
    this.#url = url;
    this.#loop = options.loop ?? false;
    this.#speed = options.speed ?? 1;
    this.#offset = options.time ?? 0;
  }

  get time(): number {
    return this.#element?.currentTime ?? this.#offset;
  }

  suits(context: BaseAudioContext): boolean {
    return 'createMediaElementSource' in context;
  }

  start(into: AudioNode): void {
    this.#element ??= this.#createElement();
    this.#source ??= (into.context as AudioContext).createMediaElementSource(this.#element);
    this.#source.disconnect();
    this.#source.connect(into);
    this.#isRunning = true;
    this.retry();
  }

  halt(time: number, onHalted: () => void): void {
    this.#isRunning = false;
    const element = this.#element;
    const context = this.#source?.context;
    // The audio clock stands still while the output is locked, and the element would run on unheard.
    if (element === null || context?.state !== 'running' || time <= context.currentTime) {
      element?.pause();
      onHalted();
      return;
    }
    // An element cannot be told when to stop. A silent source can, and unlike a timer it keeps to the audio clock.
    const alarm = new ConstantSourceNode(context, { offset: 0 });
    alarm.onended = () => {
      alarm.disconnect();
      if (!this.#isRunning) element.pause();
      onHalted();
    };
    alarm.connect(context.destination);
    alarm.start();
    alarm.stop(time);
  }

  endAt(time: number, onHalted: () => void): void {
    this.halt(time, onHalted);
  }

  setSpeed(speed: number): void {
    this.#speed = speed;
    if (this.#element !== null) this.#element.playbackRate = speed;
  }

  seek(time: number): void {
    this.#offset = time;
    if (this.#element !== null) this.#element.currentTime = time;
  }

  retry(): void {
    // A refusal waits for a gesture, a pause needs no answer, and a bad file sends the `error` event.
    if (this.#isRunning && this.#element?.paused) this.#element.play().catch(() => {});
  }

  free(): void {
    const element = this.#element;
    if (element === null) return;
    this.#offset = element.currentTime;
    this.#source?.disconnect();
    this.#element = this.#source = element.onended = element.onerror = null;
    // Loading nothing ends the download.
    element.removeAttribute('src');
    element.load();
  }

  #createElement(): HTMLAudioElement {
    const element = new Audio();
    // Without this, a file from another origin plays as silence.
    element.crossOrigin = 'anonymous';
    element.src = this.#url;
    element.loop = this.#loop;
    element.preservesPitch = false;
    element.defaultPlaybackRate = element.playbackRate = this.#speed;
    element.currentTime = this.#offset;
    element.onended = () => this.onEnded(false);
    element.onerror = () => {
      const reason = element.error?.message || 'no reason given';
      log.error(`audio.stream: "${this.#url}" cannot be played (${reason}). Check its URL, format and CORS headers.`);
      this.onEnded(true);
    };
    return element;
  }
}
