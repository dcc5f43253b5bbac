import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Geometry } from '../colliders/fit.js';
import { Finding, type RapierQueries } from '../rapier/rapier-queries.js';
import { Pose } from '../shared/pose.js';
import type { BodyRecord } from '../shared/records.js';

/** The share of the radius that sweeps leave out. So they never begin in touch, where a sweep's answer is unsure. */
const SKIN = 0.05;

const DOWN = /* @__PURE__ */ Float64Array.of(0, -1, 0);

/** One character's capsule, as something to move about and feel the world with. It changes nothing in the solver. */
export class CapsuleProbe {
  readonly pose: Pose = new Pose();
  /** The capsule's centre. */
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
  readonly #core = { kind: 'capsule' as const, radius: 0.5, height: 0.5 };
  readonly #halo = { kind: 'capsule' as const, radius: 0.5, height: 0.5 };
  readonly #ray = new Finding();
  readonly #rayOrigin = new Float64Array(3);
  #body: BodyRecord | null = null;

  constructor(queries: RapierQueries) {
    this.#queries = queries;
  }

  /** Takes the size and the groups of a character whose origin is at `origin`. */
  become(body: BodyRecord, origin: Float64Array): void {
    const [{ shape, matrix }] = (body.state.geometry as Geometry).parts;
    const { radius, height } = shape as { radius: number; height: number };
    const [scaleX, scaleY, scaleZ] = body.state.scale;
    this.#body = body;
    this.radius = Math.max(radius * Math.max(Math.abs(scaleX), Math.abs(scaleZ)), 1e-3);
    this.height = Math.max(height * Math.abs(scaleY), 2 * this.radius);
    this.offset = matrix[13] * scaleY;
    this.skin = this.radius * SKIN;
    Object.assign(this.#core, { radius: this.radius - this.skin, height: this.height - 2 * this.skin });
    Object.assign(this.#halo, { radius: this.radius + this.skin, height: this.height + 2 * this.skin });
    vec3.set(this.position, origin[0], origin[1] + this.offset, origin[2]);
  }

  /**
   * Looks along a direction for the first thing within `length`. The hit's distance is that at which the whole capsule
   * rests against it, and is negative if the capsule is already a little too close.
   */
  sweep(direction: Float64Array, length: number): boolean {
    const { hit, skin } = this;
    if (!this.#queries.castShape(this.#core, this.pose, direction, length + 3 * skin, false, this.#meets, hit)) {
      return false;
    }
    const approach = -vec3.dot(direction, hit.normal);
    hit.distance -= skin / Math.max(approach, 0.05);
    return approach > 0 && hit.distance <= length;
  }

  sweepDown(length: number): boolean {
    return this.sweep(DOWN, length);
  }

  /** The bodies that the capsule touches, or nearly. */
  findNeighbours(): BodyRecord[] {
    return this.#queries.overlap(this.#halo, this.pose, this.#meets);
  }

  /** Finds a neighbour's nearest point. The hit's distance is the gap to the whole capsule. */
  measure(neighbour: BodyRecord): boolean {
    if (!this.#queries.findNearest(neighbour, this.#core, this.pose, 2 * this.skin, this.hit)) return false;
    this.hit.distance -= this.skin;
    return true;
  }

  /** On an edge, a hit's normal points at the capsule. This finds the face just beyond it; null if that is not level with it. */
  findFaceNormal(): Float64Array | null {
    const { point, normal } = this.hit;
    const { skin } = this;
    const inwards = skin / 2 / Math.max(Math.sqrt(normal[0] * normal[0] + normal[2] * normal[2]), 1e-6);
    vec3.set(this.#rayOrigin, point[0] - normal[0] * inwards, point[1] + skin, point[2] - normal[2] * inwards);
    const hasFace = this.#queries.castRay(this.#rayOrigin, DOWN, 2 * skin, this.#meets, this.#ray);
    return hasFace && this.#ray.distance > 0 ? this.#ray.normal : null;
  }

  readonly #meets = (other: BodyRecord): boolean => {
    const own = (this.#body as BodyRecord).state.settings;
    const { sensor, group, mask } = other.state.settings;
    return other !== this.#body && other !== this.ignored && !sensor && !!(group & own.mask) && !!(own.group & mask);
  };
}
