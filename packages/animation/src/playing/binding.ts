// Finds what a clip's tracks move on one character. It happens each time a clip starts, so it follows the hierarchy.
import { log } from '@tickwork/core';
import { SceneNode } from '@tickwork/scene';
import { describe } from '@tickwork/scene/internal';
import type { AnimationClip } from '../clips/animation-clip.js';
import type { ClipSampler } from '../clips/clip-sampler.js';
import { nodeNameOf, type Track, type TrackTarget } from '../clips/track.js';
import { findMorphWeights, type MorphWeights } from '../deformers/morph-weights.js';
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
  const { sampler } = clip;
  const nodes = findNodes(sampler, finder);
  const missing = new Set<string>();
  const maskWeights: number[] = [];
  const sinks = sampler.curves.map((curve): Sink | null => {
    const node = nodes.get(curve.node);
    if (node === undefined) missing.add(`"${nodeNameOf(curve.node)}"`);
    const weight = !node ? 0 : mask === null ? 1 : maskWeightOf(mask, node, root);
    maskWeights.push(weight);
    if (!node || weight === 0) return null;
    if (curve.property !== 'weights') return node;
    const morphWeights = findMorphWeights(node);
    if (morphWeights?.length === curve.size) return morphWeights;
    missing.add(`${curve.size} morph targets on "${node.name}"`);
    return null;
  });
  if (missing.size > 0 && !reportedClips.has(clip)) {
    reportedClips.add(clip);
    const list =
      [...missing].slice(0, MOST_NAMES_LISTED).join(', ') + (missing.size > MOST_NAMES_LISTED ? ', ...' : '');
    log.warn(`play: ${describe(clip)} has tracks for what ${describe(root)} lacks, which are skipped: ${list}.`);
  }
  return { sampler, sinks, maskWeights: mask === null ? null : maskWeights };
}

/** The node of each track. One that cannot be found is left out. */
function findNodes(sampler: ClipSampler, finder: NodeFinder): Map<Track['node'], SceneNode | null> {
  const nodes = new Map<Track['node'], SceneNode | null>();
  const named: Track['node'][] = [];
  for (const { node: target } of sampler.curves) {
    const known = typeof target === 'string' ? undefined : finder.targets.get(target);
    if (known !== undefined) nodes.set(target, known?.disposed ? null : known);
    else if (target instanceof SceneNode && finder.contains(target)) nodes.set(target, target);
    else if (nodeNameOf(target) !== '') named.push(target);
  }
  if (named.length === 0) return nodes;
  const byName = finder.find(new Set(named.map(nodeNameOf)));
  for (const target of named) {
    const node = byName.get(nodeNameOf(target));
    if (node) nodes.set(target, node);
  }
  return nodes;
}
