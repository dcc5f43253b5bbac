import {
  type BodyRecord,
  type Cells,
  CONTACT_RANGE,
  type ConvexPart,
  combinePoses,
  findFarthest,
  type MapSweeps,
  Pose,
  pointToLocal,
  type SceneryBlock,
} from '@tickwork/physics-core/internal';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { toAngle, toVector } from './convert.js';
import type { RapierSolver2D } from './rapier-solver.js';

/** A collider that begins a step on the tiles of a map. */
interface Slide {
  body: BodyRecord;
  part: ConvexPart;
  map: SceneryBlock;
  /** The body's pose as the step began. */
  start: Pose;
}

/** In metres. The solver deals with anything shallower. */
const SLOP = CONTACT_RANGE / 4;
/** Finds both ends of a side that lies flat. */
const LEANS = [-0.02, 0.02];
const STILL = { x: 0, y: 0 };

const [start, end, placed, mapPose, local] = Array.from({ length: 5 }, () => new Pose());
const [path, least, most, direction, point] = Array.from({ length: 5 }, () => [0.5, 0.5, 0]);
const inverse = new Float64Array(4);

function isSolidAt(cells: Cells, at: number[]): boolean {
  let isSolid = false;
  cells.visit(at, at, () => {
    isSolid = true;
  });
  return isSolid;
}

/** Sets `local` to a part's pose among a map's cells. */
function enterMap(map: SceneryBlock, pose: Pose, part: ConvexPart): void {
  combinePoses(placed, pose, part.pose);
  pointToLocal(local.position, mapPose, placed.position);
  vec3.add(local.position, local.position, (map.cells as Cells).middle);
  quat.multiply(local.rotation, quat.conjugate(inverse, mapPose.rotation), placed.rotation);
  quat.conjugate(inverse, local.rotation);
}

/** Writes to `point` where a part at `local` is farthest along one of the map's axes. */
function findFoot({ convex }: ConvexPart, axis: number, sign: number, lean: number): number[] {
  direction[axis] = sign;
  direction[1 - axis] = lean;
  findFarthest(point, convex, vec3.transformQuat(direction, direction, inverse));
  vec3.add(point, vec3.transformQuat(point, point, local.rotation), local.position);
  point[axis] += sign * convex.ball;
  return point;
}

/**
 * Sweeps the bodies that slide or roll over tiles. Rapier's own sweep takes the edge of the next cell for an obstacle,
 * and cuts their step short there. So it is told to leave the map out, and here only faces in the open stop a body.
 */
export class TileSweeps implements MapSweeps {
  readonly #solver: RapierSolver2D;
  readonly #slides: Slide[] = [];

  constructor(solver: RapierSolver2D) {
    this.#solver = solver;
  }

  takeOver(body: BodyRecord, part: ConvexPart, pose: Pose, map: SceneryBlock): boolean {
    this.#placeMap(map);
    enterMap(map, pose, part);
    if (![0, 1].some((axis) => this.#isCarried(part, map, axis, -1) || this.#isCarried(part, map, axis, 1)))
      return false;
    const slide = { body, part, map, start: new Pose() };
    slide.start.position.set(pose.position);
    slide.start.rotation.set(pose.rotation);
    this.#slides.push(slide);
    return true;
  }

  afterStep(): void {
    if (this.#slides.length === 0) return;
    const solver = this.#solver;
    // A restored world has met its bodies in another order.
    for (const slide of this.#slides.sort((one, another) => one.body.state.serial - another.body.state.serial)) {
      solver.readPose(slide.body, end);
      const time = this.#sweep(slide);
      if (time >= 1) continue;
      vec3.lerp(start.position, slide.start.position, end.position, time);
      solver.teleport(slide.body, start.position, slide.start.rotation);
      solver.putBack.push(slide.body);
    }
    this.#slides.length = 0;
  }

  #placeMap(map: SceneryBlock): void {
    this.#solver.readPose(map.body, placed);
    combinePoses(mapPose, placed, map.local);
  }

  /** Whether a part at `local` is against a tile on one side. */
  #isCarried(part: ConvexPart, map: SceneryBlock, axis: number, sign: number): boolean {
    return LEANS.some((lean) => {
      findFoot(part, axis, sign, lean)[axis] += sign * CONTACT_RANGE * this.#solver.space.unit;
      if (!isSolidAt(map.cells as Cells, point)) return false;
      point[axis] -= sign * (map.cells as Cells).size[axis];
      return !isSolidAt(map.cells as Cells, point);
    });
  }

  /** The share of the way to `end` after which a part runs into a tile. */
  #sweep({ part, map, start: from }: Slide): number {
    const { rapier, space } = this.#solver;
    const cells = map.cells as Cells;
    const slop = SLOP * space.unit;
    this.#placeMap(map);
    enterMap(map, end, part);
    vec3.copy(path, local.position);
    enterMap(map, from, part);
    vec3.subtract(path, path, local.position);
    const signs = [0, 1].map((axis) => (path[axis] < 0 ? -1 : 1));
    const fronts = [0, 1].map((axis) => findFoot(part, axis, signs[axis], 0)[axis]);
    const backs = [0, 1].map((axis) => findFoot(part, axis, -signs[axis], 0)[axis]);
    const floors = [0, 1].map((axis) => this.#isCarried(part, map, axis, signs[axis]));
    for (const axis of [0, 1]) {
      least[axis] = Math.min(fronts[axis], backs[axis]) + Math.min(path[axis], 0);
      most[axis] = Math.max(fronts[axis], backs[axis]) + Math.max(path[axis], 0);
    }
    let time = 1;
    cells.visit(least, most, (middle, halves) => {
      const isInTheWay = [0, 1].some((axis) => {
        const gap = signs[axis] * (middle[axis] - fronts[axis]) - halves[axis];
        const isBehind = gap < -Math.abs(fronts[axis] - backs[axis]) / 2;
        const depth = Math.abs(path[axis]) - gap;
        if (isBehind || depth <= slop) return false;
        vec3.copy(point, middle)[axis] -= signs[axis] * cells.size[axis];
        if (isSolidAt(cells, point)) return false;
        if (!floors[axis] || gap > CONTACT_RANGE * space.unit) return true;
        // A body may have no contact until it overlaps a tile, so one that is flung at its floor is stopped just inside.
        if (depth > part.convex.thickness / 2 && gap > -slop / 2) time = Math.min(time, (gap + slop) / (gap + depth));
        return false;
      });
      if (!isInTheWay) return;
      // From the cell's middle, which keeps the numbers small.
      const offset = toVector(vec3.subtract(point, local.position, middle));
      const moving = [part.shape as never, offset, toAngle(local.rotation), toVector(path)] as const;
      const hit = new rapier.Cuboid(halves[0], halves[1]).castShape(STILL, 0, STILL, ...moving, 0, time, false);
      if (!hit || hit.time_of_impact === 0) return;
      const approach = -(hit.normal1.x * path[0] + hit.normal1.y * path[1]);
      if (approach * (1 - hit.time_of_impact) > slop) time = hit.time_of_impact;
    });
    return time;
  }
}
