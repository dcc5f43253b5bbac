import { refuseArgument, requireBetween } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { Resource } from '@tickwork/scene';
import { $shareClip } from './keys.js';

/** Sound as numbers from -1 to 1. */
export interface AudioSamples {
  /** One array for each channel, all of one length. They are copied. */
  channels: readonly Float32Array[];
  /** Samples a second, from 3,000 to 768,000, as in Web Audio. */
  sampleRate: number;
}

/**
 * A decoded sound, which can play any number of times at once. It is counted, but playing does not hold it: keep it with
 * a scope or a node. When it is disposed, its sounds stop.
 */
export class AudioClip extends Resource {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Its length in seconds. A file is not decoded where there is no Web Audio, and its length is then 0. */
  readonly duration: number;

  #buffer: AudioBuffer | null;
  #original: AudioClip | null = null;

  /** Makes a clip from an `AudioBuffer` or from samples. With null it is silent. */
  constructor(source: AudioBuffer | AudioSamples | null) {
    super();
    if (source === null || (typeof AudioBuffer === 'function' && source instanceof AudioBuffer)) {
      this.#buffer = source;
      this.duration = source?.duration ?? 0;
    } else {
      const samples = requireSamples(source as AudioSamples);
      this.#buffer = typeof AudioBuffer === 'function' ? createBuffer(samples) : null;
      this.duration = samples.channels[0].length / samples.sampleRate;
    }
  }

  /** The samples, which clips of one URL share. Null where there is no Web Audio, and once disposed. */
  get buffer(): AudioBuffer | null {
    return this.#buffer;
  }

  /** @internal Makes a clip that holds this one and plays its samples. */
  [$shareClip](): AudioClip {
    const clip = new AudioClip(this.#buffer);
    retain(this);
    clip.#original = this;
    clip.name = this.name;
    return clip;
  }

  /** A subclass that overrides this calls it last. */
  protected override onDispose(): void {
    if (this.#original !== null) release(this.#original);
    this.#original = this.#buffer = null;
    super.onDispose();
  }
}

function requireSamples(samples: AudioSamples): AudioSamples {
  const call = 'new AudioClip';
  const channels = samples?.channels;
  if (!Array.isArray(channels)) refuseArgument(call, 'source', samples, 'an AudioBuffer or { channels, sampleRate }');
  requireBetween(call, 'the number of channels', channels.length, 1, 32);
  requireBetween(call, 'sampleRate', samples.sampleRate, 3000, 768_000);
  for (const channel of channels) {
    if (channel instanceof Float32Array && channel.length > 0 && channel.length === channels[0].length) continue;
    refuseArgument(call, 'a channel', channel, 'Float32Arrays of one length, above 0');
  }
  return samples;
}

function createBuffer({ channels, sampleRate }: AudioSamples): AudioBuffer {
  const buffer = new AudioBuffer({ numberOfChannels: channels.length, length: channels[0].length, sampleRate });
  for (const [index, channel] of channels.entries()) buffer.getChannelData(index).set(channel);
  return buffer;
}
