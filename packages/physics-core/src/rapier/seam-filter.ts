import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { canMeet } from '../bodies/body-settings.js';
import type { BodyRecord } from '../bodies/records.js';
import { BoundsGrid, boundPath } from '../colliders/bounds-grid.js';
import type { Sizes } from '../colliders/convex.js';
import { type Block, boundBlock, CONTACT_RANGE, findLevelBlocks, turnBlock } from '../colliders/level-faces.js';
import { scalePart } from '../colliders/scale-part.js';
import { combinePoses, Pose } from '../nodes/pose.js';
import type { AwakeBodies } from './awake-bodies.js';
import type { RapierSolver } from './rapier-solver.js';

interface SceneryBlock extends Block {
  body: BodyRecord;
  collider: number;
  /** Its place among its body's colliders, and its pose relative to that body. */
  index: number;
  local: Pose;
}

/** Rapier's `ActiveHooks.FILTER_CONTACT_PAIRS` and `SolverFlags.COMPUTE_IMPULSE`. */
export const FILTERS_CONTACTS = 1;
const IS_SOLVED = 1;

const bounds = /* @__PURE__ */ new Float64Array(6);
const velocity = /* @__PURE__ */ new Float64Array(6);
const spin = /* @__PURE__ */ velocity.subarray(3);
const end = /* @__PURE__ */ new Float64Array(3);
const bodyPose = /* @__PURE__ */ new Pose();
const pose = /* @__PURE__ */ new Pose();

const inOrder = (one: SceneryBlock, another: SceneryBlock): number =>
  one.body.state.serial - another.body.state.serial || one.index - another.index;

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
  readonly #passed = new Map<number, number[]>();
  readonly #near: SceneryBlock[] = [];
  readonly #level = new Set<SceneryBlock>();

  constructor(solver: RapierSolver) {
    this.#solver = solver;
  }

  /** Whether there may be two pieces of scenery. */
  get isNeeded(): boolean {
    return this.#stale.size > 0 || this.#grid.size > 1;
  }

  /** Notes a body's new colliders, or that it has gone. */
  reshape(body: BodyRecord, isThere: boolean): void {
    for (const block of this.#blocks.get(body) ?? []) this.#grid.delete(block);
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
    this.#passed.get(first)?.includes(second) || this.#passed.get(second)?.includes(first) ? null : IS_SOLVED;

  beforeStep(awake: AwakeBodies, deltaTime: number): void {
    // A lone block is not followed.
    if (this.#grid.size === 1) for (const [body, blocks] of this.#blocks) if (blocks.length > 0) this.#stale.add(body);
    for (const body of this.#stale) this.#place(body);
    this.#stale.clear();
    if (this.#grid.size < 2) return;
    const { bodies, slots, posesAt, reaches, isSolid } = awake;
    const { movedPoses, space } = this.#solver;
    const start = bodyPose.position;
    for (let index = 0; index < bodies.length; index++) {
      if (!isSolid[slots[index]]) {
        this.move(bodies[index]);
        continue;
      }
      const at = posesAt[index];
      if (at < 0) this.#solver.readPosition(bodies[index], start);
      else for (let axis = 0; axis < 3; axis++) start[axis] = movedPoses[at + axis];
      const radius = reaches[slots[index]] + CONTACT_RANGE * space.unit;
      if (this.#grid.find(boundPath(bounds, start, start, radius), this.#near).length === 0) continue;
      this.#findPassed(bodies[index], radius, deltaTime);
    }
    this.#setHooks(FILTERS_CONTACTS);
  }

  afterStep(): void {
    if (this.#passed.size === 0) return;
    this.#setHooks(0);
    this.#passed.clear();
  }

  #setHooks(hooks: number): void {
    const { raw } = this.#solver.world.colliders;
    for (const collider of [...this.#passed.keys()].sort((a, b) => a - b)) raw.coSetActiveHooks(collider, hooks);
  }

  /** The body's position is in `bodyPose`. */
  #findPassed(body: BodyRecord, radius: number, deltaTime: number): void {
    const solver = this.#solver;
    const start = bodyPose.position;
    solver.readVelocity(body, velocity);
    vec3.scaleAndAdd(end, start, velocity, deltaTime);
    if (this.#grid.find(boundPath(bounds, start, end, radius), this.#near).length < 2) return;
    const { settings, colliders } = body.state;
    const speed = Math.sqrt(vec3.squaredLength(velocity)) + Math.sqrt(vec3.squaredLength(spin)) * radius;
    const blocks = this.#near.filter((block) => canMeet(settings, block.body.state.settings)).sort(inOrder);
    this.#near.length = 0;
    solver.readPose(body, bodyPose);
    solver.colliders.convexPartsOf(body).forEach((part, index) => {
      combinePoses(pose, bodyPose, part.pose);
      findLevelBlocks(part.convex, pose, blocks, solver.space, part.radius, speed * deltaTime, this.#level);
      if (this.#level.size === 0) return;
      this.#passed.set(
        colliders[index],
        Array.from(this.#level, ({ collider }) => collider),
      );
      this.#level.clear();
    });
  }

  #place(body: BodyRecord): void {
    const blocks = this.#blocks.get(body) ?? this.#createBlocks(body);
    this.#blocks.set(body, blocks);
    this.#solver.readPose(body, bodyPose);
    for (const block of blocks) {
      combinePoses(pose, bodyPose, block.local);
      vec3.copy(block.middle, pose.position);
      turnBlock(block, pose.rotation);
      this.#grid.set(block, boundBlock(bounds, block));
    }
  }

  /** A shape that is made of points counts as its box, which suits a model of a floor tile. */
  #createBlocks(body: BodyRecord): SceneryBlock[] {
    const { space } = this.#solver;
    const { geometry, scale, colliders } = body.state;
    return geometry.parts.flatMap((part, index) => {
      const { points } = part.shape as Sizes;
      const around = points && space.shapes.boxAround(points);
      const box = around ? { shape: around.shape, matrix: mat4.translate([], part.matrix, around.middle) } : part;
      const solid = box.shape.type === 'box' ? scalePart(space, box as typeof part, scale) : null;
      if (solid?.shape.type !== 'box') return [];
      const { width = 0, height = 0, depth = 0 } = solid.shape as Sizes;
      const halves = [width / 2, height / 2, depth / 2];
      const [middle, ...axes] = [0, 1, 2, 3].map(() => [0, 0, 0]);
      return { middle, axes, halves, isExact: !around, body, collider: colliders[index], index, local: solid.pose };
    });
  }
}
