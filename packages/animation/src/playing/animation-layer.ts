import { requireAtLeast, TickworkError } from '@tickwork/core';
import { keptObject, requireAlive } from '@tickwork/scene';
import { AnimationClip } from '../clips/animation-clip.js';
import type { ClipReference } from '../clips/animation-set.js';
import { $requireClip } from '../keys.js';
import { Ramp } from '../timing/ramp.js';
import type { Step } from '../timing/step.js';
import type { AnimationPlayer } from './animation-player.js';
import { bindClip } from './binding.js';
import type { MaskWeights, NodeMask } from './node-mask.js';
import { Playback } from './playback.js';
import { PlaybackList } from './playback-list.js';
import { checkPlaybackOptions, countPasses, type PlaybackOptions } from './playback-options.js';
import { findClip, type SavedLayer } from './saved-player.js';

/** What a layer is made with. */
export interface AnimationLayerOptions {
  /** For `player.getLayer`. */
  name?: string;
  /** The nodes that it moves. By default all. */
  mask?: NodeMask;
  /** Adds each clip's change since its first frame to what lies below, instead of replacing that. Default false. */
  additive?: boolean;
  /** How much of it shows. Default 1. */
  weight?: number;
}

const NO_OPTIONS: PlaybackOptions = {};
/** A clip that has faded this far is dropped by the next cross-fade, or a run of them would keep it for ever. */
const UNSEEN = 1e-4;
let nextSerial = 0;

/** Clips that blend with each other, and then go over the layers below. A player makes its layers. */
export class AnimationLayer {
  /** Snapshots keep it by identity: its scene's service has its state. */
  static readonly stateless = true;

  /** The player that it belongs to. */
  readonly player: AnimationPlayer;
  /** For `player.getLayer`. */
  readonly name: string;
  /** Whether it adds to what lies below. */
  readonly additive: boolean;

  /** @internal */
  readonly weightRamp: Ramp = new Ramp();
  /** @internal */
  readonly mask: MaskWeights | null;
  /** @internal Higher for one that lies above. */
  serial: number = nextSerial++;
  /** @internal */
  readonly list: PlaybackList = new PlaybackList();

  /** @internal */
  constructor(player: AnimationPlayer, name: string, additive: boolean, mask: MaskWeights | null) {
    this.player = player;
    this.name = name;
    this.additive = additive;
    this.mask = mask;
  }

  /** How much of it shows, from 0 to 1. In an additive layer more than 1 exaggerates. */
  get weight(): number {
    return this.weightRamp.value;
  }
  set weight(weight: number) {
    this.fadeTo(weight, 0);
  }

  /** All that it has, oldest first: playing, held at an end, or fading out. It is a snapshot. */
  get playbacks(): readonly Playback[] {
    return this.list.all;
  }

  /** The newest playback that has not been told to stop. */
  get current(): Playback | null {
    return this.list.findNewest(null, false);
  }

  /**
   * Plays a clip in place of the layer's others, and poses the nodes at once. If it is playing already it goes on from
   * where it is, with the options given, so asking in every frame is fine.
   */
  play(clip: ClipReference, options: PlaybackOptions = NO_OPTIONS): Playback {
    return this.#start('play', clip, options, true);
  }

  /** Like {@link play}, but the other clips go on, and all are mixed by their weights. */
  blend(clip: ClipReference, options: PlaybackOptions = NO_OPTIONS): Playback {
    return this.#start('blend', clip, options, false);
  }

  /** The playback of a clip, unless there is none or it has been told to stop. */
  find(clip: ClipReference): Playback | null {
    const wanted = typeof clip === 'number' ? this.player.clips.find(clip) : clip;
    return wanted === null ? null : this.list.findNewest(wanted, false);
  }

  /** Stops all its clips, at once or over `fadeOut` seconds. */
  stop(fadeOut = 0): void {
    requireAtLeast('layer.stop', 'fadeOut', fadeOut, 0);
    const { playbacks } = this;
    for (const playback of playbacks) playback.beginStop(fadeOut);
    this.player.poser.refreshEach(playbacks);
  }

  /** Moves {@link weight} to a new value at a steady rate. */
  fadeTo(weight: number, seconds: number): this {
    requireAtLeast('layer.fadeTo', 'seconds', seconds, 0);
    this.weightRamp.moveTo(requireAtLeast('layer', 'weight', weight, 0), seconds);
    if (this.list.oldest !== null) this.player.poser.revision++;
    if (seconds > 0) this.player.wake();
    return this;
  }

  /** @internal */
  advance(step: Step): void {
    this.weightRamp.advance(step);
    for (let playback = this.list.oldest; playback !== null; playback = playback.newer) playback.advance(step);
  }

  /** @internal */
  drop(playback: Playback): void {
    this.list.remove(playback);
    playback.leave();
  }

  /** @internal Plays what a layer of the original character plays. */
  copyFrom(other: AnimationLayer): void {
    this.weightRamp.copyFrom(other.weightRamp);
    for (const playback of other.playbacks) {
      if (playback.clip.disposed || playback.reference?.clip.disposed) continue;
      this.#create(playback.clip, playback.reference?.clip ?? null).copyFrom(playback);
    }
  }

  /** @internal It becomes the top layer. Its player's mixers must be empty. */
  load(saved: SavedLayer): void {
    const { player, list } = this;
    const wanted = saved.playbacks.map((entry) => ({
      entry,
      self: keptObject(entry.self),
      clip: findClip(player, entry.clip),
      reference: entry.reference && findClip(player, entry.reference),
    }));
    this.serial = nextSerial++;
    this.weightRamp.load([...saved.ramp]);
    const former = this.playbacks;
    const spares = new Set(former);
    for (const { self } of wanted) spares.delete(self as Playback);
    for (const playback of former) list.remove(playback);
    for (const { entry, self, clip, reference } of wanted) {
      const isLike = (other?: Playback): boolean =>
        other?.layer === this && other.clip === clip && (other.reference?.clip ?? null) === reference;
      const playback = (isLike(self) ? self : [...spares].find(isLike)) ?? this.bind(clip, reference);
      spares.delete(playback);
      playback.load(entry.numbers, entry.loop);
      playback.onFinished = keptObject(entry.onFinished);
      list.add(playback);
      player.mixers.add(playback);
    }
    const loaded = new Set(this.playbacks);
    for (const playback of former) if (!loaded.has(playback)) playback.leave();
  }

  #start(call: string, wanted: ClipReference, options: PlaybackOptions, isAlone: boolean): Playback {
    const { player } = this;
    requireAlive(call, player);
    if (!player.hasLayer(this)) {
      throw new TickworkError('DISPOSED', `${call}: the layer "${this.name}" was removed. Make one with addLayer.`);
    }
    const clip = this.#resolve(call, wanted);
    checkPlaybackOptions(call, options);
    if (options.reference !== undefined && !this.additive) {
      throw new TickworkError('INVALID_ARGUMENT', `${call}: a reference needs addLayer({ additive: true }).`);
    }
    const reference = options.reference === undefined ? null : this.#resolve(call, options.reference);
    const fade = options.fadeIn ?? 0;
    player.ticker.noteUse();
    let playback = options.restart ? null : this.#findResumable(clip, reference, options);
    if (playback === null) {
      playback = this.#begin(clip, reference, options);
    } else if (playback.isStopping) {
      playback.configureAnew(options, fade);
    } else {
      playback.configure(options, fade);
      if (!isAlone || !this.#hasRival(playback)) return playback;
    }

    // Fades that are under way start anew with this one, so that the weights keep their sum.
    const affected = isAlone ? this.playbacks : this.list.of(clip);
    for (let index = 0; index < affected.length; index++) {
      const other = affected[index];
      other.mixer?.noteChange(other);
      if (other === playback) other.presence.moveTo(1, fade);
      else other.presence.moveTo(0, other.presence.value < UNSEEN ? 0 : fade);
    }
    player.poser.refreshEach(affected);
    return playback;
  }

  /** Whether any other playback has not been told to stop. */
  #hasRival(playback: Playback): boolean {
    for (let other = this.list.oldest; other !== null; other = other.newer) {
      if (other !== playback && !other.isStopping) return true;
    }
    return false;
  }

  #begin(clip: AnimationClip, reference: AnimationClip | null, options: PlaybackOptions): Playback {
    const leader = options.matchPhase ? this.current : null;
    const playback = this.#create(clip, reference);
    playback.configure(options, 0);
    playback.presence.moveTo(0, 0);
    const phase = leader?.progress ?? (playback.speed * this.player.direction < 0 ? 1 : 0);
    playback.playhead.seek(Math.min(options.time ?? phase * clip.duration, clip.duration));
    // The clip that it takes over from has already met this point, unless that has not moved yet.
    if (leader !== null && options.time === undefined) {
      playback.playhead.sweepIncludesStart = leader.playhead.sweepIncludesStart;
    }
    return playback;
  }

  #create(clip: AnimationClip, reference: AnimationClip | null): Playback {
    const playback = this.bind(clip, reference);
    this.list.add(playback);
    this.player.mixers.add(playback);
    return playback;
  }

  /** @internal */
  bind(clip: AnimationClip, reference: AnimationClip | null): Playback {
    const { nodes } = this.player;
    const measure = reference && { clip: reference, binding: bindClip(reference, nodes, this.mask) };
    return new Playback(this, clip, bindClip(clip, nodes, this.mask), measure);
  }

  #resolve(call: string, clip: ClipReference): AnimationClip {
    if (!(clip instanceof AnimationClip)) return this.player.clips[$requireClip](call, clip);
    requireAlive(call, clip);
    return clip;
  }

  /** A cycle that is fading out is brought back, if a cycle is wanted and no time is given. */
  #findResumable(clip: AnimationClip, reference: AnimationClip | null, options: PlaybackOptions): Playback | null {
    const playing = this.list.findNewest(clip, false);
    if (playing !== null) return playing.playhead.isFinished ? null : playing;
    const leaving = this.list.findNewest(clip, true);
    if (leaving?.playhead.passesLeft !== Infinity || (leaving.reference?.clip ?? null) !== reference) return null;
    const { loop = true, repetitions = Infinity, time } = options;
    return countPasses(loop, repetitions) === Infinity && time === undefined ? leaving : null;
  }
}
