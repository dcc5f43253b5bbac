import { release, retain } from '@tickwork/lifetime';
import { type Mesh, requireAlive, SceneNode, type SceneNodeOptions } from '@tickwork/scene';
import type { AnimationClip } from '../clips/animation-clip.js';
import { AnimationSet } from '../clips/animation-set.js';
import type { TrackTarget } from '../clips/track.js';
import { copyOnce, type NodeCopies } from '../deformers/copy-once.js';
import { MorphWeights, ownMorphWeights } from '../deformers/morph-weights.js';
import { $reinstate, $sampler } from '../keys.js';
import { AnimationPlayer } from './animation-player.js';

/** What an {@link AnimatedNode} is made with. */
export interface AnimatedNodeOptions extends SceneNodeOptions {
  /** The clips that can be played by name. The node holds them. */
  clips?: AnimationSet | Iterable<AnimationClip>;
}

/**
 * The root of a character: a node with clips and a player for them. A clone shares the clips, has a skeleton and a
 * player of its own, and goes on from where the original is.
 */
export class AnimatedNode extends SceneNode {
  /** @internal No step changes its private fields, as far as snapshots need know. */
  static readonly hasTransientPrivates = true;

  /** The node that each {@link TrackTarget} stands for; null for one that this character does not have. */
  readonly targets: Map<TrackTarget, SceneNode | null> = new Map();

  #clips: AnimationSet;
  #player: AnimationPlayer | null = null;

  constructor(options: AnimatedNodeOptions = {}) {
    super(options);
    this.#clips = retain(options.clips instanceof AnimationSet ? options.clips : new AnimationSet(options.clips));
  }

  /** The clips that can be played by name. Copies share the set. */
  get clips(): AnimationSet {
    return this.#clips;
  }

  /** Plays the clips on this node's descendants: `knight.animation.play('Run')`. It is made on first use. */
  get animation(): AnimationPlayer {
    if (this.#player === null || (this.#player.disposed && !this.disposed)) {
      requireAlive('node.animation', this);
      this.#player = new AnimationPlayer(this, { clips: this.#clips, targets: this.targets });
      this.#player.isRootsOwn = true;
    }
    return this.#player;
  }

  /** @internal Takes back a player that a restore has revived, in place of any that was made since. */
  [$reinstate](player: AnimationPlayer): void {
    if (this.#player !== player) this.#player?.dispose();
    this.#player = player;
  }

  protected override finishCopy(original: SceneNode, copies: ReadonlyMap<SceneNode, SceneNode>): void {
    const source = original as AnimatedNode;
    retain(source.#clips);
    release(this.#clips);
    this.#clips = source.#clips;
    // A subclass's constructor may have asked for a player, which has the wrong clips.
    this.#player?.dispose();
    for (const [target, node] of source.targets) this.targets.set(target, (node && copies.get(node)) ?? null);
    const player = source.#player?.disposed ? null : source.#player;
    const playing = player?.layers.flatMap((layer) => layer.playbacks.map((playback) => playback.clip)) ?? [];
    for (const clip of [...this.#clips, ...playing]) this.#redirectTracks(clip, copies);
    if (player === null) return;

    // Meshes get their turn after this node, but tracks must find their morph weights now.
    for (const [node, copy] of copies) {
      if (ownMorphWeights(node) !== null) (copy as Mesh).deformer = (node as Mesh).deformer?.clone(copies) ?? null;
    }
    this.animation.copyFrom(player, (sink) =>
      sink instanceof MorphWeights ? copyOnce(copies, sink, () => sink.clone()) : copies.get(sink),
    );
  }

  protected override onDispose(): void {
    release(this.#clips);
    this.targets.clear();
    super.onDispose();
  }

  /** A track that is aimed at one of the original's nodes moves that node's copy here. */
  #redirectTracks(clip: AnimationClip, copies: NodeCopies): void {
    if (!clip.loaded) return;
    for (const node of clip[$sampler].aimedNodes) {
      const copy = copies.get(node);
      if (copy && !this.targets.has(node)) this.targets.set(node, copy);
    }
  }
}
