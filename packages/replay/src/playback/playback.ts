import {
  log,
  refuseArgument,
  requireInteger,
  type Scheduler,
  Signal,
  TickworkError,
  type TimeState,
} from '@tickwork/core';
import type { ReplayCore } from '../registry.js';
import type { Live } from '../state/snapshot.js';
import { requireInputs } from './corrections.js';
import { type Divergence, Player } from './player.js';
import { RecordedInputs, Recording } from './recording.js';
import { Survivors } from './survivors.js';
import type { Timeline } from './timeline.js';
import { type Cue, isTransitionTrack } from './transitions.js';

/** Plays one recording after another: starting, seeking, following its transitions, and stopping. */
export class Playback {
  readonly onDivergence: Signal<[divergence: Divergence]> = new Signal();
  readonly onEnd: Signal<[]> = new Signal();
  /** False after the last step, from where a seek can still go back. */
  isPlaying = false;

  readonly #core: ReplayCore;
  readonly #timeline: Timeline;
  readonly #keyframeInterval: number;
  #player: Player | null = null;
  #survivors: Survivors | null = null;

  constructor(core: ReplayCore, timeline: Timeline, keyframeInterval: number) {
    this.#core = core;
    this.#timeline = timeline;
    this.#keyframeInterval = keyframeInterval;
  }

  get player(): Player | null {
    return this.#player;
  }

  play(source: Recording | RecordedInputs, time: TimeState): void {
    const call = 'replay.play';
    const recording = source instanceof Recording ? source : null;
    const inputs = recording?.inputs ?? source;
    if (!(inputs instanceof RecordedInputs)) refuseArgument(call, 'source', source, 'a Recording or its inputs');
    const restore = recording && this.#timeline.prepareRestore(recording.start, { call, time, isPlayback: true });
    requireInputs(call, inputs, this.#core.inputs, isTransitionTrack);
    const cues = this.#core.transitions.cuesOf(call, inputs);
    if (!recording && time.simulationStep !== inputs.firstStep) {
      throw new RangeError(
        `${call}: the inputs begin after step ${inputs.firstStep}, not ${this.#timeline.step}. Go there first.`,
      );
    }

    this.stop();
    if (restore) this.#timeline.scheduler?.resimulate(restore);
    const wayBack = this.#core.transitions.wayBack(inputs.firstStep, cues);
    const player = new Player(inputs, recording, this.#timeline.capture(time), this.#keyframeInterval, cues, wayBack);
    // A transition ends its nodes, and a seek may then have to find them anew.
    if (cues.length > 0) {
      player.start.toSave(call);
      this.#survivors = new Survivors(player.start.live as Live);
    }
    this.#player = player;
    this.isPlaying = inputs.lastStep > inputs.firstStep;
    this.#check(player);
    this.#followCue(player);
    if (!this.isPlaying) this.onEnd.dispatch();
  }

  seek(step: number): void {
    const call = 'replay.seek';
    const time = this.#timeline.requireBetweenSteps(call);
    const player = this.#requirePlayer(call, step);
    if (player.transition || step < player.earliestStep || step > player.latestStep) {
      throw new TickworkError('NEEDS_LOADING', `${call}: step ${step} is beyond a level swap. Await replay.seekAsync.`);
    }
    const keyframe = player.keyframeFor(step);
    const canGoOn = player.isOnTrack && keyframe.step <= this.#timeline.step && this.#timeline.step <= step;
    const restore = canGoOn ? null : this.#timeline.prepareRestore(keyframe, { call, time });
    this.#timeline.scheduler?.resimulate(() => {
      restore?.();
      player.isOnTrack = true;
      this.isPlaying = this.#timeline.step < player.inputs.lastStep;
      this.#timeline.runTo(step, () => this.#player === player);
    });
    this.#followCue(player);
  }

  async seekAsync(step: number): Promise<boolean> {
    const call = 'replay.seekAsync';
    const time = this.#timeline.requireBetweenSteps(call);
    const player = this.#requirePlayer(call, step);
    while (this.#player === player) {
      if (player.transition) {
        await player.transition;
      } else if (step < player.earliestStep) {
        this.#perform(player, player.wayBack, () => {
          const { state } = this.#core;
          const recalled = this.#survivors?.recall((target) => state.setUp?.image.find(target) !== undefined);
          this.#timeline.scheduler?.resimulate(
            this.#timeline.prepareRestore(player.start, { call, time, isPlayback: true, recalled }),
          );
          player.cuesDone = 0;
          this.isPlaying = true;
        });
      } else {
        const isInReach = step <= player.latestStep;
        this.seek(Math.min(step, player.latestStep));
        if (isInReach) return true;
      }
    }
    return false;
  }

  stop(): void {
    if (this.#player?.transition && this.#timeline.scheduler) this.#timeline.scheduler.waiting = false;
    this.#player?.dispose();
    this.#player = null;
    this.#survivors?.dispose();
    this.#survivors = null;
    this.isPlaying = false;
    this.#core.transitions.release();
  }

  /** Returns the inputs of the step that begins, if they come from a recording. */
  beginStep(step: number): RecordedInputs | null {
    const player = this.#player;
    if (player === null) return null;
    this.isPlaying &&= step <= player.inputs.lastStep;
    player.isOnTrack &&= this.isPlaying;
    return this.isPlaying ? player.inputs : null;
  }

  /** Returns whether that was the recording's last step. */
  endStep(time: TimeState): boolean {
    const player = this.#player;
    if (player === null || !this.isPlaying) return false;
    if (player.isKeyframeDue(time.simulationStep)) player.addKeyframe(this.#timeline.capture(time));
    const hasEnded = time.simulationStep === player.inputs.lastStep;
    this.isPlaying = !hasEnded;
    this.#check(player);
    this.#followCue(player);
    return hasEnded;
  }

  /** Starts the transition that the recording has after the present step, if there is one. */
  #followCue(player: Player): void {
    const cue = player.nextCue;
    if (this.#player === player && !player.transition && cue?.step === this.#timeline.step) {
      this.#perform(player, cue, () => player.cuesDone++);
    }
  }

  #perform(player: Player, cue: Cue, then: () => void): void {
    const scheduler = this.#timeline.scheduler as Scheduler;
    const isWanted = (): boolean => this.#player === player;
    const survivors = this.#survivors;
    const run = async (): Promise<void> => {
      await survivors?.follow(() => this.#core.transitions.perform(cue, isWanted));
      if (!isWanted()) return;
      then();
      player.beginAgain(this.#timeline.capture(scheduler.time));
      player.transition = null;
      scheduler.waiting = false;
      this.#followCue(player);
    };
    scheduler.waiting = true;
    // The keyframes would keep the old level alive.
    player.dispose();
    player.transition = Promise.resolve().then(run);
    player.transition.catch((error) => {
      log.error(`Playback ends after step ${this.#timeline.step}, where its level could not be opened.`, error);
      if (isWanted()) this.stop();
    });
  }

  #check(player: Player): void {
    const divergence = player.check(this.#timeline.step, this.#core.state);
    if (divergence === null) return;
    if (this.onDivergence.count === 0) {
      const parts = divergence.parts.map((name) => `"${name}"`).join(', ');
      log.warn(`Playback first differs from its recording after step ${divergence.step}, in ${parts}.`);
    }
    this.onDivergence.dispatch(divergence);
  }

  #requirePlayer(call: string, step: number): Player {
    const player = this.#player;
    if (player === null) throw new TickworkError('NOT_PLAYING', `${call}: nothing is being played. Call play() first.`);
    requireInteger(call, 'step', step, player.inputs.firstStep, player.inputs.lastStep);
    return player;
  }
}
