import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type BodyRecord, NO_HANDLE } from '../bodies/records.js';
import type { Sizes } from '../colliders/convex.js';
import { Pose } from '../nodes/pose.js';
import type { AwakeBodies } from './awake-bodies.js';
import { slotOf } from './handle-table.js';
import type { RapierManifold } from './rapier-api.js';
import type { RapierSolver } from './rapier-solver.js';
import type { RapierTuning } from './rapier-tuning.js';

/** Turns in a step, in radians: from which a wheel sinks enough to be seen, and an uneven body's contacts go wild. */
const SINKING_TURN = 0.5;
const WILD_TURN = Math.PI / 2;

/** The fastest that a body flies after it has whirled into something: in metres, or its own reaches, a second. */
const WILD_SPEED = 400;

/** The share of a wheel's depth that its skin gains in a step. */
const SKIN_GAIN = 0.25;

/** In metres, how deep a fast body may go into scenery before Rapier stops it. In a long step a wheel dips further. */
const SLOP = { usual: 0.005, forWheels: 0.015 };
const LONG_STEP = 1 / 50;

const UP = [0, 1, 0];
const velocity = /* @__PURE__ */ new Float64Array(6);
const spin = /* @__PURE__ */ velocity.subarray(3);
const axle = /* @__PURE__ */ new Float64Array(3);
const pose = /* @__PURE__ */ new Pose();

/**
 * Makes fast spin safe. Rapier finds contacts once in a step and then turns their points with the body. So a wheel seems
 * to leave the ground and falls into it, which slows it too; and an uneven body gains energy from each hit.
 */
export class FastSpin {
  readonly #solver: RapierSolver;
  readonly #tuning: RapierTuning;
  /** Dynamic bodies that are round about their origins. */
  readonly #wheels = new Set<BodyRecord>();
  /** Bodies that have whirled into something since the game last moved them. */
  readonly #limited = new Set<BodyRecord>();
  /** By slot: whether a body is a wheel, and whether it may have a limit or a skin, however slowly it turns. */
  readonly #isWheel: boolean[] = [];
  readonly #isWatched: boolean[] = [];
  #isSlack = false;
  /** That of the skin that was found last. */
  #leverage = 1;

  constructor(solver: RapierSolver, tuning: RapierTuning) {
    this.#solver = solver;
    this.#tuning = tuning;
  }

  get isNeeded(): boolean {
    return this.#wheels.size > 0 || this.#limited.size > 0;
  }

  /** Notes a body's new colliders, or that it has gone. */
  reshape(body: BodyRecord, isThere: boolean): void {
    const { settings, geometry } = body.state;
    const isRound = geometry.parts.every(
      ({ shape, matrix }) => (shape as Sizes).radius && !matrix[12] && !matrix[13] && !matrix[14],
    );
    if (isThere && isRound && settings.type === 'dynamic') this.#wheels.add(body);
    else this.#wheels.delete(body);
    if (isThere && !this.#tuning.allowsFastSpin(body.state.handle)) this.#limited.add(body);
    else this.#limited.delete(body);
    const slot = slotOf(body.state.handle);
    while (this.#isWatched.length <= slot) for (const flags of [this.#isWheel, this.#isWatched]) flags.push(false);
    this.#isWheel[slot] = this.#wheels.has(body);
    this.#isWatched[slot] = this.#isWheel[slot] || this.#limited.has(body);
  }

  /** Lets a body go as fast as the game tells it to. */
  release(body: BodyRecord): void {
    this.#tuning.allowFastSpin(body.state.handle, true);
    this.#limited.delete(body);
  }

  /** Puts limits on a loose body that whirls into something. */
  onHit(body: BodyRecord, deltaTime: number): void {
    const { settings, handle } = body.state;
    if (settings.type !== 'dynamic' || this.#solver.measureSpin(handle) * deltaTime <= WILD_TURN) return;
    this.#solver.readVelocity(body, velocity);
    if (body.joints.length > 0 || this.#rolls(body)) return;
    this.#tuning.allowFastSpin(handle, false);
    this.#limited.add(body);
    this.#isWatched[slotOf(handle)] = true;
  }

  /**
   * A wheel with a skin grips half of it away from its rim. So the solver is given a wheel of that radius, with the spin,
   * the inertia and the motors that make it roll as the real one would.
   */
  setLeverage(body: BodyRecord, leverage: number): void {
    const solver = this.#solver;
    const { state } = body;
    if (leverage === state.leverage) return;
    solver.readVelocity(body, velocity);
    solver.world.getRigidBody(state.handle).setAngvel(solver.toSpin(vec3.scale(spin, spin, 1 / leverage)), false);
    solver.scaleInertia(state.handle, leverage * leverage);
    state.leverage = leverage;
    for (const joint of body.joints) {
      if (joint.handle !== NO_HANDLE && joint.description.motors[0]) solver.joints.applyMotor(joint, 0);
    }
  }

  beforeStep({ bodies, slots, handles }: AwakeBodies, deltaTime: number): void {
    const { raw } = this.#solver.world.colliders;
    const changes: [body: BodyRecord, change: () => void][] = [];
    for (let at = 0; at < bodies.length; at++) {
      const slot = slots[at];
      const isWhirling = this.#isWheel[slot] && this.#solver.measureSpin(handles[at]) * deltaTime >= SINKING_TURN;
      if (!isWhirling && !this.#isWatched[slot]) continue;
      const body = bodies[at];
      this.#isWatched[slot] = isWhirling || this.#limited.has(body);
      this.#solver.readSolverVelocity(body, velocity);
      if (this.#limited.has(body)) {
        const most = WILD_SPEED * Math.max(this.#solver.space.unit, body.state.reach);
        const share = most / Math.sqrt(vec3.squaredLength(velocity));
        const slower = share < 1 && this.#solver.space.toVector(vec3.scale(axle, velocity, share));
        if (slower)
          changes.push([body, () => this.#solver.world.getRigidBody(body.state.handle).setLinvel(slower, false)]);
      }
      if (!this.#isWheel[slot]) continue;
      const isFast = isWhirling && this.#rolls(body);
      const { colliders } = body.state;
      for (let index = 0; index < colliders.length; index++) {
        const old = raw.coContactSkin(colliders[index]);
        const skin = isFast ? this.#findSkin(body, index, old, deltaTime) : 0;
        this.#isSlack ||= skin > 0 && deltaTime > LONG_STEP;
        if (skin !== old) changes.push([body, () => raw.coSetContactSkin(colliders[index], skin)]);
        const leverage = skin > 0 ? this.#leverage : 1;
        if (index === 0 && leverage !== body.state.leverage)
          changes.push([body, () => this.setLeverage(body, leverage)]);
      }
    }
    for (const [, change] of changes.sort(([one], [another]) => one.state.serial - another.state.serial)) change();
    if (this.#isSlack) this.#solver.world.integrationParameters.normalizedAllowedLinearError = SLOP.forWheels;
  }

  afterStep(): void {
    if (this.#isSlack) this.#solver.world.integrationParameters.normalizedAllowedLinearError = SLOP.usual;
    this.#isSlack = false;
  }

  /** Whether `spin` leaves a body's outline as it is. */
  #rolls(body: BodyRecord): boolean {
    if (!this.#wheels.has(body)) return false;
    this.#solver.readPose(body, pose);
    return this.#solver.colliders.convexPartsOf(body).every(({ convex, pose: local }) => {
      if (convex.ball > 0 && convex.points.every((value) => value === 0)) return true;
      vec3.transformQuat(axle, vec3.transformQuat(axle, UP, local.rotation), pose.rotation);
      const along = vec3.dot(axle, spin);
      return convex.ball + convex.disc > 0 && along * along > 0.98 * vec3.squaredLength(spin);
    });
  }

  /** A skin as thick as a wheel sinks keeps it on the ground, with its grip. It is tuned by the last step's contacts. */
  #findSkin(body: BodyRecord, index: number, old: number, deltaTime: number): number {
    const { world, colliders, space } = this.#solver;
    const own = body.state.colliders[index];
    const { ball, disc } = colliders.convexPartsOf(body)[index].convex;
    let gap = Infinity;
    let side = 0;
    let ground = own;
    const measure = (manifold: RapierManifold, isSecond: boolean): void => {
      for (let at = 0; at < manifold.numContacts(); at++) {
        if (manifold.contactDist(at) >= gap) continue;
        gap = manifold.contactDist(at);
        // Rapier gives all skin to the first collider of a pair.
        side = isSecond ? -1 : 1;
        space.fromVector(axle, manifold.normal());
      }
    };
    const others: number[] = [];
    world.narrowPhase.contactPairsWith(own, (other) => others.push(other));
    for (const other of others) {
      const before = gap;
      world.narrowPhase.contactPair(own, other, world.bodies, measure);
      if (gap < before) ground = other;
    }
    const radius = ball + disc;
    // A top does not sink.
    const turn = Math.sqrt(vec3.squaredLength(vec3.cross(axle, axle, spin))) * deltaTime;
    if (gap === Infinity || turn < SINKING_TURN) return 0;
    // In a long step a wheel dips far enough for Rapier's sweep to stop it. Convex ground has nothing more to run into.
    const owner = deltaTime > LONG_STEP && gap < radius / 10 && colliders.owners.get(ground);
    if (owner && colliders.convexPartsOf(owner).length > 0) this.#solver.seams.skipSweep(own, ground);
    const skin = old === 0 && gap < radius / 10 ? radius * Math.min((turn * turn) / 50, 0.4) : old - gap * SKIN_GAIN;
    const thickness = Math.min(Math.max(skin, 0), radius * Math.min((turn * turn) / 8, 1));
    this.#leverage = 1 + (side * thickness) / (2 * radius);
    return thickness;
  }
}
