// A player's layers and playbacks as data, and back. Bones are not listed: binding the clips finds them again.
import { TickworkError } from '@tickwork/core';
import { type Keep, type Kept, keptObject, type SceneNode } from '@tickwork/scene';
import type { AnimationClip } from '../clips/animation-clip.js';
import type { AnimationSet } from '../clips/animation-set.js';
import type { SavedRun } from '../timing/fixed-state.js';
import type { AnimationLayer } from './animation-layer.js';
import type { Sink } from './binding.js';
import type { Playback } from './playback.js';
import type { LoopMode, PlaybackOptions } from './playback-options.js';
import type { Pose } from './pose.js';

/** With an index, it is in the player's set, where another process finds it. */
export interface SavedClip {
  self: Kept<AnimationClip>;
  name: string;
  index: number;
}

export interface SavedPlayback {
  self: Kept<Playback>;
  clip: SavedClip;
  reference: SavedClip | null;
  loop: LoopMode;
  numbers: number[];
  onFinished: Kept<NonNullable<PlaybackOptions['onFinished']>>;
}

export interface SavedLayer {
  self: Kept<AnimationLayer>;
  name: string;
  additive: boolean;
  mask: [string, number][] | null;
  ramp: number[];
  playbacks: SavedPlayback[];
}

export interface SavedPlayer extends SavedRun {
  /** Whether it is its root's `animation`. */
  isRootsOwn: boolean;
  /** Whether it has a turn in the next step, as one may that has just run out of work. */
  isAwake?: boolean;
  paused: boolean;
  speed: number;
  direction: number;
  layers: SavedLayer[];
  /** For all that its clips move, in the order of their tracks: the rest values, and then the present ones. */
  pose: Float64Array;
}

/** @param isSetFindable Whether another process has a player with the same set of clips. */
export function saveLayer(layer: AnimationLayer, keep: Keep, isSetFindable: boolean): SavedLayer {
  const saveClip = (clip: AnimationClip): SavedClip => {
    const index = isSetFindable ? layer.player.clips.indexOf(clip) : -1;
    return { self: index < 0 ? keep(clip) : new WeakRef(clip), name: clip.name, index };
  };
  return {
    self: new WeakRef(layer),
    name: layer.name,
    additive: layer.additive,
    mask: layer.mask && [...layer.mask],
    ramp: layer.weightRamp.save(),
    playbacks: layer.playbacks.map((playback) => ({
      self: new WeakRef(playback),
      clip: saveClip(playback.clip),
      reference: playback.reference && saveClip(playback.reference.clip),
      loop: playback.loop,
      numbers: playback.saveNumbers(),
      onFinished: playback.onFinished ? keep(playback.onFinished) : null,
    })),
  };
}

export function requireClips(source: ClipSource, { layers }: SavedPlayer): void {
  for (const { clip, reference } of layers.flatMap((layer) => layer.playbacks)) {
    findClip(source, clip);
    if (reference) findClip(source, reference);
  }
}

type ClipSource = { clips?: AnimationSet; root: SceneNode };

export function findClip({ clips, root }: ClipSource, { self, name, index }: SavedClip): AnimationClip {
  const indexed = index < 0 ? null : clips?.find(index);
  const clip = indexed?.name === name ? indexed : (keptObject(self) ?? (index < 0 ? null : clips?.find(name)));
  if (clip?.name === name && !clip.disposed) return clip;
  throw new TickworkError(
    'UNFINDABLE_OBJECT',
    `the node "${root.name}" was playing the clip "${name}", which is gone. Keep it in the player's clips.`,
  );
}

export function savePose(layers: readonly AnimationLayer[]): Float64Array {
  const sinks = findSinks(layers);
  const values = new Float64Array(measure(sinks));
  let at = 0;
  for (const [sink, pose] of sinks) at = pose.saveSink(sink, values, at);
  return values;
}

/** Returns false, and changes nothing, if the clips now move something else. */
export function loadPose(layers: readonly AnimationLayer[], values: Float64Array): boolean {
  const sinks = findSinks(layers);
  if (measure(sinks) !== values.length) return false;
  let at = 0;
  for (const [sink, pose] of sinks) at = pose.loadSink(sink, values, at);
  for (const pose of new Set(sinks.values())) pose.write();
  return true;
}

function measure(sinks: ReadonlyMap<Sink, Pose>): number {
  let length = 0;
  for (const [sink, pose] of sinks) length += 2 * pose.lengthOf(sink);
  return length;
}

function findSinks(layers: readonly AnimationLayer[]): Map<Sink, Pose> {
  const sinks = new Map<Sink, Pose>();
  for (const { binding, mixer } of layers.flatMap((layer) => layer.playbacks)) {
    for (const sink of binding.sinks) if (sink && mixer?.pose?.has(sink)) sinks.set(sink, mixer.pose);
  }
  return sinks;
}
