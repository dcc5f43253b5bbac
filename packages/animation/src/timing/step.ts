/** Sums of frame times are off by rounding. Anything this close to its time has reached it, at every frame rate. */
export const TIME_TOLERANCE = 1e-9;

/** A stretch of time. It travels in an object because V8 allocates for a double argument. */
export class Step {
  seconds = 0;
}
