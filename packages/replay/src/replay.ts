import {
  defineCapability,
  type Plugin,
  type PluginContext,
  PRIORITY_COMMANDS,
  PRIORITY_EVENTS,
  refuseArgument,
  requireInstance,
  requireInteger,
  SCHEDULER,
  Signal,
  SYSTEMS,
  type System,
  TickworkError,
  type TimeState,
} from '@tickwork/core';
import { nodeState, POSES, SCENE } from '@tickwork/scene';
import { copyData, services } from './data/packing.js';
import { type Corrections, planInputs, readInputs, type StepInputs } from './playback/corrections.js';
import { Playback } from './playback/playback.js';
import type { Divergence } from './playback/player.js';
import { Recorder } from './playback/recorder.js';
import type { RecordedInputs, Recording } from './playback/recording.js';
import { Timeline } from './playback/timeline.js';
import type { Transition, TransitionHandle } from './playback/transitions.js';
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
  /** Sent after each fixed step, also one that runs again: the place inside a frame for snapshots and restores. */
  readonly onStep: Signal<[step: number]> = new Signal();
  /** Sent when a playback first differs from its recording. With no listener, that is logged. */
  readonly onDivergence: Signal<[divergence: Divergence]>;
  /** Sent when playback has run the last step. Live inputs then take over, and {@link seek} still works. */
  readonly onEnd: Signal<[]>;

  readonly #core: ReplayCore;
  readonly #timeline: Timeline;
  readonly #playback: Playback;
  #recorder: Recorder | null = null;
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
    this.#timeline = new Timeline(core);
    this.#playback = new Playback(core, this.#timeline, keyframeInterval);
    this.onDivergence = this.#playback.onDivergence;
    this.onEnd = this.#playback.onEnd;
  }

  /** The number of fixed steps so far: `time.simulationStep`, which restores and seeks set. */
  get step(): number {
    return this.#timeline.step;
  }

  /** Whether steps are being recorded. */
  get recording(): boolean {
    return this.#recorder !== null;
  }

  get playing(): boolean {
    return this.#playback.isPlaying;
  }

  get seeking(): boolean {
    return this.#timeline.seeking;
  }

  /** Where the present playback first differed from its recording; null while it has not. */
  get divergence(): Divergence | null {
    return this.#playback.player?.divergence ?? null;
  }

  /** Called by the application. */
  install(context: PluginContext): void {
    const core = this.#core;
    if (core.time !== null) refuseArgument('replay.install', 'the plugin', this, 'a new Replay to each application');
    const scheduler = context.require(SCHEDULER);
    const systems = context.require(SYSTEMS);
    const scene = context.get(SCENE) ?? null;
    const worldState = context.get(PHYSICS)?.state;
    if (worldState && !core.state.parts.has('physics')) this.addState('physics', worldState);
    if (scene) this.addState('services', createServicesPart(scene, scheduler.time));
    this.#timeline.scheduler = scheduler;
    core.time = scheduler.time;
    core.state.setStep = (step) => scheduler.setStep(step);
    services.add(core.time);
    core.state.directory.scene = scene;
    nodeState.stepWatchers.set(core.time, {
      scene,
      notePool: (pool) => core.state.usedPools.note(pool),
      noteMove: (node, parent) => core.state.noteMove(node, parent),
    });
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
    this.#timeline.requireBetweenSteps('replay.markStart');
    this.#core.state.markStart();
  }

  /** Copies the whole state. The snapshot holds the nodes that it refers to, so dispose it when you are done. */
  snapshot(): Snapshot {
    return this.#timeline.capture(this.#timeline.requireBetweenSteps('replay.snapshot', true), 'replay.snapshot');
  }

  /** Goes back, or forward, to a snapshot, and ends any playback. One that does not suit is refused unapplied. */
  restore(snapshot: Snapshot): void {
    const call = 'replay.restore';
    const time = this.#requireNotRecording(call);
    if (!(snapshot instanceof Snapshot)) refuseArgument(call, 'snapshot', snapshot, 'a Snapshot');
    const restore = this.#timeline.prepareRestore(snapshot, { call, time });
    this.stopPlaying();
    this.#timeline.scheduler?.resimulate(restore);
  }

  /**
   * Like {@link restore}, and first opens the snapshot's level afresh: the way to load a save in a game with levels. If
   * the save is then refused, that level stays open, at its start.
   */
  async restoreAsync(snapshot: Snapshot): Promise<void> {
    const call = 'replay.restoreAsync';
    this.#requireNotRecording(call);
    requireInstance(call, 'snapshot', snapshot, Snapshot);
    const { state, transitions } = this.#core;
    const cue = transitions.wayTo(snapshot.step, state.surroundingsOf(call, snapshot));
    // A level's end takes with it the nodes that the snapshot refers to.
    const save = cue.changes.length > 0 ? snapshot.toStored(call) : snapshot;
    this.stopPlaying();
    if (cue.changes.length > 0) state.notePlayed();
    await transitions.perform(cue, () => !this.#core.isDestroyed);
    this.restore(save);
  }

  /**
   * Restores a snapshot and runs steps again, at once, with the inputs that they had or with corrected ones. Live input
   * waits for the next live step. It ends any playback, and a recording goes on with the corrected history.
   */
  resimulate(options: ResimulateOptions): void {
    const call = 'replay.resimulate';
    const time = this.#timeline.requireBetweenSteps(call);
    if (Object(options) !== options || options instanceof Snapshot)
      refuseArgument(call, 'options', options, '{ from, to, inputs }');
    const { from, to = this.step, inputs } = options;
    if (from !== undefined && !(from instanceof Snapshot)) refuseArgument(call, 'from', from, 'a Snapshot');
    if (inputs !== undefined) requireInstance(call, 'inputs', inputs, Function);
    const first = from?.step ?? this.step;
    requireInteger(call, 'to', to, first, Number.MAX_SAFE_INTEGER);
    const planned = planInputs(call, this.#core.inputs, [first, to], time.fixedDeltaTime, inputs);
    const rewindRecording = from && this.#prepareRewind(call, from, time);
    const restore = from && this.#timeline.prepareRestore(from, { call, time });
    this.stopPlaying();
    this.#planned = planned;
    try {
      this.#timeline.scheduler?.resimulate(() => {
        try {
          restore?.();
        } finally {
          rewindRecording?.();
        }
        this.#timeline.runTo(to, () => true);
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
    const { track, dispose } = this.#core.transitions.add('replay.addTransition', name, transition);
    const findUpcoming = (): Data | undefined => {
      const cue =
        this.#playback.isPlaying && !this.#playback.player?.transition ? this.#playback.player?.nextCue : undefined;
      return cue?.changes.find((change) => change[0] === track)?.[1] as Data | undefined;
    };
    return {
      note: (data) => {
        this.#timeline.passMoment();
        this.#core.state.noteTransition();
        this.#recorder?.noteTransition(track, copyData(track, data, false), this.#timeline.moment);
        if (!this.#playback.player?.transition) this.stopPlaying();
      },
      get upcoming(): Data | undefined {
        return findUpcoming();
      },
      whenDue: () => this.#core.transitions.whenDue(),
      dispose,
    };
  }

  /** Starts to record from the present state, and ends any playback. */
  record(): void {
    const start = this.#timeline.capture(this.#requireNotRecording('replay.record'), 'replay.record');
    this.stopPlaying();
    this.#recorder = new Recorder(this.#core.state, this.#core.inputs, start, this.#timeline.moment);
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
    this.#playback.play(source, this.#requireNotRecording('replay.play'));
  }

  /** Goes to the state after a step of the playback, at once: from the nearest keyframe, it runs fixed steps alone. */
  seek(step: number): void {
    this.#playback.seek(step);
  }

  /** Like {@link seek}, and waits for the levels on the way to load. Resolves to false if playback is ended meanwhile. */
  seekAsync(step: number): Promise<boolean> {
    return this.#playback.seekAsync(step);
  }

  /** Hands control back to the live inputs, and frees the keyframes. */
  stopPlaying(): void {
    this.#playback.stop();
  }

  /** Checks that a running recording can go back to a snapshot. Returns what takes it there, after the restore. */
  #prepareRewind(call: string, snapshot: Snapshot, time: TimeState): (() => void) | null {
    const recorder = this.#recorder;
    if (recorder === null) return null;
    if (recorder.hasPassed(snapshot, this.#timeline.momentOf(snapshot))) return () => recorder.rewind(snapshot.step);
    if (!recorder.canBeginAt(snapshot)) {
      throw new TickworkError(
        'ALREADY_RECORDING',
        `${call}: the snapshot of step ${snapshot.step} is no state that the running recording went through in this ` +
          'level, so playback could not reach it. Call stopRecording() first.',
      );
    }
    return () => {
      this.#recorder = new Recorder(
        this.#core.state,
        this.#core.inputs,
        this.#timeline.capture(time),
        this.#timeline.moment,
      );
      recorder.dispose();
    };
  }

  #beginStep(time: TimeState): void {
    const { state, inputs } = this.#core;
    if (state.setUp === null) state.markStart();
    inputs.isHeldBack = this.seeking;
    inputs.sample(time.simulationStep, this.#playback.beginStep(time.simulationStep) ?? this.#planned);
    this.#recorder?.beginStep(time);
  }

  #endStep(time: TimeState): void {
    const step = time.simulationStep;
    this.#timeline.passMoment();
    this.#recorder?.endStep(step, this.#timeline.moment);
    const hasEnded = this.#playback.endStep(time);
    this.onStep.dispatch(step);
    if (hasEnded) this.onEnd.dispatch();
  }

  #requireNotRecording(call: string): TimeState {
    const time = this.#timeline.requireBetweenSteps(call);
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
