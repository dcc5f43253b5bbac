import { describe, requireInstance, requireOptions, TickworkError } from '@tickwork/core';
import { Disposable } from '@tickwork/lifetime';
import {
  type Deformer,
  type DeformFrame,
  Mesh,
  type PoseStore,
  type Primitive,
  requireAlive,
  type SceneNode,
  type ShaderSource,
} from '@tickwork/scene';
import { $slot, WORLD_LENGTH, withLength } from '@tickwork/scene/internal';
import { $appendRows, $copyFor, $writeMatrix } from '../keys.js';
import { copyOnce } from './copy-once.js';
import { copyPositions, morphPositions, placePositions, skinPositions } from './deformed-positions.js';
import { beginSphere, finishSphere, growByMorphs, includeBounds, includeBox } from './deformed-sphere.js';
import {
  FIRST_ROW,
  FIRST_VERTEX,
  MOVED_VERTICES,
  morphTableOf,
  ROW_LENGTH,
  TARGET_COUNT,
  targetAt,
} from './morph-table.js';
import { MorphWeights } from './morph-weights.js';
import morphCode from './shaders/morph.wgsl';
import skinCode from './shaders/skin.wgsl';
import { Skeleton, writeWorldRows } from './skeleton.js';
import { BOX_LENGTH, type SkinReach, skinReachOf } from './skin-reach.js';

/** What deforms a mesh: either or both. */
export interface MeshDeformerOptions {
  /** Moves the vertices by the primitive's `joints` and `weights`. */
  skeleton?: Skeleton | null;
  /** Weighs the targets in the primitive's `vertexTable`, which `createMorphTable` makes. They apply before the skin. */
  morphWeights?: MorphWeights | null;
}

const SKIN: ShaderSource = { name: 'skin.wgsl', code: skinCode };
const MORPH: ShaderSource = { name: 'morph.wgsl', code: morphCode };

function composeShader(result: string, sources: ShaderSource[]): readonly ShaderSource[] {
  return [
    { name: 'deform.wgsl', hook: 'deform', code: `fn deform(model: Model) -> Model { return ${result}; }` },
    ...sources,
  ];
}

const SKIN_SHADER = /* @__PURE__ */ composeShader('applySkin(model, model.row)', [SKIN]);
const MORPH_SHADER = /* @__PURE__ */ composeShader('applyMorphs(model)', [MORPH]);
const MORPH_AND_SKIN_SHADER = /* @__PURE__ */ composeShader(
  'applySkin(applyMorphs(model), u32(f32(model.row) + frameRows[model.row].y))',
  [MORPH, SKIN],
);

let sharedMatrices = /* @__PURE__ */ new Float32Array(WORLD_LENGTH);
/** Those matrices count positions from here, which is near the mesh, so that float32 holds them anywhere in the world. */
const anchor = /* @__PURE__ */ new Float64Array(3);

/** Skinning and morph targets on the GPU. {@link deformMesh} makes one. */
export class MeshDeformer extends Disposable implements Deformer {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The joints, if the mesh is skinned. */
  readonly skeleton: Skeleton | null;
  /** The weights, if the mesh has morph targets. */
  readonly morphWeights: MorphWeights | null;
  /** The code for the renderer. */
  readonly shader: readonly ShaderSource[];

  /** That of the primitive that it last saw. */
  #reach: SkinReach | null = null;

  /** @internal */
  constructor(skeleton: Skeleton | null, morphWeights: MorphWeights | null) {
    super();
    this.skeleton = skeleton;
    this.morphWeights = morphWeights;
    this.shader = morphWeights === null ? SKIN_SHADER : skeleton === null ? MORPH_SHADER : MORPH_AND_SKIN_SHADER;
  }

  /** Gives a renderer the joint matrices, the weights, and the sphere around the deformed mesh. */
  update(mesh: Mesh, frame: DeformFrame): number {
    const { skeleton, morphWeights } = this;
    const morphRow = morphWeights === null ? -1 : appendMorphRows(frame, mesh.primitive, morphWeights);
    if (skeleton === null) {
      this.#writeSphere(frame.sphere, mesh, frame.world, mesh[$slot] * WORLD_LENGTH);
      return morphRow;
    }
    const jointRow = skeleton[$appendRows](mesh, frame);
    this.#writeSphere(frame.sphere, mesh, frame.rows.data, jointRow * ROW_LENGTH);
    if (morphWeights === null) return jointRow;
    frame.rows.data[morphRow * ROW_LENGTH + 1] = jointRow - morphRow;
    return morphRow;
  }

  /** Writes the centre and radius of a world sphere around the deformed mesh. It costs a few joints, and no vertex. */
  computeWorldSphere(mesh: Mesh, poses: PoseStore | null, out: Float64Array): Float64Array {
    this.#writeSphere(out.fill(0), mesh, this.#computeMatrices(mesh, poses), 0);
    for (let axis = 0; axis < 3; axis++) out[axis] += anchor[axis];
    return out;
  }

  /** Every vertex's deformed position in the world, as drawn with `poses` if given. Valid until the next call of any. */
  computeWorldPositions(mesh: Mesh, poses: PoseStore | null = null): Float64Array {
    const { skeleton, morphWeights } = this;
    const { primitive } = mesh;
    const positions = copyPositions(primitive);
    if (morphWeights !== null) morphPositions(positions, requireTable(primitive, morphWeights), morphWeights.values);
    if (skeleton === null) placePositions(positions, this.#computeMatrices(mesh, poses));
    else skinPositions(positions, primitive, this.#computeMatrices(mesh, poses));
    for (let at = 0; at < positions.length; at++) positions[at] += anchor[at % 3];
    return positions;
  }

  /** Makes the deformer of a cloned mesh, with the cloned joints and weights of its own. */
  clone(copies: ReadonlyMap<SceneNode, SceneNode>): MeshDeformer {
    return copyOnce<MeshDeformer>(copies, this, () => {
      const { skeleton, morphWeights } = this;
      const weights = morphWeights && copyOnce(copies, morphWeights, () => morphWeights.clone());
      return new MeshDeformer(skeleton?.[$copyFor](copies) ?? null, weights);
    });
  }

  /** The matrices of the joints that the mesh uses, or without a skeleton its own. Valid until the next call. */
  #computeMatrices(mesh: Mesh, poses: PoseStore | null): Float32Array {
    const { skeleton } = this;
    (skeleton?.joints[0] ?? mesh).getWorldPosition(anchor);
    if (skeleton === null) {
      writeWorldRows(sharedMatrices, mesh, poses, anchor);
      return sharedMatrices;
    }
    sharedMatrices = withLength(sharedMatrices, skeleton.joints.length * WORLD_LENGTH);
    const { joints } = this.#reachOf(mesh.primitive, skeleton);
    for (let index = 0; index < joints.length; index++) {
      skeleton[$writeMatrix](sharedMatrices, joints[index] * WORLD_LENGTH, joints[index], poses, anchor);
    }
    return sharedMatrices;
  }

  /** From `matricesAt` on lie the joints' matrices, or without a skeleton the mesh's own. */
  #writeSphere(sphere: Float32Array | Float64Array, mesh: Mesh, matrices: Float32Array, matricesAt: number): void {
    const { skeleton, morphWeights } = this;
    const { primitive } = mesh;
    beginSphere(mesh.material);
    if (morphWeights !== null) growByMorphs(requireTable(primitive, morphWeights), morphWeights.values);
    if (skeleton === null) {
      includeBounds(primitive.bounds, matrices, matricesAt);
    } else {
      const { joints, boxes } = this.#reachOf(primitive, skeleton);
      for (let index = 0; index < joints.length; index++) {
        includeBox(boxes, index * BOX_LENGTH, matrices, matricesAt + joints[index] * WORLD_LENGTH);
      }
    }
    finishSphere(sphere);
  }

  #reachOf(primitive: Primitive, skeleton: Skeleton): SkinReach {
    if (this.#reach?.primitive !== primitive) this.#reach = skinReachOf(primitive);
    return this.#reach.refresh(skeleton.joints.length);
  }
}

/** Skins a mesh, morphs it, or both. It checks that the mesh's primitive fits, and sets `mesh.deformer`. */
export function deformMesh(mesh: Mesh, options: MeshDeformerOptions): MeshDeformer {
  requireInstance('deformMesh', 'mesh', mesh, Mesh);
  requireAlive('deformMesh', mesh);
  const { skeleton = null, morphWeights = null } = requireOptions('deformMesh', options, ['skeleton', 'morphWeights']);
  if (skeleton === null && morphWeights === null) {
    throw new TickworkError('INVALID_ARGUMENT', 'deformMesh: got nothing. Pass a skeleton, morphWeights or both.');
  }
  if (skeleton !== null) {
    requireInstance('deformMesh', 'skeleton', skeleton, Skeleton);
    skinReachOf(mesh.primitive).refresh(skeleton.joints.length);
  }
  if (morphWeights !== null) {
    requireInstance('deformMesh', 'morphWeights', morphWeights, MorphWeights);
    requireTable(mesh.primitive, morphWeights);
  }
  const deformer = new MeshDeformer(skeleton, morphWeights);
  mesh.deformer = deformer;
  return deformer;
}

function requireTable(primitive: Primitive, weights: MorphWeights): Float32Array {
  const table = morphTableOf(primitive);
  if (table !== null && table[TARGET_COUNT] === weights.length) return table;
  throw new TickworkError(
    'INVALID_GEOMETRY',
    `deformMesh: ${describe(primitive)} has ${table?.[TARGET_COUNT] ?? 'no'} morph targets for ${weights.length} weights. Give it a vertexTable from createMorphTable(${primitive.vertexCount}, targets).`,
  );
}

/** Adds the rows that morph.wgsl reads, and returns the first row. */
function appendMorphRows(frame: DeformFrame, primitive: Primitive, weights: MorphWeights): number {
  const table = requireTable(primitive, weights);
  const { values } = weights;
  let count = 0;
  for (let target = 0; target < values.length; target++) if (values[target]) count++;
  const firstRow = frame.rows.append(1 + count);
  const { data } = frame.rows;
  let at = firstRow * ROW_LENGTH;
  data[at] = count;
  for (let target = 0; target < values.length; target++) {
    const weight = values[target];
    if (!weight) continue;
    const description = targetAt(target);
    at += ROW_LENGTH;
    data[at] = weight;
    data[at + 1] = table[description + FIRST_ROW];
    data[at + 2] = table[description + FIRST_VERTEX];
    data[at + 3] = table[description + MOVED_VERTICES];
  }
  return firstRow;
}
