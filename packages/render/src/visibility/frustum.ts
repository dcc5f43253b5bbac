import type { ReadonlyNumberArray } from '@tickwork/scene';

const PLANE_COUNT = 6;

/** The part of world space that a view sees, as six planes that face inwards. */
export class Frustum {
  /** A unit normal and an offset for each of left, right, bottom, top, near and far. */
  readonly planes: Float64Array = new Float64Array(PLANE_COUNT * 4);

  /** @param clip From world space to clip space, with depth from 0 to 1 in either direction. */
  setFromMatrix(clip: ReadonlyNumberArray): void {
    const { planes } = this;
    for (let column = 0; column < 4; column++) {
      const w = clip[column * 4 + 3];
      planes[column] = w + clip[column * 4];
      planes[4 + column] = w - clip[column * 4];
      planes[8 + column] = w + clip[column * 4 + 1];
      planes[12 + column] = w - clip[column * 4 + 1];
      planes[16 + column] = w - clip[column * 4 + 2];
      planes[20 + column] = clip[column * 4 + 2];
    }
    for (let at = 0; at < planes.length; at += 4) {
      const length = Math.sqrt(planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2);
      // A far plane at infinity has no normal; as all zeros it passes everything.
      for (let index = at; index < at + 4; index++) planes[index] = length > 0 ? planes[index] / length : 0;
    }
  }
}

/** Whether the sphere at `spheres[at]` reaches inside all of a {@link Frustum}'s planes. */
export function touchesSphere(planes: Float64Array, spheres: Float32Array, at: number): boolean {
  const x = spheres[at];
  const y = spheres[at + 1];
  const z = spheres[at + 2];
  const outside = -spheres[at + 3];
  return (
    planes[0] * x + planes[1] * y + planes[2] * z + planes[3] >= outside &&
    planes[4] * x + planes[5] * y + planes[6] * z + planes[7] >= outside &&
    planes[8] * x + planes[9] * y + planes[10] * z + planes[11] >= outside &&
    planes[12] * x + planes[13] * y + planes[14] * z + planes[15] >= outside &&
    planes[16] * x + planes[17] * y + planes[18] * z + planes[19] >= outside &&
    planes[20] * x + planes[21] * y + planes[22] * z + planes[23] >= outside
  );
}
