import { requireAtLeast, requireFinite, requireInstance, requireOptions, Signal, TickworkError } from '@tickwork/core';
import { Disposable, release, retain } from '@tickwork/lifetime';
import { revive } from '@tickwork/lifetime/internal';
import { type Keep, keptObject, requireAlive, SceneNode } from '@tickwork/scene';
import { attemptEach } from '@tickwork/scene/internal';
import type { AnimationClip, ClipEvent } from '../clips/animation-clip.js';
import { AnimationSet, type ClipReference } from '../clips/animation-set.js';
import type { TrackTarget } from '../clips/track.js';
import { ownMorphWeights } from '../deformers/morph-weights.js';
import { $reinstate } from '../keys.js';
import { checkers, FixedState, revivers } from '../timing/fixed-state.js';
import { Step } from '../timing/step.js';
import { type AnimationClock, requireClock, Ticker } from '../timing/ticker.js';
import { MORPH_WEIGHTS, TweenedValues } from '../tweens/tweened-values.js';
import type { AnimatedNode } from './animated-node.js';
import { AnimationLayer, type AnimationLayerOptions } from './animation-layer.js';
import type { Sink } from './binding.js';
import { Mixers } from './mixers.js';
import { NodeFinder } from './node-finder.js';
import { readMask } from './node-mask.js';
import { NoticeQueue } from './notice-queue.js';
import type { Playback } from './playback.js';
import type { PlaybackOptions } from './playback-options.js';
import { addPlayerHandles } from './player-handles.js';
import { Poser } from './poser.js';
import { loadPose, requireClips, type SavedPlayer, saveLayer, savePose } from './saved-player.js';

/** What an {@link AnimationPlayer} is made with. */
export interface AnimationPlayerOptions {
  /** The clips that can be played by name. The player holds them. */
  clips?: AnimationSet | Iterable<AnimationClip>;
  /** The node that each {@link TrackTarget} stands for; null for one that this character does not have. */
  targets?: ReadonlyMap<TrackTarget, SceneNode | null>;
  /** Default `scaled`. */
  clock?: AnimationClock;
}

/**
 * Plays clips on a node and its descendants. It runs by itself while that root is in a scene, and is disposed with it.
 * What no clip moves any more goes back to how it was.
 */
export class AnimationPlayer extends Disposable {
  /** Snapshots keep it by identity: its scene's service has its state. */
  static readonly stateless = true;

  static {
    FixedState.createTweened = () => new TweenedValues();
    addPlayerHandles(AnimationPlayer);
    revivers.player = ({ isRootsOwn }: SavedPlayer, root) =>
      (isRootsOwn && (root as { animation?: AnimationPlayer }).animation) ||
      new AnimationPlayer(root, { clock: 'fixed' });
    checkers.player = (run: SavedPlayer, root, player?: AnimationPlayer) =>
      requireClips(
        player ?? { root, clips: run.isRootsOwn ? (root as { clips?: AnimationSet }).clips : undefined },
        run,
      );
  }

  /** The node below which tracks look for theirs. */
  readonly root: SceneNode;
  /** The clips that can be played by name. Copies of a character share the set. */
  readonly clips: AnimationSet;
  /** Sent each time that a clip passes one of its events, after the nodes are posed. */
  readonly onEvent: Signal<[event: ClipEvent, playback: Playback]> = new Signal();
  /** Sent each time that a clip wraps round or turns. */
  readonly onLoop: Signal<[playback: Playback]> = new Signal();
  /** Sent when a clip reaches its end. A clip that a listener plays fades in from that last frame. */
  readonly onFinished: Signal<[playback: Playback]> = new Signal();
  /** Holds every clip and fade where it is. */
  paused = false;

  /** @internal */
  readonly nodes: NodeFinder;
  /** @internal */
  readonly mixers: Mixers = new Mixers();
  /** @internal */
  readonly notices: NoticeQueue = new NoticeQueue();
  /** @internal */
  readonly poser: Poser = new Poser(this);
  /** @internal The sign of the last speed that was not 0. */
  direction = 1;
  /** @internal */
  readonly ticker: Ticker;
  /** @internal Whether it is its root's `animation`. */
  isRootsOwn = false;

  #base = new AnimationLayer(this, 'base', false, null);
  #layerSet = new Set([this.#base]);
  #layerList: readonly AnimationLayer[] | null = null;
  readonly #step = new Step();
  /** Whether it was made by set-up or a spawner, which another process repeats, and not by a step on a live node. */
  readonly #isFromSetUp: boolean;
  #speed = 1;
  #isUnloaded = false;

  constructor(root: SceneNode, options: AnimationPlayerOptions = {}) {
    super();
    const call = 'new AnimationPlayer';
    requireInstance(call, 'root', root, SceneNode);
    requireAlive(call, root);
    const { clips, targets, clock } = requireOptions(call, options, ['clips', 'targets', 'clock']);
    const checkedClock = requireClock(call, clock);
    this.root = root;
    this.nodes = new NodeFinder(root, targets ?? new Map());
    this.clips = retain(clips instanceof AnimationSet ? clips : new AnimationSet(clips));
    this.ticker = new Ticker(this, root, checkedClock, this.poser.tick);
    this.#isFromSetUp = this.ticker.birthStep === 0 || !root.inScene;
    root.scope.track(this);
  }

  /** @internal Its root's name, for messages. */
  get name(): string {
    return this.root.name;
  }

  /** What moves it on. */
  get clock(): AnimationClock {
    return this.ticker.clock;
  }
  set clock(clock: AnimationClock) {
    this.ticker.clock = requireClock('player', clock);
  }

  /** Multiplies the speed of all its clips and fades. A negative one runs clips backwards; fades still go on. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = requireFinite('player.speed', 'speed', speed);
    if (speed !== 0) this.direction = speed < 0 ? -1 : 1;
    this.poser.revision++;
  }

  /** The layers from the bottom up. The first is the base, on which {@link play} plays. */
  get layers(): readonly AnimationLayer[] {
    this.#layerList ??= [...this.#layerSet];
    return this.#layerList;
  }

  /** The newest playback of the base layer that has not been told to stop. */
  get current(): Playback | null {
    return this.#base.current;
  }

  /** Plays a clip on the base layer, in place of the others there. See {@link AnimationLayer.play}. */
  play(clip: ClipReference, options?: PlaybackOptions): Playback {
    return this.#base.play(clip, options);
  }

  /** Plays a clip on the base layer, mixed by weight with the others there. */
  blend(clip: ClipReference, options?: PlaybackOptions): Playback {
    return this.#base.blend(clip, options);
  }

  /** The playback of a clip in the lowest layer that has one, unless it has been told to stop. */
  find(clip: ClipReference): Playback | null {
    let playback: Playback | null = null;
    for (let index = 0; playback === null && index < this.layers.length; index++) {
      playback = this.layers[index].find(clip);
    }
    return playback;
  }

  /** Stops the clips of every layer, at once or over `fadeOut` seconds. */
  stop(fadeOut = 0): void {
    requireAtLeast('player.stop', 'fadeOut', fadeOut, 0);
    for (const layer of this.layers) for (const playback of layer.playbacks) playback.beginStop(fadeOut);
    this.poser.refreshAll();
  }

  /** Adds a layer on top of the others. */
  addLayer(options: AnimationLayerOptions = {}): AnimationLayer {
    requireAlive('addLayer', this);
    requireOptions('addLayer', options, ['name', 'mask', 'additive', 'weight']);
    const mask = options.mask === undefined ? null : readMask('addLayer', options.mask, this.root);
    const layer = new AnimationLayer(this, options.name ?? '', options.additive ?? false, mask);
    layer.weight = options.weight ?? 1;
    this.#layerSet.add(layer);
    this.#layerList = null;
    return layer;
  }

  /** The first layer that has a name, which is how a copy's layers are found. Throws `UNKNOWN_LAYER` if none has. */
  getLayer(name: string): AnimationLayer {
    const layers = this.layers;
    for (let index = 0; index < layers.length; index++) if (layers[index].name === name) return layers[index];
    throw new TickworkError('UNKNOWN_LAYER', `getLayer: there is no layer "${name}". Make it with addLayer({ name }).`);
  }

  /** Stops a layer's clips and takes it away. Returns whether it was there. The base layer stays. */
  removeLayer(layer: AnimationLayer): boolean {
    if (layer === this.#base || !this.#layerSet.delete(layer)) return false;
    this.#layerList = null;
    const { playbacks } = layer;
    const mixers = new Set(playbacks.map((playback) => playback.mixer));
    for (const playback of playbacks) layer.drop(playback);
    for (const mixer of mixers) this.poser.refresh(mixer);
    return true;
  }

  /** Moves everything on by hand, on any clock and outside a scene too. With 0 it only poses the nodes. */
  advance(seconds: number): void {
    requireAlive('player.advance', this);
    this.#step.seconds = requireFinite('player.advance', 'seconds', seconds);
    this.ticker.noteUse();
    this.poser.tick(this.#step);
  }

  /** @internal */
  hasLayer(layer: AnimationLayer): boolean {
    return this.#layerSet.has(layer);
  }

  /** @internal */
  wake(): void {
    this.ticker.setAwake(!this.disposed);
  }

  /** @internal Goes on from where the player of the original character is. */
  copyFrom(other: AnimationPlayer, copyOf: (sink: Sink) => Sink | undefined): void {
    for (const mixer of other.mixers.all) mixer.pose?.restoreCopy(copyOf);
    this.clock = other.clock;
    this.paused = other.paused;
    this.#speed = other.#speed;
    this.direction = other.direction;
    const layers = other.layers.map((original) => {
      const layer = new AnimationLayer(this, original.name, original.additive, original.mask);
      layer.copyFrom(original);
      return layer;
    });
    this.#base = layers[0];
    this.#layerSet = new Set(layers);
    this.#layerList = layers;
    this.poser.wakeOrSleep();
    this.poser.refreshAll();
  }

  /** @internal */
  saveRun(keep: Keep): Omit<SavedPlayer, 'self' | 'owner'> {
    const { isRootsOwn, paused, speed, direction } = this;
    const layers = this.layers.map((layer) => saveLayer(layer, keep, isRootsOwn || this.#isFromSetUp));
    const isAwake = this.ticker.listIndex >= 0;
    return { kind: 'player', isRootsOwn, isAwake, paused, speed, direction, layers, pose: savePose(this.layers) };
  }

  /** @internal */
  describeRun(): unknown[] | null {
    if (this.ticker.listIndex < 0) return null;
    const layers = this.layers.map(({ weightRamp, playbacks }) => [
      weightRamp.save(),
      playbacks.map((playback) => [playback.clip.name, playback.loop, playback.saveNumbers()]),
    ]);
    return [this.paused, this.#speed, layers];
  }

  /** @internal */
  isLike({ kind, isRootsOwn, layers }: SavedPlayer): boolean {
    if (kind !== 'player' || isRootsOwn !== this.isRootsOwn) return false;
    if (this.disposed && (this.root.disposed || this.clips.disposed)) return false;
    const playbacks = layers.flatMap((layer) => layer.playbacks);
    return (
      isRootsOwn || playbacks.every(({ clip }) => clip.index < 0 || keptObject(clip.self) || this.clips.has(clip.name))
    );
  }

  /** @internal */
  listHeld(): object[] {
    const held: object[] = [this, this.clips];
    for (const layer of this.layers) {
      for (const { clip, reference } of layer.playbacks) held.push(clip, reference?.clip ?? clip);
    }
    return held;
  }

  /** @internal */
  unloadRun(): void {
    for (const mixer of this.mixers.all) mixer.pose?.restore();
    this.#isUnloaded = true;
  }

  /** @internal */
  loadRun(run: SavedPlayer): void {
    // One that an earlier restore left out of the scene was in no list when this one began, and still has its pose.
    if (!this.#isUnloaded) this.unloadRun();
    this.#isUnloaded = false;
    if (this.disposed) this.#revive();
    const former = this.layers;
    const layers: AnimationLayer[] = [];
    for (const [index, { self, name, additive, mask }] of run.layers.entries()) {
      const isLike = (layer?: AnimationLayer): boolean =>
        layer?.player === this && layer.name === name && layer.additive === additive && !layers.includes(layer);
      const layer = index === 0 ? this.#base : [keptObject(self), ...former.slice(1)].find(isLike);
      layers.push(layer ?? new AnimationLayer(this, name, additive, mask && new Map(mask)));
    }
    this.clock = run.isManual ? 'manual' : 'fixed';
    this.ticker.resume();
    ({ paused: this.paused, speed: this.#speed, direction: this.direction } = run);
    this.#layerSet = new Set(layers);
    this.#layerList = layers;
    this.mixers.clear();
    this.nodes.forget();
    for (const layer of former) if (!this.hasLayer(layer)) for (const playback of layer.playbacks) layer.drop(playback);
    try {
      attemptEach(layers.entries(), ([index, layer]) => layer.load(run.layers[index]));
    } finally {
      for (const mixer of this.mixers.all) this.mixers.rearrange(mixer);
      if (!loadPose(layers, run.pose)) this.poser.refreshAll();
      for (const mixer of this.mixers.all) this.poser.smooth(mixer);
      this.poser.wakeOrSleep();
      if (run.isAwake) this.ticker.setAwake(true);
    }
  }

  /** @internal It is disposed only if it had been by that step, since the game may still use it. */
  abandonRun(_step: number, hasEnded: boolean): void {
    if (hasEnded) this.dispose();
    if (this.disposed) return;
    const { entry } = this.ticker;
    const base = { self: null, name: 'base', additive: false, mask: null, ramp: [1, 1, 0], playbacks: [] };
    const blank = {
      self: null,
      owner: null,
      kind: 'player',
      isRootsOwn: false,
      paused: false,
      speed: 1,
      direction: 1,
      layers: [base],
    };
    this.loadRun((entry?.run as SavedPlayer) ?? { ...blank, pose: new Float64Array(0) });
    this.clock = entry?.clock ?? 'fixed';
    this.ticker.isStepped = false;
    if (this.ticker.listIndex < 0) this.ticker.unlist();
  }

  /** The nodes stay as they are. */
  protected override onDispose(): void {
    // A restore may want it back with its listeners.
    const mayReturn = this.ticker.listedIn !== null && !this.root.disposed;
    if (mayReturn) this.#leavePose(this.ticker.listedIn as FixedState);
    this.ticker.dispose();
    for (const layer of this.layers) for (const playback of layer.playbacks) layer.drop(playback);
    this.mixers.clear();
    this.nodes.forget();
    if (!mayReturn) for (const signal of [this.onEvent, this.onLoop, this.onFinished]) signal.destroy();
    this.root.scope.untrack(this);
    release(this.clips);
  }

  /** The pose stays in snapshots, as what a tween has moved does, so that a restore can undo it or bring it back. */
  #leavePose(state: FixedState): void {
    state.tweened ??= new TweenedValues();
    if (state.ended.add(this.root).size % 64 === 0) state.pruneEnded();
    for (const { pose } of this.mixers.all) {
      const nodes = [...(pose?.nodes ?? [])].filter((node) => !node.disposed);
      const shown = nodes.map((node) => [node.getPosition(), node.getRotation(), node.getScale()]);
      const shapes = pose ? this.root.findAll((node) => pose.has(ownMorphWeights(node) as Sink)) : [];
      const weights = shapes.map((node) => [...(ownMorphWeights(node)?.values ?? [])]);
      pose?.restore();
      for (const [at, node] of shapes.entries())
        (state.tweened as TweenedValues).note(node, MORPH_WEIGHTS).writeValue(weights[at]);
      for (const [at, node] of nodes.entries()) {
        for (const [index, name] of ['position', 'rotation', 'scale'].entries()) {
          (state.tweened as TweenedValues).note(node, name).writeValue([...shown[at][index]]);
        }
      }
    }
  }

  #revive(): void {
    revive(this);
    retain(this.clips);
    this.root.scope.track(this);
    if (this.isRootsOwn) (this.root as AnimatedNode)[$reinstate](this);
  }
}
