import type { Placement } from '../spatial/placement.js';
import { connectAtFullPower } from './stereo-pan.js';
import type { Track } from './track.js';

/** The nodes between a track and its bus, for one unbroken stretch of a sound. */
export class Voice {
  readonly gain: GainNode;

  readonly #bus: AudioNode;
  readonly #track: Track;
  #panner: PannerNode | StereoPannerNode | null = null;

  constructor(track: Track, bus: AudioNode, placement: Placement | null, pan: number) {
    this.#track = track;
    this.#bus = bus;
    this.gain = bus.context.createGain();
    if (placement !== null) this.#insert(placement.createPanner(bus.context));
    else if (pan !== 0) this.#insert(new StereoPannerNode(bus.context, { pan }));
    else this.gain.connect(bus);
  }

  get now(): number {
    return this.#bus.context.currentTime;
  }

  setPan(pan: number): void {
    if (this.#panner === null) this.#insert(new StereoPannerNode(this.#bus.context));
    if (this.#panner instanceof StereoPannerNode) this.#panner.pan.setTargetAtTime(pan, this.now, 0.01);
  }

  disconnect(): void {
    this.gain.disconnect();
    this.#panner?.disconnect();
  }

  #insert(panner: PannerNode | StereoPannerNode): void {
    this.#panner = panner;
    this.gain.disconnect();
    // Surround sound is mixed down to stereo first, and two channels that are alike to one.
    this.gain.channelCountMode = 'clamped-max';
    if (this.#track.isDualMono) this.gain.channelCount = 1;
    if (panner instanceof StereoPannerNode) connectAtFullPower(this.gain, panner);
    else this.gain.connect(panner);
    panner.connect(this.#bus);
  }
}
