import {
  defineCapability,
  log,
  type Plugin,
  type PluginContext,
  PRIORITY_COMMANDS,
  PRIORITY_EVENTS,
  SCHEDULER,
  type Scheduler,
  Signal,
  SYSTEMS,
  type System,
  TickworkError,
  type TimeState,
} from '@tickwork/core';
import { POSES, type PoseBlends, restoreBlends, SCENE, saveBlends } from '@tickwork/scene';
import { refuse, requireFunction, requireInteger } from './checks.js';
import { copyData, services } from './data/packing.js';
import { type Corrections, planInputs, readInputs, requireInputs, type StepInputs } from './playback/corrections.js';
import { type Divergence, Player } from './playback/player.js';
import { Recorder } from './playback/recorder.js';
import { RecordedInputs, Recording } from './playback/recording.js';
import {
  type Cue,
  isTransitionTrack,
  type Transition,
  type TransitionHandle,
  Transitions,
} from './playback/transitions.js';
import { REPLAY, ReplayCore, ReplayRegistry } from './registry.js';
import { createServicesPart } from './state/services-part.js';
import { Snapshot } from './state/snapshot.js';
import type { StatePart } from './state/state-part.js';

/** What a {@link Replay} is made with. */
export interface ReplayOptions {
  /** The seed of `replay.random`. Default 0. A recording brings the generator's state with it. */
  seed?: number | string;
  /** Steps between the snapshots that playback keeps for seeking. Default 120. */
  keyframeInterval?: number;
  /** For how many of the latest steps the inputs are kept, to run those steps again. Default 300. */
  inputHistory?: number;
}

/** What `replay.resimulate` does. */
export interface ResimulateOptions {
  /** The snapshot to restore first. By default it goes on from the present state. */
  from?: Snapshot;
  /** The last step to run. Default: the present step, so that the game is back where it was in time. */
  to?: number;
  /** Gives a step's corrected inputs by name, and for a command an array of all that is sent. */
  inputs?: Corrections;
}

/** Tokens compare by name, so this finds a world without importing one. */
const PHYSICS = /* @__PURE__ */ defineCapability<{ readonly state?: StatePart }>('physics');

/**
 * The plugin that records a simulation's inputs, plays them back with a check of every step, and takes and restores
 * snapshots. The application's physics world is part of the state by itself, and so is the number of the step.
 */
export class Replay extends ReplayRegistry implements Plugin {
  /** Names it as a plugin. */
  readonly name: string = 'replay';
  /** Sent after each fixed step, also one that is run again. This is the place inside a frame for snapshots, restores, recording and playing. */
  readonly onStep: Signal<[step: number]> = new Signal();
  /** Sent when a playback first differs from its recording. With no listener, that is logged. */
  readonly onDivergence: Signal<[divergence: Divergence]> = new Signal();
  /** Sent when playback has run the last step. Live inputs then take over, and {@link seek} still works. */
  readonly onEnd: Signal<[]> = new Signal();

  readonly #core: ReplayCore;
  readonly #keyframeInterval: number;
  readonly #transitions = new Transitions();
  /** What a snapshot has beside the state: which moment it is of, and how nodes were drawn then. */
  readonly #notes = new WeakMap<Snapshot, { moment: number; blends: PoseBlends | null }>();
  #scheduler: Scheduler | null = null;
  #recorder: Recorder | null = null;
  #player: Player | null = null;
  #isPlaying = false;
  /** Tells the present state from that of the same step in another history. */
  #moment = 0;
  #momentCount = 0;
  /** What a resimulation feeds to its steps. */
  #planned: RecordedInputs | null = null;

  constructor(options: ReplayOptions = {}) {
    const { seed = 0, keyframeInterval = 120, inputHistory = 300 } = options;
    requireInteger('new Replay', 'keyframeInterval', keyframeInterval, 1, Number.MAX_SAFE_INTEGER);
    requireInteger('new Replay', 'inputHistory', inputHistory, 1, 1e6);
    const core = new ReplayCore();
    core.inputs.keepHistory(inputHistory);
    super(core, seed);
    this.#core = core;
    this.#keyframeInterval = keyframeInterval;
  }

  /** The number of fixed steps so far: `time.simulationStep`, which restores and seeks set. */
  get step(): number {
    return this.#core.time?.simulationStep ?? 0;
  }

  /** Whether steps are being recorded. */
  get recording(): boolean {
    return this.#recorder !== null;
  }

  get playing(): boolean {
    return this.#isPlaying;
  }

  get seeking(): boolean {
    return this.#scheduler?.resimulating ?? false;
  }

  /** Where the present playback first differed from its recording; null while it has not. */
  get divergence(): Divergence | null {
    return this.#player?.divergence ?? null;
  }

  /** Called by the application. */
  install(context: PluginContext): void {
    const core = this.#core;
    if (core.time !== null) refuse('replay.install', 'the plugin', this, 'a new Replay to each application');
    const scheduler = context.require(SCHEDULER);
    const systems = context.require(SYSTEMS);
    const scene = context.get(SCENE) ?? null;
    const worldState = context.get(PHYSICS)?.state;
    if (worldState && !core.state.parts.has('physics')) this.addState('physics', worldState);
    if (scene) this.addState('services', createServicesPart(scene, scheduler.time));
    this.#scheduler = scheduler;
    core.time = scheduler.time;
    services.add(core.time);
    core.state.directory.scene = scene;
    core.state.poses = context.get(POSES) ?? null;
    context.provide(REPLAY, this);

    const addSystem = (name: string, order: number, fixedUpdate: (time: TimeState) => void): System =>
      context.addSystem({ name: `replay ${name}`, order, fixedUpdate });
    addSystem('commands', PRIORITY_COMMANDS, () => core.inputs.deliverCommands());
    addSystem('timers', 0, (time) => core.schedule.runBeforePhysics(time));
    addSystem('behaviours', PRIORITY_EVENTS, (time) => core.schedule.runBehaviours(time, true));
    context.scope.track(scheduler.onStepStart.add((time) => this.#beginStep(time)));
    context.scope.track(scheduler.onStepEnd.add((time) => this.#endStep(time)));

    const noteSystemChange = (system: System): void => this.#recorder?.noteSystemChange(system);
    for (const registry of scene ? [systems, scene.systems] : [systems]) {
      context.scope.track(registry.onAdd.add(noteSystemChange));
      context.scope.track(registry.onRemove.add(noteSystemChange));
    }
    context.scope.track(() => this.#destroy());
  }

  /** Eight hexadecimal digits that stand for the whole state, and are the same on every platform. */
  checksum(): string {
    this.#core.requireTime('replay.checksum');
    return this.#core.state.checksum();
  }

  /**
   * Declares the present state to be one that every process sets up alike, so that files can refer to its nodes and
   * functions by number. It happens by itself before the first step; call it if set-up ends later, or for each level.
   */
  markStart(): void {
    this.#requireBetweenSteps('replay.markStart');
    this.#core.state.markStart();
  }

  /** Copies the whole state. The snapshot holds the nodes that it refers to, so dispose it when you are done. */
  snapshot(): Snapshot {
    return this.#capture(this.#requireBetweenSteps('replay.snapshot', true));
  }

  /** Goes back, or forward, to a snapshot, and ends any playback. One that does not suit is refused unapplied. */
  restore(snapshot: Snapshot): void {
    const call = 'replay.restore';
    const time = this.#requireNotRecording(call);
    if (!(snapshot instanceof Snapshot)) refuse(call, 'snapshot', snapshot, 'a Snapshot');
    const restore = this.#prepareRestore(call, snapshot, time, false);
    this.stopPlaying();
    this.#scheduler?.resimulate(restore);
  }

  /**
   * Restores a snapshot and runs steps again, at once, with the inputs that they had or with corrected ones. Live input
   * waits for the next live step. It ends any playback, and a recording goes on with the corrected history.
   */
  resimulate(options: ResimulateOptions): void {
    const call = 'replay.resimulate';
    const time = this.#requireBetweenSteps(call);
    if (Object(options) !== options || options instanceof Snapshot)
      refuse(call, 'options', options, '{ from, to, inputs }');
    const { from, to = this.step, inputs } = options;
    if (from !== undefined && !(from instanceof Snapshot)) refuse(call, 'from', from, 'a Snapshot');
    if (inputs !== undefined) requireFunction(call, 'inputs', inputs);
    const first = from?.step ?? this.step;
    requireInteger(call, 'to', to, first, Number.MAX_SAFE_INTEGER);
    const planned = planInputs(call, this.#core.inputs, [first, to], time.fixedDeltaTime, inputs);
    const rewindRecording = from && this.#prepareRewind(call, from, time);
    const restore = from && this.#prepareRestore(call, from, time, false);
    this.stopPlaying();
    this.#planned = planned;
    try {
      this.#scheduler?.resimulate(() => {
        try {
          restore?.();
        } finally {
          rewindRecording?.();
        }
        this.#runTo(to, () => true);
      });
    } finally {
      this.#planned = null;
    }
  }

  /** Copies of all the inputs that a recent step had, by name, to send to a peer. Null if they are no longer kept. */
  readInputs(step: number = this.step): StepInputs | null {
    return readInputs(this.#core.inputs, requireInteger('replay.readInputs', 'step', step, 0, Number.MAX_SAFE_INTEGER));
  }

  /** Lets recordings span a kind of change that cannot happen inside a step. `@tickwork/levels` adds its swaps. */
  addTransition<Data>(name: string, transition: Transition<Data>): TransitionHandle<Data> {
    const { track, dispose } = this.#transitions.add('replay.addTransition', name, transition);
    const findUpcoming = (): Data | undefined => {
      const cue = this.#isPlaying && !this.#player?.transition ? this.#player?.nextCue : undefined;
      return cue?.changes.find((change) => change[0] === track)?.[1] as Data | undefined;
    };
    return {
      note: (data) => {
        this.#moment = ++this.#momentCount;
        this.#recorder?.noteTransition(track, copyData(track, data, false), this.#moment);
        if (!this.#player?.transition) this.stopPlaying();
      },
      get upcoming(): Data | undefined {
        return findUpcoming();
      },
      whenDue: () => this.#transitions.whenDue(),
      dispose,
    };
  }

  /** Starts to record from the present state, and ends any playback. */
  record(): void {
    const start = this.#capture(this.#requireNotRecording('replay.record'));
    this.stopPlaying();
    this.#recorder = new Recorder(this.#core.state, this.#core.inputs, start, this.#moment);
  }

  /** Ends the recording with the last complete step, and returns it. */
  stopRecording(): Recording {
    const recording = this.#recorder?.finish();
    this.#recorder = null;
    if (recording) return recording;
    throw new TickworkError('NOT_RECORDING', 'replay.stopRecording: nothing is being recorded. Call record() first.');
  }

  /**
   * Goes to a recording's start and feeds its inputs to the steps that follow. Given inputs alone, it feeds them from
   * the present state and checks nothing, which is how to play a recording from another solver.
   */
  play(source: Recording | RecordedInputs): void {
    const call = 'replay.play';
    const time = this.#requireNotRecording(call);
    const recording = source instanceof Recording ? source : null;
    const inputs = recording?.inputs ?? source;
    if (!(inputs instanceof RecordedInputs)) refuse(call, 'source', source, 'a Recording or its inputs');
    const restore = recording && this.#prepareRestore(call, recording.start, time, true);
    requireInputs(call, inputs, this.#core.inputs, isTransitionTrack);
    const cues = this.#transitions.cuesOf(call, inputs);
    if (!recording && time.simulationStep !== inputs.firstStep) {
      throw new RangeError(
        `${call}: the inputs begin after step ${inputs.firstStep}, not ${this.step}. Go there first.`,
      );
    }

    this.stopPlaying();
    if (restore) this.#scheduler?.resimulate(restore);
    const wayBack = this.#transitions.wayBack(inputs.firstStep, cues);
    const player = new Player(inputs, recording, this.#capture(time), this.#keyframeInterval, cues, wayBack);
    // A transition ends its nodes, and a seek may then have to find them anew.
    if (cues.length > 0) player.start.toSave(call);
    this.#player = player;
    this.#isPlaying = inputs.lastStep > inputs.firstStep;
    this.#check(player);
    this.#followCue(player);
    if (!this.#isPlaying) this.onEnd.dispatch();
  }

  /** Goes to the state after a step of the playback, at once: from the nearest keyframe, it runs fixed steps alone. */
  seek(step: number): void {
    const call = 'replay.seek';
    const time = this.#requireBetweenSteps(call);
    const player = this.#requirePlayer(call, step);
    if (player.transition || step < player.earliestStep || step > player.latestStep) {
      throw new TickworkError('NEEDS_LOADING', `${call}: step ${step} is beyond a level swap. Await replay.seekAsync.`);
    }
    const keyframe = player.keyframeFor(step);
    const canGoOn = player.isOnTrack && keyframe.step <= this.step && this.step <= step;
    const restore = canGoOn ? null : this.#prepareRestore(call, keyframe, time, false);
    this.#scheduler?.resimulate(() => {
      restore?.();
      player.isOnTrack = true;
      this.#isPlaying = this.step < player.inputs.lastStep;
      this.#runTo(step, () => this.#player === player);
    });
    this.#followCue(player);
  }

  /** Like {@link seek}, and waits for the levels on the way to load. Resolves to false if playback is ended meanwhile. */
  async seekAsync(step: number): Promise<boolean> {
    const call = 'replay.seekAsync';
    this.#requireBetweenSteps(call);
    const player = this.#requirePlayer(call, step);
    while (this.#player === player) {
      if (player.transition) {
        await player.transition;
      } else if (step < player.earliestStep) {
        this.#perform(player, player.wayBack, () => {
          this.#scheduler?.resimulate(this.#prepareRestore(call, player.start, this.#core.requireTime(call), true));
          player.cuesDone = 0;
          this.#isPlaying = true;
        });
      } else {
        const isInReach = step <= player.latestStep;
        this.seek(Math.min(step, player.latestStep));
        if (isInReach) return true;
      }
    }
    return false;
  }

  /** Hands control back to the live inputs, and frees the keyframes. */
  stopPlaying(): void {
    if (this.#player?.transition && this.#scheduler) this.#scheduler.waiting = false;
    this.#player?.dispose();
    this.#player = null;
    this.#isPlaying = false;
    this.#transitions.release();
  }

  #capture(time: TimeState): Snapshot {
    const { state } = this.#core;
    const snapshot = state.capture(time);
    this.#notes.set(snapshot, { moment: this.#moment, blends: state.poses && saveBlends(state.poses) });
    return snapshot;
  }

  #prepareRestore(call: string, snapshot: Snapshot, time: TimeState, mayMatchByOrder: boolean): () => void {
    const { state } = this.#core;
    const restore = state.prepareRestore(call, snapshot, time, mayMatchByOrder);
    const { moment = ++this.#momentCount, blends } = this.#notes.get(snapshot) ?? {};
    return () => {
      this.#scheduler?.setStep(snapshot.step);
      this.#moment = moment;
      restore();
      if (blends) restoreBlends(blends);
    };
  }

  /** Checks that a running recording can go back to a snapshot. Returns what takes it there, after the restore. */
  #prepareRewind(call: string, snapshot: Snapshot, time: TimeState): (() => void) | null {
    const recorder = this.#recorder;
    if (recorder === null) return null;
    if (recorder.hasPassed(snapshot, this.#notes.get(snapshot)?.moment)) return () => recorder.rewind(snapshot.step);
    if (!recorder.canBeginAt(snapshot)) {
      throw new TickworkError(
        'ALREADY_RECORDING',
        `${call}: the snapshot of step ${snapshot.step} is no state that the running recording went through in this ` +
          'level, so playback could not reach it. Call stopRecording() first.',
      );
    }
    return () => {
      this.#recorder = new Recorder(this.#core.state, this.#core.inputs, this.#capture(time), this.#moment);
      recorder.dispose();
    };
  }

  #runTo(step: number, isWanted: () => boolean): void {
    while (this.step < step && !this.#core.isDestroyed && isWanted()) this.#scheduler?.runSteps(1);
  }

  #beginStep(time: TimeState): void {
    const { state, inputs } = this.#core;
    const player = this.#player;
    if (state.setUp === null) state.markStart();
    if (player !== null) {
      this.#isPlaying &&= time.simulationStep <= player.inputs.lastStep;
      player.isOnTrack &&= this.#isPlaying;
    }
    inputs.isHeldBack = this.seeking;
    inputs.sample(time.simulationStep, this.#isPlaying && player ? player.inputs : this.#planned);
    this.#recorder?.beginStep(time);
  }

  #endStep(time: TimeState): void {
    const step = time.simulationStep;
    const player = this.#isPlaying ? this.#player : null;
    this.#moment = ++this.#momentCount;
    this.#recorder?.endStep(step, this.#moment);
    if (player?.isKeyframeDue(step)) player.addKeyframe(this.#capture(time));
    const hasEnded = player !== null && step === player.inputs.lastStep;
    if (hasEnded) this.#isPlaying = false;
    if (player) this.#check(player);
    if (player) this.#followCue(player);
    this.onStep.dispatch(step);
    if (hasEnded) this.onEnd.dispatch();
  }

  /** Starts the transition that the recording has after the present step, if there is one. */
  #followCue(player: Player): void {
    const cue = player.nextCue;
    if (this.#player === player && !player.transition && cue?.step === this.step) {
      this.#perform(player, cue, () => player.cuesDone++);
    }
  }

  #perform(player: Player, cue: Cue, then: () => void): void {
    const scheduler = this.#scheduler as Scheduler;
    const isWanted = (): boolean => this.#player === player;
    const run = async (): Promise<void> => {
      await this.#transitions.perform(cue, isWanted);
      if (!isWanted()) return;
      then();
      player.beginAgain(this.#capture(scheduler.time));
      player.transition = null;
      scheduler.waiting = false;
      this.#followCue(player);
    };
    scheduler.waiting = true;
    // The keyframes would keep the old level alive.
    player.dispose();
    player.transition = Promise.resolve().then(run);
    player.transition.catch((error) => {
      log.error(`Playback ends after step ${this.step}, where its level could not be opened.`, error);
      if (isWanted()) this.stopPlaying();
    });
  }

  #check(player: Player): void {
    const divergence = player.check(this.step, this.#core.state);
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

  #requireBetweenSteps(call: string, mayBeSeeking = false): TimeState {
    const time = this.#core.requireTime(call);
    const isInStep = this.#scheduler?.inStep;
    if (!isInStep && (mayBeSeeking || !this.seeking)) return time;
    throw new TickworkError(
      'REENTRANT_STEP',
      isInStep
        ? `${call}: a fixed step is half done. Call it from replay.onStep, from update, or between frames.`
        : `${call}: a seek or a restore is running. Call it afterwards.`,
    );
  }

  #requireNotRecording(call: string): TimeState {
    const time = this.#requireBetweenSteps(call);
    if (this.#recorder === null) return time;
    throw new TickworkError('ALREADY_RECORDING', `${call}: a recording is running. Call stopRecording() first.`);
  }

  #destroy(): void {
    this.#core.isDestroyed = true;
    this.stopPlaying();
    this.#core.state.destroy();
    for (const signal of [this.onStep, this.onDivergence, this.onEnd]) signal.destroy();
  }
}
