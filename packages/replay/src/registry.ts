import { type Capability, defineCapability, requireInstance, TickworkError, type TimeState } from '@tickwork/core';
import type { NodePool, SceneNode } from '@tickwork/scene';
import { copyData } from './data/packing.js';
import { Random } from './deterministic/random.js';
import { StepSchedule, type Steps } from './deterministic/step-schedule.js';
import { type Command, Inputs, type ReplayInput } from './playback/inputs.js';
import { Transitions } from './playback/transitions.js';
import { hashPart } from './state/hashing.js';
import { createSavedPool, type ReplayPoolOptions } from './state/saved-pool.js';
import { SimulationState } from './state/simulation-state.js';
import { createNodePart, ObjectPart, type StatePart } from './state/state-part.js';

/** For plugins: where to register inputs and state. Declare an optional dependency on the plugin `replay`. */
export const REPLAY: Capability<ReplayRegistry> = /* @__PURE__ */ defineCapability('replay');

/** Makes a node from plain data, in a way that a snapshot can repeat in another process. */
export interface Spawner<Args extends unknown[], Node extends SceneNode> {
  (...args: Args): Node;
  /** Frees its name. Snapshots can then no longer make its nodes. */
  dispose(): void;
}

/** What the registry and the plugin that extends it both work on. */
export class ReplayCore {
  readonly state: SimulationState = new SimulationState();
  readonly inputs: Inputs = new Inputs();
  readonly transitions: Transitions = new Transitions();
  readonly schedule: StepSchedule = new StepSchedule((call) => this.requireTime(call));
  /** Null unless the plugin is installed. */
  time: TimeState | null = null;
  isDestroyed = false;

  requireTime(call: string): TimeState {
    if (this.isDestroyed)
      throw new TickworkError('DISPOSED', `${call}: its application is disposed. Make a new Replay.`);
    if (this.time !== null) return this.time;
    throw new TickworkError(
      'NOT_INSTALLED',
      `${call}: the plugin is not installed. List it in the application's plugins, and await app.initialize().`,
    );
  }
}

/** The half of {@link Replay} through which games and plugins say what goes into a simulation and what it consists of. */
export abstract class ReplayRegistry {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The simulation's random numbers, which snapshots and checksums cover. Draw them only in fixed steps and set-up. */
  readonly random: Random;
  /** Timers and behaviours that keep to fixed steps. */
  readonly steps: Steps;
  readonly #core: ReplayCore;

  /** @internal */
  constructor(core: ReplayCore, seed: number | string) {
    this.#core = core;
    this.random = new Random(seed);
    this.steps = core.schedule;
    this.addState('random', this.random);
    core.state.hashRandom = () => hashPart('random', this.random)[0][1];
    core.state.undrawn = core.state.hashRandom();
    core.state.surroundings = () => core.transitions.listCurrent();
    this.addState('steps', core.schedule);
  }

  /** Whether inputs come from a recording. */
  abstract get playing(): boolean;

  /** Whether a seek or a restore is running, during which a game should make no sound and start no effect. */
  abstract get seeking(): boolean;

  /**
   * Samples something from outside now, and at the start of every fixed step. `sample` returns plain data, and may
   * return one object again and again: only changes are copied. In playback its result is ignored.
   */
  addInput<Value>(name: string, sample: () => Value): ReplayInput<Value> {
    return this.#core.inputs.addInput(name, sample);
  }

  /** Makes a function that passes plain data to `handle` in the next fixed step. In playback, calls are ignored. */
  addCommand<Data = void>(name: string, handle: (data: Data) => void): Command<Data> {
    return this.#core.inputs.addCommand(name, handle);
  }

  /** Makes a part of the state known to snapshots and checksums. Returns a function that removes it. */
  addState<Saved>(name: string, part: StatePart<Saved>): () => void {
    return this.#core.state.add('replay.addState', name, part);
  }

  /** Like {@link addState}, for the properties of an object or the contents of an array, a map or a set. */
  addObject(name: string, target: object): () => void {
    return this.addState(name, new ObjectPart('replay.addObject', target));
  }

  /** Like {@link addState}, for the place of a node that has no body, and that only fixed steps move. */
  addNode(name: string, node: SceneNode): () => void {
    return this.addState(name, createNodePart('replay.addNode', node));
  }

  /** Names a function or a behaviour, so that state which refers to it can go to another process. Returns the undo. */
  define(name: string, target: object): () => void {
    return this.#core.state.directory.define('replay.define', name, target);
  }

  /** Wraps a function that builds a node with its bodies, joints and listeners. Its arguments must be plain data. */
  createSpawner<Args extends unknown[], Node extends SceneNode>(
    name: string,
    create: (...args: Args) => Node,
  ): Spawner<Args, Node> {
    requireInstance('replay.createSpawner', 'create', create, Function);
    const { directory } = this.#core.state;
    const dispose = directory.addSpawner('replay.createSpawner', name, create as () => Node);
    const spawn = (...args: Args): Node =>
      directory.noteSpawned(name, copyData(`The spawner "${name}"`, args, false), create(...args));
    return Object.assign(spawn, { dispose });
  }

  /** Makes a `NodePool` that snapshots cover. An ordinary one would lend out nodes that a restore has put back in use. */
  createPool<Node extends SceneNode>(
    name: string,
    create: () => Node,
    options: ReplayPoolOptions<Node> = {},
  ): NodePool<Node> {
    const { state } = this.#core;
    return createSavedPool(name, create, options, state.directory, (part) =>
      state.add('replay.createPool', name, part),
    );
  }
}
