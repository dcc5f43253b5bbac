import { log, TickworkError } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import { BodyLifecycle } from '../bodies/body-lifecycle.js';
import { type BodyRecord, forgetSolver } from '../bodies/records.js';
import { CharacterMover } from '../character/character-mover.js';
import type { Geometry } from '../colliders/geometry.js';
import type { Frame } from '../nodes/frame.js';
import { isUnheld } from '../nodes/is-unheld.js';
import { Pose } from '../nodes/pose.js';
import type { RapierQueries } from '../rapier/rapier-queries.js';
import { POSE_LENGTH, type Solver } from './solver.js';
import { type ImageNodes, ImageTaker, type WorldImage } from './world-image.js';

/** A world once its solver is there: the bodies, and the step. */
export abstract class Simulation extends BodyLifecycle {
  abstract readonly queries: RapierQueries;
  gravity: number[] = [0, 0, 0];
  isStepping = false;
  isFreed = false;
  /** Why the solver can no longer be used. */
  breakdown: TickworkError | null = null;

  #deltaTime = 0.5;
  #hasWarned = false;
  /** How many bodies there were at the last look for forgotten ones. */
  #checkedCount = 0;
  #mover: CharacterMover | null = null;
  #images: ImageTaker | null = null;
  readonly #plan = {
    revision: -1,
    bodies: [] as BodyRecord[],
    nodes: [] as SceneNode[],
    frames: [] as (Frame | null)[],
  };
  readonly #movedPose = new Pose();

  /** Gives a body a geometry without new colliders, if it is near enough to the one it has. Returns whether it did. */
  editGeometry?(call: string, body: BodyRecord, geometry: Geometry): boolean;

  setGravity(gravity: readonly number[]): void {
    this.gravity = [...gravity];
    this.solver.setGravity(gravity);
    for (const body of this.inSolver.values()) {
      if (body.isPresent && body.state.settings.type === 'dynamic') this.solver.setSleeping(body, false);
    }
  }

  requireBetweenSteps(call: string): void {
    if (!this.isStepping) return;
    throw new TickworkError('REENTRANT_STEP', `${call}: the world is in a step. Call it after that step.`);
  }

  /** Listeners run only when the solver has returned, so they may do anything, even dispose the world. */
  step(deltaTime: number): void {
    this.requireBetweenSteps(this.stepCall);
    this.isStepping = true;
    this.#deltaTime = deltaTime;
    try {
      this.joints.settle();
      if (this.unsettled.size > 0) this.settleAll();
      // Those of the bodies that have just entered.
      this.joints.settle();
      if (!this.isFreed) this.#solve();
      if (this.characters.size > 0) this.characters.forEach(this.#stepCharacter);
      if (!this.isFreed) this.contacts.send(this.solver);
      if (!this.isFreed) this.glides.placeLoads(this.solver, deltaTime, this.poses?.inStep === true);
    } finally {
      this.isStepping = false;
    }
    this.failures.throwFirst();
  }

  takeImage(): WorldImage & ImageNodes {
    this.#images ??= new ImageTaker();
    return this.#images.take(this);
  }

  override detach(body: BodyRecord): void {
    // Its lists would keep the body from the garbage collector.
    if (!body.disposed) this.#images = null;
    super.detach(body);
  }

  /** Stops following nodes until the solver is replaced, since that undoes all that it is told. */
  expectRestore(): void {
    this.tree.isMuted = true;
  }

  /** Frees the solver, and forgets which bodies it held. A restore fills that in again. */
  replaceSolver(solver: Solver): void {
    this.solver.free();
    this.solver = solver;
    this.#emptySets();
    this.tree.revision++;
    this.tree.isMuted = false;
  }

  free(): void {
    if (this.isFreed) return;
    this.isFreed = true;
    this.#clear();
    this.solver.free();
  }

  /** Lets go of every body and joint, without a word to the solver. */
  #clear(): void {
    this.contacts.clear();
    this.glides.clear();
    this.joints.clear();
    for (const body of this.byNode.values()) this.detach(body);
    for (const body of this.inSolver.values()) forgetSolver(body.state);
    this.#emptySets();
  }

  #emptySets(): void {
    for (const bodies of [this.inSolver, this.characters, this.unsettled, this.displaced, this.forced]) bodies.clear();
  }

  /** After a panic the solver's objects stay borrowed for good, so they cannot even be freed. */
  #giveUp(cause: Error): TickworkError {
    this.isFreed = true;
    this.#clear();
    this.breakdown = new TickworkError(
      'SOLVER_FAILED',
      `${this.stepCall}: the solver failed, and the world's bodies are disposed. Look for a body or a joint that is ` +
        'absurdly far away, large or fast, or a damaged snapshot, and make a new world.',
      { cause },
    );
    return this.breakdown;
  }

  #solve(): void {
    const { solver } = this;
    if (this.nextSerial === 1 && this.byNode.size !== this.#checkedCount && !this.#hasWarned) this.#warnOfNoScene();
    this.glides.beforeStep(solver, this.#deltaTime, this.gravity);
    try {
      solver.step(this.#deltaTime, this.contacts.report);
    } catch (error) {
      throw error instanceof WebAssembly.RuntimeError ? this.#giveUp(error) : error;
    }
    this.glides.afterStep(solver);
    this.firstNewSerial = this.nextSerial;
    if (this.displaced.size > 0) this.displaced.clear();
    for (const body of solver.putBack) this.markDisplaced(body);
    if (this.forced.size > 0) {
      for (const body of this.forced) solver.clearForces(body);
      this.forced.clear();
    }
    this.#writeMoved();
  }

  /**
   * The step has pushed everything out of the processor's cache, and waiting for memory is most of the cost here. So
   * while nothing changes, the node and frame of each awake body are kept in arrays, and its records are not touched.
   */
  #writeMoved(): void {
    const { tree, solver } = this;
    const { moved, movedCount, movedPoses } = solver;
    const { bodies, nodes, frames } = this.#plan;
    const { revision } = tree;
    const isPlanStale = this.#plan.revision !== revision;
    this.#plan.revision = revision;
    for (let index = 0; index < movedCount; index++) {
      const body = moved[index];
      if (!isPlanStale && bodies[index] === body) continue;
      const isPlain = body.isPresent && body.state.settings.type === 'dynamic' && !body.watch?.children?.size;
      bodies[index] = body;
      nodes[index] = body.node;
      frames[index] = isPlain ? tree.frameOf(body) : null;
    }
    if (bodies.length > movedCount) bodies.length = nodes.length = frames.length = movedCount;

    const { position, rotation } = this.#movedPose;
    for (let index = 0; index < movedCount; index++) {
      const frame = frames[index];
      try {
        // A listener on an earlier node may have changed anything.
        if (frame === null || tree.revision !== revision) {
          this.#writeCarefully(moved[index]);
          continue;
        }
        const at = index * POSE_LENGTH;
        for (let axis = 0; axis < 3; axis++) position[axis] = movedPoses[at + axis];
        for (let part = 0; part < 4; part++) rotation[part] = movedPoses[at + 3 + part];
        tree.write(nodes[index], frame, this.#movedPose, true);
      } catch (error) {
        this.failures.add(error);
      }
    }
  }

  #writeCarefully(body: BodyRecord): void {
    if (!body.isPresent || body.state.character !== null) return;
    if (body.state.settings.type === 'kinematic') this.solver.watchTurning(body);
    if (!body.movesItself) return;
    // The solver would put a slow platform to sleep, which stops it.
    if (body.state.isDriven) this.solver.setSleeping(body, false);
    this.writeBack(body);
  }

  readonly #stepCharacter = (body: BodyRecord): void => {
    try {
      this.#mover ??= new CharacterMover(this);
      if (body.isPresent) this.#mover.move(body, this.#deltaTime);
    } catch (error) {
      this.failures.add(error);
    }
  };

  /** Nodes that something holds are waiting on purpose, as those of a preloaded level or a pool are. */
  #warnOfNoScene(): void {
    this.#checkedCount = this.byNode.size;
    if (__DEV__ && [...this.byNode.keys()].some((node) => !node.inScene && isUnheld(node))) {
      this.#hasWarned = true;
      log.warn(`${this.stepCall}: no body is simulated, because no node of one is in a Scene. Add them.`);
    }
  }
}
