/** Which bodies a query sees. */
export interface QueryFilterFor<Body> {
  /** The groups to look in. Default all. */
  mask?: number;
  /** A body to pass over, such as the one that is looking. */
  exclude?: Body | null;
  /** Whether sensors count. Default false. */
  sensors?: boolean;
  /** Says whether a body counts. It is asked outside the solver, so it may do anything. */
  filter?: (body: Body) => boolean;
}

/** The options of a ray cast. */
export interface RayOptionsFor<Body> extends QueryFilterFor<Body> {
  /** Default: no limit. */
  maxDistance?: number;
}

/** The options of an overlap with a shape. */
export interface OverlapOptionsFor<Body, Rotation> extends QueryFilterFor<Body> {
  /** How the shape is turned: a quaternion in 3D, an angle in 2D. */
  rotation?: Rotation;
}

/** What a cast found, in any dimension. */
export abstract class HitBase<Body> {
  /** The body that was hit; null before the first cast and after a miss. */
  body: Body | null = null;
  /** How far the ray or shape went. It is 0 if it began inside the body. */
  distance = 0;
  /** Where it touched, in world space. */
  readonly point: Float64Array;
  /** The direction out of the body at that point. */
  readonly normal: Float64Array;

  /** @internal */
  constructor(dimensions: number) {
    this.point = new Float64Array(dimensions);
    this.normal = new Float64Array(dimensions);
  }
}
