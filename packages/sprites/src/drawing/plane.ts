// A 2D node is a plane in space. These work on its matrices, for drawing and for picking alike.

/** Turns the X and Y axes of a matrix into view space to the right and up, and keeps their lengths. */
export function faceEye(toView: Float64Array): void {
  for (let axis = 0; axis < 2; axis++) {
    const at = axis * 4;
    const length = Math.sqrt(toView[at] ** 2 + toView[at + 1] ** 2 + toView[at + 2] ** 2);
    toView.fill(0, at, at + 3);
    toView[at + axis] = length;
  }
}

/** Replaces `point`, in clip space, by the point of the plane that is seen there. Returns whether that is before the eye. */
export function findSeenPoint(toClip: Float64Array, point: Float64Array): boolean {
  const clipX = point[0];
  const clipY = point[1];
  // The line of sight is where clip x = clipX * w and clip y = clipY * w: two equations in the plane's x and y.
  const a = toClip[0] - clipX * toClip[3];
  const b = toClip[4] - clipX * toClip[7];
  const c = toClip[12] - clipX * toClip[15];
  const d = toClip[1] - clipY * toClip[3];
  const e = toClip[5] - clipY * toClip[7];
  const f = toClip[13] - clipY * toClip[15];
  point[0] = (b * f - c * e) / (a * e - b * d);
  point[1] = (c * d - a * f) / (a * e - b * d);
  return toClip[3] * point[0] + toClip[7] * point[1] + toClip[15] > 0;
}
