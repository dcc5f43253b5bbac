import { describe, describeValue } from '@tickwork/core';
import { Disposable } from '@tickwork/lifetime';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $hooks, $markMoved, $page, $relocate, $slot } from '../keys.js';
import { orthonormalize, writeBasisRotation } from '../math/basis.js';
import { invertMatrix, transformPoint } from '../math/matrix.js';
import { multiplyQuaternions, normalizeQuaternion, rotateVector } from '../math/quaternion.js';
import {
  ANY_PART,
  composeMatrix,
  copyNumbers,
  decomposeMatrix,
  type EulerOrder,
  readNumbers,
  TRS_LENGTH,
  TRS_POSITION,
  TRS_ROTATION,
  TRS_SCALE,
  writeEulerRotation,
} from '../math/trs.js';
import type { NumberArray, ReadonlyNumberArray } from '../math/types.js';
import { openDetachedPage, type TransformPage } from '../transforms/transform-page.js';
import {
  computeWorldMatrix,
  computeWorldRotation,
  computeWorldScale,
  rotationToLocal,
} from '../transforms/world-matrix.js';
import type { NodeHooks } from './node-hooks.js';
import type { SceneNode } from './scene-node.js';

const WORLD_UP = [0, 1, 0];

// V8 allocates for a double that is passed to a call, unless it inlines the call. So the methods that take numbers are
// small enough to inline, and hand them on in these arrays.
const vector = /* @__PURE__ */ new Float64Array(3);
const rotation = /* @__PURE__ */ new Float64Array(4);
const otherRotation = /* @__PURE__ */ new Float64Array(4);
const basis = /* @__PURE__ */ new Float64Array(9);
const matrix = /* @__PURE__ */ new Float64Array(16);
const worldToParent = /* @__PURE__ */ new Float64Array(16);

/**
 * The transform of a {@link SceneNode}. What is set reads back exactly, world transforms are always up to date, and
 * every method gives the same bits on every JavaScript engine.
 */
export abstract class TransformNode extends Disposable {
  /** For `find`, and for messages. */
  name = '';
  /** @internal Where the local transform is kept. */
  [$page]: TransformPage = openDetachedPage();
  /** @internal */
  [$slot]: number = this[$page].end++;
  /** @internal */
  [$hooks]: NodeHooks | null = null;

  constructor() {
    super();
    const at = this[$slot] * TRS_LENGTH;
    const local = this[$page].local;
    local[at + TRS_ROTATION + 3] = local[at + TRS_SCALE] = local[at + TRS_SCALE + 1] = local[at + TRS_SCALE + 2] = 1;
  }

  /** The node whose space this one's transform is in. */
  abstract get parent(): SceneNode | null;

  /** The position along the parent's X axis. */
  get x(): number {
    return this[$page].local[this[$slot] * TRS_LENGTH];
  }
  set x(x: number) {
    this.setPosition(x, this.y, this.z);
  }

  /** The position along the parent's Y axis. */
  get y(): number {
    return this[$page].local[this[$slot] * TRS_LENGTH + 1];
  }
  set y(y: number) {
    this.setPosition(this.x, y, this.z);
  }

  /** The position along the parent's Z axis. */
  get z(): number {
    return this[$page].local[this[$slot] * TRS_LENGTH + 2];
  }
  set z(z: number) {
    this.setPosition(this.x, this.y, z);
  }

  /** Sets the position in the parent's space. */
  setPosition(x: number, y: number, z: number): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'setPosition', x, y, z);
    const local = this[$page].local;
    const at = this[$slot] * TRS_LENGTH + TRS_POSITION;
    local[at] = x;
    local[at + 1] = y;
    local[at + 2] = z;
    return this[$markMoved](TRS_POSITION);
  }

  /** Sets the rotation in the parent's space, as a quaternion. */
  setRotation(x: number, y: number, z: number, w: number): this {
    const lengthSquared = x * x + y * y + z * z + w * w;
    if (!Number.isFinite(lengthSquared + 1 / lengthSquared + x + y + z + w)) {
      refuse(this, 'setRotation', x, y, z, w);
    }
    const local = this[$page].local;
    const at = this[$slot] * TRS_LENGTH + TRS_ROTATION;
    local[at] = x;
    local[at + 1] = y;
    local[at + 2] = z;
    local[at + 3] = w;
    return this[$markMoved](TRS_ROTATION);
  }

  /** Sets the rotation from angles about the X, Y and Z axes, in radians. */
  setEuler(x: number, y: number, z: number, order: EulerOrder = 'XYZ'): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'setEuler', x, y, z);
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    writeEulerRotation(this[$page].local, this[$slot] * TRS_LENGTH + TRS_ROTATION, vector, order);
    return this[$markMoved](TRS_ROTATION);
  }

  /** Sets the scale; one number scales evenly. A negative one mirrors. */
  setScale(x: number, y: number = x, z: number = x): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'setScale', x, y, z);
    const local = this[$page].local;
    const at = this[$slot] * TRS_LENGTH + TRS_SCALE;
    local[at] = x;
    local[at + 1] = y;
    local[at + 2] = z;
    return this[$markMoved](TRS_SCALE);
  }

  /** Sets position, rotation and scale from a 4x4 matrix. Shear is lost. */
  setMatrix(local: ReadonlyNumberArray): this {
    for (let index = 0; index < 16; index++) {
      if (!Number.isFinite(local?.[index])) refuse(this, 'setMatrix', ...(local ?? []));
      matrix[index] = local[index];
    }
    decomposeMatrix(this[$page].local, this[$slot] * TRS_LENGTH, matrix);
    return this[$markMoved]();
  }

  /** Moves along the node's own axes: `translate(0, 0, -1)` is one unit forward. */
  translate(x: number, y: number, z: number): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'translate', x, y, z);
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    return this.#translateByVector();
  }

  /** Turns about the node's own X, Y and Z axes, in that order, by angles in radians. */
  rotate(x: number, y: number, z: number): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'rotate', x, y, z);
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    return this.#rotateByVector();
  }

  /** Turns the node's -Z axis towards a point in world space. A point at the node's own position changes nothing. */
  lookAt(x: number, y: number, z: number, up: ReadonlyNumberArray = WORLD_UP): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'lookAt', x, y, z);
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    return this.#lookAtVector(up);
  }

  /** Moves the node to a point in world space. */
  setWorldPosition(x: number, y: number, z: number): this {
    if (!Number.isFinite(x + y + z)) refuse(this, 'setWorldPosition', x, y, z);
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    transformPoint(vector, this.#worldToParent());
    return this.#write(TRS_POSITION, vector);
  }

  /** Turns the node to a rotation in world space. */
  setWorldRotation(x: number, y: number, z: number, w: number): this {
    const lengthSquared = x * x + y * y + z * z + w * w;
    if (!Number.isFinite(lengthSquared + 1 / lengthSquared + x + y + z + w)) {
      refuse(this, 'setWorldRotation', x, y, z, w);
    }
    rotation[0] = x;
    rotation[1] = y;
    rotation[2] = z;
    rotation[3] = w;
    if (this.parent !== null) rotationToLocal(rotation, this.parent);
    return this.#write(TRS_ROTATION, rotation);
  }

  /** Fills `out` with the position in the parent's space. */
  getPosition<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, this[$page].local, this[$slot] * TRS_LENGTH + TRS_POSITION, 3);
  }

  /** Fills `out` with the rotation quaternion in the parent's space. */
  getRotation<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, this[$page].local, this[$slot] * TRS_LENGTH + TRS_ROTATION, 4);
  }

  /** Fills `out` with the scale. */
  getScale<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, this[$page].local, this[$slot] * TRS_LENGTH + TRS_SCALE, 3);
  }

  /** Fills `out` with the 4x4 matrix from the node's space to its parent's. */
  getMatrix<T extends NumberArray = number[]>(out?: T): T {
    composeMatrix(matrix, this[$page].local, this[$slot] * TRS_LENGTH);
    return readNumbers(out, matrix, 0, 16);
  }

  /** Fills `out` with the position in world space. */
  getWorldPosition<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, computeWorldMatrix(this, null), 12, 3);
  }

  /** Fills `out` with the rotation quaternion in world space. */
  getWorldRotation<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, computeWorldRotation(this, null), 0, 4);
  }

  /** Fills `out` with the scale in world space. An axis that is mirrored has a negative one. */
  getWorldScale<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, computeWorldScale(this), 0, 3);
  }

  /** Fills `out` with the 4x4 matrix from the node's space to world space. */
  getWorldMatrix<T extends NumberArray = number[]>(out?: T): T {
    return readNumbers(out, computeWorldMatrix(this, null), 0, 16);
  }

  /** @internal Follows every write to the local transform. `part` is where the one part that was written starts. */
  [$markMoved](part: number = ANY_PART): this {
    this[$page].dirty[this[$slot] >> 5] |= 1 << this[$slot];
    if (this[$hooks] !== null) this[$hooks].noteWrite(part);
    return this;
  }

  /** @internal Takes the local transform along to another slot. */
  protected [$relocate](page: TransformPage, slot: number): void {
    copyNumbers(page.local, slot * TRS_LENGTH, this[$page].local, this[$slot] * TRS_LENGTH, TRS_LENGTH);
    this[$page] = page;
    this[$slot] = slot;
  }

  #translateByVector(): this {
    normalizeQuaternion(this.getRotation(rotation));
    rotateVector(vector, rotation);
    for (let axis = 0; axis < 3; axis++)
      vector[axis] += this[$page].local[this[$slot] * TRS_LENGTH + TRS_POSITION + axis];
    return this.#write(TRS_POSITION, vector);
  }

  #rotateByVector(): this {
    writeEulerRotation(otherRotation, 0, vector, 'XYZ');
    multiplyQuaternions(rotation, this.getRotation(rotation), otherRotation);
    normalizeQuaternion(rotation);
    return this.#write(TRS_ROTATION, rotation);
  }

  /** It aims in the parent's space, which is what makes it exact under a parent that is stretched or mirrored. */
  #lookAtVector(up: ReadonlyNumberArray): this {
    if (!Number.isFinite(up[0] + up[1] + up[2])) refuse(this, 'The up of lookAt', up[0], up[1], up[2]);
    const toParent = this.#worldToParent();
    const world = computeWorldMatrix(this, null);
    for (let axis = 0; axis < 3; axis++) vector[axis] = world[12 + axis] - vector[axis];
    if (vector[0] === 0 && vector[1] === 0 && vector[2] === 0) return this;
    for (let row = 0; row < 3; row++) {
      basis[row] = 0;
      basis[3 + row] = toParent[row] * up[0] + toParent[4 + row] * up[1] + toParent[8 + row] * up[2];
      basis[6 + row] = toParent[row] * vector[0] + toParent[4 + row] * vector[1] + toParent[8 + row] * vector[2];
    }
    orthonormalize(basis, 2, 1);
    writeBasisRotation(rotation, basis);
    return this.#write(TRS_ROTATION, rotation);
  }

  /** Under a parent that is scaled to nothing no place is better than another, so that counts as no parent. */
  #worldToParent(): Float64Array {
    if (this.parent === null || !invertMatrix(worldToParent, computeWorldMatrix(this.parent, null))) {
      mat4.identity(worldToParent);
    }
    return worldToParent;
  }

  #write(part: number, values: Float64Array): this {
    copyNumbers(this[$page].local, this[$slot] * TRS_LENGTH + part, values, 0, values.length);
    return this[$markMoved](part);
  }
}

/** It takes the numbers in a row, since an array literal would add much to the size of each setter. */
function refuse(node: TransformNode, call: string, ...values: number[]): never {
  const vectorOrRotation = values.length === 4 ? 'four finite numbers that are not all 0' : 'three finite numbers';
  const expected = call === 'setMatrix' ? '16 finite numbers' : vectorOrRotation;
  throw new RangeError(`${call}(${values.map(describeValue).join(', ')}) on ${describe(node)}: pass ${expected}.`);
}
