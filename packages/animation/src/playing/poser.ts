import { Step } from '../timing/step.js';
import type { AnimationLayer } from './animation-layer.js';
import type { AnimationPlayer } from './animation-player.js';
import type { Mixer } from './mixer.js';
import type { Notice } from './notice-queue.js';
import type { Playback } from './playback.js';

const isSpent = (playback: Playback): boolean => playback.isSpent;
const isFadedOut = (playback: Playback): boolean => playback.isStopping && playback.isSpent;
const isFading = (layer: AnimationLayer): boolean => layer.weightRamp.secondsLeft > 0;

/** A player's frame: moves its clips on, poses the nodes, tells the listeners, and drops what is over. */
export class Poser {
  /** Goes up with each change that may reach the playbacks of any mixer. */
  revision = 0;

  readonly #player: AnimationPlayer;
  readonly #step = new Step();
  /** Whether playbacks have reached an end that listeners are yet to hear of, until which they must stay. */
  #isAdvancing = false;

  constructor(player: AnimationPlayer) {
    this.#player = player;
  }

  /** Drops what is over in one mixer, and poses its nodes. */
  refresh(mixer: Mixer | null): void {
    if (mixer === null || this.#player.disposed) return;
    if (mixer.applyNewest(this.revision)) return;
    dropFrom(mixer, this.#isAdvancing ? isFadedOut : isSpent);
    if (mixer.isChanged) this.#player.mixers.rearrange(mixer);
    if (this.#player.mixers.size === 0) this.wakeOrSleep();
    if (this.#player.ticker.clock === 'fixed' && mixer.smoothedPose !== mixer.pose) this.smooth(mixer);
    mixer.apply();
  }

  /** Like {@link refresh}, for the mixers of some playbacks. */
  refreshEach(playbacks: readonly Playback[]): void {
    // Before any listener can throw, so that the next frame finishes the work.
    if (playbacks.length > 0) this.#player.wake();
    if (playbacks.length === 1) this.refresh(playbacks[0].mixer);
    else for (const mixer of new Set(playbacks.map((playback) => playback.mixer))) this.refresh(mixer);
  }

  readonly tick = (step: Step): void => {
    this.revision++;
    this.#player.nodes.forget();
    const layers = this.#player.layers;
    if (!this.#player.paused) {
      this.#step.seconds = step.seconds * this.#player.speed;
      for (let index = 0; index < layers.length; index++) layers[index].advance(this.#step);
    }
    const wasAdvancing = this.#isAdvancing;
    this.#isAdvancing = true;
    try {
      this.#poseAndNotify();
    } finally {
      this.#isAdvancing = wasAdvancing;
      if (!wasAdvancing) this.#dropSpent();
      this.wakeOrSleep();
    }
  };

  /** A node's own listener may throw while it is posed, which must not cost the clips their notices. */
  #poseAndNotify(): void {
    try {
      this.refreshAll();
    } finally {
      this.#player.notices.drain(this.#deliver);
    }
  }

  readonly #deliver = (playback: Playback, notice: Notice): void => {
    // An earlier listener may have stopped it, and with shorter frames it would then never have got this far.
    if (playback.isStopping) return;
    if (notice === 'loop') {
      this.#player.onLoop.dispatch(playback);
    } else if (notice !== 'finished') {
      this.#player.onEvent.dispatch(notice, playback);
    } else {
      try {
        playback.announceEnd();
      } finally {
        this.#player.onFinished.dispatch(playback);
      }
    }
  };

  refreshAll(): void {
    const mixers = this.#player.mixers.all;
    for (let index = 0; index < mixers.length; index++) this.refresh(mixers[index]);
  }

  #dropSpent(): void {
    const mixers = this.#player.mixers.all;
    for (let index = 0; index < mixers.length; index++)
      if (dropFrom(mixers[index], isSpent)) this.refresh(mixers[index]);
  }

  /** A player with no clip and no fade costs nothing in a frame. */
  wakeOrSleep(): void {
    this.#player.ticker.setAwake(
      !this.#player.disposed && (this.#player.mixers.size > 0 || this.#player.layers.some(isFading)),
    );
  }

  smooth(mixer: Mixer): void {
    if (!this.#player.root.inScene) return;
    mixer.smoothedPose = mixer.pose;
    for (const node of mixer.pose?.nodes ?? []) this.#player.ticker.smooth(node);
  }
}

/** Drops the playbacks that pass a test. Returns whether there were any. */
function dropFrom(mixer: Mixer, isDue: (playback: Playback) => boolean): boolean {
  const { playbacks } = mixer;
  let hasDropped = false;
  for (let index = 0; index < playbacks.length; index++) {
    const playback = playbacks[index];
    if (playback.mixer !== mixer || !isDue(playback)) continue;
    playback.layer.drop(playback);
    hasDropped = true;
  }
  return hasDropped;
}
