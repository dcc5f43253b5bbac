import type { ReadonlyNumberArray } from '@tickwork/scene';
import { ALL_GROUPS } from '../bodies/body-settings.js';
import { BodyRecord, recordsByFacade } from '../bodies/records.js';
import { LARGEST, refuse, requireInteger, requireNumber, requireOptions } from '../checks.js';
import { invalidCollider, readShape } from '../colliders/read-shape.js';
import type { AnyShape } from '../colliders/shape-rules.js';
import { Pose } from '../nodes/pose.js';
import { type Accept, Finding } from '../rapier/rapier-queries.js';
import { copyVector, readDirection } from '../space.js';
import type { WorldCore } from '../world/world-core.js';
import type { HitBase, OverlapOptionsFor, QueryFilterFor, RayOptionsFor } from './query-types.js';

const FILTER_NAMES = ['mask', 'exclude', 'sensors', 'filter'];
const spareHits = /* @__PURE__ */ new WeakMap<object, HitBase<unknown>[]>();
const finding = /* @__PURE__ */ new Finding();

/** One query with checked arguments. A user's filter is asked between searches, each of which leaves out more. */
export class Query<Body> {
  readonly #call: string;
  readonly #core: WorldCore;
  readonly #pose = new Pose();
  readonly #direction = new Float64Array(3);
  readonly #length: number;
  readonly #filter: QueryFilterFor<Body>['filter'];
  readonly #accept: Accept;
  #passed: Set<BodyRecord> | null = null;
  #shape: AnyShape | null = null;

  /** @param optionNames The options that it takes besides those of a filter. */
  constructor(
    method: string,
    core: WorldCore,
    position: ReadonlyNumberArray,
    options: RayOptionsFor<Body> & OverlapOptionsFor<Body, unknown>,
    optionNames: string[],
  ) {
    const { space } = core;
    const call = `${space.worldName}.${method}`;
    requireOptions(call, options, [...FILTER_NAMES, ...optionNames]);
    const { mask = ALL_GROUPS, exclude, sensors, filter, maxDistance = LARGEST, rotation } = options;
    requireInteger(call, 'mask', mask, 0, ALL_GROUPS);
    if (exclude != null && !(recordsByFacade.get(exclude) instanceof BodyRecord)) {
      refuse(call, 'exclude', exclude, 'a body, such as world.getBody(node)');
    }
    if (filter !== undefined && typeof filter !== 'function') refuse(call, 'filter', filter, 'a function');
    this.#pose.position.set(space.readPoint(call, 'the position', position));
    if (rotation != null) this.#pose.rotation.set(space.readRotation(call, 'rotation', rotation));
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
    this.#direction.set(readDirection(this.#call, 'direction', direction, this.#core.space));
    return this;
  }

  withShape(given: AnyShape): this {
    const { shapes } = this.#core.space;
    const shape = readShape(this.#call, shapes, given, shapes.convexTypes, []);
    this.#shape = this.#core.require(this.#call).queries.prepare(shape);
    if (this.#shape !== null) return this;
    throw invalidCollider(this.#call, 'the points make no hull. Give them nearer to their origin.');
  }

  /** The nearest hit that has not been returned yet. */
  castNext<Result extends HitBase<Body>>(out: Result): (Result & { body: Body }) | null {
    for (;;) {
      const { queries, space } = this.#core.require(this.#call);
      const hasHit = this.#shape
        ? queries.shapeCast(this.#shape, this.#pose, this.#direction, this.#length, true, this.#accept, finding)
        : queries.raycast(this.#pose.position, this.#direction, this.#length, this.#accept, finding);
      const { body } = finding;
      out.body = finding.body = null;
      if (!hasHit || body === null) return null;
      out.distance = finding.distance;
      copyVector(space, out.point, finding.point);
      copyVector(space, out.normal, finding.normal);
      this.#passed ??= new Set();
      this.#passed.add(body);
      if (!this.#passesFilter(body)) continue;
      out.body = body.facade as Body;
      return out as Result & { body: Body };
    }
  }

  castAll<Hit extends HitBase<Body>>(out: Hit[]): Hit[] {
    const hits = spareHits.get(out) ?? [];
    spareHits.set(out, hits);
    let count = 0;
    for (; ; count++) {
      hits[count] ??= this.#core.space.createHit();
      const hit = this.castNext(hits[count] as Hit);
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
