import { log, Signal } from '@tickwork/core';

/** `locked`: the browser wants a gesture first, or has interrupted the sound. `silent`: there is no audio context. */
export type AudioOutputState = 'running' | 'locked' | 'silent';

// A touch counts as a gesture when it ends, and a mouse button or a key when it goes down.
const GESTURES = ['pointerdown', 'pointerup', 'touchend', 'keydown', 'click'];

/** The audio context, and the browser's rules about when it may run. */
export class Output {
  /** Sent when the state or the page's visibility changes. */
  readonly onChange: Signal<[]> = new Signal();
  /** Sent during each gesture, when the browser allows what it otherwise refuses. */
  readonly onGesture: Signal<[]> = new Signal();
  context: BaseAudioContext | null = null;

  readonly #listeners = new AbortController();
  /** The context, unless it is an offline one, which needs no permission. */
  #live: AudioContext | null = null;
  #isOwn = false;

  get state(): AudioOutputState {
    if (this.context === null || this.#live?.state === 'closed') return 'silent';
    return this.#live === null || this.#live.state === 'running' ? 'running' : 'locked';
  }

  get isHidden(): boolean {
    return this.#live !== null && globalThis.document?.hidden === true;
  }

  open(given: BaseAudioContext | null | undefined): void {
    this.#isOwn = given === undefined;
    this.context = given === undefined ? createContext() : given;
    if (this.context === null || 'startRendering' in this.context) return;
    this.#live = this.context as AudioContext;

    const options = { signal: this.#listeners.signal, capture: true, passive: true };
    this.#live.addEventListener('statechange', () => this.onChange.dispatch(), options);
    // These stay for good: a phone call or another application can take the output away at any time.
    for (const type of GESTURES) globalThis.addEventListener?.(type, () => this.#noteGesture(), options);
    globalThis.document?.addEventListener('visibilitychange', () => this.#noteVisibility(), options);
  }

  unlock(): void {
    // A refusal leaves the state as it was, and the next gesture tries again.
    if (this.state === 'locked') this.#live?.resume().catch(() => {});
  }

  close(): void {
    this.#listeners.abort();
    if (this.#isOwn && this.state !== 'silent') this.#live?.close().catch(() => {});
    this.context = this.#live = null;
  }

  #noteGesture(): void {
    // Esc and the start of a touch do not count, and asking during them earns a console warning.
    if (globalThis.navigator?.userActivation?.hasBeenActive === false) return;
    this.unlock();
    this.onGesture.dispatch();
  }

  #noteVisibility(): void {
    if (!this.isHidden && globalThis.navigator?.userActivation?.hasBeenActive) this.unlock();
    this.onChange.dispatch();
  }
}

function createContext(): AudioContext | null {
  if (typeof AudioContext !== 'function') return null;
  try {
    return new AudioContext();
  } catch (error) {
    log.warn('AudioMixer: the browser gave no audio context, so there will be no sound.', error);
    return null;
  }
}
