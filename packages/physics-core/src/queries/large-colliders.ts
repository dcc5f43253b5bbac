// Rapier sweeps and measures in 32 bits, with tolerances that grow with the shapes. Against a floor that dwarfs the
// moving shape it stops late, or misses the floor. So such colliders are asked here instead.

import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyState } from '../bodies/records.js';
import { type Convex, type Sizes, toConvex } from '../colliders/convex.js';
import type { Geometry } from '../colliders/geometry.js';
import { scalePart } from '../colliders/scale-part.js';
import { type AnyShape, isHull } from '../colliders/shape-rules.js';
import { Pose, pointToLocal, pointToWorld } from '../nodes/pose.js';
import type { Space } from '../space.js';
import { findGap, type Gap } from './gap.js';
import { keepWhole, measureFacets, type Pieces, splitSurface } from './pieces.js';

/** How many times a shape's least radius a solid's reach may be, and the size of a triangle or a line. */
const LARGEST_SOLID = 192;
const LARGEST_FACET = 16;
/** A sweep ends this near, in least radii. */
const TOUCH = 1e-7;
const MOST_ADVANCES = 64;
/** In metres: a ray is held to the accuracy of a shape of this radius. */
const RAY_RADIUS = 0.4;
const SWEPT_BY_RAYS = ['hull', 'cylinder', 'capsule'];
const POINT = { type: 'point' };

/** A convex shape in world space. */
export interface Placed {
  sizes: Sizes;
  pose: Pose;
  /** The radius of a sphere about its position that holds it. */
  reach: number;
}

/** What is known of a body's colliders while they stay as they are. */
interface Survey {
  geometry: Geometry;
  colliders: number[];
  scale: number[];
  /** By handle. Rapier is sound for shapes whose least radius is `least` or more. */
  parts: Map<number, { index: number; least?: number; pieces?: Pieces }>;
}

const NO_DIRECTION = [0, 0, 0];
const start = /* @__PURE__ */ new Pose();
const moved = /* @__PURE__ */ new Pose();
const inverse = /* @__PURE__ */ new Float64Array(4);
const earlierNormal = [0.5, 0.5, 0.5];
const gap: Gap = { distance: 0.5, point: [0.5, 0.5, 0.5], normal: [0.5, 0.5, 0.5] };

function leastRadius({ sizes, reach }: Placed): number {
  const { radius = reach, width = Infinity, height = Infinity, depth = Infinity } = sizes;
  return Math.min(radius, width / 2, height / 2, depth / 2);
}

/** Advances to the plane of the nearest point until the shapes touch. Gives Infinity for a miss, NaN from deep inside. */
function sweepPiece(piece: Convex, convex: Convex, direction: number[], length: number, stopsInside: boolean): number {
  const touch = TOUCH * convex.thickness + 1e-10;
  let travel = 0;
  for (let round = 0; round < MOST_ADVANCES; round++) {
    vec3.scaleAndAdd(moved.position, start.position, direction, travel);
    vec3.copy(earlierNormal, gap.normal);
    if (!findGap(piece, convex, moved, gap)) return round === 0 ? Number.NaN : travel;
    // Between sharp shapes that all but touch, the direction of the gap is mostly rounding.
    if (round > 0 && gap.distance <= touch && piece.ball + convex.ball === 0) vec3.copy(gap.normal, earlierNormal);
    const closing = -vec3.dot(direction, gap.normal);
    if (gap.distance <= touch) return round > 0 || stopsInside || closing > 0 ? travel : Infinity;
    travel += (gap.distance - touch / 2) / closing;
    if (!(closing > 0 && travel <= length)) return Infinity;
  }
  return travel;
}

export class LargeColliders {
  readonly #space: Space;
  readonly #canBuild: (hull: AnyShape) => boolean;
  readonly #surveys = new WeakMap<BodyState, Survey>();

  /** @param canBuild Whether Rapier takes a hull. If not, the collider is the box around it. */
  constructor(space: Space, canBuild: (hull: AnyShape) => boolean) {
    this.#space = space;
    this.#canBuild = canBuild;
  }

  /** A collider's place among those of its body. */
  indexOf(state: BodyState, handle: number): number {
    return this.#survey(state).parts.get(handle)?.index as number;
  }

  /** A collider's pieces, if it is too large for Rapier to ask about with this shape. */
  find(state: BodyState, handle: number, placed: Placed): Pieces | null {
    const radius = leastRadius(placed);
    if (2 * state.reach <= LARGEST_FACET * radius) return null;
    const part = this.#survey(state).parts.get(handle);
    if (!part || radius >= (part.least ?? Infinity)) return null;
    if (part.pieces) return part.pieces;
    const space = this.#space;
    let { shape } = scalePart(space, state.geometry.parts[part.index], state.scale);
    const isSolid = space.shapes.convexTypes.includes(shape.type);
    // Tiles are asked one by one, and none is large.
    if (shape.type === 'tiles') part.least = 0;
    part.least ??= isSolid ? space.shapes.reachOf(shape) / LARGEST_SOLID : measureFacets(shape) / LARGEST_FACET;
    if (radius >= part.least) return null;
    if (isHull(shape) && !this.#canBuild(shape)) shape = space.shapes.boxAround(shape.points).shape;
    part.pieces = isSolid ? keepWhole(shape, space.dimensions) : splitSurface(shape);
    return part.pieces;
  }

  /** Like {@link find}, for a ray. Rapier meets boxes, balls and triangles by formula, and only the rest by a sweep. */
  findForRay(state: BodyState, handle: number): Pieces | null {
    const reach = RAY_RADIUS * this.#space.unit;
    if (state.reach <= LARGEST_SOLID * reach) return null;
    const { type } = state.geometry.parts[this.indexOf(state, handle)].shape;
    return SWEPT_BY_RAYS.includes(type) ? this.find(state, handle, { sizes: POINT, pose: start, reach }) : null;
  }

  /** Like {@link search}, for a ray. */
  castRay(
    pieces: Pieces,
    pose: Pose,
    origin: Float64Array,
    direction: Float64Array,
    length: number,
  ): Gap | null | undefined {
    const from = new Pose();
    from.position.set(origin);
    return this.search(pieces, pose, { sizes: POINT, pose: from, reach: 0 }, direction, length, true);
  }

  /**
   * Finds where a shape first meets pieces that are at a pose, or with no direction their nearest point within `length`.
   * The result is in world space. Null is a miss; undefined means that the shape is too deep in them to tell.
   */
  search(
    pieces: Pieces,
    pose: Pose,
    placed: Placed,
    worldDirection: Float64Array | null,
    length: number,
    stopsInside = false,
  ): Gap | null | undefined {
    const convex = toConvex(placed.sizes, this.#space.dimensions);
    quat.conjugate(inverse, quat.normalize(pose.rotation, pose.rotation));
    pointToLocal(start.position, pose, placed.pose.position);
    quat.multiply(moved.rotation, inverse, placed.pose.rotation);
    vec3.copy(moved.position, start.position);
    const direction = vec3.transformQuat([], worldDirection ?? NO_DIRECTION, inverse) as number[];
    const path = { origin: start.position, direction, length, radius: placed.reach + (worldDirection ? 0 : length) };
    let nearest = null as Gap | null;
    let isDeep = false;
    pieces(path, (piece) => {
      let distance = Number.NaN;
      if (worldDirection) distance = sweepPiece(piece, convex, direction, path.length, stopsInside);
      else if (findGap(piece, convex, moved, gap)) distance = gap.distance;
      isDeep ||= Number.isNaN(distance);
      if (!(nearest ? distance < nearest.distance : distance <= length)) return;
      nearest = { distance, point: [...gap.point], normal: [...gap.normal] };
      if (worldDirection) path.length = distance;
    });
    if (isDeep) return undefined;
    if (nearest === null) return null;
    pointToWorld(nearest.point, pose, nearest.point);
    vec3.transformQuat(nearest.normal, nearest.normal, pose.rotation);
    return nearest;
  }

  #survey(state: BodyState): Survey {
    const { geometry, colliders, scale } = state;
    let survey = this.#surveys.get(state);
    if (survey?.geometry !== geometry || survey.colliders !== colliders || !vec3.exactEquals(survey.scale, scale)) {
      const parts = new Map(colliders.map((handle, index) => [handle, { index }]));
      survey = { geometry, colliders, scale: [...scale], parts };
      this.#surveys.set(state, survey);
    }
    return survey;
  }
}
