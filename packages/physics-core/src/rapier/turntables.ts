import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import type { AwakeBodies } from './awake-bodies.js';
import { slotOf } from './handle-table.js';
import type { RapierSolver } from './rapier-solver.js';
import { FILTERS_CONTACTS } from './seam-filter.js';

/** In radians a second. Less is rounding. */
export const LEAST_SPIN = 1e-3;

/** A body rides along if its velocity is within this share of that of the table under it. */
const SLIP = 0.1;

/** In metres a second squared, more than friction gives. A ball on a flipper is being thrown, not carried. */
const MOST_PULL = 20;

const [tableVelocity, velocity] = [new Float64Array(6), new Float64Array(6)];
const spin = /* @__PURE__ */ tableVelocity.subarray(3);
const [axle, position, round, slip] = [0, 1, 2, 3].map(() => new Float64Array(3));

/**
 * Keeps loads in their places on bodies that turn. Rapier reuses a contact while two bodies keep their relative poses,
 * with lever arms that do not turn, unless a hook filters it. And even a fresh contact sends a load along the tangent for
 * a whole step, so the load is put back on its circle.
 */
export class Turntables {
  readonly #solver: RapierSolver;
  /** The slots of the bodies that have the hook for good, which is how a snapshot knows them. */
  readonly #slots = new Set<number>();

  constructor(solver: RapierSolver) {
    this.#solver = solver;
  }

  get isNeeded(): boolean {
    return this.#slots.size > 0;
  }

  add({ state }: BodyRecord): void {
    const { raw } = this.#solver.world.colliders;
    for (const handle of state.colliders)
      if (!raw.coActiveHooks(handle)) raw.coSetActiveHooks(handle, FILTERS_CONTACTS);
    this.#slots.add(slotOf(state.handle));
  }

  /** Notes a body's new colliders or settings, or that it has gone. */
  reshape(body: BodyRecord, isThere: boolean): void {
    const { state } = body;
    if (isThere && state.settings.type === 'dynamic' && state.settings.lockPosition === true) this.add(body);
    const isTable = isThere && this.#solver.world.colliders.raw.coActiveHooks(state.colliders[0]) !== 0;
    this.#slots[isTable ? 'add' : 'delete'](slotOf(state.handle));
  }

  beforeStep({ bodies, slots, handles }: AwakeBodies, deltaTime: number): void {
    const tables: BodyRecord[] = [];
    for (let at = 0; at < bodies.length; at++) {
      if (this.#slots.has(slots[at]) && this.#solver.measureSpin(handles[at]) >= LEAST_SPIN) tables.push(bodies[at]);
    }
    if (tables.length === 0) return;
    const places = new Map<BodyRecord, Float64Array>();
    for (const table of tables.sort(bySerial)) this.#findLoads(table, deltaTime, places);
    for (const load of [...places.keys()].sort(bySerial)) this.#solver.nudge(load, places.get(load) as Float64Array);
  }

  /** Adds the loose bodies that ride on a table or on each other, each with the place where it belongs. */
  #findLoads(table: BodyRecord, deltaTime: number, places: Map<BodyRecord, Float64Array>): void {
    const solver = this.#solver;
    solver.readVelocity(table, tableVelocity);
    solver.readCentre(table, axle);
    const carriers = [table];
    for (const carrier of carriers) {
      for (const [load, { isTrigger }] of carrier.pairs) {
        if (isTrigger || load === table || places.has(load) || !isLoose(load)) continue;
        vec3.cross(round, spin, vec3.subtract(round, solver.readCentre(load, position), axle));
        solver.readVelocity(load, velocity);
        vec3.subtract(slip, vec3.subtract(slip, velocity, tableVelocity), round);
        if (vec3.squaredLength(slip) >= SLIP * SLIP * vec3.squaredLength(round)) continue;
        const pull = vec3.cross(round, spin, round);
        const most = MOST_PULL * solver.space.unit;
        if (vec3.squaredLength(pull) > most * most) continue;
        const place = solver.readPosition(load, new Float64Array(3));
        vec3.scaleAndAdd(place, place, pull, (deltaTime * deltaTime) / 2);
        places.set(load, place);
        carriers.push(load);
      }
    }
  }
}

const bySerial = (one: BodyRecord, another: BodyRecord): number => one.state.serial - another.state.serial;

const isLoose = ({ state: { settings }, isPresent, joints }: BodyRecord): boolean =>
  isPresent && settings.type === 'dynamic' && !settings.lockPosition && joints.length === 0;
