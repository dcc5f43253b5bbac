import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { Body } from './body.js';
import { createHull } from './colliders/scale.js';
import { type ConvexShape, invalidCollider, readShape, type SimpleShape } from './colliders/shapes.js';
import { isHull } from './rapier/convert.js';
import { type Accept, Finding } from './rapier/rapier-queries.js';
import { ALL_GROUPS } from './shared/body-settings.js';
import {
  LARGEST,
  readUnitVector,
  readVector,
  refuse,
  requireInteger,
  requireNumber,
  requireOptions,
} from './shared/checks.js';
import { Pose } from './shared/pose.js';
import type { BodyRecord } from './shared/records.js';
import type { WorldCore } from './shared/world-base.js';
import type { Simulation3D } from './simulation-3d.js';

/** Which bodies a query sees. */
export interface QueryFilter {
  /** The groups to look in. Default all. */
  mask?: number;
  /** A body to pass over, such as the one that is looking. */
  exclude?: Body | null;
  /** Whether sensors count. Default false. */
  sensors?: boolean;
  /** Says whether a body counts. It is asked outside the solver, so it may do anything. */
  filter?: (body: Body) => boolean;
}

/** The options of a ray cast. */
export interface RayOptions extends QueryFilter {
  /** Default: no limit. */
  maxDistance?: number;
}

/** The options of an overlap with a shape. */
export interface OverlapOptions extends QueryFilter {
  /** How the shape is turned, as a quaternion. */
  rotation?: ReadonlyNumberArray;
}

/** The options of a shape cast. */
export interface ShapeCastOptions extends RayOptions, OverlapOptions {}

/** What a cast found. Pass one back to a cast to have it filled again. */
export class QueryHit {
  /** The body that was hit; null before the first cast and after a miss. */
  body: Body | null = null;
  /** How far the ray or shape went. It is 0 if it began inside the body. */
  distance = 0;
  /** Where it touched, in world space. */
  readonly point: Float64Array = new Float64Array(3);
  /** The direction out of the body at that point. */
  readonly normal: Float64Array = new Float64Array(3);
}

/** A hit that has a body. */
export type Hit = QueryHit & { body: Body };

const FILTER_NAMES = ['mask', 'exclude', 'sensors', 'filter'];
const CONVEX_KINDS = ['box', 'sphere', 'capsule', 'cylinder', 'hull'];
const spareHits = /* @__PURE__ */ new WeakMap<Hit[], QueryHit[]>();
const finding = /* @__PURE__ */ new Finding();

/** One query with checked arguments. A user's filter is asked between searches, each of which leaves out more. */
export class Query {
  readonly #call: string;
  readonly #core: WorldCore<Simulation3D>;
  readonly #pose = new Pose();
  readonly #direction = new Float64Array(3);
  readonly #length: number;
  readonly #filter: QueryFilter['filter'];
  readonly #accept: Accept;
  #passed: Set<BodyRecord> | null = null;
  #shape: SimpleShape | null = null;

  /** @param optionNames The options that it takes besides those of a filter. */
  constructor(
    call: string,
    core: WorldCore<Simulation3D>,
    position: ReadonlyNumberArray,
    options: ShapeCastOptions,
    optionNames: string[],
  ) {
    requireOptions(call, options, [...FILTER_NAMES, ...optionNames]);
    const { mask = ALL_GROUPS, exclude, sensors, filter, maxDistance = LARGEST, rotation } = options;
    requireInteger(call, 'mask', mask, 0, ALL_GROUPS);
    if (filter !== undefined && typeof filter !== 'function') refuse(call, 'filter', filter, 'a function');
    readVector(call, 'the position', position, this.#pose.position);
    if (rotation) readUnitVector(call, 'rotation', rotation, this.#pose.rotation);
    this.#call = call;
    this.#core = core;
    this.#length = requireNumber(call, 'maxDistance', Math.min(maxDistance, LARGEST), 0);
    this.#filter = filter;
    this.#accept = (body) => {
      const { group, sensor } = body.state.settings;
      return (group & mask) !== 0 && (!!sensors || !sensor) && body.facade !== exclude && !this.#passed?.has(body);
    };
  }

  towards(direction: ReadonlyNumberArray): this {
    readUnitVector(this.#call, 'direction', direction, this.#direction);
    return this;
  }

  withShape(given: ConvexShape): this {
    const shape = readShape(this.#call, given, CONVEX_KINDS, []);
    this.#shape = shape.kind === 'hull' ? createHull(shape.points) : shape;
    if (shape.kind !== 'hull' || isHull(this.#core.require(this.#call).rapier, this.#shape)) return this;
    throw invalidCollider(this.#call, 'the points make no hull. Give them nearer to their origin.');
  }

  /** The nearest hit that has not been returned yet. */
  castNext(out: QueryHit): Hit | null {
    for (;;) {
      const { queries } = this.#core.require(this.#call);
      const hasHit = this.#shape
        ? queries.castShape(this.#shape, this.#pose, this.#direction, this.#length, true, this.#accept, finding)
        : queries.castRay(this.#pose.position, this.#direction, this.#length, this.#accept, finding);
      const { body } = finding;
      out.body = finding.body = null;
      if (!hasHit || body === null) return null;
      out.distance = finding.distance;
      out.point.set(finding.point);
      out.normal.set(finding.normal);
      this.#passed ??= new Set();
      this.#passed.add(body);
      if (!this.#passesFilter(body)) continue;
      out.body = body.facade as Body;
      return out as Hit;
    }
  }

  castAll(out: Hit[]): Hit[] {
    const hits = spareHits.get(out) ?? [];
    spareHits.set(out, hits);
    let count = 0;
    for (; ; count++) {
      hits[count] ??= new QueryHit();
      const hit = this.castNext(hits[count]);
      if (hit === null) break;
      out[count] = hit;
    }
    out.length = count;
    return out;
  }

  overlap(out: Body[]): Body[] {
    let count = 0;
    for (const body of this.#core.require(this.#call).queries.overlap(this.#shape, this.#pose, this.#accept)) {
      if (this.#passesFilter(body)) out[count++] = body.facade as Body;
    }
    out.length = count;
    return out;
  }

  /** The filter itself may remove the body, or one that has yet to be asked about. */
  #passesFilter(body: BodyRecord): boolean {
    const filter = this.#filter;
    return !filter || (body.isPresent && filter(body.facade as Body) && body.isPresent);
  }
}
