/** The time that an emitter is advancing over, and where it was meanwhile. Doubles in a record are passed unboxed. */
export class FrameSpan {
  /** On the emitter's own clock. */
  start = 0;
  end = 0;
  /** The 4x4 world matrix at the start and at the end; the identity in local space. */
  readonly from: Float64Array = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
  readonly to: Float64Array = this.from.slice();
  /** How far the emitter went in the world. */
  distance = 0;
  /** What particles inherit. */
  readonly velocity: Float64Array = new Float64Array(3);
}

/** Births at even intervals. */
export class BirthRun {
  count = 0;
  firstTime = 0;
  interval = 0;
}
