/** A vector, quaternion or column-major matrix that a call fills: a plain or typed array, as in gl-matrix. */
export interface NumberArray extends Iterable<number> {
  /** How many numbers it holds. */
  readonly length: number;
  [index: number]: number;
}

/** A vector, quaternion or column-major matrix that a call only reads. */
export interface ReadonlyNumberArray extends Iterable<number> {
  /** How many numbers it holds. */
  readonly length: number;
  readonly [index: number]: number;
}
