// The GPU has positions in float32. For a camera far from the origin, they are counted from a point near it.
import type { Camera } from '@tickwork/scene';
import { PRECISE_REACH } from '@tickwork/scene/internal';

/** In near planes, and in an orthographic view's heights: within so many, rounding stays well under a pixel. */
const PERSPECTIVE_REACH = 32_768;
const ORTHOGRAPHIC_REACH = 1024;

const ORIGIN = /* @__PURE__ */ new Float64Array(3);

/** Whether positions that are counted from `anchor` are precise enough for a camera with this eye matrix. */
export function suitsAnchor({ projectionMatrix }: Camera, eye: Float64Array, anchor: Float64Array): boolean {
  const isOrthographic = projectionMatrix[11] === 0;
  const near = projectionMatrix[14] / projectionMatrix[10];
  const reach = isOrthographic ? (2 * ORTHOGRAPHIC_REACH) / Math.abs(projectionMatrix[5]) : near * PERSPECTIVE_REACH;
  for (let axis = 0; axis < 3; axis++) {
    const distance = Math.abs(eye[12 + axis] - anchor[axis]);
    if (distance > PRECISE_REACH && distance > reach) return false;
  }
  return true;
}

/** The origin if that will do, which costs nothing, and otherwise a round point near the eye. */
export function chooseAnchor(camera: Camera, eye: Float64Array): Float64Array {
  return suitsAnchor(camera, eye, ORIGIN) ? ORIGIN : eye.slice(12, 15).map((value) => Math.round(value / 256) * 256);
}
