import { ASSETS } from '@tickwork/assets';
import {
  type Capability,
  defineCapability,
  type Plugin,
  type PluginContext,
  PRIORITY_OVERLAY,
  refuseArgument,
  requireInteger,
  requireOptions,
  running,
  SCHEDULER,
  type Scheduler,
  Signal,
  TickworkError,
} from '@tickwork/core';
import { POSES, SCENE, SceneNode, VIEWS } from '@tickwork/scene';
import { AudioBus, type AudioBusOptions, requireBus } from './audio-bus.js';
import { AudioClip } from './audio-clip.js';
import { AUDIO_CLIP, createClipLoader } from './load-clip.js';
import { Mix } from './mixing/mix.js';
import type { AudioOutputState } from './mixing/output.js';
import { checkSoundOptions, type MusicOptions, type SoundOptions, type StreamOptions } from './options.js';
import { ClipTrack } from './playback/clip-track.js';
import { StreamTrack } from './playback/stream-track.js';
import { mixersByScene } from './scene-mixers.js';
import { Sound } from './sound.js';
import { Placement } from './spatial/placement.js';
import { type SpatialOptions, toPannerOptions } from './spatial/spatial-options.js';

/** For plugins: the application's mixer. Declare a dependency on the plugin `audio`. */
export const AUDIO: Capability<AudioMixer> = /* @__PURE__ */ defineCapability('audio');

/** What an {@link AudioMixer} is made with. */
export interface AudioMixerOptions {
  /** A context to play in, which stays yours; null for silence. Default: its own, where there is Web Audio. */
  context?: BaseAudioContext | null;
  /** How many sounds may exist at once. Default 32. */
  maxVoices?: number;
  /** The settings of every sound at a node, such as distances in pixels for a 2D game. */
  spatial?: SpatialOptions;
  /** Whether all sound waits while the page is hidden. Default true. */
  pauseWhenHidden?: boolean;
}

/** The plugin that plays sound. Where there is no Web Audio, every call works and nothing is heard. */
export class AudioMixer implements Plugin {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The plugin's name. */
  readonly name = 'audio';
  /** The bus that all others play into. */
  readonly master: AudioBus;
  /** The default bus of clips. It pauses with the application. */
  readonly effects: AudioBus;
  /** The default bus of streams and of {@link playMusic}. It pauses with the application. */
  readonly music: AudioBus;
  /** A bus for menus, which plays on while the application is paused. */
  readonly ui: AudioBus;
  /** Sent when {@link state} changes, for showing and hiding a "tap for sound" hint. */
  readonly onStateChange: Signal<[state: AudioOutputState]> = new Signal();

  readonly #mix = new Mix();
  readonly #buses = new Map<string, AudioBus>();
  readonly #options: AudioMixerOptions;
  #stage: 'new' | 'installed' | 'disposed' = 'new';
  #scheduler: Scheduler | undefined;
  #lastState: AudioOutputState = 'silent';
  #piece: { source: AudioClip | string; sound: Sound } | null = null;

  constructor(options: AudioMixerOptions = {}) {
    requireOptions('new AudioMixer', options, ['context', 'maxVoices', 'spatial', 'pauseWhenHidden']);
    const { context, maxVoices = 32, spatial = {}, pauseWhenHidden = true } = options;
    if (context && typeof context.createGain !== 'function') {
      refuseArgument('new AudioMixer', 'context', context, 'an AudioContext, an OfflineAudioContext or null');
    }
    toPannerOptions('new AudioMixer', spatial);
    this.#options = { context, spatial: { ...spatial } };
    this.#mix.maxVoices =
      maxVoices === Infinity ? maxVoices : requireInteger('new AudioMixer', 'maxVoices', maxVoices, 1);
    this.#mix.pauseWhenHidden = pauseWhenHidden;
    this.master = new AudioBus(this.#mix, 'master', { pauseWithApplication: false });
    this.#buses.set('master', this.master);
    this.effects = this.createBus('effects');
    this.music = this.createBus('music');
    this.ui = this.createBus('ui', { pauseWithApplication: false });
  }

  /** The audio context, for making filters. Null before the plugin is installed, and where there is no Web Audio. */
  get context(): BaseAudioContext | null {
    return this.#mix.output.context;
  }

  /** Whether sound can be heard. */
  get state(): AudioOutputState {
    return this.#mix.output.state;
  }

  /** How many sounds have not stopped. */
  get voiceCount(): number {
    return this.#mix.sounds.length;
  }

  /** The node that hears, facing its -Z. Null, the default, means the camera of the first view on the canvas. */
  get listener(): SceneNode | null {
    const { node } = this.#mix.listener;
    return node?.disposed ? null : node;
  }
  set listener(node: SceneNode | null) {
    if (node !== null && !(node instanceof SceneNode)) refuseArgument('audio.listener', 'node', node, 'a node or null');
    this.#mix.listener.node = node;
  }

  /** Makes a bus, which lasts as long as the mixer. */
  createBus(name: string, options: AudioBusOptions = {}): AudioBus {
    if (typeof name !== 'string' || this.#buses.has(name)) {
      refuseArgument('audio.createBus', 'name', name, 'a name that no bus has yet');
    }
    requireOptions('audio.createBus', options, ['parent', 'volume', 'pauseWithApplication']);
    const parent = requireBus('audio.createBus', options.parent ?? this.master, this.#mix);
    const bus = new AudioBus(this.#mix, name, { ...options, parent });
    this.#buses.set(name, bus);
    if (this.context !== null) bus.connect(this.context);
    return bus;
  }

  /** The bus of a name. Throws `UNKNOWN_BUS` if there is none. */
  getBus(name: string): AudioBus {
    const bus = this.#buses.get(name);
    if (bus) return bus;
    const names = [...this.#buses.keys()].join(', ');
    throw new TickworkError('UNKNOWN_BUS', `audio.getBus: there is no bus "${name}". Pass one of: ${names}.`);
  }

  /** Plays a clip. One that does not loop is dropped if it cannot start at once, so none is heard late. */
  play(clip: AudioClip, options: SoundOptions = {}): Sound {
    const call = 'audio.play';
    if (!(clip instanceof AudioClip)) refuseArgument(call, 'clip', clip, 'a clip from assets.fetch(AUDIO_CLIP, url)');
    return this.#begin(this.#createSound(call, clip, options, false), options.maxInstances);
  }

  /** Plays a long file as it downloads. The URL is relative to the page. A failure is logged, and stops the sound. */
  stream(url: string | URL, options: StreamOptions = {}): Sound {
    return this.#begin(this.#createSound('audio.stream', requireUrl('audio.stream', url), options, true));
  }

  /** Fades from the last piece to a clip or a streamed URL. If that piece is on already, it plays on. */
  playMusic(piece: AudioClip | string | URL, options: MusicOptions = {}): Sound {
    const call = 'audio.playMusic';
    const source = piece instanceof AudioClip ? piece : requireUrl(call, piece);
    const last = this.#piece?.sound.state === 'stopped' || this.#piece?.sound.isFadingOut ? null : this.#piece;
    if (last?.source === source) return last.sound;
    const { loop = true, fadeIn = last === null ? 0 : 1 } = options;
    const sound = this.#createSound(call, source, { ...options, loop, fadeIn }, true);
    // A level that was called off must not silence the one that is on.
    if (!options.scope?.destroyed) {
      last?.sound.stop(fadeIn);
      this.#piece = { source, sound };
    }
    return this.#begin(sound);
  }

  /** Asks the browser to start the output. Every click, touch and key does this already. */
  unlock(): void {
    this.#mix.output.unlock();
  }

  /** The application calls this. */
  install(context: PluginContext): void {
    if (this.#stage !== 'new') {
      throw new TickworkError('ALREADY_INSTALLED', 'AudioMixer: it was installed before. Make one per application.');
    }
    this.#stage = 'installed';
    context.scope.track(() => this.#close());
    const { output, listener, sounds } = this.#mix;
    this.#scheduler = context.get(SCHEDULER);
    listener.views = context.get(VIEWS) ?? [];
    listener.poses = context.get(POSES) ?? null;

    output.open(this.#options.context);
    this.#lastState = output.state;
    if (output.context !== null) for (const bus of this.#buses.values()) bus.connect(output.context);
    output.onChange.add(() => this.#noteOutput());
    output.onGesture.add(() => {
      for (const sound of sounds) sound.retry();
    });

    const assets = context.get(ASSETS);
    if (assets?.hasLoader(AUDIO_CLIP) === false) {
      const sampleRate = typeof OfflineAudioContext === 'function' ? (this.context?.sampleRate ?? 48_000) : null;
      assets.registerLoader(AUDIO_CLIP, createClipLoader(sampleRate));
    }
    // In `draw`, cameras and nodes are where this frame shows them.
    context.addSystem({ name: 'audio', order: PRIORITY_OVERLAY, draw: () => this.#refresh() });
    context.provide(AUDIO, this);
    const scene = context.get(SCENE);
    if (!scene) return;
    mixersByScene.set(scene, this);
    context.scope.track(() => mixersByScene.delete(scene));
  }

  #createSound(call: string, source: AudioClip | string, options: SoundOptions, isMusic: boolean): Sound {
    if (this.#stage === 'new') {
      const fix = "List it in the application's plugins, and await app.initialize().";
      throw new TickworkError('NOT_INSTALLED', `${call}: the mixer is not installed. ${fix}`);
    }
    const isStream = typeof source === 'string';
    if (!isStream && source.disposed) {
      throw new TickworkError('DISPOSED', `${call}: the clip "${source.name}" is disposed. Hold it while you need it.`);
    }
    checkSoundOptions(call, options, isStream);
    const bus = requireBus(call, options.bus ?? (isMusic ? this.music : this.effects), this.#mix);
    const { node, spatial, loop = false } = options;
    const placement =
      node && new Placement(node, this.#mix.listener, toPannerOptions(call, { ...this.#options.spatial, ...spatial }));
    const track = isStream ? new StreamTrack(source, options) : new ClipTrack(source.buffer, options);
    const isLasting = loop || isMusic;
    return new Sound(track, isStream ? null : source, placement ?? null, { ...options, bus, isLasting });
  }

  #begin(sound: Sound, maxInstances = Infinity): Sound {
    this.#mix.isPaused = this.#scheduler?.paused ?? false;
    // A step that runs again must not start its loop a second time.
    const twin = running.resimulating ? this.#mix.sounds.find((other) => other.isSameLoop(sound)) : undefined;
    const isWanted = this.#stage === 'installed' && !twin && (sound.isLasting || !running.resimulating);
    sound.begin(isWanted, maxInstances);
    return twin ?? sound;
  }

  #refresh(): void {
    this.#mix.isPaused = this.#scheduler?.paused ?? false;
    if (this.#mix.sounds.length === 0) return;
    this.#mix.listener.follow();
    this.#mix.refresh();
  }

  #noteOutput(): void {
    this.#refresh();
    if (this.state === this.#lastState) return;
    this.#lastState = this.state;
    this.onStateChange.dispatch(this.state);
  }

  #close(): void {
    this.#stage = 'disposed';
    // With the output gone first, sounds are freed at once instead of after their last milliseconds.
    this.#mix.output.close();
    this.master.stop();
    for (const bus of this.#buses.values()) bus.disconnect();
    this.#piece = this.#mix.listener.node = null;
    this.onStateChange.destroy();
  }
}

function requireUrl(call: string, url: string | URL): string {
  if (url instanceof URL || (typeof url === 'string' && url !== '')) return String(url);
  return refuseArgument(call, 'url', url, 'the URL of a sound file');
}
