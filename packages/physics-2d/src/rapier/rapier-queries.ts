import type { Shape } from '@dimforge/rapier2d-deterministic-compat';
import {
  type Finding,
  type Probe,
  pointToLocal,
  pointToWorld,
  type RapierCollider,
  RapierQueries,
  type RapierSweepHit,
  type Simulation,
  type Space,
  type Sweep,
  scalePart,
} from '@tickwork/physics-core/internal';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { forEachSolidAlong, forEachSolidNear, type Grid, isSolid } from '../colliders/grid.js';
import { reachOf } from '../colliders/scale.js';
import { fromVector, toVector } from './convert.js';
import type { Rapier } from './load-rapier.js';

/** In tiles. */
const WIDEST_SWEEP = 32;
const FARTHEST_SWEEP = 1e5;
/** Two sweeps of one tile can differ by this much. */
const SWEEP_NOISE = 0.005;

const STILL = { x: 0, y: 0 };
const centre = /* @__PURE__ */ new Float64Array(3);
const inverse = /* @__PURE__ */ new Float64Array(4);

const middleOf = ({ tileWidth, tileHeight }: Grid, x: number, y: number): number[] => [
  (x + 0.5) * tileWidth,
  (y + 0.5) * tileHeight,
  0,
];

/** Adds tiles, to which Rapier can measure no distance, and over which it cannot sweep everything. */
export class RapierQueries2D extends RapierQueries {
  readonly #rapier: Rapier;
  readonly #space: Space;

  constructor(simulation: Simulation, rapier: Rapier) {
    super(simulation);
    this.#rapier = rapier;
    this.#space = simulation.space;
  }

  protected isSetAside(collider: RapierCollider): boolean {
    return collider.shapeType() === this.#rapier.ShapeType.Voxels;
  }

  /** Rapier visits every cell that the shape covers, in the map or not, and from afar its steps are lost in rounding. */
  protected override sweepAgainst(collider: RapierCollider, sweep: Sweep): RapierSweepHit | null {
    if (!this.isSetAside(collider)) return super.sweepAgainst(collider, sweep);
    const grid = this.#gridOf(collider);
    const least = Math.min(grid.tileWidth, grid.tileHeight);
    const distance = Math.sqrt(
      vec3.squaredDistance(this.poseOf(collider).position, fromVector(centre, sweep.position)),
    );
    const suitsRapier = sweep.reach < WIDEST_SWEEP * least && distance + reachOf(grid) < FARTHEST_SWEEP * least;
    if (!suitsRapier) {
      return this.#sweepTileByTile(collider, grid, sweep, (start, visit) =>
        forEachSolidNear(grid, start, sweep.reach + sweep.length, visit),
      );
    }
    const hit = super.sweepAgainst(collider, sweep);
    const length = hit ? hit.time_of_impact - SWEEP_NOISE * least : sweep.length;
    return this.#sweepPassedTiles(collider, grid, { ...sweep, length }) ?? hit;
  }

  protected override measure(collider: RapierCollider, probe: Probe, margin: number, out: Finding): void {
    if (this.isSetAside(collider)) this.#measureTiles(collider, probe, margin, out);
    else super.measure(collider, probe, margin, out);
  }

  #gridOf(collider: RapierCollider): Grid {
    const { geometry, colliders, scale } = this.ownerOf(collider).state;
    return scalePart(this.#space, geometry.parts[colliders.indexOf(collider.handle)], scale).shape as Grid;
  }

  /** On a slant, Rapier leaves a row or column as soon as the shape enters the next, and misses the tiles left in it. */
  #sweepPassedTiles(collider: RapierCollider, grid: Grid, sweep: Sweep): RapierSweepHit | null {
    const direction = fromVector([0, 0, 0], sweep.direction);
    vec3.transformQuat(direction, direction, quat.conjugate(inverse, this.poseOf(collider).rotation));
    if (sweep.length <= 0 || direction[0] === 0 || direction[1] === 0) return null;
    return this.#sweepTileByTile(collider, grid, sweep, (start, visit) =>
      forEachSolidAlong(grid, start, direction, sweep.length, sweep.reach, visit),
    );
  }

  /** @param forEachTile Visits the tiles to ask, given the sweep's start in the grid's space. */
  #sweepTileByTile(
    collider: RapierCollider,
    grid: Grid,
    sweep: Sweep,
    forEachTile: (start: Float64Array, visit: (x: number, y: number) => void) => void,
  ): RapierSweepHit | null {
    const tile = new this.#rapier.Cuboid(grid.tileWidth / 2, grid.tileHeight / 2);
    const pose = this.poseOf(collider);
    const angle = collider.rotation() as number;
    const moving = [sweep.shape as Shape, sweep.position, sweep.rotation as number, sweep.direction] as const;
    let nearest = null as RapierSweepHit | null;
    pointToLocal(centre, pose, fromVector(centre, sweep.position));
    forEachTile(centre, (x, y) => {
      const middle = middleOf(grid, x, y);
      pointToWorld(centre, pose, middle);
      const hit = tile.castShape(toVector(centre), angle, STILL, ...moving, 0, sweep.length, sweep.stopsInside);
      if (!hit || (nearest && nearest.time_of_impact <= hit.time_of_impact)) return;
      hit.witness1 = { x: hit.witness1.x + middle[0], y: hit.witness1.y + middle[1] };
      nearest = hit;
    });
    return nearest;
  }

  /** Asks about each solid tile nearby, as a box. */
  #measureTiles(collider: RapierCollider, probe: Probe, margin: number, out: Finding): void {
    const grid = this.#gridOf(collider);
    const tile = new this.#rapier.Cuboid(grid.tileWidth / 2, grid.tileHeight / 2);
    const pose = this.poseOf(collider);
    const angle = collider.rotation() as number;
    pointToLocal(centre, pose, fromVector(centre, probe.position));
    forEachSolidNear(grid, centre, probe.reach + margin, (x, y) => {
      pointToWorld(centre, pose, middleOf(grid, x, y));
      const contact = tile.contactShape(
        toVector(centre),
        angle,
        probe.shape as Shape,
        probe.position,
        probe.rotation as number,
        margin,
      );
      if (!contact) return;
      // A side that is against another tile is no way out.
      const [alongX, alongY] = vec3.transformQuat(
        centre,
        fromVector(centre, contact.normal1),
        quat.conjugate(inverse, pose.rotation),
      );
      if (contact.distance < 0 && isSolid(grid, x + Math.round(alongX), y + Math.round(alongY))) return;
      this.takeIfNearer(collider, contact.distance, contact.point1, contact.normal1, out);
    });
  }
}
