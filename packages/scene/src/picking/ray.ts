import type { NumberArray } from '../math/types.js';
import type { Mesh } from '../nodes/mesh.js';
import type { PoseStore } from '../transforms/pose-store.js';

/** A line in world space that starts at a point. */
export interface Ray {
  /** Where it starts. */
  origin: NumberArray;
  /** The way it goes, of any length but 0. */
  direction: NumberArray;
  /** Hits at a lesser distance do not count. Default 0. */
  near?: number;
  /** Hits at a greater distance do not count. Default `Infinity`. */
  far?: number;
}

/** Makes a ray from the origin along -Z, for a call to fill. */
export function createRay(): Required<Ray> {
  return { origin: [0, 0, 0], direction: [0, 0, -1], near: 0, far: Infinity };
}

/** Where a ray meets a triangle. */
export interface RayHit {
  /** The mesh. The hit does not hold it. */
  node: Mesh;
  /** From the ray's origin, in world units. */
  distance: number;
  /** In world space. */
  point: number[];
  /** The triangle's own normal in world space, on the side that was hit. */
  normal: number[];
  /** False if the back of the triangle was hit. */
  frontFacing: boolean;
  /** Which of the drawn triangles it is, counted from the start of the draw range. */
  triangle: number;
  /** The numbers of the triangle's three vertices. */
  vertices: number[];
  /** The share of each of those vertices in the point, with which any attribute can be read there. */
  weights: number[];
  /** The texture coordinates; 0, 0 for a primitive that has none. */
  uv: number[];
}

/** What a ray can hit. By default it hits the triangles that are drawn, from the sides that they are seen from. */
export interface RaycastOptions {
  /** A mask: only meshes that share a layer with it are hit. Default: all. */
  layers?: number;
  /** Hits hidden meshes too, such as stand-ins for detailed ones. Default false. */
  includeHidden?: boolean;
  /** Hits the backs of single-sided materials too. Default false. */
  backFaces?: boolean;
  /** Default: those that the scene is drawn with. Pass null in a simulation, to hit nodes where they really are, and masks whole. */
  poses?: PoseStore | null;
  /** Asked about each mesh whose box the ray meets; false lets the ray pass. It must not edit the hierarchy. */
  filter?: (mesh: Mesh) => boolean;
}
