// Moves characters by sweeping and sliding, after the solver's step, when every platform is where it will be drawn.
// All that a character remembers is plain data in its body's state, so snapshots cover it.
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { Pose, pointToLocal, pointToWorld } from '../nodes/pose.js';
import { LARGEST } from '../solver-numbers.js';
import type { Simulation } from '../world/simulation.js';
import { CharacterProbe } from './character-probe.js';
import type { CharacterState } from './character-state.js';

/** Two walls and a floor, and one to spare. */
const MOST_SLIDES = 4;
/** Shorter moves are not worth a sweep. */
const LEAST_MOVE = 1e-7;
/** How far, in radii, a step onto a high ledge reaches at least, so that the capsule has something under it. */
const LEDGE_REACH = 0.25;

const vector = (): Float64Array => new Float64Array(3);

export class CharacterMover {
  readonly #simulation: Simulation;
  readonly #probe: CharacterProbe;
  /** The sign of Y towards the sky, and that direction. */
  readonly #up: number;
  readonly #upwards: Float64Array;
  readonly #pose = new Pose();
  readonly #origin = vector();
  readonly #start = vector();
  readonly #beforeWalk = vector();
  readonly #afterWalk = vector();
  readonly #move = vector();
  readonly #remaining = vector();
  readonly #direction = vector();
  readonly #normal = vector();
  readonly #previousNormal = vector();
  readonly #velocity = new Float64Array(6);
  /** The first thing that the last slide could not walk on. */
  #obstacle: BodyRecord | null = null;
  readonly #obstacleNormal = vector();
  #state = {} as CharacterState;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
    this.#probe = new CharacterProbe(simulation.queries, simulation.space.up);
    this.#up = simulation.space.up;
    this.#upwards = Float64Array.of(0, this.#up, 0);
  }

  move(body: BodyRecord, deltaTime: number): void {
    const simulation = this.#simulation;
    const probe = this.#probe;
    const origin = this.#origin;
    this.#state = body.state.character as CharacterState;
    const { motion, lastPosition } = this.#state;
    simulation.solver.readPose(body, this.#pose);
    vec3.copy(origin, this.#pose.position);
    probe.become(body, origin);
    if (!vec3.exactEquals(origin, lastPosition)) this.#forgetGround();

    if (this.#state.isDropping) this.#drop();
    this.#ride();
    this.#escape();
    vec3.copy(this.#start, probe.position);
    if (this.#state.isTopDown) this.#glide(deltaTime);
    else this.#walkAndFall(body, deltaTime);

    vec3.scale(motion.velocity, vec3.subtract(motion.velocity, probe.position, this.#start), 1 / deltaTime);
    for (const neighbour of probe.findNeighbours()) {
      if (probe.measure(neighbour)) simulation.contacts.feel(body, neighbour, probe.hit.point, probe.hit.normal);
    }
    probe.position[1] -= probe.offset;
    for (let axis = 0; axis < 3; axis++) {
      lastPosition[axis] = Math.fround(Math.min(Math.max(probe.position[axis], -LARGEST), LARGEST));
    }
    if (!vec3.exactEquals(origin, lastPosition)) simulation.place(body, Float64Array.from(lastPosition), null);
  }

  #walkAndFall(body: BodyRecord, deltaTime: number): void {
    const simulation = this.#simulation;
    const probe = this.#probe;
    const { motion } = this.#state;
    const wasGrounded = motion.isGrounded;
    if (wasGrounded && motion.verticalSpeed > 0) motion.verticalSpeed += Math.max(0, motion.drift[1] * this.#up);
    const drift = wasGrounded ? 0 : 1;
    const alongX = (motion.walk[0] + motion.drift[0] * drift) * deltaTime;
    const alongZ = (motion.walk[1] + motion.drift[2] * drift) * deltaTime;
    this.#walk(vec3.set(this.#move, alongX, 0, alongZ) as Float64Array, deltaTime);

    const { gravity, gravityScale } = body.state.settings;
    const acceleration = gravity ? simulation.gravity[1] * this.#up * gravityScale : 0;
    const staysDown = wasGrounded && motion.verticalSpeed <= 0 && acceleration <= 0;
    motion.isGrounded = false;
    const { snapDistance, stepHeight } = this.#state;
    // On an edge the capsule hangs lower than its foothold, and may hang by as much as it could step up.
    const hasLanded = staysDown && this.#land(Math.max(snapDistance, probe.skin), stepHeight, stepHeight);
    if (!hasLanded) this.#fall(acceleration, deltaTime);
    // The search for neighbours passes over one-way platforms.
    const ground = motion.isGrounded ? probe.hit.body : null;
    if (ground && probe.isOneWay(ground)) simulation.contacts.feel(body, ground, probe.hit.point, probe.hit.normal);
  }

  #glide(deltaTime: number): void {
    const { walk, verticalSpeed } = this.#state.motion;
    const move = vec3.set(this.#move, walk[0] * deltaTime, verticalSpeed * this.#up * deltaTime, 0) as Float64Array;
    this.#slide(move, false);
    if (this.#obstacle?.state.settings.type === 'dynamic')
      this.#push(this.#obstacle, this.#obstacleNormal, move, deltaTime);
  }

  /** Sinks just so far that its feet no longer find the platform. */
  #drop(): void {
    this.#state.isDropping = false;
    this.#slide(vec3.scale(this.#move, this.#upwards, -2 * this.#probe.skin) as Float64Array, false);
  }

  #forgetGround(): void {
    this.#state.motion.isGrounded = false;
    this.#state.motion.drift.fill(0);
  }

  /** Goes along with the point that it stood on. */
  #ride(): void {
    const { motion, groundSerial } = this.#state;
    const { inSolver, solver } = this.#simulation;
    const ground = motion.isGrounded ? inSolver.get(groundSerial) : undefined;
    if (!ground?.isPresent) return;
    solver.readPose(ground, this.#pose);
    pointToWorld(this.#move, this.#pose, motion.localFoothold);
    vec3.subtract(this.#move, this.#move, motion.foothold);
    vec3.add(motion.foothold, motion.foothold, this.#move);
    this.#probe.ignored = ground;
    this.#slide(this.#move, false);
    this.#probe.ignored = null;
  }

  /** Gets out of what has moved into it. Dynamic bodies give way by themselves. */
  #escape(): void {
    const probe = this.#probe;
    const { hit, position } = probe;
    for (let round = 0, hasMoved = true; hasMoved && round < MOST_SLIDES; round++) {
      hasMoved = false;
      for (const neighbour of probe.findNeighbours()) {
        if (neighbour.state.settings.type === 'dynamic') continue;
        if (!probe.measure(neighbour) || hit.distance > -probe.skin / 4) continue;
        // Straight up on ground, or it would creep down slopes.
        if (this.#isWalkable(hit.normal)) position[1] -= hit.distance / hit.normal[1];
        else vec3.scaleAndAdd(position, position, hit.normal, -hit.distance);
        hasMoved = true;
      }
    }
  }

  #walk(move: Float64Array, deltaTime: number): void {
    const { position } = this.#probe;
    const { motion, stepHeight } = this.#state;
    vec3.copy(this.#beforeWalk, position);
    this.#slide(move, true);
    const obstacle = this.#obstacle;
    if (obstacle === null) return;
    const away = vec3.copy(vector(), this.#obstacleNormal) as Float64Array;
    if (motion.isGrounded && motion.verticalSpeed <= 0 && stepHeight > 0) {
      vec3.copy(this.#afterWalk, position);
      const reach = (LEDGE_REACH * this.#probe.radius) / Math.max(-vec3.dot(move, away), LEAST_MOVE);
      if (this.#stepUp(move, away)) return;
      // The extra reach goes straight at the ledge, so that brushing along it gives no burst of speed.
      const further = vec3.scaleAndAdd(vector(), move, away, vec3.dot(move, away) * (reach - 1)) as Float64Array;
      if (reach > 1 && this.#stepUp(further, away)) return;
      vec3.copy(position, this.#afterWalk);
    }
    if (obstacle.state.settings.type === 'dynamic') this.#push(obstacle, away, move, deltaTime);
    // What stops it in the air also takes the speed that it had from a platform.
    if (!motion.isGrounded)
      vec3.scaleAndAdd(motion.drift, motion.drift, away, -Math.min(0, vec3.dot(motion.drift, away)));
  }

  /** Tries the move again from higher up. It counts if that ends on ground, further on, and at most a step higher. */
  #stepUp(move: Float64Array, away: Float64Array): boolean {
    const probe = this.#probe;
    const { position, hit, skin } = probe;
    const { motion, stepHeight } = this.#state;
    vec3.copy(position, this.#beforeWalk);
    const up = this.#up;
    const highest = Math.max(position[1] * up - probe.height / 2, motion.foothold[1] * up) + stepHeight + skin / 4;
    const rise = probe.sweep(this.#upwards, stepHeight) ? Math.max(0, hit.distance) : stepHeight;
    position[1] += rise * up;
    this.#slide(move, true);
    const gain = vec3.dot(this.#afterWalk, away) - vec3.dot(position, away);
    if (gain < -vec3.dot(move, away) / 100 || !probe.sweepDown(rise) || hit.point[1] * up > highest) return false;
    // A grazing touch is no foothold yet.
    if (hit.normal[1] * up < 0.4 || !this.#findGroundNormal(stepHeight)) return false;
    position[1] -= hit.distance * up;
    return true;
  }

  #push(body: BodyRecord, away: Float64Array, move: Float64Array, deltaTime: number): void {
    const { solver } = this.#simulation;
    solver.readVelocity(body, this.#velocity);
    const missingSpeed = vec3.dot(this.#velocity, away) - vec3.dot(move, away) / deltaTime;
    const impulse = Math.min(missingSpeed * solver.readMass(body), this.#state.pushForce * deltaTime);
    if (impulse > 0) solver.push(body, 'impulse', vec3.scale(this.#normal, away, -impulse), null);
  }

  #fall(acceleration: number, deltaTime: number): void {
    const { position } = this.#probe;
    const { motion, stepHeight } = this.#state;
    const rise = (motion.verticalSpeed + (acceleration * deltaTime) / 2) * deltaTime;
    motion.verticalSpeed = Math.min(Math.max(motion.verticalSpeed + acceleration * deltaTime, -LARGEST), LARGEST);
    if (rise <= 0 && this.#land(-rise, stepHeight)) return;
    const before = position[1];
    this.#slide(vec3.set(this.#move, 0, rise * this.#up, 0) as Float64Array, false);
    const isStopped = this.#obstacle !== null && Math.abs(position[1] - before) < Math.abs(rise) / 20;
    if (rise > 0) {
      if (isStopped || (this.#obstacle !== null && this.#obstacleNormal[1] * this.#up < -0.7)) motion.verticalSpeed = 0;
    } else if (!this.#land(0, stepHeight) && isStopped && this.#probe.sweepDown(this.#probe.skin)) {
      // It is wedged between steep slopes, and must be able to jump out.
      this.#stand(this.#upwards);
    }
  }

  /** Settles on ground within `distance` below, if there is any. */
  #land(distance: number, edgeHeight: number, lift = 0): boolean {
    const probe = this.#probe;
    const normal = probe.sweepDown(distance, lift) && this.#findGroundNormal(edgeHeight);
    if (!normal) return false;
    // Rounding in the sweep must not make a character that stands still tremble.
    if (Math.abs(probe.hit.distance) > probe.skin / 100) probe.position[1] -= probe.hit.distance * this.#up;
    this.#stand(normal);
    return true;
  }

  #stand(normal: Float64Array): void {
    const { solver } = this.#simulation;
    const { motion } = this.#state;
    const { hit } = this.#probe;
    const ground = hit.body as BodyRecord;
    this.#state.groundSerial = ground.state.serial;
    motion.isGrounded = true;
    motion.verticalSpeed = 0;
    vec3.copy(motion.groundNormal, normal);
    vec3.copy(motion.foothold, hit.point);
    solver.readPose(ground, this.#pose);
    pointToLocal(motion.localFoothold, this.#pose, hit.point);
    solver.readVelocity(ground, this.#velocity);
    vec3.copy(motion.drift, this.#velocity);
  }

  /** The normal of what the last downward sweep hit, if that can be stood on. */
  #findGroundNormal(edgeHeight: number): Float64Array | null {
    const probe = this.#probe;
    const { hit } = probe;
    const up = this.#up;
    const feet = probe.position[1] * up - hit.distance - probe.height / 2;
    const isSlope = this.#isWalkable(hit.normal);
    if (hit.normal[1] * up > 0.9999 || (!isSlope && hit.point[1] * up - feet > edgeHeight))
      return isSlope ? hit.normal : null;
    const face = probe.findFaceNormal();
    if (face && this.#isWalkable(face)) return face;
    return isSlope ? hit.normal : null;
  }

  #isWalkable(normal: Float64Array): boolean {
    return normal[1] * this.#up >= this.#state.leastNormalY;
  }

  /** Moves as far as it can. A walk keeps its level speed up slopes, and takes steeper ones as upright walls. */
  #slide(move: Float64Array, isWalk: boolean): void {
    const probe = this.#probe;
    const { hit, position } = probe;
    const remaining = vec3.copy(this.#remaining, move) as Float64Array;
    const direction = this.#direction;
    const normal = this.#normal;
    this.#obstacle = null;
    for (let round = 0; round < MOST_SLIDES; round++) {
      const length = Math.sqrt(vec3.squaredLength(remaining));
      if (length < LEAST_MOVE) return;
      vec3.scale(direction, remaining, 1 / length);
      const hasHit = probe.sweep(direction, length);
      const travel = hasHit ? Math.max(0, hit.distance) : length;
      vec3.scaleAndAdd(position, position, direction, travel);
      if (!hasHit) return;
      vec3.scale(remaining, direction, length - travel);

      vec3.copy(normal, hit.normal);
      if (isWalk && this.#isWalkable(normal)) {
        remaining[1] = -(normal[0] * remaining[0] + normal[2] * remaining[2]) / normal[1];
        continue;
      }
      if (isWalk) {
        remaining[1] = normal[1] = 0;
        vec3.normalize(normal, normal);
      }
      vec3.scaleAndAdd(remaining, remaining, normal, -Math.min(0, vec3.dot(remaining, normal)));
      if (this.#obstacle === null) {
        this.#obstacle = hit.body;
        vec3.copy(this.#obstacleNormal, normal);
      } else if (vec3.dot(remaining, this.#previousNormal) < 0) {
        // Between two surfaces, only the line that they share is free.
        const crease = vec3.normalize(direction, vec3.cross(direction, normal, this.#previousNormal));
        vec3.scale(remaining, crease, vec3.dot(remaining, crease));
      }
      vec3.copy(this.#previousNormal, normal);
      if (vec3.dot(remaining, move) <= 0) return;
    }
  }
}
