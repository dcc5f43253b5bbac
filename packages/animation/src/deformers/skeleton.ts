import { describe, requireInstance, TickworkError } from '@tickwork/core';
import { type DeformFrame, type PoseStore, type ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import { $page, $slot, WORLD_LENGTH } from '@tickwork/scene/internal';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $appendRows, $copyFor, $writeMatrix } from '../keys.js';
import { copyOnce, type NodeCopies } from './copy-once.js';
import { ROW_LENGTH } from './morph-table.js';

const MATRIX_LENGTH = 16;
const ROWS_PER_JOINT = 3;

const columns = /* @__PURE__ */ new Float64Array(MATRIX_LENGTH);
const worldRows = /* @__PURE__ */ new Float32Array(WORLD_LENGTH);

/**
 * The joints that move a skinned mesh. They are ordinary nodes, and the skeleton does not hold them. As in glTF, they
 * alone place the mesh, whose own transform is ignored. Meshes that share a skeleton share its work in each frame.
 */
export class Skeleton {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The nodes that a primitive's `joints` attribute counts through. */
  readonly joints: readonly SceneNode[];

  /** Three rows for each joint. Copies share it. */
  #inverseBinds: Float32Array;
  #frameId = -1;
  #firstRow = 0;

  /**
   * @param inverseBindMatrices A column-major 4x4 matrix for each joint, from the mesh's space to the joint's. By default
   * they are identities; {@link Skeleton.fromPose} works them out from a pose.
   */
  constructor(joints: readonly SceneNode[], inverseBindMatrices?: ArrayLike<number>) {
    requireInstance('new Skeleton', 'joints', joints, Array);
    for (const joint of joints) requireInstance('new Skeleton', 'joint', joint, SceneNode);
    this.joints = [...joints];
    this.#inverseBinds = readInverseBinds(joints.length, inverseBindMatrices);
  }

  /** Makes a skeleton that, with the joints where they are now, leaves a mesh as and where it is. */
  static fromPose(joints: readonly SceneNode[], mesh: SceneNode): Skeleton {
    requireInstance('Skeleton.fromPose', 'mesh', mesh, SceneNode);
    const matrices = new Skeleton(joints).joints.flatMap((joint) => {
      const matrix = joint.getWorldMatrix();
      if (mat4.invert(matrix, matrix)) return mat4.multiply(matrix, matrix, mesh.getWorldMatrix()) as number[];
      throw new TickworkError(
        'INVALID_SKELETON',
        `Skeleton.fromPose: ${describe(joint)} has a scale of 0. Bind it first.`,
      );
    });
    return new Skeleton(joints, matrices);
  }

  /** @internal Adds the joints' matrices to a frame, unless another mesh has. Returns their first row. */
  [$appendRows](mesh: SceneNode, frame: DeformFrame): number {
    if (frame.id === this.#frameId) return this.#firstRow;
    const { joints } = this;
    this.#frameId = frame.id;
    this.#firstRow = frame.rows.append(joints.length * ROWS_PER_JOINT);
    const { data } = frame.rows;
    const { world } = frame;
    const { [$page]: page } = mesh;
    for (let index = 0, at = this.#firstRow * ROW_LENGTH; index < joints.length; index++, at += WORLD_LENGTH) {
      const joint = joints[index];
      // A joint outside the mesh's scene has no drawn matrix there.
      if (joint[$page] !== page) this[$writeMatrix](data, at, index, null, frame.anchor);
      else multiplyRows(data, at, world, joint[$slot] * WORLD_LENGTH, this.#inverseBinds, index * WORLD_LENGTH);
    }
    return this.#firstRow;
  }

  /** @internal Writes the rows of a joint's matrix from the mesh's space to the world, without waiting for a frame. */
  [$writeMatrix](
    out: Float32Array,
    at: number,
    index: number,
    poses: PoseStore | null,
    anchor: ReadonlyNumberArray,
  ): void {
    writeWorldRows(worldRows, this.joints[index], poses, anchor);
    multiplyRows(out, at, worldRows, 0, this.#inverseBinds, index * WORLD_LENGTH);
  }

  /** @internal The skeleton of a cloned mesh. Joints that were not cloned with it are still the originals. */
  [$copyFor](copies: NodeCopies): Skeleton {
    return copyOnce<Skeleton>(copies, this, () => {
      if (!this.joints.some((joint) => copies.has(joint))) return this;
      const copy = new Skeleton(this.joints.map((joint) => copies.get(joint) ?? joint));
      copy.#inverseBinds = this.#inverseBinds;
      return copy;
    });
  }
}

/** Writes the three rows of a node's world matrix, as drawn with `poses` if given, with its position counted from `anchor`. */
export function writeWorldRows(
  out: Float32Array,
  node: SceneNode,
  poses: PoseStore | null,
  anchor: ReadonlyNumberArray,
): void {
  if (poses === null) node.getWorldMatrix(columns);
  else poses.getDrawnMatrix(node, columns);
  for (let axis = 0; axis < 3; axis++) columns[12 + axis] -= anchor[axis];
  for (let cell = 0; cell < WORLD_LENGTH; cell++) out[cell] = columns[columnMajorIndex(cell)];
}

function columnMajorIndex(cell: number): number {
  return (cell & 3) * 4 + (cell >> 2);
}

function readInverseBinds(jointCount: number, matrices: ArrayLike<number> | undefined): Float32Array {
  if (jointCount === 0) throw new TickworkError('INVALID_SKELETON', 'new Skeleton: got no joints. Pass at least one.');
  const rows = new Float32Array(jointCount * WORLD_LENGTH);
  for (let joint = 0; joint < jointCount; joint++) {
    for (let cell = 0; cell < WORLD_LENGTH; cell++) {
      const from = joint * MATRIX_LENGTH + columnMajorIndex(cell);
      rows[joint * WORLD_LENGTH + cell] = matrices === undefined ? Number(cell % 5 === 0) : matrices?.[from];
      if (Number.isFinite(rows[joint * WORLD_LENGTH + cell])) continue;
      throw new TickworkError(
        'INVALID_SKELETON',
        `new Skeleton: inverseBindMatrices[${from}] is ${matrices?.[from]}. Pass 16 finite numbers for each of the ${jointCount} joints.`,
      );
    }
  }
  return rows;
}

/** The product of two matrices, each kept as three rows. */
function multiplyRows(
  out: Float32Array,
  outAt: number,
  left: Float32Array,
  leftAt: number,
  right: Float32Array,
  rightAt: number,
): void {
  for (let row = 0; row < WORLD_LENGTH; row += ROW_LENGTH) {
    const x = left[leftAt + row];
    const y = left[leftAt + row + 1];
    const z = left[leftAt + row + 2];
    out[outAt + row] = x * right[rightAt] + y * right[rightAt + 4] + z * right[rightAt + 8];
    out[outAt + row + 1] = x * right[rightAt + 1] + y * right[rightAt + 5] + z * right[rightAt + 9];
    out[outAt + row + 2] = x * right[rightAt + 2] + y * right[rightAt + 6] + z * right[rightAt + 10];
    out[outAt + row + 3] =
      x * right[rightAt + 3] + y * right[rightAt + 7] + z * right[rightAt + 11] + left[leftAt + row + 3];
  }
}
