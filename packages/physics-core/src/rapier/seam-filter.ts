import * as vec3 from 'gl-matrix/esm/vec3.js';
import { canMeet } from '../bodies/body-settings.js';
import type { BodyRecord } from '../bodies/records.js';
import { BoundsGrid, boundPath } from '../colliders/bounds-grid.js';
import type { Convex } from '../colliders/convex.js';
import { measureSidestep } from '../colliders/field-points.js';
import { boundBlock, CONTACT_RANGE, findLevelBlocks, turnBlock } from '../colliders/level-faces.js';
import { addCells, createBlocks, type SceneryBlock } from '../colliders/scenery-blocks.js';
import { combinePoses, Pose } from '../nodes/pose.js';
import type { AwakeBodies } from './awake-bodies.js';
import { findGhosts } from './ghost-contacts.js';
import type { ConvexPart } from './rapier-colliders.js';
import type { RapierSolver } from './rapier-solver.js';

/** Rapier's `ActiveHooks.FILTER_CONTACT_PAIRS` and `SolverFlags.COMPUTE_IMPULSE`. */
export const FILTERS_CONTACTS = 1;
const IS_SOLVED = 1;

/** Sweeps bodies against maps for which Rapier's own sweep is unsound. */
export interface MapSweeps {
  /** Returns whether it will sweep a fast collider against a map in the coming step. */
  takeOver(body: BodyRecord, part: ConvexPart, pose: Pose, map: SceneryBlock): boolean;
  afterStep(): void;
}

/** In metres. For a body that goes no farther in a step, one search is enough. */
const SHORT_WAY = 0.05;
const FEW = 16;

const bounds = /* @__PURE__ */ new Float64Array(6);
const velocity = /* @__PURE__ */ new Float64Array(6);
const end = /* @__PURE__ */ new Float64Array(3);
const bodyPose = /* @__PURE__ */ new Pose();
const pose = /* @__PURE__ */ new Pose();

const isRound = (metres: number): boolean => Math.abs(metres * 100 - Math.round(metres * 100)) < 1e-3;

const isLine = (block: SceneryBlock): boolean => block.isLine;

const isMap = (block: SceneryBlock): boolean => block.cells !== null;

const isAfter = (one: SceneryBlock, another: SceneryBlock): boolean =>
  (one.body.state.serial - another.body.state.serial || one.index - another.index) > 0;

/** Keeps the blocks that a body can meet, in an order that a restore does not change. A few are quicker without `sort`. */
function selectBlocks(blocks: SceneryBlock[], { state }: BodyRecord): void {
  let count = 0;
  for (const block of blocks) {
    if (!canMeet(state.settings, block.body.state.settings)) continue;
    let at = count++;
    for (; at > 0 && count <= FEW && isAfter(blocks[at - 1], block); at--) blocks[at] = blocks[at - 1];
    blocks[at] = block;
  }
  if (count < blocks.length) blocks.length = count;
  if (count > FEW) blocks.sort((one, another) => (isAfter(one, another) ? 1 : -1));
}

/**
 * Makes level scenery one surface. Rapier meets each collider by itself, so a body that moves from one to the next runs
 * into the next one's edge. For a step, each body is told to pass over the colliders that are level with the face that
 * carries it. That is worked out from poses alone, so a snapshot need hold none of it.
 */
export class SeamFilter {
  readonly #solver: RapierSolver;
  readonly #grid = new BoundsGrid<SceneryBlock>();
  readonly #blocks = new Map<BodyRecord, SceneryBlock[]>();
  /** Scenery whose blocks are yet to be made or moved. */
  readonly #stale = new Set<BodyRecord>();
  /** For each dynamic collider, those that it passes over in this step. */
  readonly #passed = new Map<number, Set<number>>();
  /** For each, those that Rapier must not sweep it against, and whether it has asked about their contacts yet. */
  readonly #unswept = new Map<number, Map<number, boolean>>();
  /** Those of them that have the hook for this step alone. */
  #hooked: number[] = [];
  readonly #sidesteps = new Map<BodyRecord, Float64Array>();
  #mapCount = 0;
  readonly #near: SceneryBlock[] = [];
  readonly #level = new Set<SceneryBlock>();

  constructor(solver: RapierSolver) {
    this.#solver = solver;
  }

  /** Whether there may be two pieces of scenery, or a map. */
  get isNeeded(): boolean {
    return this.#stale.size > 0 || this.#grid.size > 1 || this.#mapCount > 0;
  }

  /** Notes a body's new colliders, or that it has gone. */
  reshape(body: BodyRecord, isThere: boolean): void {
    for (const block of this.#blocks.get(body) ?? []) {
      this.#grid.delete(block);
      if (isMap(block)) this.#mapCount--;
    }
    this.#blocks.delete(body);
    this.#stale.delete(body);
    if (isThere) this.move(body);
  }

  move(body: BodyRecord): void {
    const { settings, character } = body.state;
    if (settings.type !== 'dynamic' && !settings.sensor && character === null) this.#stale.add(body);
  }

  /** Rapier's hook. It runs inside a step, where no call may reach the solver. */
  readonly filter = (first: number, second: number): number | null =>
    this.#skips(first, second) || this.#skips(second, first) ? null : IS_SOLVED;

  beforeStep(awake: AwakeBodies, deltaTime: number): void {
    // A lone block is not followed.
    if (this.#grid.size === 1 && this.#mapCount === 0)
      for (const [body, blocks] of this.#blocks) if (blocks.length > 0) this.#stale.add(body);
    for (const body of this.#stale) this.#place(body);
    this.#stale.clear();
    if (this.#grid.size > 1 || this.#mapCount > 0) this.#visitBodies(awake, deltaTime);
    if (this.#passed.size + this.#unswept.size === 0) return;
    const { raw } = this.#solver.world.colliders;
    const colliders = [...this.#passed.keys(), ...this.#unswept.keys()];
    this.#hooked = colliders.filter((collider) => !raw.coActiveHooks(collider)).sort((a, b) => a - b);
    for (const collider of this.#hooked) raw.coSetActiveHooks(collider, FILTERS_CONTACTS);
  }

  /** Keeps Rapier from sweeping a collider against one that it touches, in the coming step. */
  skipSweep(own: number, other: number): void {
    this.#unswept.set(own, (this.#unswept.get(own) ?? new Map()).set(other, false));
  }

  #visitBodies(awake: AwakeBodies, deltaTime: number): void {
    const { bodies, slots, handles, posesAt, reaches, isSolid } = awake;
    const solver = this.#solver;
    const { movedPoses, space } = solver;
    const start = bodyPose.position;
    const near = this.#near;
    const shortWay = SHORT_WAY * space.unit;
    for (let index = 0; index < bodies.length; index++) {
      if (!isSolid[slots[index]]) {
        this.move(bodies[index]);
        continue;
      }
      const at = posesAt[index];
      if (at < 0) solver.readPosition(bodies[index], start);
      else for (let axis = 0; axis < 3; axis++) start[axis] = movedPoses[at + axis];
      const radius = reaches[slots[index]] + CONTACT_RANGE * space.unit;
      if (this.#grid.find(boundPath(bounds, start, start, radius + shortWay), near).length === 0) continue;
      const way = solver.measureSpeed(handles[index]) * deltaTime;
      if (way > shortWay) {
        solver.readVelocity(bodies[index], velocity);
        this.#grid.find(boundPath(bounds, start, vec3.scaleAndAdd(end, start, velocity, deltaTime), radius), near);
      }
      if (this.#mapCount > 0 && near.some(isMap)) {
        if (!solver.mapSweeps) this.#findSidestep(bodies[index]);
        else if (way > 0)
          this.#findUnswept(
            bodies[index],
            way + solver.measureSpin(handles[index]) * reaches[slots[index]] * deltaTime,
          );
      }
      if (near.length > 1)
        this.#findPassed(bodies[index], way + solver.measureSpin(handles[index]) * radius * deltaTime, deltaTime);
    }
    near.length = 0;
    if (this.#sidesteps.size === 0) return;
    const sidesteps = [...this.#sidesteps].sort(([one], [another]) => one.state.serial - another.state.serial);
    for (const [body, position] of sidesteps) solver.nudge(body, position);
    this.#sidesteps.clear();
  }

  afterStep(): void {
    if (this.#passed.size + this.#unswept.size === 0) return;
    for (const collider of this.#hooked) this.#solver.world.colliders.raw.coSetActiveHooks(collider, 0);
    this.#passed.clear();
    this.#unswept.clear();
    this.#solver.mapSweeps?.afterStep();
  }

  /** Rapier asks about a pair once for its contacts, and again before it sweeps it. */
  #skips(own: number, other: number): boolean {
    if (this.#passed.get(own)?.has(other)) return true;
    const maps = this.#unswept.get(own);
    const hasAsked = maps?.get(other);
    if (hasAsked === false) maps?.set(other, true);
    return hasAsked === true;
  }

  #findUnswept(body: BodyRecord, travel: number): void {
    const solver = this.#solver;
    const parts = solver.colliders.convexPartsOf(body);
    // Rapier sweeps a body whose rim goes half its thickness in a step. This leaves it room to speed up.
    if (!parts.some(({ convex }) => 2.5 * travel > convex.thickness)) return;
    selectBlocks(this.#near, body);
    solver.readPose(body, bodyPose);
    for (const map of this.#near) {
      if (!isMap(map) || map.body.state.settings.type !== 'fixed') continue;
      parts.forEach((part, index) => {
        if (solver.mapSweeps?.takeOver(body, part, bodyPose, map))
          this.skipSweep(body.state.colliders[index], map.collider);
      });
    }
  }

  #findSidestep(body: BodyRecord): void {
    // Only a body that was put there lies so exactly: one that touches nothing yet, or was moved to round numbers.
    if (body.pairs.size > 0 && !(isRound(bodyPose.position[0]) && isRound(bodyPose.position[2]))) return;
    selectBlocks(this.#near, body);
    this.#solver.readPose(body, bodyPose);
    for (const part of this.#solver.colliders.convexPartsOf(body)) {
      combinePoses(pose, bodyPose, part.pose);
      for (const field of this.#near) {
        const length = isMap(field) ? measureSidestep(field, part.convex, pose) : 0;
        if (length > 0)
          this.#sidesteps.set(
            body,
            bodyPose.position.map((at, axis) => at + field.axes[0][axis] * length),
          );
      }
    }
  }

  #findPassed(body: BodyRecord, travel: number, deltaTime: number): void {
    const solver = this.#solver;
    selectBlocks(this.#near, body);
    solver.readPose(body, bodyPose);
    const parts = solver.colliders.convexPartsOf(body);
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      combinePoses(pose, bodyPose, part.pose);
      const blocks = this.#near.some(isMap) ? this.#openMaps(body, part.convex, deltaTime) : this.#near;
      if (blocks.length < 2 || blocks[0].collider === blocks[blocks.length - 1].collider) continue;
      const level = this.#level;
      findLevelBlocks(part.convex, pose, blocks, solver.space, part.radius, travel, level);
      if (blocks.some(isLine))
        findGhosts(
          solver,
          part,
          pose,
          blocks.filter((block) => !isMap(block)),
          travel,
          level,
        );
      if (level.size === 0) continue;
      const passed = new Set<number>();
      for (const { collider } of level) passed.add(collider);
      // A map is one collider, so it is passed over only if all its cells are.
      for (const block of blocks) if (!level.has(block)) passed.delete(block.collider);
      if (passed.size > 0) this.#passed.set(body.state.colliders[index], passed);
      level.clear();
    }
  }

  /** The near blocks, with the cells of each map in its place. */
  #openMaps(body: BodyRecord, shape: Convex, deltaTime: number): SceneryBlock[] {
    const blocks: SceneryBlock[] = [];
    this.#solver.readVelocity(body, velocity);
    vec3.scale(end, velocity, deltaTime);
    for (const block of this.#near) {
      if (block.cells) addCells(blocks, block, shape, pose, end, CONTACT_RANGE * this.#solver.space.unit);
      else blocks.push(block);
    }
    return blocks;
  }

  #place(body: BodyRecord): void {
    const blocks = this.#blocks.get(body) ?? createBlocks(this.#solver.space, body);
    if (!this.#blocks.has(body)) this.#mapCount += blocks.filter(isMap).length;
    this.#blocks.set(body, blocks);
    this.#solver.readPose(body, bodyPose);
    for (const block of blocks) {
      combinePoses(pose, bodyPose, block.local);
      vec3.copy(block.middle, pose.position);
      turnBlock(block, pose.rotation);
      this.#grid.set(block, boundBlock(bounds, block));
    }
  }
}
