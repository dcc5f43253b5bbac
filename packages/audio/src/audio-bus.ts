import { refuseArgument, requireAtLeast, TickworkError } from '@tickwork/core';
import { Fader } from './mixing/fader.js';
import type { Mix } from './mixing/mix.js';

/** What a bus is made with. */
export interface AudioBusOptions {
  /** The bus that it plays into. Default: the master. */
  parent?: AudioBus;
  /** Default 1. */
  volume?: number;
  /** Default true. */
  pauseWithApplication?: boolean;
}

/** A group of sounds with one volume, such as the music or the effects. Make one with `audio.createBus`. */
export class AudioBus {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Unique in its mixer. */
  readonly name: string;
  /** The bus that it plays into; null for the master. */
  readonly parent: AudioBus | null;
  /** Whether its sounds, and those of the buses that play into it, wait while the application is paused. */
  pauseWithApplication: boolean;
  /** @internal */
  readonly mix: Mix;

  readonly #fader: Fader;
  /** Muting has a gain of its own, so that a fade runs on behind it. */
  readonly #muter = new Fader(1);
  #volume: number;
  #muted = false;
  #paused = false;
  #input: GainNode | null = null;
  #output: GainNode | null = null;
  #gate: GainNode | null = null;
  #filters: readonly AudioNode[] = [];

  /** @internal */
  constructor(mix: Mix, name: string, { parent, volume = 1, pauseWithApplication = true }: AudioBusOptions) {
    this.mix = mix;
    this.name = name;
    this.parent = parent ?? null;
    this.pauseWithApplication = pauseWithApplication;
    this.#volume = requireAtLeast('audio.createBus', 'volume', volume, 0);
    this.#fader = new Fader(volume);
  }

  /** What its sounds' amplitudes are multiplied by. During a fade it reads as the level that the fade ends at. */
  get volume(): number {
    return this.#volume;
  }
  set volume(volume: number) {
    this.#fade('bus.volume', volume, 0);
  }

  /** Silences the bus and leaves its volume as it is. Its sounds run on. */
  get muted(): boolean {
    return this.#muted;
  }
  set muted(muted: boolean) {
    this.#muted = muted;
    this.#muter.fadeTo(muted ? 0 : 1, 0);
  }

  /** Holds its sounds where they are, and those of the buses that play into it. */
  get paused(): boolean {
    return this.#paused;
  }
  set paused(paused: boolean) {
    this.#paused = paused;
    this.mix.refresh();
  }

  /** Where Web Audio nodes of your own can play into the bus. Null without an audio context. */
  get input(): AudioNode | null {
    return this.#input;
  }

  /** Web Audio nodes, such as a low-pass or a convolver, that its sound goes through in order, before its volume. */
  get filters(): readonly AudioNode[] {
    return this.#filters;
  }
  set filters(filters: readonly AudioNode[]) {
    if (!Array.isArray(filters)) refuseArgument('bus.filters', 'filters', filters, 'an array of Web Audio nodes');
    for (const filter of filters) {
      if (filter?.numberOfInputs > 0 && filter.numberOfOutputs > 0 && filter.context === this.#input?.context) continue;
      refuseArgument('bus.filters', 'a filter', filter, 'a node of audio.context that has an input and an output');
    }
    this.#forEachLink(unlink);
    this.#filters = [...new Set(filters)];
    this.#forEachLink((from, to) => from.connect(to));
  }

  /** @internal Whether its sounds have to wait. */
  get isHeld(): boolean {
    return this.#paused || (this.pauseWithApplication && this.mix.isPaused) || (this.parent?.isHeld ?? false);
  }

  /** Moves the volume to `volume` over so many seconds, from wherever it is now. */
  fadeTo(volume: number, seconds: number): this {
    this.#fade('bus.fadeTo', volume, seconds);
    return this;
  }

  /** Stops its sounds, and those of the buses that play into it, over `fadeOut` seconds. */
  stop(fadeOut = 0): void {
    requireAtLeast('bus.stop', 'fadeOut', fadeOut, 0);
    for (const sound of [...this.mix.sounds]) if (this.#carries(sound.bus)) sound.stop(fadeOut);
  }

  /** @internal */
  connect(context: BaseAudioContext): void {
    this.#input = context.createGain();
    this.#output = context.createGain();
    this.#gate = context.createGain();
    this.#fader.attach(this.#output, context.currentTime, false);
    this.#muter.attach(this.#gate, context.currentTime, false);
    this.#input.connect(this.#output).connect(this.#gate);
    this.#gate.connect(this.parent?.input ?? context.destination);
  }

  /** @internal */
  disconnect(): void {
    // Not through the setter, which would connect the two ends again on a context that is closed by now.
    this.#forEachLink(unlink);
    this.#filters = [];
    this.#gate?.disconnect();
    this.#fader.detach(Infinity);
    this.#muter.detach(Infinity);
    this.#input = this.#output = this.#gate = null;
  }

  #fade(call: string, volume: number, seconds: number): void {
    requireAtLeast(call, 'seconds', seconds, 0);
    this.#volume = requireAtLeast(call, 'volume', volume, 0);
    this.#fader.fadeTo(volume, seconds);
  }

  #carries(bus: AudioBus | null): boolean {
    return bus !== null && (bus === this || this.#carries(bus.parent));
  }

  #forEachLink(visit: (from: AudioNode, to: AudioNode) => void): void {
    if (this.#input === null || this.#output === null) return;
    const chain = [this.#input, ...this.#filters, this.#output];
    for (let index = 1; index < chain.length; index++) visit(chain[index - 1], chain[index]);
  }
}

function unlink(from: AudioNode, to: AudioNode): void {
  try {
    from.disconnect(to);
  } catch {
    // The filter's owner has disconnected it already, which Web Audio gives no way to ask.
  }
}

export function requireBus(call: string, bus: AudioBus, mix: Mix): AudioBus {
  if (!(bus instanceof AudioBus)) refuseArgument(call, 'bus', bus, 'a bus, such as audio.music');
  if (bus.mix === mix) return bus;
  throw new TickworkError('INVALID_ARGUMENT', `${call}: the bus "${bus.name}" is another mixer's. Pass one of this.`);
}
