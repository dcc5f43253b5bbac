import { log, TickworkError } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import { BodyLifecycle } from './body-lifecycle.js';
import type { Frame } from './frame.js';
import { Pose } from './pose.js';
import { type BodyRecord, NO_HANDLE } from './records.js';
import { POSE_LENGTH } from './solver.js';

/** A world once its solver is there: the bodies, and the step. */
export abstract class Simulation extends BodyLifecycle {
  gravity: number[] = [0, 0, 0];
  isStepping = false;
  isFreed = false;

  #deltaTime = 0.5;
  #hasWarned = false;
  readonly #plan = {
    revision: -1,
    bodies: [] as BodyRecord[],
    nodes: [] as SceneNode[],
    frames: [] as (Frame | null)[],
  };
  readonly #movedPose = new Pose();

  /** Runs after the solver's step. */
  protected abstract moveCharacter(body: BodyRecord, deltaTime: number): void;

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
    this.requireBetweenSteps('PhysicsWorld.step');
    this.isStepping = true;
    this.#deltaTime = deltaTime;
    try {
      if (this.unsettled.size > 0) this.settleAll();
      if (!this.isFreed) this.#solve();
      if (this.characters.size > 0) this.characters.forEach(this.#stepCharacter);
      if (!this.isFreed) this.contacts.send(this.solver);
    } finally {
      this.isStepping = false;
    }
    this.failures.throwFirst();
  }

  /** Lets go of every body and joint, without a word to the solver. */
  clear(): void {
    this.contacts.clear();
    for (const joint of this.joints.all) this.joints.forget(joint);
    for (const body of this.byNode.values()) this.detach(body);
    for (const body of this.inSolver.values()) {
      Object.assign(body.state, { handle: NO_HANDLE, colliders: [], isAway: false, isDriven: false });
      body.state.hasReturned = body.state.mustRespawn = false;
    }
    for (const bodies of [this.inSolver, this.characters, this.unsettled, this.displaced, this.forced]) bodies.clear();
  }

  free(): void {
    this.isFreed = true;
    this.clear();
    this.solver.free();
  }

  #solve(): void {
    const { solver } = this;
    if (this.nextSerial === 1 && this.byNode.size > 0 && !this.#hasWarned) this.#warnOfNoScene();
    solver.step(this.#deltaTime, this.contacts.report);
    this.firstNewSerial = this.nextSerial;
    if (this.displaced.size > 0) this.displaced.clear();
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
    if (!body.isPresent || !body.movesItself || body.state.character !== null) return;
    // The solver would put a slow platform to sleep, which stops it.
    if (body.state.isDriven) this.solver.setSleeping(body, false);
    this.writeBack(body);
  }

  readonly #stepCharacter = (body: BodyRecord): void => {
    try {
      if (body.isPresent) this.moveCharacter(body, this.#deltaTime);
    } catch (error) {
      this.failures.add(error);
    }
  };

  #warnOfNoScene(): void {
    this.#hasWarned = true;
    if (__DEV__) log.warn('PhysicsWorld.step: no body is simulated, because no node of one is in a Scene. Add them.');
  }
}
