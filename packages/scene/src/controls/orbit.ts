import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Camera } from '../cameras/camera.js';
import type { OrbitSettings } from './orbit-settings.js';

const TURN = 2 * Math.PI;
const position = /* @__PURE__ */ new Float64Array(3);
const eye = /* @__PURE__ */ new Float64Array(16);

/** A camera's place on a sphere about a target, with +Y up. */
export class Orbit {
  readonly target: number[] = [0, 0, 0];
  // These start as doubles, so that V8 stores them unboxed.
  azimuth = Number.NaN;
  polar = Number.NaN;
  distance = Number.NaN;
  /** The camera's axes in world space, as of the last {@link aim}. */
  readonly right: Float64Array = new Float64Array(3);
  readonly up: Float64Array = new Float64Array(3);
  readonly back: Float64Array = new Float64Array(3);

  // The position is remembered as it reads back, so that rounding is never taken for a move by someone else.
  readonly #lastPosition = new Float64Array(3).fill(Number.NaN);
  readonly #lastTarget = new Float64Array(3);

  /** Takes on a position or a target that something else has set. Returns whether there was one. */
  follow(camera: Camera): boolean {
    const { target, back } = this;
    camera.getWorldPosition(position);
    let isAsLeft = true;
    for (let axis = 0; axis < 3; axis++) {
      isAsLeft &&= position[axis] === this.#lastPosition[axis] && target[axis] === this.#lastTarget[axis];
      back[axis] = position[axis] - target[axis];
    }
    if (isAsLeft) return false;
    if (!Number.isFinite(target[0] + target[1] + target[2])) {
      throw new RangeError(`OrbitControls: target is [${target}]. Pass three finite numbers.`);
    }
    camera.getEyeMatrix(eye, null);
    // A camera that is on its target backs away from it.
    if (vec3.squaredLength(back) === 0) vec3.set(back, eye[8], eye[9], eye[10]);
    const level = Math.sqrt(back[0] * back[0] + back[2] * back[2]);
    this.distance = Math.sqrt(level * level + back[1] * back[1]);
    this.polar = Math.atan2(level, back[1]);
    // Straight above or below, only the camera's own turn tells the azimuth.
    this.azimuth = level > this.distance * 1e-9 ? Math.atan2(back[0], back[2]) : Math.atan2(-eye[2], eye[0]);
    return true;
  }

  /** Brings the angles and the distance within their limits. */
  limit(limits: OrbitSettings): void {
    this.azimuth = Math.min(Math.max(this.azimuth, limits.minAzimuthAngle), limits.maxAzimuthAngle);
    this.polar = Math.min(Math.max(this.polar, limits.minPolarAngle), limits.maxPolarAngle);
    this.distance = Math.min(Math.max(this.distance, limits.minDistance), limits.maxDistance);
  }

  /** Adds whole turns to the azimuth to bring it nearest its limits, which may lie across the back of the target. */
  unwind({ minAzimuthAngle, maxAzimuthAngle }: OrbitSettings): void {
    const middle = (minAzimuthAngle + maxAzimuthAngle) / 2;
    const isOutside = this.azimuth < minAzimuthAngle || this.azimuth > maxAzimuthAngle;
    if (isOutside && Number.isFinite(middle)) this.azimuth += TURN * Math.round((middle - this.azimuth) / TURN);
  }

  /** Works out the axes from the angles, which unlike a fixed up has no trouble at the poles. */
  aim(): void {
    const { right, up, back } = this;
    const level = Math.sin(this.polar);
    right[0] = Math.cos(this.azimuth);
    right[2] = -Math.sin(this.azimuth);
    back[0] = -right[2] * level;
    back[1] = Math.cos(this.polar);
    back[2] = right[0] * level;
    vec3.cross(up, back, right);
  }

  /** Puts the camera at its place, looking at the target. */
  place(camera: Camera): void {
    const { target } = this;
    for (let axis = 0; axis < 3; axis++) position[axis] = target[axis] + this.back[axis] * this.distance;
    camera.setWorldPosition(position[0], position[1], position[2]);
    camera.lookAt(target[0], target[1], target[2], this.up);
    camera.getWorldPosition(this.#lastPosition);
    for (let axis = 0; axis < 3; axis++) this.#lastTarget[axis] = target[axis];
  }
}
