import { type BodyRecord, type JointRecord, NO_HANDLE, recordsByFacade } from '../bodies/records.js';
import type { Solver } from '../world/solver.js';

interface JointOwner {
  readonly solver: Solver;
  createJointFacade(joint: JointRecord): object;
}

const isDue = (joint: JointRecord): boolean => !joint.disposed && joint.handle === NO_HANDLE && joint.hasBothEnds;

/** A joint to give to the solver, or the handle of one to take from it. */
export type JointChange = JointRecord | number;

/** A world's joints. A joint is in the solver while both its bodies are, and is disposed with either. */
export class JointSet {
  /** In order of creation. */
  readonly all: Set<JointRecord> = new Set();
  /**
   * What the solver is told when the next step begins. Rapier links the islands of joined bodies only in a step, and its
   * bytes leave out what is still to be linked, so a snapshot must never find a change that it has only just been told.
   */
  changes: JointChange[] = [];
  readonly #owner: JointOwner;

  constructor(owner: JointOwner) {
    this.#owner = owner;
  }

  add(joint: JointRecord): void {
    this.attach(joint);
    this.#activate(joint);
  }

  /** Ties a joint to its bodies, without a word to the solver. */
  attach(joint: JointRecord): void {
    if (joint.facade === joint) {
      joint.facade = this.#owner.createJointFacade(joint);
      recordsByFacade.set(joint.facade, joint);
    }
    joint.disposed = false;
    this.all.add(joint);
    joint.body.joints.push(joint);
    joint.other?.joints.push(joint);
  }

  /** Undoes {@link attach}. If the solver holds the joint, it goes when its body does. */
  forget(joint: JointRecord): void {
    joint.disposed = true;
    joint.handle = NO_HANDLE;
    this.all.delete(joint);
    for (const end of [joint.body, joint.other]) end?.joints.splice(end.joints.indexOf(joint), 1);
  }

  /** Forgets them all. */
  clear(): void {
    for (const joint of this.all) {
      joint.disposed = true;
      joint.handle = NO_HANDLE;
      joint.body.joints.length = 0;
      if (joint.other) joint.other.joints.length = 0;
    }
    this.all.clear();
    this.changes = [];
  }

  dispose(joint: JointRecord): void {
    if (joint.disposed) return;
    if (this.prepareToChange(joint)) this.changes.push(joint.handle);
    this.forget(joint);
  }

  /** Makes the solver's joint anew from its description. */
  rebuild(joint: JointRecord): void {
    if (!this.prepareToChange(joint)) return;
    this.changes.push(joint.handle, joint);
    joint.handle = NO_HANDLE;
  }

  /** Tells the solver of the changes, as a step begins. */
  settle(): void {
    if (this.changes.length === 0) return;
    const { solver } = this.#owner;
    for (const change of this.changes.splice(0)) {
      if (typeof change === 'number') solver.removeJoint(change);
      else if (isDue(change)) solver.addJoint(change);
    }
  }

  /** Returns whether the solver may be told of a change now. If not, it gets the joint anew with its absent body. */
  prepareToChange(joint: JointRecord): boolean {
    if (joint.handle === NO_HANDLE) return false;
    if (joint.hasBothEnds) return true;
    for (const end of [joint.body, joint.other]) if (end?.state.isAway) end.state.mustRespawn = true;
    return false;
  }

  activateAround(body: BodyRecord): void {
    for (const joint of body.joints) this.#activate(joint);
  }

  #activate(joint: JointRecord): void {
    if (isDue(joint)) this.changes.push(joint);
  }
}
