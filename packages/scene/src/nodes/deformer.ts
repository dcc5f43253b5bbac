import type { IDisposable } from '@tickwork/lifetime';
import type { FrameRows } from '../features/view-planner.js';
import type { ShaderSource } from '../materials/material-definition.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import type { PoseStore } from '../transforms/pose-store.js';
import type { Mesh } from './mesh.js';
import type { SceneNode } from './scene-node.js';

/** What a {@link Deformer} works with in a frame. */
export interface DeformFrame {
  /** Different in every frame of every renderer, so that meshes can share rows within one. */
  readonly id: number;
  /** The point of the world from which {@link world}, {@link sphere} and the shader's matrices count positions. */
  readonly anchor: ReadonlyNumberArray;
  /** The drawn world matrices of the mesh's scene: at `12 * node.slot`, three rows that each end in a coordinate. */
  readonly world: Float32Array;
  /** Where numbers for the shader go. */
  readonly rows: FrameRows;
  /** The centre and radius that the mesh is culled by. It starts as the undeformed mesh's. */
  readonly sphere: Float32Array;
}

/** Moves a mesh's vertices on the GPU, as skinning and morph targets do. Meshes with the same shader still batch. */
export interface Deformer extends IDisposable {
  /**
   * Declares `fn deform(model: Model) -> Model`, and may read `frameRows` and the primitive's `vertexTable`. The first
   * source has the hook `deform`. Deformers that are to batch return the very same array.
   */
  readonly shader: readonly ShaderSource[];
  /**
   * Called once in each frame in which the mesh is shown. Returns the row that the shader gets as `model.row`. The shader
   * finds all its rows by counting from that one: for velocity it runs again on a copy of the last frame's.
   */
  update(mesh: Mesh, frame: DeformFrame): number;
  /** Fills `out` with the centre and radius of a world sphere around the deformed mesh, without visiting its vertices. */
  computeWorldSphere(mesh: Mesh, poses: PoseStore | null, out: Float64Array): Float64Array;
  /** Every vertex's deformed world position, as drawn with `poses`, for bounds and picking. Valid until the next call. */
  computeWorldPositions(mesh: Mesh, poses: PoseStore | null): Float64Array;
  /** Makes the deformer of a cloned mesh. `copies` maps each node of the cloned subtree to its copy. */
  clone(copies: ReadonlyMap<SceneNode, SceneNode>): Deformer;
}
