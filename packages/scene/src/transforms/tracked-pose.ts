import { $hooks, $page, $slot } from '../keys.js';
import { copyNumbers, TRS_LENGTH, TRS_POSITION, TRS_ROTATION, TRS_SCALE } from '../math/trs.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from './pose-store.js';

export const PREVIOUS = TRS_LENGTH;
export const CURRENT = 2 * TRS_LENGTH;

/** Closer than this, a straight line between two quaternions is as good as the arc, which would divide by nearly 0. */
const NEARLY_PARALLEL = 0.9999;

/** Has a node drawn a little aside of its poses. */
export interface PoseAdjuster {
  /** Rewrites the drawn transform. It runs while world matrices are computed, so it must ask for none. */
  adjust(pose: TrackedPose): void;
}

/** The pose of a node that a store tracks. */
export function trackedPoseOf(node: SceneNode): TrackedPose | null {
  return node[$hooks]?.pose ?? null;
}

/** One node's local transform at the end of the last two fixed steps. */
export class TrackedPose {
  /** The drawn transform, then the previous one, then the current one. */
  readonly values: Float64Array = new Float64Array(3 * TRS_LENGTH);
  /** Its place in the store's list of moving poses, or -1 at rest. */
  movingIndex = -1;
  /** Set by a teleport inside a fixed step, so that later writes in that step do not blend either. */
  skipsBlend = false;
  /** Changes the drawn transform after each blend, until a teleport. */
  adjuster: PoseAdjuster | null = null;

  constructor(
    readonly store: PoseStore,
    readonly node: SceneNode,
  ) {}

  get isMoving(): boolean {
    return this.movingIndex >= 0;
  }

  /** Makes both poses the node's transform. */
  snap(): void {
    this.#snapPart(0, TRS_LENGTH);
  }

  /** Snaps only what was written, so that mouse look on a walking character does not make it stutter. */
  snapWrittenParts(part: number): void {
    if (part === TRS_POSITION || this.#differs(TRS_POSITION, 3)) this.#snapPart(TRS_POSITION, 3);
    if (part === TRS_ROTATION || this.#differs(TRS_ROTATION, 4)) this.#snapPart(TRS_ROTATION, 4);
    if (part === TRS_SCALE || this.#differs(TRS_SCALE, 3)) this.#snapPart(TRS_SCALE, 3);
  }

  /** Ends a fixed step. Returns whether there is now anything to blend. */
  capture(): boolean {
    const moved = !this.skipsBlend && this.#differs(0, TRS_LENGTH);
    this.skipsBlend = false;
    if (moved) {
      this.values.copyWithin(PREVIOUS, CURRENT);
      copyNumbers(this.values, CURRENT, this.node[$page].local, this.node[$slot] * TRS_LENGTH, TRS_LENGTH);
    } else {
      this.snap();
    }
    return moved || this.adjuster !== null;
  }

  /** Works out the drawn transform for the store's alpha. */
  blend(): void {
    const values = this.values;
    const alpha = this.store.alpha;
    for (let index = 0; index < TRS_LENGTH; index++) {
      values[index] = values[PREVIOUS + index] + (values[CURRENT + index] - values[PREVIOUS + index]) * alpha;
    }

    // The quaternions are as they were set, so their lengths need not be 1.
    let dot = 0;
    let previousSquared = 0;
    let currentSquared = 0;
    for (let index = TRS_ROTATION; index < TRS_SCALE; index++) {
      dot += values[PREVIOUS + index] * values[CURRENT + index];
      previousSquared += values[PREVIOUS + index] * values[PREVIOUS + index];
      currentSquared += values[CURRENT + index] * values[CURRENT + index];
    }
    const lengthRatio = Math.sqrt(previousSquared / currentSquared);
    const cosine = Math.abs(dot) / (currentSquared * lengthRatio);
    let previousWeight = 1 - alpha;
    let currentWeight = alpha;
    if (cosine < NEARLY_PARALLEL) {
      // The usual division by sin(angle) is left out: matrices are composed from quaternions of any length.
      const angle = Math.acos(cosine);
      previousWeight = Math.sin(previousWeight * angle);
      currentWeight = Math.sin(currentWeight * angle);
    }
    currentWeight *= dot < 0 ? -lengthRatio : lengthRatio;
    for (let index = TRS_ROTATION; index < TRS_SCALE; index++) {
      values[index] = values[PREVIOUS + index] * previousWeight + values[CURRENT + index] * currentWeight;
    }
    this.adjuster?.adjust(this);
  }

  #differs(first: number, count: number): boolean {
    const local = this.node[$page].local;
    const at = this.node[$slot] * TRS_LENGTH;
    for (let index = first; index < first + count; index++) {
      if (local[at + index] !== this.values[CURRENT + index]) return true;
    }
    return false;
  }

  #snapPart(first: number, count: number): void {
    const at = this.node[$slot] * TRS_LENGTH + first;
    copyNumbers(this.values, PREVIOUS + first, this.node[$page].local, at, count);
    copyNumbers(this.values, CURRENT + first, this.node[$page].local, at, count);
  }
}
