// Finds what a clip's tracks move on one character. It happens each time a clip starts, so it follows the hierarchy.
import { describe, log } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import type { AnimationClip } from '../clips/animation-clip.js';
import type { ClipSampler } from '../clips/clip-sampler.js';
import { nodeNameOf, type TrackTarget } from '../clips/track.js';
import { findMorphWeights, type MorphWeights } from '../deformers/morph-weights.js';
import { $sampler } from '../keys.js';
import type { NodeFinder } from './node-finder.js';
import { type MaskWeights, maskWeightOf } from './node-mask.js';

/** The nodes that targets stand for. Null says that this character has no such node, whatever its name. */
export type TargetMap = ReadonlyMap<TrackTarget, SceneNode | null>;

/** What a curve writes to. */
export type Sink = SceneNode | MorphWeights;

/** A clip as it applies to one character in one layer. */
export interface Binding {
  readonly sampler: ClipSampler;
  /** For each curve; null if it moves nothing here. */
  readonly sinks: readonly (Sink | null)[];
  /** For each curve, how much the layer's mask lets through; null without a mask. */
  readonly maskWeights: readonly number[] | null;
}

const MOST_NAMES_LISTED = 5;
const reportedClips = /* @__PURE__ */ new WeakSet<AnimationClip>();

export function bindClip(clip: AnimationClip, finder: NodeFinder, mask: MaskWeights | null): Binding {
  const { root } = finder;
  const sampler = clip[$sampler];
  const nodes = finder.find(sampler.curves);
  const missing: string[] = [];
  const maskWeights: number[] | null = mask && [];
  const sinks = sampler.curves.map((curve): Sink | null => {
    const node = nodes[curve.index];
    if (node === undefined) missing.push(`"${nodeNameOf(curve.node)}"`);
    const weight = !node ? 0 : mask === null ? 1 : maskWeightOf(mask, node, root);
    maskWeights?.push(weight);
    if (!node || weight === 0) return null;
    if (curve.property !== 'weights') return node;
    const morphWeights = findMorphWeights(node);
    if (morphWeights?.length === curve.size) return morphWeights;
    missing.push(`${curve.size} morph targets on "${node.name}"`);
    return null;
  });
  if (missing.length > 0 && !reportedClips.has(clip)) {
    reportedClips.add(clip);
    const names = [...new Set(missing)];
    const list = names.slice(0, MOST_NAMES_LISTED).join(', ') + (names.length > MOST_NAMES_LISTED ? ', ...' : '');
    log.warn(`play: ${describe(clip)} has tracks for what ${describe(root)} lacks, which are skipped: ${list}.`);
  }
  return { sampler, sinks, maskWeights };
}
