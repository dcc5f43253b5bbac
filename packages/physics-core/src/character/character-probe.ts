import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { Pose } from '../nodes/pose.js';
import type { RapierQueries } from '../rapier/rapier-queries.js';
import { Finding } from '../rapier/search-types.js';
import { characterOf } from './character-base.js';

/** The share of the radius that sweeps leave out. So they never begin in touch, where a sweep's answer is unsure. */
const SKIN = 0.05;

/** A capsule, or in 2D a box. */
interface Outline {
  type: string;
  radius?: number;
  width: number;
  height: number;
}

/** Where across its width a character feels for one-way platforms, in radii. */
const FEET = [0, -0.95, 0.95];

/** One character's shape, as something to move about and feel the world with. It changes nothing in the solver. */
export class CharacterProbe {
  readonly pose: Pose = new Pose();
  /** The shape's centre. */
  readonly position: Float64Array = this.pose.position;
  /** What the last sweep or measurement found. */
  readonly hit: Finding = new Finding();
  /** A body that sweeps pass through. */
  ignored: BodyRecord | null = null;
  radius = 0.5;
  height = 0.5;
  /** How far the centre is above the body's origin. */
  offset = 0.5;
  skin = 0.5;

  readonly #queries: RapierQueries;
  readonly #up: number;
  readonly #down: Float64Array;
  readonly #core: Outline = { type: 'capsule', radius: 0.5, width: 0.5, height: 0.5 };
  readonly #halo: Outline = { ...this.#core };
  readonly #ray = new Finding();
  readonly #rayOrigin = new Float64Array(3);
  #body: BodyRecord | null = null;
  #oneWayMask = 0;

  constructor(queries: RapierQueries, up: number) {
    this.#queries = queries;
    this.#up = up;
    this.#down = Float64Array.of(0, -up, 0);
  }

  /** Takes the size and the groups of a character whose origin is at `origin`. */
  become(body: BodyRecord, origin: Float64Array): void {
    const [{ shape, matrix }] = body.state.geometry.parts;
    const { type, width, height, radius = width / 2 } = shape as Outline;
    const [scaleX, scaleY, scaleZ] = body.state.scale;
    this.#body = body;
    this.#oneWayMask = characterOf(body).oneWayMask;
    this.radius = Math.max(radius * Math.max(Math.abs(scaleX), Math.abs(scaleZ)), 1e-3);
    this.height = Math.max(height * Math.abs(scaleY), type === 'box' ? 2e-3 : 2 * this.radius);
    this.offset = matrix[13] * scaleY;
    this.skin = Math.min(this.radius, this.height / 2) * SKIN;
    this.#outline(this.#core, type, -this.skin);
    this.#outline(this.#halo, type, this.skin);
    vec3.set(this.position, origin[0], origin[1] + this.offset, origin[2]);
  }

  /**
   * Looks along a direction for the first thing within `length`. The hit's distance is that at which the whole shape
   * rests against it, and is negative if the shape is already a little too close.
   */
  sweep(direction: Float64Array, length: number): boolean {
    const { hit, skin } = this;
    if (!this.#queries.shapeCast(this.#core, this.pose, direction, length + 3 * skin, false, this.#meets, hit)) {
      return false;
    }
    const approach = -vec3.dot(direction, hit.normal);
    hit.distance -= skin / Math.max(approach, 0.05);
    return approach > 0 && hit.distance <= length;
  }

  /** @param lift How far above its feet a one-way platform may be and still be stood on. */
  sweepDown(length: number, lift = 0): boolean {
    const hasHit = this.sweep(this.#down, length);
    if (this.#oneWayMask === 0) return hasHit;
    return this.#findOneWayFloor(hasHit ? this.hit.distance : length, Math.max(lift, this.skin)) || hasHit;
  }

  isOneWay(other: BodyRecord): boolean {
    return (other.state.settings.group & this.#oneWayMask) !== 0;
  }

  /** The bodies that the shape touches, or nearly. */
  findNeighbours(): BodyRecord[] {
    return this.#queries.overlap(this.#halo, this.pose, this.#meets);
  }

  /** Finds a neighbour's nearest point. The hit's distance is the gap to the whole shape. */
  measure(neighbour: BodyRecord): boolean {
    if (!this.#queries.findNearest(neighbour, this.#core, this.pose, 2 * this.skin, this.hit)) return false;
    this.hit.distance -= this.skin;
    return true;
  }

  /** On an edge, a hit's normal points at the shape. This finds the face just beyond it; null if that is not level with it. */
  findFaceNormal(): Float64Array | null {
    const { point, normal } = this.hit;
    const { skin } = this;
    const inwards = skin / 2 / Math.max(Math.sqrt(normal[0] * normal[0] + normal[2] * normal[2]), 1e-6);
    vec3.set(
      this.#rayOrigin,
      point[0] - normal[0] * inwards,
      point[1] + skin * this.#up,
      point[2] - normal[2] * inwards,
    );
    const hasFace = this.#queries.raycast(this.#rayOrigin, this.#down, 2 * skin, this.#meets, this.#ray);
    return hasFace && this.#ray.distance > 0 ? this.#ray.normal : null;
  }

  /** Feels with rays, since a sweep would stop at a platform that the rest of the shape is passing through. */
  #findOneWayFloor(length: number, lift: number): boolean {
    const { hit, position } = this;
    const ray = this.#ray;
    let nearest = Number.POSITIVE_INFINITY;
    for (const foot of FEET) {
      vec3.set(this.#rayOrigin, position[0] + foot * this.radius, position[1] + (lift - this.height / 2) * this.#up, 0);
      const reach = Math.max(0, length + lift + this.skin / 50);
      if (!this.#queries.raycast(this.#rayOrigin, this.#down, reach, this.#meetsFromAbove, ray)) continue;
      if (ray.distance === 0 || ray.distance >= nearest) continue;
      nearest = ray.distance;
      hit.body = ray.body;
      hit.distance = nearest - lift;
      hit.point.set(ray.point);
      hit.normal.set(ray.normal);
    }
    return nearest !== Number.POSITIVE_INFINITY;
  }

  #outline(outline: Outline, type: string, margin: number): void {
    outline.type = type;
    outline.radius = type === 'box' ? undefined : this.radius + margin;
    outline.width = 2 * (this.radius + margin);
    outline.height = this.height + 2 * margin;
  }

  readonly #meets = (other: BodyRecord): boolean => !this.isOneWay(other) && this.#mayTouch(other);
  readonly #meetsFromAbove = (other: BodyRecord): boolean => this.isOneWay(other) && this.#mayTouch(other);

  #mayTouch(other: BodyRecord): boolean {
    const own = (this.#body as BodyRecord).state.settings;
    const { sensor, group, mask } = other.state.settings;
    return other !== this.#body && other !== this.ignored && !sensor && !!(group & own.mask) && !!(own.group & mask);
  }
}
