import type { AnimatedNode, AnimationClip, ClipEvent, MeshDeformer, PlaybackOptions } from '@tickwork/animation';
import type { Mesh, SceneNode } from '@tickwork/scene';
import { type Fields, hasAny } from '../format.js';
import { type Attachment, changesFrom, replacing } from './attachment.js';

/** A model with nothing to animate has these members too, and they throw. */
export function isAnimated(node: SceneNode): node is AnimatedNode {
  return 'animation' in node && 'clips' in node && (node as AnimatedNode).targets instanceof Map;
}

function requireAnimated(node: SceneNode): AnimatedNode {
  if (isAnimated(node)) return node;
  throw new TypeError('this node has no clips. Only an instance of an animated model has any.');
}

/** Its name, or its number where an earlier clip has that name too. */
const keyOf = ({ clips }: AnimatedNode, clip: AnimationClip): string | number =>
  clips.find(clip.name) === clip ? clip.name : [...clips].indexOf(clip);

function readAnimation(node: SceneNode): unknown {
  if (!isAnimated(node)) return undefined;
  const { animation: player } = node;
  const playing = player.layers[0].playbacks.map((playback) => ({
    clip: keyOf(node, playback.clip),
    ...changesFrom({ time: 0, speed: 1, weight: 1, loop: true }, playback),
  }));
  const fields = {
    ...changesFrom({ speed: 1, clock: 'scaled', paused: false }, player),
    ...(playing.length > 0 && { playing }),
  };
  return hasAny(fields) ? fields : undefined;
}

export const ANIMATION: Attachment = {
  field: 'animation',
  readChanges: replacing(readAnimation),
  write(node, value: Fields | null): void {
    const { speed = 1, clock = 'scaled', paused = false, playing = [] } = value ?? {};
    const player = Object.assign(requireAnimated(node).animation, { speed, clock, paused: paused === true });
    player.stop(0);
    for (const [index, { clip, ...options }] of (playing as (PlaybackOptions & { clip: string })[]).entries()) {
      const { time, speed: rate, weight, loop } = options;
      player[index === 0 ? 'play' : 'blend'](clip, { time, speed: rate, weight, loop });
    }
  },
};

type StoredEvent = ClipEvent & { clip: string | number };

function readClipEvents(node: SceneNode): StoredEvent[] | undefined {
  const events = (isAnimated(node) ? [...node.clips] : []).flatMap((clip) =>
    clip.events.map(({ name, time, data }) => ({ clip: keyOf(node as AnimatedNode, clip), name, time, data })),
  );
  return events.length > 0 ? events : undefined;
}

/** The instances of a model share its clips, so writing these again must change nothing. */
export const CLIP_EVENTS: Attachment = {
  field: 'clipEvents',
  readChanges: replacing(readClipEvents),
  write(node, events: StoredEvent[] | null): void {
    const { clips } = requireAnimated(node);
    for (const clip of clips) for (const event of clip.events) clip.removeEvent(event);
    for (const { clip, name, time, data } of events ?? []) clips.get(clip).addEvent(name, time, data);
  },
};

const weightsOf = (node: SceneNode): MeshDeformer['morphWeights'] | undefined =>
  ((node as Mesh).deformer as MeshDeformer | null | undefined)?.morphWeights;

export const MORPH_WEIGHTS: Attachment = {
  field: 'morphWeights',
  readChanges: replacing((node) => weightsOf(node) && Array.from(weightsOf(node)?.values ?? [])),
  write(node, values: number[]): void {
    const weights = weightsOf(node);
    if (!weights) throw new TypeError('this node has no morph targets.');
    for (const [index, weight] of values.entries()) weights.set(index, weight);
  },
};
