import type { BodyRecord } from '../bodies/records.js';
import { POSE_LENGTH } from '../world/solver.js';
import { type HandleTable, slotOf } from './handle-table.js';
import type { RapierSolver } from './rapier-solver.js';

/**
 * The bodies that the next step will move, in an order that must not matter. Waiting for memory is most of the cost of
 * a pass over them, so what it needs of each is kept by the handle's slot, and their records are not touched.
 */
export class AwakeBodies {
  readonly bodies: BodyRecord[] = [];
  readonly slots: number[] = [];
  readonly handles: number[] = [];
  /** Where each one's pose is in the solver's `movedPoses`, or -1. */
  readonly posesAt: number[] = [];
  /** By slot: how far a body's colliders reach, and whether it is solid and dynamic, and continuous. */
  readonly reaches: number[] = [];
  readonly isSolid: boolean[] = [];
  readonly isContinuous: boolean[] = [];
  /** The slots and handles of the solver's `moved`. */
  readonly movedSlots: number[] = [];
  readonly movedHandles: number[] = [];

  readonly #solver: RapierSolver;
  readonly #owners: HandleTable<BodyRecord>;
  /** Bodies that a call may have woken or moved. Rapier lists them as active only from the next step on. */
  readonly #stirred = new Set<BodyRecord>();
  readonly #isStirred: boolean[] = [];
  #count = 0;
  /** Whether Rapier's active bodies are still the solver's `moved`. Only a step or a removal changes them. */
  #isMovedCurrent = false;

  constructor(solver: RapierSolver, owners: HandleTable<BodyRecord>) {
    this.#solver = solver;
    this.#owners = owners;
  }

  /** Notes a body's new colliders or settings, or that it has gone. */
  describe(body: BodyRecord, isThere: boolean): void {
    const { handle, reach, settings } = body.state;
    const slot = slotOf(handle);
    this.#isMovedCurrent = false;
    while (this.reaches.length <= slot) {
      this.reaches.push(0);
      for (const flags of [this.isSolid, this.isContinuous, this.#isStirred]) flags.push(false);
    }
    this.reaches[slot] = reach;
    this.isSolid[slot] = settings.type === 'dynamic' && !settings.sensor;
    this.isContinuous[slot] = settings.continuous;
    this.#isStirred[slot] = isThere;
    if (isThere) this.#stirred.add(body);
    else this.#stirred.delete(body);
  }

  listStirred(): BodyRecord[] {
    return [...this.#stirred];
  }

  stir(body: BodyRecord): void {
    this.#stirred.add(body);
    this.#isStirred[slotOf(body.state.handle)] = true;
  }

  collect(): void {
    const solver = this.#solver;
    this.#count = 0;
    if (this.#isMovedCurrent) {
      for (let index = 0; index < solver.movedCount; index++) {
        const slot = this.movedSlots[index];
        if (!this.#isStirred[slot]) this.#add(solver.moved[index], slot, this.movedHandles[index], index * POSE_LENGTH);
      }
    } else {
      solver.world.islands.forEachActiveRigidBodyHandle(this.#onActive);
    }
    for (const body of this.#stirred) {
      const { settings, handle } = body.state;
      if (settings.type !== 'fixed' && !solver.isSleeping(body)) this.#add(body, slotOf(handle), handle, -1);
    }
    if (this.bodies.length > this.#count) this.bodies.length = this.#count;
  }

  /** Forgets what was stirred, as a step begins. */
  settle(isCollected: boolean): void {
    this.#isMovedCurrent = true;
    if (!isCollected && this.bodies.length > 0) this.bodies.length = 0;
    this.clearStirred();
  }

  clearStirred(): void {
    if (this.#stirred.size === 0) return;
    for (const { state } of this.#stirred) this.#isStirred[slotOf(state.handle)] = false;
    this.#stirred.clear();
  }

  readonly #onActive = (handle: number): void => {
    const body = this.#owners.get(handle);
    if (body === null) return;
    const slot = slotOf(handle);
    if (!this.#isStirred[slot]) this.#add(body, slot, handle, -1);
  };

  #add(body: BodyRecord, slot: number, handle: number, poseAt: number): void {
    this.bodies[this.#count] = body;
    this.slots[this.#count] = slot;
    this.handles[this.#count] = handle;
    this.posesAt[this.#count++] = poseAt;
  }
}
