// Takes interpolation through a restore: each node goes on being drawn between the two poses that it had back then.
import { $hooks } from '../keys.js';
import { copyNumbers, TRS_LENGTH } from '../math/trs.js';
import type { PoseStore } from './pose-store.js';
import { CURRENT, PREVIOUS, type TrackedPose } from './tracked-pose.js';

/** The nodes that were on their way at one moment. */
export interface PoseBlends {
  /** @internal */
  readonly poses: readonly TrackedPose[];
  /** @internal For each, the previous transform and then the current one. */
  readonly values: Float64Array;
}

const LENGTH = 2 * TRS_LENGTH;

/** Notes the poses between which nodes are drawn, to go with a snapshot. Null if nothing is moving. */
export function saveBlends(store: PoseStore): PoseBlends | null {
  if (store.movingCount === 0) return null;
  const poses = new Array<TrackedPose>(store.movingCount);
  const values = new Float64Array(poses.length * LENGTH);
  for (let index = 0; index < poses.length; index++) {
    poses[index] = store.movingPose(index);
    copyNumbers(values, index * LENGTH, poses[index].values, PREVIOUS, LENGTH);
  }
  return { poses, values };
}

/** Draws nodes as they were drawn, once a restore has put them back. One that is not where it was is left alone. */
export function restoreBlends({ poses, values }: PoseBlends): void {
  for (let index = 0; index < poses.length; index++) {
    // A restore may have tracked the node anew.
    const pose = poses[index].node[$hooks]?.pose;
    if (!pose) continue;
    const at = index * LENGTH;
    let isBack = true;
    for (let place = 0; isBack && place < TRS_LENGTH; place++) {
      isBack = pose.values[CURRENT + place] === values[at + TRS_LENGTH + place];
    }
    if (!isBack) continue;
    copyNumbers(pose.values, PREVIOUS, values, at, TRS_LENGTH);
    pose.store.wake(pose);
  }
}
