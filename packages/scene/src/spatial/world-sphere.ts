export const SPHERE_LENGTH = 4;

/** From here on, a square soon overflows a float32. What has such a number is not drawn. */
export const ABSURD_SIZE = 1e18;

/** Covers the rounding of a sphere to float32. */
const RADIUS_MARGIN = 1.00001;

/** Writes at `spheres[to]` a sphere that holds `local` as placed by the 3x4 matrix at `world[at]`. */
export function placeSphere(
  spheres: Float32Array,
  to: number,
  local: Float64Array,
  world: Float32Array,
  at: number,
): void {
  // Named axis first: `yx` is the x coordinate of the Y axis.
  const xx = world[at];
  const yx = world[at + 1];
  const zx = world[at + 2];
  const xy = world[at + 4];
  const yy = world[at + 5];
  const zy = world[at + 6];
  const xz = world[at + 8];
  const yz = world[at + 9];
  const zz = world[at + 10];
  spheres[to] = xx * local[0] + yx * local[1] + zx * local[2] + world[at + 3];
  spheres[to + 1] = xy * local[0] + yy * local[1] + zy * local[2] + world[at + 7];
  spheres[to + 2] = xz * local[0] + yz * local[1] + zz * local[2] + world[at + 11];

  // The longest axis is the greatest stretch only while the axes are square. A turned child of a stretched parent is
  // sheared, and Gershgorin's bound then adds how far they lean on each other.
  const xSquared = xx * xx + xy * xy + xz * xz;
  const ySquared = yx * yx + yy * yy + yz * yz;
  const zSquared = zx * zx + zy * zy + zz * zz;
  const longestSquared = Math.max(xSquared, ySquared, zSquared);
  const lean =
    Math.abs(xx * yx + xy * yy + xz * yz) +
    Math.abs(xx * zx + xy * zy + xz * zz) +
    Math.abs(yx * zx + yy * zy + yz * zz);
  spheres[to + 3] = local[3] * Math.sqrt(longestSquared + lean) * RADIUS_MARGIN;
}

/** Grows a sphere by what rounding to float32 may have moved its centre, for tests that are made in float64. */
export function coverRounding(spheres: Float32Array, at: number): void {
  const reach = Math.abs(spheres[at]) + Math.abs(spheres[at + 1]) + Math.abs(spheres[at + 2]) + spheres[at + 3];
  spheres[at + 3] += reach * (RADIUS_MARGIN - 1);
}
