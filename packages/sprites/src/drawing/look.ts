import { log } from '@tickwork/core';
import type { BlendMode } from '@tickwork/scene';
import { $tintValues } from '../keys.js';
import type { Node2D } from '../nodes/node-2d.js';

/** As many as the shader tests. */
export const MOST_CLIPS = 4;

/** What a node passes down to its descendants. */
export interface Look {
  readonly color: readonly number[];
  readonly blendMode: BlendMode;
  /** The nodes whose `clipRectangle` applies, outermost first. */
  readonly clips: readonly Node2D[];
}

export const PLAIN_LOOK: Look = { color: [1, 1, 1, 1], blendMode: 'normal', clips: [] };

let hasWarnedOfClips = false;

/** The look that `node` passes on, which is `inherited` itself if it adds nothing. */
export function extendLook(inherited: Look, node: Node2D): Look {
  const { [$tintValues]: color, opacity, blendMode, clipRectangle } = node;
  if (color === null && opacity === 1 && blendMode === null && clipRectangle === null) return inherited;
  return {
    color: inherited.color.map((value, channel) => value * (color?.[channel] ?? 1) * (channel === 3 ? opacity : 1)),
    blendMode: blendMode ?? inherited.blendMode,
    clips: extendClips(inherited, node),
  };
}

export function extendClips({ clips }: Look, node: Node2D): readonly Node2D[] {
  if (node.clipRectangle === null) return clips;
  if (clips.length === MOST_CLIPS && !hasWarnedOfClips) {
    hasWarnedOfClips = true;
    log.warn(`Clips nest more than ${MOST_CLIPS} deep at "${node.name}", so the outermost are ignored.`);
  }
  return [...clips, node].slice(-MOST_CLIPS);
}
