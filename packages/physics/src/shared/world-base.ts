import { PRIORITY_PHYSICS, type Signal, type System, TickworkError, type TimeState } from '@tickwork/core';
import { Disposable } from '@tickwork/lifetime';
import { type PoseStore, SceneNode } from '@tickwork/scene';
import { describe, disposedError, refuse, requireNumber, SMALLEST } from './checks.js';
import { BodyRecord, EventSignals, recordsByFacade } from './records.js';
import type { Simulation } from './simulation.js';
import type { Contact } from './solver.js';
import { hashWorld, loadWorld, saveWorld, type WorldState } from './world-state.js';

/** How a world gets its simulation. The subclass shares it, so that neither need expose it. */
export class WorldCore<Made extends Simulation = Simulation> {
  simulation: Made | null = null;
  isDisposed = false;
  gravity: number[] = [0, 0, 0];
  readonly signals: EventSignals = new EventSignals();

  /** @param load Loads the solver's code, and resolves to a function that makes the simulation. */
  constructor(
    readonly version: string,
    readonly load: () => Promise<(signals: EventSignals) => Made>,
  ) {}

  require(call: string): Made {
    if (this.isDisposed) throw disposedError(call, 'the world');
    if (this.simulation !== null) return this.simulation;
    throw new TickworkError(
      'NOT_INITIALIZED',
      `${call}: the world is not initialized. Await app.initialize() or world.initialize() first.`,
    );
  }

  /** The simulation, if `node` can be given a body. */
  requireForNode(call: string, node: SceneNode): Made {
    const simulation = this.require(call);
    if (!(node instanceof SceneNode)) refuse(call, 'node', node, 'a SceneNode');
    if (node.disposed) throw disposedError(call, describe(node));
    if (!simulation.hasBody(node)) return simulation;
    throw new TickworkError('DUPLICATE_BODY', `${call}: ${describe(node)} already has a body. Dispose that one first.`);
  }

  /** The record of a live body of this world. */
  requireBody(call: string, name: string, facade: object): BodyRecord {
    const record = recordsByFacade.get(facade);
    if (!(record instanceof BodyRecord)) return refuse(call, name, facade, 'a body from addBody');
    if (record.disposed) throw disposedError(call, `the body of ${describe(record.node)}`);
    if (this.require(call).byNode.get(record.node) === record) return record;
    return refuse(call, name, record.node, 'a body of this world, not of another');
  }
}

/** What worlds have in any dimension: their life, their place in the frame, their events and their state. */
export abstract class WorldBase<BodyType> extends Disposable implements System {
  /** Names it as a system. */
  readonly name: string = 'physics';
  /** Its place among the systems. */
  readonly order: number = PRIORITY_PHYSICS;
  /** For `@tickwork/replay`, which finds that of an application's world by itself. */
  readonly state: WorldState;

  readonly #core: WorldCore;
  #poses: PoseStore | null = null;
  #initialization: Promise<void> | null = null;
  /** The step that each clock last ran. */
  #lastSteps = new WeakMap<TimeState, number>();

  /** @internal */
  constructor(core: WorldCore) {
    super();
    this.#core = core;
    const betweenSteps = (call: string): Simulation => {
      const simulation = core.require(call);
      simulation.requireBetweenSteps(call);
      return simulation;
    };
    this.state = {
      version: core.version,
      save: () => saveWorld(betweenSteps('PhysicsWorld.state.save')),
      load: (saved) => {
        loadWorld(betweenSteps('PhysicsWorld.state.load'), saved as Parameters<typeof loadWorld>[1]);
        // The clock goes back with the state, so a step may rightly come again.
        this.#lastSteps = new WeakMap();
      },
      hash: (checksum) => hashWorld(core.require('PhysicsWorld.state.hash'), checksum),
    };
  }

  /** Whether {@link initialize} has finished. */
  get initialized(): boolean {
    return this.#core.simulation !== null;
  }

  /** Where the nodes of moving bodies are tracked, so that they are drawn smoothly. An application sets its own. */
  get poses(): PoseStore | null {
    return this.#poses;
  }
  set poses(poses: PoseStore | null) {
    if (poses !== null && typeof poses?.track !== 'function') refuse('PhysicsWorld', 'poses', poses, 'a PoseStore');
    this.#poses = poses;
    if (this.#core.simulation) this.#core.simulation.poses = poses;
  }

  /** How many bodies are simulated. It is counted on each read. */
  get bodyCount(): number {
    let count = 0;
    for (const body of this.#core.simulation?.inSolver.values() ?? []) if (body.isPresent) count++;
    return count;
  }

  /** How many bodies were awake after the last step. It is counted on each read. */
  get activeBodies(): number {
    return this.disposed ? 0 : (this.#core.simulation?.solver.countAwake() ?? 0);
  }

  /** How many contact manifolds there were after the last step. It is counted on each read. */
  get contacts(): number {
    const { simulation } = this.#core;
    if (simulation === null) return 0;
    let count = 0;
    for (const { first, second, isTrigger, colliderPairs } of simulation.contacts.pairs) {
      if (!isTrigger && colliderPairs > 0) count += simulation.solver.countManifolds(first, second);
    }
    return count;
  }

  /** Sent for every two bodies that began to touch, after their own signals. The first entered the world first. */
  get onContactBegin(): Signal<[first: BodyType, second: BodyType, contact: Readonly<Contact>]> {
    return this.#core.signals.get('contactBegin');
  }

  /** Sent for every two bodies that ceased to touch, also because one has left the scene or been disposed. */
  get onContactEnd(): Signal<[first: BodyType, second: BodyType]> {
    return this.#core.signals.get('contactEnd');
  }

  /** Sent when a sensor and another body began to overlap. Either may be the first. */
  get onTriggerEnter(): Signal<[first: BodyType, second: BodyType]> {
    return this.#core.signals.get('triggerEnter');
  }

  /** Sent when a sensor and another body ceased to overlap. */
  get onTriggerExit(): Signal<[first: BodyType, second: BodyType]> {
    return this.#core.signals.get('triggerExit');
  }

  /** Loads the solver, once for all worlds. Calls share one promise; after a failed download, the next tries again. */
  initialize(): Promise<void> {
    if (this.disposed) return Promise.reject(disposedError('PhysicsWorld.initialize', 'the world'));
    this.#initialization ??= this.#start();
    return this.#initialization;
  }

  /** The body of a node, or null. */
  getBody(node: SceneNode): BodyType | null {
    return (this.#core.simulation?.byNode.get(node)?.facade as BodyType) ?? null;
  }

  /**
   * Advances the simulation, moves the nodes and sends the events. If listeners throw, the step still runs to its end,
   * and then throws the first error.
   */
  step(fixedDeltaTime: number): void {
    const call = 'PhysicsWorld.step';
    this.#core.require(call).step(requireNumber(call, 'fixedDeltaTime', fixedDeltaTime, SMALLEST, 60));
  }

  /** Steps once per fixed step, however many registries hold the world. */
  fixedUpdate(time: TimeState): void {
    if (this.disposed || this.#lastSteps.get(time) === time.simulationStep) return;
    this.#lastSteps.set(time, time.simulationStep);
    this.step(time.fixedDeltaTime);
  }

  protected override onDispose(): void {
    const { simulation, signals } = this.#core;
    this.#core.isDisposed = true;
    for (const signal of Object.values(signals)) signal?.destroy();
    simulation?.free();
  }

  async #start(): Promise<void> {
    const core = this.#core;
    const create = await core.load().catch((error) => {
      this.#initialization = null;
      throw error;
    });
    if (this.disposed) throw disposedError('PhysicsWorld.initialize', 'the world');
    core.simulation = create(core.signals);
    core.simulation.setGravity(core.gravity);
    core.simulation.poses = this.#poses;
  }
}
