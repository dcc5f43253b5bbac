import type { Placement } from '../spatial/placement.js';
import { gainForDownmix, gainForPan } from './stereo-pan.js';
import type { Track } from './track.js';

/** The time constant with which a pan glides to its new value. */
const GLIDE_TIME = 0.01;

/** The nodes between a track and its bus, for one unbroken stretch of a sound. */
export class Voice {
  readonly gain: GainNode;

  readonly #bus: AudioNode;
  readonly #track: Track;
  #panner: PannerNode | StereoPannerNode | null = null;
  /** Gives the panner its channels, at the level that keeps the sound's power. */
  #trim: GainNode | null = null;

  constructor(track: Track, bus: AudioNode, placement: Placement | null, pan: number) {
    this.#track = track;
    this.#bus = bus;
    this.gain = bus.context.createGain();
    // What comes from one point has one channel.
    if (placement !== null) this.#insert(placement.createPanner(bus.context), 1, gainForDownmix(track.correlation));
    else if (pan !== 0) this.#insert(new StereoPannerNode(bus.context, { pan }), 2, gainForPan(pan, track.correlation));
    else this.gain.connect(bus);
  }

  get now(): number {
    return this.#bus.context.currentTime;
  }

  setPan(pan: number): void {
    if (this.#panner === null) this.#insert(new StereoPannerNode(this.#bus.context), 2, 1);
    if (!(this.#panner instanceof StereoPannerNode)) return;
    this.#panner.pan.setTargetAtTime(pan, this.now, GLIDE_TIME);
    this.#trim?.gain.setTargetAtTime(gainForPan(pan, this.#track.correlation), this.now, GLIDE_TIME);
  }

  disconnect(): void {
    this.gain.disconnect();
    this.#panner?.disconnect();
  }

  #insert(panner: PannerNode | StereoPannerNode, channelCount: number, gain: number): void {
    this.#panner = panner;
    this.#trim = new GainNode(panner.context, { gain, channelCount, channelCountMode: 'explicit' });
    this.gain.disconnect();
    this.gain.connect(this.#trim).connect(panner).connect(this.#bus);
  }
}
