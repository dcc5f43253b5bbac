/** The clocks of one frame, in seconds. The scheduler rewrites one record in place: see {@link copyTimeState}. */
export interface TimeState {
  /** The number of this frame: 1 in the first, 0 before it. */
  frame: number;
  /** The sum of all `elapsed`, whatever the time scale, and paused or not. */
  realTime: number;
  /** This frame's `elapsed`. */
  unscaledDeltaTime: number;
  /** The sum of all `deltaTime`. */
  renderTime: number;
  /** This frame's `elapsed` times the time scale; 0 while paused. */
  deltaTime: number;
  /** The length of a fixed step. */
  fixedDeltaTime: number;
  /** `simulationStep` times `fixedDeltaTime`. */
  simulationTime: number;
  /** The number of fixed steps so far, the running one included. */
  simulationStep: number;
  /** The number of fixed steps in this frame so far, the running one included. */
  fixedSteps: number;
  /** The total of scaled time that was never simulated, because a frame had more than `maximumSubSteps` due. */
  droppedTime: number;
  /** How far this frame lies between the last fixed step and the next, in [0, 1). */
  interpolationAlpha: number;
  /** The scheduler's time scale when this frame began. */
  timeScale: number;
  /** Whether the scheduler was paused when this frame began. */
  paused: boolean;
}

/** Keeps a frame's values, in `out` or in a new record. */
export function copyTimeState(time: Readonly<TimeState>, out: Partial<TimeState> = {}): TimeState {
  return Object.assign(out, time);
}
