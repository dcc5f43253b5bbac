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
  type SystemRegistry,
  TickworkError,
  type TimeState,
} from '@tickwork/core';
import { POSES, SCENE } from '@tickwork/scene';
import { refuse, requireInteger } from './checks.js';
import { type Divergence, Player } from './playback/player.js';
import { Recorder } from './playback/recorder.js';
import { RecordedInputs, Recording } from './playback/recording.js';
import { REPLAY, ReplayCore, ReplayRegistry } from './registry.js';
import { Snapshot } from './state/snapshot.js';
import type { StatePart } from './state/state-part.js';

/** What a {@link Replay} is made with. */
export interface ReplayOptions {
  /** The seed of `replay.random`. Default 0. A recording brings the generator's state with it. */
  seed?: number | string;
  /** Steps between the snapshots that playback keeps for seeking. Default 120. */
  keyframeInterval?: number;
}

/** Tokens compare by name, so this finds a world without importing one. */
const PHYSICS = /* @__PURE__ */ defineCapability<{ readonly state?: StatePart }>('physics');

/** The orders that bracket all of a fixed step's systems. */
const FIRST = -1e9;
const LAST = 1e9;

/**
 * The plugin that records a simulation's inputs, plays them back with a check of every step, and takes and restores
 * snapshots. The application's physics world is part of the state by itself, and so is the number of the step.
 */
export class Replay extends ReplayRegistry implements Plugin {
  /** Names it as a plugin. */
  readonly name: string = 'replay';
  /** Sent after each fixed step. This is the place inside a frame for snapshots, restores, recording and playing. */
  readonly onStep: Signal<[step: number]> = new Signal();
  /** Sent when a playback first differs from its recording. With no listener, that is logged. */
  readonly onDivergence: Signal<[divergence: Divergence]> = new Signal();
  /** Sent when playback has run the last step. Live inputs then take over, and {@link seek} still works. */
  readonly onEnd: Signal<[]> = new Signal();

  readonly #core: ReplayCore;
  readonly #keyframeInterval: number;
  #host: { scheduler: Scheduler; systems: SystemRegistry } | null = null;
  #recorder: Recorder | null = null;
  #player: Player | null = null;
  #isPlaying = false;
  #isSeeking = false;
  #isInStep = false;

  constructor(options: ReplayOptions = {}) {
    const { seed = 0, keyframeInterval = 120 } = options;
    requireInteger('new Replay', 'keyframeInterval', keyframeInterval, 1, Number.MAX_SAFE_INTEGER);
    const core = new ReplayCore();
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
    return this.#isSeeking;
  }

  /** Where the present playback first differed from its recording; null while it has not. */
  get divergence(): Divergence | null {
    return this.#player?.divergence ?? null;
  }

  /** Called by the application. */
  install(context: PluginContext): void {
    const core = this.#core;
    if (core.time !== null) refuse('replay.install', 'the plugin', this, 'a new Replay to each application');
    const host = { scheduler: context.require(SCHEDULER), systems: context.require(SYSTEMS) };
    const scene = context.get(SCENE) ?? null;
    const worldState = context.get(PHYSICS)?.state;
    if (worldState && !core.state.parts.has('physics')) this.addState('physics', worldState);
    this.#host = host;
    core.time = host.scheduler.time;
    core.state.directory.scene = scene;
    core.state.poses = context.get(POSES) ?? null;
    context.provide(REPLAY, this);

    const addSystem = (name: string, order: number, fixedUpdate: (time: TimeState) => void): System =>
      context.addSystem({ name: `replay ${name}`, order, fixedUpdate });
    addSystem('inputs', FIRST, (time) => this.#beginStep(time));
    addSystem('commands', PRIORITY_COMMANDS, () => core.inputs.deliverCommands());
    addSystem('timers', 0, (time) => core.schedule.runBeforePhysics(time));
    addSystem('behaviours', PRIORITY_EVENTS, (time) => core.schedule.runBehaviours(time, true));
    addSystem('checks', LAST, (time) => this.#endStep(time));
    // A step that threw never reached its last system.
    context.addSystem({ name: 'replay frame', order: FIRST, preFrame: () => this.#leaveStep() });

    const noteSystemChange = (system: System): void => this.#recorder?.noteSystemChange(system);
    for (const registry of scene ? [host.systems, scene.systems] : [host.systems]) {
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
    this.#core.state.markStart('replay.markStart');
  }

  /** Copies the whole state. The snapshot holds the nodes that it refers to, so dispose it when you are done. */
  snapshot(): Snapshot {
    return this.#core.state.capture('replay.snapshot', this.#requireBetweenSteps('replay.snapshot', true));
  }

  /** Goes back, or forward, to a snapshot, and ends any playback. One that does not suit is refused unapplied. */
  restore(snapshot: Snapshot): void {
    const call = 'replay.restore';
    const time = this.#requireNotRecording(call);
    if (!(snapshot instanceof Snapshot)) refuse(call, 'snapshot', snapshot, 'a Snapshot');
    const restore = this.#core.state.prepareRestore(call, snapshot, time, false);
    this.stopPlaying();
    this.#whileSeeking(restore);
  }

  /** Starts to record from the present state, and ends any playback. */
  record(): void {
    const start = this.#core.state.capture('replay.record', this.#requireNotRecording('replay.record'));
    this.stopPlaying();
    this.#recorder = new Recorder(this.#core.state, this.#core.inputs, start);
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
    const { state, inputs: live } = this.#core;
    const time = this.#requireNotRecording(call);
    const recording = source instanceof Recording ? source : null;
    const inputs = recording?.inputs ?? source;
    if (!(inputs instanceof RecordedInputs)) refuse(call, 'source', source, 'a Recording or its inputs');
    const restore = recording && state.prepareRestore(call, recording.start, time, true);
    for (const [name, { steps, values }] of inputs.tracks) {
      if (live.channels.get(name)?.handle && !values.every(Array.isArray)) {
        throw new TickworkError('MISSING_INPUT', `${call}: "${name}" is a command here, but was recorded as an input.`);
      }
      if (live.channels.has(name) || steps[0] > inputs.firstStep + 1) continue;
      throw new TickworkError('MISSING_INPUT', `${call}: the input "${name}" is not registered here. Add it first.`);
    }
    if (!recording && time.simulationStep !== inputs.firstStep) {
      throw new RangeError(
        `${call}: the inputs begin after step ${inputs.firstStep}, not ${this.step}. Go there first.`,
      );
    }

    this.stopPlaying();
    if (restore) this.#whileSeeking(restore);
    this.#player = new Player(inputs, recording, state.capture(call, time), this.#keyframeInterval);
    this.#isPlaying = inputs.lastStep > inputs.firstStep;
    this.#check(this.#player);
    if (!this.#isPlaying) this.onEnd.dispatch();
  }

  /** Goes to the state after a step of the playback, at once: from the nearest keyframe, it runs fixed steps alone. */
  seek(step: number): void {
    const call = 'replay.seek';
    const time = this.#requireBetweenSteps(call);
    const player = this.#player;
    if (player === null) throw new TickworkError('NOT_PLAYING', `${call}: nothing is being played. Call play() first.`);
    requireInteger(call, 'step', step, player.inputs.firstStep, player.inputs.lastStep);
    const keyframe = player.keyframeFor(step);
    const canGoOn = player.isOnTrack && keyframe.step <= this.step && this.step <= step;
    const restore = canGoOn ? null : this.#core.state.prepareRestore(call, keyframe, time, false);
    const { scheduler, systems } = this.#host as { scheduler: Scheduler; systems: SystemRegistry };
    this.#whileSeeking(() => {
      restore?.();
      player.isOnTrack = true;
      this.#isPlaying = this.step < player.inputs.lastStep;
      while (this.step < step && this.#player === player) {
        time.simulationTime = ++time.simulationStep * time.fixedDeltaTime;
        if (scheduler.onFixedStep) scheduler.onFixedStep(time);
        else systems.run('fixedUpdate', time);
      }
    });
  }

  /** Hands control back to the live inputs, and frees the keyframes. */
  stopPlaying(): void {
    this.#player?.dispose();
    this.#player = null;
    this.#isPlaying = false;
  }

  #beginStep(time: TimeState): void {
    const { state, inputs } = this.#core;
    const player = this.#player;
    if (state.directory.startSignature === null) state.markStart('Replay');
    this.#isInStep = true;
    if (player !== null) {
      this.#isPlaying &&= time.simulationStep <= player.inputs.lastStep;
      player.isOnTrack &&= this.#isPlaying;
    }
    inputs.sample(time.simulationStep, this.#isPlaying && player ? player.inputs : null);
    this.#recorder?.beginStep(time);
  }

  #endStep(time: TimeState): void {
    const step = time.simulationStep;
    const player = this.#isPlaying ? this.#player : null;
    this.#leaveStep();
    this.#recorder?.endStep(step);
    if (player?.isKeyframeDue(step)) player.addKeyframe(this.#core.state.capture('replay.play', time));
    const hasEnded = player !== null && step === player.inputs.lastStep;
    if (hasEnded) this.#isPlaying = false;
    if (player) this.#check(player);
    this.onStep.dispatch(step);
    if (hasEnded) this.onEnd.dispatch();
  }

  #leaveStep(): void {
    this.#isInStep = false;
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

  #whileSeeking(work: () => void): void {
    this.#isSeeking = true;
    try {
      work();
    } finally {
      this.#isSeeking = false;
      this.#leaveStep();
    }
  }

  #requireBetweenSteps(call: string, mayBeSeeking = false): TimeState {
    const time = this.#core.requireTime(call);
    const isInStep = this.#isInStep && (this.#isSeeking || isInFrame(this.#host?.systems as SystemRegistry));
    if (!isInStep && (mayBeSeeking || !this.#isSeeking)) return time;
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

/** Tells a step that is running from one that threw, after which a game may well want to restore. */
function isInFrame(systems: SystemRegistry): boolean {
  try {
    systems.beginFrame();
  } catch {
    return true;
  }
  systems.endFrame();
  return false;
}
