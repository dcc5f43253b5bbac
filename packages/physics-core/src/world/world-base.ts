import { PRIORITY_PHYSICS, refuseArgument, type Signal, type System, type TimeState } from '@tickwork/core';
import { Disposable } from '@tickwork/lifetime';
import type { PoseStore, ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import { disposedError } from '../errors.js';
import { requireNumber, SMALLEST } from '../solver-numbers.js';
import { copyVector } from '../space.js';
import type { Contact } from './solver.js';
import type { WorldCore } from './world-core.js';
import { createWorldState, type WorldState } from './world-state.js';

/** What worlds have in any dimension: their life, their place in the frame, their events and their state. */
export abstract class WorldBase<BodyType> extends Disposable implements System {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Names it as a system. */
  readonly name: string = 'physics';
  /** Its place among the systems. */
  readonly order: number = PRIORITY_PHYSICS;
  /** For `@tickwork/replay`, which finds that of an application's world by itself. */
  readonly state: WorldState;

  readonly #core: WorldCore;
  readonly #name: string;
  readonly #stepCall: string;
  #poses: PoseStore | null = null;
  #initialization: Promise<void> | null = null;
  /** The step that each clock last ran. */
  #lastSteps = new WeakMap<TimeState, number>();

  /** @internal */
  constructor(core: WorldCore) {
    super();
    this.#core = core;
    this.#name = core.space.worldName;
    this.#stepCall = `${this.#name}.step`;
    this.state = createWorldState(core, () => {
      // The clock goes back with the state, so a step may rightly come again.
      this.#lastSteps = new WeakMap();
    });
  }

  /** The acceleration of free fall. Setting it wakes every body. */
  get gravity(): readonly number[] {
    const { space, simulation, gravity } = this.#core;
    return Object.freeze(copyVector<number[]>(space, [], simulation?.gravity ?? gravity));
  }
  set gravity(gravity: ReadonlyNumberArray) {
    const core = this.#core;
    const call = `${this.#name}.gravity`;
    if (this.disposed) throw disposedError(call, 'the world');
    core.gravity = core.space.readPoint(call, 'gravity', gravity);
    core.simulation?.setGravity(core.gravity);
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
    if (poses !== null && typeof poses?.track !== 'function') refuseArgument(this.#name, 'poses', poses, 'a PoseStore');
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
    const { simulation } = this.#core;
    return simulation === null || simulation.isFreed ? 0 : simulation.solver.countAwake();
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
    if (this.disposed) return Promise.reject(disposedError(`${this.#name}.initialize`, 'the world'));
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
    const call = this.#stepCall;
    this.#core.require(call).step(requireNumber(call, 'fixedDeltaTime', fixedDeltaTime, SMALLEST, 60));
  }

  /** The outlines of colliders and joints: two points a line, and three numbers and an RGBA colour a point. */
  getDebugLines(): { positions: Float32Array; colors: Float32Array } {
    return this.#core.require(`${this.#name}.getDebugLines`).solver.drawOutlines();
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
    if (this.disposed) throw disposedError(`${this.#name}.initialize`, 'the world');
    core.simulation = create(core.signals);
    core.simulation.setGravity(core.gravity);
    core.simulation.poses = this.#poses;
  }
}
