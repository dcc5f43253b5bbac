import type { NumberArray, SceneNode } from '@tickwork/scene';
import { setPose } from '@tickwork/scene/internal';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Pose } from './pose.js';

/** Axes that are off square, or lengths that differ, by less than this fraction count as exact. */
const TOLERANCE = 1e-4;

const vector = /* @__PURE__ */ new Float64Array(3);
const basis = /* @__PURE__ */ new Float64Array(9);
const localRotation = /* @__PURE__ */ new Float64Array(4);
const inverseRotation = /* @__PURE__ */ new Float64Array(4);

/** Whether the three axes of a 4x4 matrix are at right angles. */
export function isSquare(matrix: ArrayLike<number>): boolean {
  const dot = (first: number, second: number): number =>
    matrix[first] * matrix[second] + matrix[first + 1] * matrix[second + 1] + matrix[first + 2] * matrix[second + 2];
  return [0, 4, 8].every((axis) => {
    const next = (axis + 4) % 12;
    return Math.abs(dot(axis, next)) <= TOLERANCE * Math.sqrt(dot(axis, axis) * dot(next, next));
  });
}

export function isSameLength(first: number, second: number): boolean {
  return Math.abs(Math.abs(first) - Math.abs(second)) <= TOLERANCE * Math.abs(first);
}

/** Splits a 4x4 matrix into a rotation and the lengths of its axes. A mirror becomes a negative x. */
export function decompose(matrix: Float64Array | number[], rotation: Float64Array, scale: NumberArray): void {
  for (let axis = 0; axis < 3; axis++) {
    vec3.set(vector, matrix[axis * 4], matrix[axis * 4 + 1], matrix[axis * 4 + 2]);
    scale[axis] = Math.sqrt(vec3.squaredLength(vector)) * (axis === 0 && mat4.determinant(matrix) < 0 ? -1 : 1);
    for (let row = 0; row < 3; row++)
      basis[axis * 3 + row] = scale[axis] ? vector[row] / scale[axis] : Number(row === axis);
  }
  quat.normalize(rotation, quat.fromMat3(rotation, basis));
}

/** Keeps what a 4x4 matrix does within the XY plane. Its Z axis gets the length of its X axis, so as not to be uneven. */
export function flattenMatrix(matrix: Float64Array | number[]): void {
  matrix[2] = matrix[6] = matrix[8] = matrix[9] = matrix[14] = 0;
  matrix[10] = Math.sqrt(matrix[0] * matrix[0] + matrix[1] * matrix[1]);
}

function flattenRotation(rotation: Float64Array): void {
  rotation[0] = rotation[1] = 0;
  if (Math.abs(rotation[2]) + Math.abs(rotation[3]) < TOLERANCE) quat.identity(rotation);
}

/** A parent's space, measured once for all the bodies in it. It converts between their poses and their nodes. */
export class Frame {
  /** Whether a child can turn freely without being sheared. */
  isEven = true;

  #isIdentity = true;
  #isInvertible = true;
  readonly #matrix = new Float64Array(16);
  readonly #inverse = new Float64Array(16);
  readonly #rotation = new Float64Array(4);
  readonly #scale = new Float64Array(3);

  /** @param isPlanar Whether only X, Y and the turn about Z count. A node's Z is then left to it, for layering. */
  constructor(readonly isPlanar: boolean) {}

  /** @param parent Null stands for the world itself. */
  measure(parent: SceneNode | null): this {
    const matrix = this.#matrix;
    const scale = this.#scale;
    mat4.identity(matrix);
    parent?.getWorldMatrix(matrix);
    if (this.isPlanar) flattenMatrix(matrix);
    decompose(matrix, this.#rotation, scale);
    this.#isIdentity = matrix.every((value, index) => value === (index % 5 === 0 ? 1 : 0));
    this.#isInvertible = mat4.invert(this.#inverse, matrix) !== null;
    this.isEven = isSameLength(scale[0], scale[1]) && isSameLength(scale[0], scale[2]) && isSquare(matrix);
    return this;
  }

  /** Reads a child's world position, and its scale as if it were not turned. */
  readPosition(child: SceneNode, position: Float64Array, scale: Float64Array): void {
    vec3.transformMat4(position, child.getPosition(position), this.#matrix);
    vec3.multiply(scale, child.getScale(scale), this.#scale);
    if (this.isPlanar) position[2] = scale[2] = 0;
  }

  /** Like {@link readPosition}, for a child whose rotation is left out. A parent that is upside down mirrors its Y. */
  readUpright(child: SceneNode, position: Float64Array, scale: Float64Array): void {
    this.readPosition(child, position, scale);
    if (this.#matrix[5] < -TOLERANCE * this.#scale[1]) scale[1] = -scale[1];
  }

  /** Reads a child's world pose and its signed scale along its own axes. Returns false if it is sheared. */
  readPose(child: SceneNode, pose: Pose, scale: Float64Array): boolean {
    this.readPosition(child, pose.position, scale);
    child.getRotation(localRotation);
    if (this.isPlanar) flattenRotation(localRotation);
    quat.normalize(localRotation, localRotation);
    quat.multiply(pose.rotation, this.#rotation, this.#mirror(quat.copy(pose.rotation, localRotation)));
    if (this.isEven) return true;

    child.getScale(scale);
    if (this.isPlanar) scale[2] = 0;
    quat.conjugate(inverseRotation, pose.rotation);
    const matrix = this.#matrix;
    for (let axis = 0; axis < 3; axis++) {
      vector.fill(0)[axis] = 1;
      vec3.transformQuat(vector, vector, localRotation);
      vec3.transformMat4(vector, vector, matrix);
      vec3.set(vector, vector[0] - matrix[12], vector[1] - matrix[13], vector[2] - matrix[14]);
      vec3.transformQuat(vector, vector, inverseRotation);
      const aside = Math.abs(vector[(axis + 1) % 3]) + Math.abs(vector[(axis + 2) % 3]);
      if (aside > TOLERANCE * Math.abs(vector[axis])) return false;
      scale[axis] *= vector[axis];
    }
    return true;
  }

  /** Puts a child at a pose in world space, in one write. Unless it `turns`, it keeps its rotation. */
  writePose(child: SceneNode, { position, rotation }: Pose, turns: boolean): void {
    if (!this.#isInvertible) child.getPosition(vector);
    else if (this.#isIdentity) vec3.copy(vector, position);
    else vec3.transformMat4(vector, position, this.#inverse);
    if (this.isPlanar) vector[2] = child.z;
    if (!turns) child.getRotation(localRotation);
    else if (this.#isIdentity) quat.copy(localRotation, rotation);
    else this.#mirror(quat.multiply(localRotation, quat.conjugate(inverseRotation, this.#rotation), rotation));
    setPose(child, vector, localRotation);
  }

  pointToWorld(out: Float64Array, point: Float64Array): void {
    vec3.transformMat4(out, point, this.#matrix);
  }

  /** Gives a child's transform, which begins with its position and rotation, a position and a further turn in world space. */
  displace(transform: Float64Array, position: Float64Array, turn: Float64Array | null): void {
    if (this.#isInvertible) vec3.transformMat4(transform, position, this.#inverse);
    if (turn === null) return;
    quat.multiply(localRotation, quat.conjugate(inverseRotation, this.#rotation), turn);
    this.#mirror(quat.multiply(inverseRotation, localRotation, this.#rotation));
    for (let part = 0; part < 4; part++) localRotation[part] = transform[3 + part];
    transform.set(quat.multiply(localRotation, inverseRotation, localRotation) as Float64Array, 3);
  }

  /** Under a mirrored parent, turns about Y and Z go the other way. */
  #mirror<Rotation extends { [index: number]: number }>(rotation: Rotation): Rotation {
    if (this.#scale[0] < 0) {
      rotation[1] = -rotation[1];
      rotation[2] = -rotation[2];
    }
    return rotation;
  }
}
