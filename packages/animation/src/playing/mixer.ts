import type { Sink } from './binding.js';
import { findSoloist, mixLayers, RunningMix, reserveMixing, sampleReference } from './mixing.js';
import type { Playback } from './playback.js';
import { Pose } from './pose.js';

/** With fewer playbacks than this, mixing them all again for each that starts costs less than keeping the mix. */
const MANY = 8;

/** Poses what one group of playbacks moves. */
export class Mixer {
  /** Null while nothing plays. */
  pose: Pose | null = null;
  /** The last pose whose nodes were tracked, for drawing between fixed steps. */
  smoothedPose: Pose | null = null;
  /** What its playbacks move, or did until its last change. */
  readonly sinks: Set<Sink> = new Set();
  /** Whether playbacks have come or gone since {@link rearrange}, which puts them in order of layer and age. */
  isChanged = false;
  playbacks: Playback[] = [];

  /** Those of mixers that it has absorbed. */
  #formerPoses: Pose[] = [];
  /** The playback that had the last pose to itself, whose constant tracks are therefore still in place. */
  #soloist: Playback | null = null;
  #running: RunningMix | null = null;
  /** The poser's revision when `#running` was made. */
  #revision = 0;

  add(playback: Playback): void {
    const { pose, playbacks } = this;
    if (this.isChanged || playbacks.length < MANY || !pose?.covers(playback.binding)) {
      this.#push(playback);
      return;
    }
    let at = playbacks.length;
    while (at > 0 && playbacks[at - 1].layer.serial > playback.layer.serial) at--;
    playbacks.splice(at, 0, playback);
    playback.mixer = this;
    place(playback, pose);
    const { revision } = playback.layer.player.poser;
    if (this.#findRunning(revision)?.goOn(playback)) return;
    this.#running = playbacks.some(({ isSpent }) => isSpent) ? null : new RunningMix(playbacks, playback, pose.rest);
    this.#revision = revision;
  }

  /** To be told of any change in a playback's time or weight. */
  noteChange(playback: Playback): void {
    if (this.#running?.newest !== playback) this.#running = null;
  }

  /** Like {@link apply}, if no playback but the newest has changed. Returns whether that is so. */
  applyNewest(revision: number): boolean {
    const running = this.#findRunning(revision);
    if (running === null || this.pose === null) return false;
    this.#soloist = null;
    running.mix(this.pose.values);
    this.pose.write();
    return true;
  }

  absorb(other: Mixer): void {
    for (const playback of other.playbacks) if (playback.mixer === other) this.#push(playback);
    for (const pose of other.empty()) this.#formerPoses.push(pose);
  }

  /** Lets go of its playbacks, and returns the poses that it had. */
  empty(): Pose[] {
    const poses = this.#formerPoses;
    if (this.pose !== null) poses.push(this.pose);
    this.pose = this.smoothedPose = this.#soloist = this.#running = null;
    this.playbacks = [];
    this.#formerPoses = [];
    this.isChanged = false;
    return poses;
  }

  /** Follows a change in what is playing. Returns the former poses, which have all that no clip moves any more. */
  rearrange(): Pose[] {
    // The commonest by far: one clip that has just started.
    const isAlone = this.playbacks.length === 1 && this.playbacks[0].mixer === this;
    const playbacks = isAlone ? this.playbacks : this.#listInOrder();
    const formerPoses = this.empty();
    if (playbacks.length === 0) return formerPoses;
    this.playbacks = playbacks;
    const pose = new Pose(playbacks);
    pose.takeOver(formerPoses);
    for (let index = 0; index < playbacks.length; index++) {
      place(playbacks[index], pose);
    }
    reserveMixing(pose.values.length);
    this.pose = pose;
    return formerPoses;
  }

  /** Works out the pose and gives it to the nodes. */
  apply(): void {
    const { pose, playbacks } = this;
    if (pose === null) return;
    const soloist = findSoloist(playbacks);
    if (soloist === null || soloist !== this.#soloist) {
      pose.values.set(pose.rest);
      soloist?.binding.sampler.sampleConstants(pose.values, soloist.offsets);
    }
    this.#soloist = soloist;
    if (soloist !== null) {
      soloist.binding.sampler.sampleChanging(pose.values, soloist.offsets, soloist.playhead);
    } else {
      mixLayers(playbacks, pose.values);
    }
    pose.write();
  }

  #push(playback: Playback): void {
    // A first push would make room for seventeen, and most mixers have one.
    if (this.playbacks.length === 0) this.playbacks = [playback];
    else this.playbacks.push(playback);
    playback.mixer = this;
    this.isChanged = true;
  }

  #findRunning(revision: number): RunningMix | null {
    if (this.#revision !== revision || this.isChanged || this.#running?.newest.isSpent) this.#running = null;
    return this.#running;
  }

  #listInOrder(): Playback[] {
    return this.playbacks
      .filter((playback) => playback.mixer === this)
      .sort((one, other) => one.layer.serial - other.layer.serial || one.serial - other.serial);
  }
}

function place(playback: Playback, pose: Pose): void {
  playback.offsets = pose.offsetsOf(playback.binding);
  if (playback.layer.additive) playback.referenceValues = sampleReference(playback, pose);
}
