import type { Frustum } from './frustum.js';

/** What decides whether a mesh is seen, and in how much detail. Its positions count from the anchor of the scene's rows. */
export interface Viewpoint {
  readonly frustum: Frustum;
  readonly layers: number;
  // The camera's, also in the viewpoint of a shadow, so that a mesh and its shadow have one shape.
  readonly origin: Float32Array;
  readonly projection: Float64Array;
}

/** A viewpoint from which blended meshes are sorted. */
export interface Eye extends Viewpoint {
  /** From world space to view space. */
  readonly viewMatrix: Float64Array;
}
