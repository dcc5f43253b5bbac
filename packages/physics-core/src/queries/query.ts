import { refuseArgument, requireInteger, requireOptions } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import { ALL_GROUPS } from '../bodies/body-settings.js';
import { BodyRecord, recordsByFacade } from '../bodies/records.js';
import { invalidCollider, readShape } from '../colliders/read-shape.js';
import type { AnyShape } from '../colliders/shape-rules.js';
import { Pose } from '../nodes/pose.js';
import { type Accept, Finding } from '../rapier/search-types.js';
import { LARGEST, requireNumber } from '../solver-numbers.js';
import { copyVector, readDirection } from '../space.js';
import type { WorldCore } from '../world/world-core.js';
import { FindingList } from './finding-list.js';
import type { HitBase, OverlapOptionsFor, QueryFilterFor, RayOptionsFor } from './query-types.js';

const FILTER_NAMES = ['mask', 'exclude', 'sensors', 'filter'];
/** When a filter has refused so many bodies, one search for all the rest is cheaper than one for each. */
const MOST_SEARCHES = 4;
const spareHits = /* @__PURE__ */ new WeakMap<object, HitBase<unknown>[]>();
const finding = /* @__PURE__ */ new Finding();

/** One query with checked arguments. A user's filter is asked only between searches. */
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
      refuseArgument(call, 'exclude', exclude, 'a body, such as world.getBody(node)');
    }
    if (filter !== undefined && typeof filter !== 'function') refuseArgument(call, 'filter', filter, 'a function');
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

  /** The nearest hit that passes the filter. */
  castFirst<Result extends HitBase<Body>>(out: Result): (Result & { body: Body }) | null {
    out.body = null;
    while ((this.#passed?.size ?? 0) < MOST_SEARCHES) {
      this.#cast();
      const { body } = finding;
      finding.body = null;
      if (body === null) return null;
      if (this.#take(body, finding, out)) return out;
      this.#passed ??= new Set();
      this.#passed.add(body);
    }
    const all = this.#findAll();
    for (const body of all.listBodies()) if (this.#take(body, all.read(body, finding), out)) return out;
    return null;
  }

  castAll<Hit extends HitBase<Body>>(out: Hit[]): Hit[] {
    const hits = spareHits.get(out) ?? [];
    spareHits.set(out, hits);
    let count = 0;
    const all = this.#findAll();
    for (const body of all.listBodies()) {
      hits[count] ??= this.#core.space.createHit();
      const hit = hits[count] as Hit;
      if (this.#take(body, all.read(body, finding), hit)) out[count++] = hit;
    }
    // Or hits that wait to be used again would hold bodies.
    for (let spare = count; hits[spare]?.body; spare++) hits[spare].body = null;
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

  #cast(all?: FindingList): void {
    const { queries } = this.#core.require(this.#call);
    const way = this.#direction;
    if (this.#shape) queries.shapeCast(this.#shape, this.#pose, way, this.#length, true, this.#accept, finding, all);
    else queries.raycast(this.#pose.position, way, this.#length, this.#accept, finding, all);
  }

  #findAll(): FindingList {
    const all = new FindingList();
    this.#cast(all);
    return all;
  }

  /** The filter comes last, since a query of its own would overwrite what was found. */
  #take<Hit extends HitBase<Body>>(body: BodyRecord, found: Finding, out: Hit): out is Hit & { body: Body } {
    out.distance = found.distance;
    copyVector(this.#core.space, out.point, found.point);
    copyVector(this.#core.space, out.normal, found.normal);
    if (!this.#passesFilter(body)) return false;
    out.body = body.facade as Body;
    return true;
  }

  /** The filter itself may remove the body, or one that has yet to be asked about. */
  #passesFilter(body: BodyRecord): boolean {
    const filter = this.#filter;
    return !filter || (body.isPresent && filter(body.facade as Body) && body.isPresent);
  }
}
