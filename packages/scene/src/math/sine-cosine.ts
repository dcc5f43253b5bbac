// Math.sin and Math.cos differ in their last bits between JavaScript engines, which would break replays. This uses only
// operations that IEEE 754 fixes exactly.

// Pi/2 as a sum. The first part has few enough bits for its product with a quadrant number to be exact.
const HALF_PI_HIGH = 1.5707963267341256;
const HALF_PI_LOW = 6.077100506506192e-11;
const LARGEST_EXACT_ANGLE = 1e6;

/**
 * Replaces the angle at `values[at]` by its sine, and writes its cosine after it. The angle travels in an array because
 * V8 allocates for a double that is passed to a call.
 */
export function writeSineCosine(values: Float64Array, at: number): void {
  const angle = Math.abs(values[at]) > LARGEST_EXACT_ANGLE ? values[at] % (2 * Math.PI) : values[at];
  const quadrant = Math.floor(angle * (2 / Math.PI) + 0.5);
  const rest = angle - quadrant * HALF_PI_HIGH - quadrant * HALF_PI_LOW;
  const square = rest * rest;

  // Taylor series by Horner's rule; within an eighth of a turn the next terms are below rounding.
  let sine = 1 / 6227020800 - square * (1 / 1307674368000);
  sine = 1 / 362880 - square * (1 / 39916800 - square * sine);
  sine = 1 / 120 - square * (1 / 5040 - square * sine);
  sine = rest - rest * square * (1 / 6 - square * sine);
  let cosine = 1 / 479001600 - square * (1 / 87178291200 - square * (1 / 20922789888000));
  cosine = 1 / 40320 - square * (1 / 3628800 - square * cosine);
  cosine = 1 / 24 - square * (1 / 720 - square * cosine);
  cosine = 1 - square * (1 / 2 - square * cosine);

  // Arithmetic instead of branches, which angles in all quadrants would make unpredictable.
  const isOdd = quadrant & 1;
  values[at + isOdd] = sine * (1 - ((quadrant + isOdd) & 2));
  values[at + 1 - isOdd] = cosine * (1 - (quadrant & 2));
}
