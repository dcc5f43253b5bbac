import { TickworkError } from '@tickwork/core';
import { DRef } from '@tickwork/lifetime';
import {
  assignOptions,
  defineSchema,
  property,
  type Scene,
  SceneNode,
  type SceneNodeOptions,
  type Schema,
} from '@tickwork/scene';
import { AudioClip } from './audio-clip.js';
import type { AudioMixer } from './audio-mixer.js';
import { SOUND_PROPERTIES } from './options.js';
import { mixersByScene } from './scene-mixers.js';
import type { Sound } from './sound.js';
import type { SpatialOptions } from './spatial/spatial-options.js';

/** What a {@link SoundSource} is made with. Each is also a property. */
export interface SoundSourceOptions
  extends SceneNodeOptions,
    Partial<Pick<SoundSource, 'autoplay' | 'loop' | 'volume' | 'speed' | 'bus' | 'positional' | 'spatial'>> {
  /** What it plays. */
  clip?: SoundSource['clip'];
}

const PROPERTIES = {
  autoplay: property.boolean(true),
  loop: SOUND_PROPERTIES.loop,
  volume: SOUND_PROPERTIES.volume,
  speed: SOUND_PROPERTIES.speed,
  bus: property.string('effects'),
  positional: property.boolean(true),
  spatial: property.data({}),
  // Last, so that a refused option leaves it uncounted.
  clip: property.reference(() => AudioClip),
};

/**
 * A sound that belongs to a scene, as a waterfall's does, and so can be cloned and saved. It plays through the mixer of
 * its scene's application, and stops when it leaves the scene. Changes to its properties apply to the next `play`.
 */
export class SoundSource extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'SoundSource', PROPERTIES);

  /** Whether it plays when it enters a scene that has a mixer. Default true. */
  declare autoplay: boolean;
  /** Default false. */
  declare loop: boolean;
  /** Default 1. */
  declare volume: number;
  /** Default 1. */
  declare speed: number;
  /** The name of its bus. Default `effects`. */
  declare bus: string;
  /** Whether it is heard from where the node is. Default true. */
  declare positional: boolean;
  /** How it fades with distance. Default: as the mixer says. */
  declare spatial: SpatialOptions;

  readonly #clip = new DRef<AudioClip>();
  #sound: Sound | null = null;

  constructor(options: SoundSourceOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
    this.onEnter.add(() => this.autoplay && this.clip && this.#mixer && this.play());
    this.onExit.add(() => this.stop());
  }

  /** What it plays. The node holds it. */
  get clip(): AudioClip | null {
    return this.#clip.get();
  }
  set clip(clip: AudioClip | null) {
    this.#clip.set(PROPERTIES.clip.check(clip));
  }

  /** What the last `play` started, until it is stopped. */
  get sound(): Sound | null {
    return this.#sound;
  }

  get #mixer(): AudioMixer | undefined {
    return mixersByScene.get(this.scene as Scene);
  }

  /** Plays the clip from its start, in place of what the node was playing. */
  play(): Sound {
    const { clip, loop, volume, speed, spatial } = this;
    const mixer = this.#mixer;
    if (!clip || !mixer) {
      const remedy = clip ? 'Add it to the scene of an application that has an AudioMixer.' : 'Give it a clip.';
      throw new TickworkError('INVALID_ARGUMENT', `SoundSource.play: "${this.name}" cannot play. ${remedy}`);
    }
    this.stop();
    this.#sound = mixer.play(clip, {
      loop,
      volume,
      speed,
      bus: mixer.getBus(this.bus),
      ...(this.positional && { node: this, spatial }),
    });
    return this.#sound;
  }

  /** Stops what it plays. */
  stop(): void {
    this.#sound?.stop();
    this.#sound = null;
  }

  protected override onDispose(): void {
    this.#clip.dispose();
    super.onDispose();
  }
}
