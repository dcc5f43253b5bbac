// Math.sin and Math.cos differ in their last bits between JavaScript engines, which would break replays. This uses only
// operations that IEEE 754 fixes exactly: it looks up the nearest of 256 steps of a turn, and adds the rest by a series.

const STEPS = 256;
const QUARTER = 64;
// One step as a sum. The first part has few enough bits for its product with a number of steps to be exact.
const STEP_HIGH = 0.02454369328916073;
const STEP_LOW = -6.829904687791004e-10;
const LARGEST_EXACT_ANGLE = 1e7;

const SINES = /* @__PURE__ */ tabulateSines();

/**
 * Replaces the angle at `values[at]` by its sine, and writes its cosine after it. The angle travels in an array because
 * V8 allocates for a double that is passed to a call.
 */
export function writeSineCosine(values: Float64Array, at: number): void {
  const angle = Math.abs(values[at]) > LARGEST_EXACT_ANGLE ? values[at] % (2 * Math.PI) : values[at];
  const steps = Math.floor(angle * (128 / Math.PI) + 0.5);
  const rest = angle - steps * STEP_HIGH - steps * STEP_LOW;
  // Within half a step, the next terms of both series are below rounding.
  const square = rest * rest;
  const restSine = rest - rest * square * (1 / 6 - square * (1 / 120));
  const restVersine = square * (1 / 2 - square * (1 / 24 - square * (1 / 720)));
  const sine = SINES[steps & (STEPS - 1)];
  const cosine = SINES[(steps + QUARTER) & (STEPS - 1)];
  values[at] = sine + (cosine * restSine - sine * restVersine);
  values[at + 1] = cosine - (sine * restSine + cosine * restVersine);
}

/** An eighth of a turn comes from Taylor's series, and the others by symmetry, so quarter turns are exact. */
function tabulateSines(): Float64Array {
  const sines = new Float64Array(STEPS);
  for (let step = 0; step <= QUARTER / 2; step++) {
    const angle = step * STEP_HIGH + step * STEP_LOW;
    let sine = 1;
    let cosine = 1;
    for (let power = 20; power > 0; power -= 2) {
      sine = 1 - (angle * angle * sine) / (power * (power + 1));
      cosine = 1 - (angle * angle * cosine) / (power * (power - 1));
    }
    sines[step] = sines[2 * QUARTER - step] = angle * sine;
    sines[QUARTER - step] = sines[QUARTER + step] = cosine;
  }
  for (let step = 1; step < 2 * QUARTER; step++) sines[STEPS - step] = -sines[step];
  return sines;
}
