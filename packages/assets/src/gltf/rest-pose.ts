// Bakes default morph weights and the skeleton's rest pose into vertices, on the CPU.
import * as mat4 from 'gl-matrix/esm/mat4.js';
import type { GltfAttribute } from './geometry.js';
import type { Hierarchy } from './hierarchy.js';
import type { JsonValue } from './json-value.js';
import type { ModelReader } from './model-reader.js';

/** How one node deforms its mesh. */
export interface RestPose {
  /** Equal for nodes that deform a mesh alike. */
  readonly key: string;
  /** The morph targets that have a weight. */
  readonly morphs: readonly { target: number; weight: number }[];
  /** Sixteen numbers a joint, from the mesh's bind space to the node's space. */
  readonly joints?: Float64Array;
  /** Whether the node has no space of its own, being scaled to nothing, so that `joints` lead to the scene's. */
  readonly isInSceneSpace?: boolean;
}

// What each is reckoned to cost, so that many nodes times many joints or weights cannot run for ever.
const BYTES_PER_MORPH = 64;
const BYTES_PER_JOINT = 512;

type Deformation = (values: Float32Array, components: number) => void;

export function readRestPose(reader: ModelReader, hierarchy: Hierarchy, node: JsonValue, mesh: JsonValue): RestPose {
  const weights = (node.get('weights').exists ? node : mesh).get('weights');
  reader.spend(weights.length * BYTES_PER_MORPH, weights);
  const morphs = weights
    .items()
    .map((item) => ({ target: item.index, weight: item.number() }))
    .filter(({ weight }) => weight !== 0);
  if (!node.get('skin').exists) return { key: morphs.length > 0 ? weights.pointer : '', morphs };

  const skin = node.get('skin').follow('skins');
  const jointList = skin.get('joints');
  if (jointList.length === 0) jointList.expected('at least one joint');
  const reference = skin.get('inverseBindMatrices');
  const inverseBinds = reference.exists
    ? reader.accessors.toFloats(reader.accessors.read(reference, ['MAT4']), reference)
    : undefined;
  if (inverseBinds && inverseBinds.length < jointList.length * 16) {
    reference.fail(`it has ${inverseBinds.length / 16} matrices for ${jointList.length} joints.`);
  }
  // Joints alone place a skinned mesh, so the node's own transform is taken back out.
  const toNode = mat4.invert(new Float64Array(16), hierarchy.worldMatrix(node.index));
  reader.spend(jointList.length * BYTES_PER_JOINT, jointList);
  const joints = new Float64Array(jointList.length * 16);
  for (const joint of jointList.items()) {
    const at = joint.index * 16;
    const matrix = joints.subarray(at, at + 16);
    matrix.set(hierarchy.worldMatrix(joint.follow('nodes').index));
    if (inverseBinds) mat4.multiply(matrix, matrix, inverseBinds.subarray(at, at + 16));
    if (toNode) mat4.multiply(matrix, toNode, matrix);
  }
  return { key: node.pointer, morphs, joints, isInSceneSpace: !toNode };
}

export function isSkinned(pose: RestPose, primitive: JsonValue): boolean {
  return pose.joints !== undefined && primitive.get('attributes').get('JOINTS_0').exists;
}

/** What `pose` does to one attribute of a primitive; null if nothing. */
export function deformationOf(
  reader: ModelReader,
  pose: RestPose,
  primitive: JsonValue,
  name: GltfAttribute,
  semantic: string,
): Deformation | null {
  const isSpatial = name === 'position' || name === 'normal' || name === 'tangent';
  const joints = isSpatial && isSkinned(pose, primitive) ? pose.joints : undefined;
  reader.spend(pose.morphs.length * BYTES_PER_MORPH, primitive);
  const morphs = pose.morphs
    .map(({ target, weight }) => ({ reference: primitive.get('targets').at(target).get(semantic), weight }))
    .filter(({ reference }) => reference.exists);
  if (!joints && morphs.length === 0) return null;
  return (values, components) => {
    for (const { reference, weight } of morphs) morph(reader, values, components, reference, weight);
    if (joints) skin(reader, values, name, primitive.get('attributes'), joints);
    if (name === 'normal' || name === 'tangent') normalize(values, components);
  };
}

function requireCount(reference: JsonValue, vertexCount: number): void {
  const count = reference.follow('accessors').get('count').integer();
  if (count !== vertexCount) reference.fail(`it has ${count} elements, but the primitive has ${vertexCount} vertices.`);
}

function morph(reader: ModelReader, values: Float32Array, stride: number, reference: JsonValue, weight: number): void {
  requireCount(reference, values.length / stride);
  // A tangent's displacement has no handedness.
  const accessor = reader.accessors.read(reference, stride === 4 ? ['VEC3', 'VEC4'] : [`VEC${stride}`]);
  const displacements = reader.accessors.toFloats(accessor, reference);
  const { count, components } = accessor;
  for (let vertex = 0; vertex < count; vertex++) {
    for (let axis = 0; axis < components; axis++) {
      values[vertex * stride + axis] += weight * displacements[vertex * components + axis];
    }
  }
}

function skin(
  reader: ModelReader,
  values: Float32Array,
  name: GltfAttribute,
  attributes: JsonValue,
  joints: Float64Array,
): void {
  const { accessors } = reader;
  const stride = name === 'tangent' ? 4 : 3;
  const vertexCount = values.length / stride;
  const sets: { place: JsonValue; indices: ArrayLike<number>; weights: Float32Array }[] = [];
  for (let set = 0; attributes.get(`JOINTS_${set}`).exists; set++) {
    const place = attributes.get(`JOINTS_${set}`);
    const weights = attributes.get(`WEIGHTS_${set}`);
    requireCount(place, vertexCount);
    requireCount(weights, vertexCount);
    sets.push({
      place,
      indices: accessors.pack(accessors.read(place, ['VEC4']), place),
      weights: accessors.toFloats(accessors.read(weights, ['VEC4']), weights),
    });
  }

  const matrix = new Float64Array(16);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    matrix.fill(0);
    for (const { place, indices, weights } of sets) {
      for (let influence = vertex * 4; influence < vertex * 4 + 4; influence++) {
        const weight = weights[influence];
        if (weight === 0) continue;
        const joint = indices[influence];
        if (joint >>> 0 !== joint || joint * 16 >= joints.length) {
          place.fail(`vertex ${vertex} uses joint ${joint}, but the skin has ${joints.length / 16} joints.`);
        }
        for (let cell = 0; cell < 15; cell++) matrix[cell] += weight * joints[joint * 16 + cell];
        matrix[15] += weight;
      }
    }
    // Exporters leave vertices unweighted; those follow the first joint.
    if (matrix[15] === 0) matrix.set(joints.subarray(0, 16));
    transformVertex(values, vertex * stride, name, matrix);
  }
}

/** The matrix's last cell is the sum of the weights, which need not be 1. */
function transformVertex(values: Float32Array, at: number, name: GltfAttribute, matrix: Float64Array): void {
  const x = values[at];
  const y = values[at + 1];
  const z = values[at + 2];
  let determinant = 0;
  for (let row = 0; row < 3; row++) {
    const turned = matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z;
    if (name === 'position') {
      values[at + row] = (turned + matrix[12 + row]) / matrix[15];
      continue;
    }
    // Normals go through the cofactors, which keep them upright under uneven scale.
    const next = (row + 1) % 3;
    const last = (row + 2) % 3;
    const fromX = matrix[4 + next] * matrix[8 + last] - matrix[4 + last] * matrix[8 + next];
    const fromY = matrix[8 + next] * matrix[last] - matrix[8 + last] * matrix[next];
    const fromZ = matrix[next] * matrix[4 + last] - matrix[last] * matrix[4 + next];
    determinant += matrix[row] * fromX;
    values[at + row] = name === 'normal' ? fromX * x + fromY * y + fromZ * z : turned;
  }
  if (determinant >= 0) return;
  if (name === 'tangent') values[at + 3] *= -1;
  else for (let row = 0; row < 3; row++) values[at + row] *= -1;
}

function normalize(values: Float32Array, stride: number): void {
  for (let at = 0; at < values.length; at += stride) {
    const length = Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) values[at + axis] /= length;
  }
}
