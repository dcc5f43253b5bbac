// Keeps bodies in step with their nodes.
//
// The solver must see the same calls in the same order at any frame rate. So each call is made either at once, by
// something that the game did, or when the next step begins. None is made by a read, and none by a disposal, which a
// flush times by frames: by then the node has left the scene, and that has already queued the body's removal.

import { describe } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { createMotion } from '../character/character-state.js';
import { Failures, shearError } from '../errors.js';
import type { NodeWatch } from '../nodes/node-watch.js';
import { isSameRotation, isSameVector, Pose } from '../nodes/pose.js';
import { LARGEST } from '../solver-numbers.js';
import { BodyRegistry } from './body-registry.js';
import { isLocked } from './body-settings.js';
import { type BodyRecord, forgetSolver, NO_HANDLE } from './records.js';

const nodePose = /* @__PURE__ */ new Pose();
const solverPose = /* @__PURE__ */ new Pose();
const nodeScale = /* @__PURE__ */ new Float64Array(3);

const bySerial = (one: BodyRecord, another: BodyRecord): number => one.state.serial - another.state.serial;

export abstract class BodyLifecycle extends BodyRegistry {
  /** Takes on a new body, and returns its facade. If it cannot be simulated, it throws and keeps nothing. */
  add(call: string, body: BodyRecord): object {
    this.attach(body);
    try {
      if (body.node.inScene) this.#enterOrThrow(call, body);
    } catch (error) {
      this.detach(body);
      throw error;
    }
    let ancestor = body.node.parent;
    while (ancestor !== null && !this.byNode.has(ancestor)) ancestor = ancestor.parent;
    const owner = ancestor && this.byNode.get(ancestor);
    if (owner) owner.state.mustRefit = true;
    if (owner?.isPresent) this.unsettled.add(owner);
    return body.facade;
  }

  /** Ties a body to its node, without a word to the solver. */
  attach(body: BodyRecord): void {
    const { node } = body;
    this.giveFacade(body);
    body.disposed = false;
    this.byNode.set(node, body);
    body.unsubscribe = [
      node.onEnter.add(() => this.#onEnter(body)),
      node.onExit.add(() => this.leave(body)),
      node.onDisposed.add(() => this.dispose(body)),
    ];
    body.birth ||= ++this.births;
    body.hasBeenInScene ||= node.inScene;
    this.refresh(body);
  }

  /** Undoes {@link attach}. */
  detach(body: BodyRecord): void {
    if (body.disposed) return;
    body.disposed = true;
    this.byNode.delete(body.node);
    for (const unsubscribe of body.unsubscribe) unsubscribe();
    body.unsubscribe = [];
    this.tree.unwatch(body);
    this.untrack(body);
  }

  dispose(body: BodyRecord): void {
    if (body.disposed) return;
    this.leave(body);
    this.detach(body);
    for (const joint of [...body.joints]) this.joints.forget(joint);
  }

  /** Readies a body for a change of its motion. Returns whether it is in the simulation. */
  prepareToMove(call: string, body: BodyRecord): boolean {
    if (body.isPresent && body.state.hasReturned) this.#respawn(body);
    return (body.isPresent && !this.unsettled.has(body)) || this.prepareToChange(call, body);
  }

  /** Readies a body for any other change. Returns whether it is in the simulation. */
  prepareToChange(call: string, body: BodyRecord): boolean {
    this.tree.revision++;
    if (body.state.isAway) body.state.mustRespawn = true;
    else if (this.unsettled.delete(body)) this.#settle(call, body);
    return body.isPresent;
  }

  /** Applies what has waited for the step: removals, new parents, and problems that must now be reported. */
  settleAll(): void {
    for (const body of this.unsettled) {
      try {
        this.#settle(this.stepCall, body);
      } catch (error) {
        this.failures.add(error);
      }
      // A listener may have taken its node out of the scene just now.
      if (body.state.isAway) this.#settle(this.stepCall, body);
      this.unsettled.delete(body);
    }
  }

  /** Puts a body somewhere at once, and its node with it. */
  place(body: BodyRecord, position: Float64Array, rotation: Float64Array | null): void {
    this.solver.teleport(body, position, rotation);
    body.state.glide = null;
    this.markDisplaced(body);
    this.writeBack(body);
  }

  /** Moves a body's node to where the body is, and brings the bodies under that node up to date. */
  writeBack(body: BodyRecord): void {
    try {
      this.#writeNode(body);
    } finally {
      if (body.watch?.children?.size) this.#updateBelow(body.watch);
    }
  }

  #updateBelow(watch: NodeWatch): void {
    const failures = new Failures(this.stepCall);
    const followers: BodyRecord[] = [];
    for (const below of this.tree.invalidate(watch)) {
      try {
        if (!below.movesItself) followers.push(below);
        else if (below.isPresent) this.#writeNode(below);
      } catch (error) {
        failures.add(error);
      }
    }
    for (const follower of followers.sort(bySerial)) this.followSoon(follower);
    failures.throwFirst();
  }

  #writeNode(body: BodyRecord): void {
    this.solver.readPose(body, solverPose);
    this.tree.write(body.node, this.tree.frameOf(body), solverPose, body.state.character === null);
  }

  #onEnter(body: BodyRecord): void {
    const { state } = body;
    // An earlier listener may have taken the node out again.
    if (!body.node.inScene) return;
    body.hasBeenInScene = true;
    if (!body.inSolver) {
      this.tree.watch(body);
      this.followSoon(body);
    } else if (state.mustRespawn) {
      this.#respawn(body);
    } else {
      state.isAway = false;
      state.hasReturned = true;
      this.joints.activateAround(body);
    }
  }

  leave(body: BodyRecord): void {
    this.tree.revision++;
    if (body.inSolver) {
      body.state.isAway = true;
      this.unsettled.add(body);
    } else {
      this.tree.unwatch(body);
    }
  }

  protected onNodeChange(watch: NodeWatch, reparented: boolean): void {
    const own = watch.body;
    const below = watch.children?.size ? this.tree.invalidate(watch).sort(bySerial) : null;
    if (reparented) {
      // `attach` corrects the transform next, so nothing is decided yet.
      try {
        if (own?.isPresent && own.movesItself) this.#writeNode(own);
      } finally {
        if (own?.movesItself) this.tree.invalidate(watch);
        if (own) this.unsettled.add(own);
        for (const body of below ?? []) this.unsettled.add(body);
      }
      return;
    }
    if (own) this.#onMove(own, watch.node);
    if (below) for (const body of below) this.#onMove(body, watch.node);
  }

  #onMove(body: BodyRecord, moved: SceneNode): void {
    if (body.state.isAway && !moved.inScene) body.state.mustRespawn = true;
    this.followSoon(body);
  }

  /** Follows the node now if it can. A transform that is halfway through an edit gets until the next step. */
  followSoon(body: BodyRecord): void {
    if (!body.state.isAway && !body.disposed && body.node.inScene && !this.#follow(body)) this.unsettled.add(body);
  }

  /** Returns false if the node has a transform that no body can have. */
  #follow(body: BodyRecord): boolean {
    const { solver } = this;
    const { state } = body;
    const isSound = this.#readNode(body);
    if (!body.inSolver) {
      if (isSound) this.#enter(body);
      return isSound;
    }
    if (!isInRange(nodePose.position)) return false;

    // A body that was kinematic until now may have a target that it will never reach.
    solver[state.settings.type === 'kinematic' ? 'readTarget' : 'readPose'](body, solverPose);
    const hasMoved = !isSameVector(nodePose.position, solverPose.position);
    const hasTurned = !isSameRotation(nodePose.rotation, solverPose.rotation);
    if ((hasMoved || hasTurned) && state.hasReturned) {
      this.#respawn(body);
      return body.inSolver;
    }
    if (hasMoved || hasTurned) {
      if (state.settings.type === 'kinematic' && !body.movesItself && state.serial < this.firstNewSerial) {
        this.glides.note(solver, body, solverPose, nodePose);
        solver.aim(body, nodePose);
      } else {
        solver.teleport(body, hasMoved ? nodePose.position : null, hasTurned ? nodePose.rotation : null);
        this.markDisplaced(body);
        if (hasMoved && body.movesItself) this.poses?.teleport(body.node);
      }
    }
    if (isSound && !isSameVector(nodeScale, state.scale)) {
      vec3.copy(state.scale, nodeScale);
      this.resizeColliders(body);
    }
    return isSound;
  }

  /** Fills `nodePose` and `nodeScale`. */
  #readNode(body: BodyRecord): boolean {
    const frame = this.tree.frameOf(body);
    const { settings, character, isDriven } = body.state;
    let isSound = true;
    if (character === null) {
      const lock = settings.lockRotation;
      const isUnturning = isLocked(lock, 'x') && isLocked(lock, 'y') && isLocked(lock, 'z');
      const mayTurn = isDriven || (settings.type === 'dynamic' && !isUnturning);
      isSound = frame.readPose(body.node, nodePose, nodeScale) && (frame.isEven || !mayTurn);
    } else {
      // A character's rotation stays out of the solver, so mouse look in each frame cannot disturb a replay.
      frame.readUpright(body.node, nodePose.position, nodeScale);
      quat.identity(nodePose.rotation);
      // Nor can mirroring it, which is how a sprite turns round.
      if (this.isPlanar) nodeScale[0] = Math.abs(nodeScale[0]);
    }
    return isSound && isInRange(nodePose.position) && isInRange(nodeScale);
  }

  #settle(call: string, body: BodyRecord): void {
    const { state } = body;
    state.hasReturned = false;
    if (state.isAway) {
      this.#evict(body);
      this.tree.unwatch(body);
    } else if (!body.disposed && body.node.inScene) {
      try {
        if (body.inSolver && body.movesItself) {
          this.writeBack(body);
          this.poses?.teleport(body.node);
        }
      } finally {
        if (body.isPresent && this.#refit(body)) this.replaceColliders(body);
        if (!body.disposed && !state.isAway) this.#enterOrThrow(call, body);
      }
    }
  }

  #enterOrThrow(call: string, body: BodyRecord): void {
    if (this.#follow(body)) return;
    if (isInRange(nodePose.position) && isInRange(nodeScale)) throw shearError(call, body.node);
    throw new RangeError(`${call}: ${describe(body.node)} is too far away or too large. Keep it within ${LARGEST}.`);
  }

  #refit(body: BodyRecord): boolean {
    const { state } = body;
    const { geometry } = state;
    if (state.mustRefit) state.geometry = this.refit(`${this.space.worldName}.addBody`, body, state.settings);
    state.mustRefit = false;
    return state.geometry !== geometry;
  }

  #enter(body: BodyRecord): void {
    const { state } = body;
    this.#refit(body);
    state.serial = this.nextSerial++;
    state.isDriven = state.settings.type === 'kinematic' && state.launch.some((speed) => speed !== 0);
    vec3.copy(state.scale, nodeScale);
    this.solver.addBody(body, nodePose);
    state.launch.fill(0);
    this.inSolver.set(state.serial, body);
    if (state.character !== null) this.characters.add(body);
    this.markDisplaced(body);
    this.joints.activateAround(body);
  }

  #evict(body: BodyRecord): void {
    const { state } = body;
    this.contacts.separate(body);
    this.solver.removeBody(body);
    for (const joint of body.joints) joint.handle = NO_HANDLE;
    forgetSolver(state);
    this.inSolver.delete(state.serial);
    if (this.characters.delete(body) && state.character) state.character.motion = createMotion();
    this.displaced.delete(body);
    this.forced.delete(body);
  }

  #respawn(body: BodyRecord): void {
    this.#evict(body);
    this.tree.watch(body);
    this.poses?.teleport(body.node);
    this.followSoon(body);
  }
}

function isInRange(vector: Float64Array): boolean {
  return Math.abs(vector[0]) <= LARGEST && Math.abs(vector[1]) <= LARGEST && Math.abs(vector[2]) <= LARGEST;
}
