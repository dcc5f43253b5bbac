import { Disposable } from '@tickwork/lifetime';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { describe } from '../checks.js';
import {
  composeMatrix,
  copyNumbers,
  decomposeMatrix,
  type EulerOrder,
  TRS_LENGTH,
  TRS_POSITION,
  TRS_ROTATION,
  TRS_SCALE,
  writeEulerRotation,
} from '../math/trs.js';
import type { NumberArray, ReadonlyNumberArray } from '../math/types.js';
import { openDetachedPage, type TransformPage } from '../transforms/transform-page.js';
import { computeWorldMatrix, computeWorldTrs, lookRotation } from '../transforms/world-matrix.js';
import type { NodeHooks } from './node-hooks.js';
import type { SceneNode } from './scene-node.js';

const WORLD_UP = [0, 1, 0];
const vector = /* @__PURE__ */ new Float64Array(3);
const rotation = /* @__PURE__ */ new Float64Array(4);
const otherRotation = /* @__PURE__ */ new Float64Array(4);
const matrix = /* @__PURE__ */ new Float64Array(16);

/**
 * The transform half of a {@link SceneNode}. What is set reads back exactly, world transforms are always up to date, and
 * every method gives the same bits on every JavaScript engine.
 */
export abstract class TransformNode extends Disposable {
  /** For `find`, and for messages. */
  name = '';
  /** @internal Where the local transform is kept. */
  page: TransformPage = openDetachedPage();
  /** @internal */
  slot: number = this.page.end++;
  /** @internal */
  hooks: NodeHooks | null = null;

  constructor() {
    super();
    const at = this.slot * TRS_LENGTH;
    const local = this.page.local;
    local[at + TRS_ROTATION + 3] = local[at + TRS_SCALE] = local[at + TRS_SCALE + 1] = local[at + TRS_SCALE + 2] = 1;
  }

  /** The node whose space this one's transform is in. */
  abstract get parent(): SceneNode | null;

  /** The position along the parent's X axis. */
  get x(): number {
    return this.page.local[this.slot * TRS_LENGTH];
  }
  set x(x: number) {
    this.setPosition(x, this.y, this.z);
  }

  /** The position along the parent's Y axis. */
  get y(): number {
    return this.page.local[this.slot * TRS_LENGTH + 1];
  }
  set y(y: number) {
    this.setPosition(this.x, y, this.z);
  }

  /** The position along the parent's Z axis. */
  get z(): number {
    return this.page.local[this.slot * TRS_LENGTH + 2];
  }
  set z(z: number) {
    this.setPosition(this.x, this.y, z);
  }

  /** Sets the position in the parent's space. */
  setPosition(x: number, y: number, z: number): this {
    if (!Number.isFinite(x + y + z)) this.#refuse('setPosition', [x, y, z]);
    const local = this.page.local;
    const at = this.slot * TRS_LENGTH + TRS_POSITION;
    local[at] = x;
    local[at + 1] = y;
    local[at + 2] = z;
    return this.markMoved();
  }

  /** Sets the rotation in the parent's space, as a quaternion. */
  setRotation(x: number, y: number, z: number, w: number): this {
    if (!Number.isFinite(1 / (x * x + y * y + z * z + w * w) + x + y + z + w)) {
      this.#refuse('setRotation', [x, y, z, w], 'four finite numbers that are not all 0');
    }
    const local = this.page.local;
    const at = this.slot * TRS_LENGTH + TRS_ROTATION;
    local[at] = x;
    local[at + 1] = y;
    local[at + 2] = z;
    local[at + 3] = w;
    return this.markMoved();
  }

  /** Sets the rotation from angles about the X, Y and Z axes, in radians. */
  setEuler(x: number, y: number, z: number, order: EulerOrder = 'XYZ'): this {
    if (!Number.isFinite(x + y + z)) this.#refuse('setEuler', [x, y, z]);
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    writeEulerRotation(this.page.local, this.slot * TRS_LENGTH + TRS_ROTATION, vector, order);
    return this.markMoved();
  }

  /** Sets the scale; one number scales evenly. A negative one mirrors. */
  setScale(x: number, y: number = x, z: number = x): this {
    if (!Number.isFinite(x + y + z)) this.#refuse('setScale', [x, y, z]);
    const local = this.page.local;
    const at = this.slot * TRS_LENGTH + TRS_SCALE;
    local[at] = x;
    local[at + 1] = y;
    local[at + 2] = z;
    return this.markMoved();
  }

  /** Sets position, rotation and scale from a 4x4 matrix. Shear is lost. */
  setMatrix(local: ReadonlyNumberArray): this {
    for (let index = 0; index < 16; index++) {
      if (!Number.isFinite(local[index])) this.#refuse('setMatrix', [...local], '16 finite numbers');
    }
    decomposeMatrix(this.page.local, this.slot * TRS_LENGTH, local);
    return this.markMoved();
  }

  /** Moves along the node's own axes: `translate(0, 0, -1)` is one unit forward. */
  translate(x: number, y: number, z: number): this {
    quat.normalize(rotation, this.getRotation(rotation));
    vec3.transformQuat(vector, vec3.set(vector, x, y, z), rotation);
    return this.setPosition(this.x + vector[0], this.y + vector[1], this.z + vector[2]);
  }

  /** Turns about the node's own X, Y and Z axes, in that order, by angles in radians. */
  rotate(x: number, y: number, z: number): this {
    if (!Number.isFinite(x + y + z)) this.#refuse('rotate', [x, y, z]);
    vec3.set(vector, x, y, z);
    writeEulerRotation(otherRotation, 0, vector, 'XYZ');
    quat.normalize(rotation, quat.multiply(rotation, this.getRotation(rotation), otherRotation));
    return this.setRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  /** Turns the node's -Z axis towards a point in world space. A point at the node's own position changes nothing. */
  lookAt(x: number, y: number, z: number, up: ReadonlyNumberArray = WORLD_UP): this {
    if (!Number.isFinite(x + y + z)) this.#refuse('lookAt', [x, y, z]);
    this.getWorldPosition(vector);
    vec3.set(vector, x - vector[0], y - vector[1], z - vector[2]);
    if (vec3.squaredLength(vector) === 0) return this;
    lookRotation(rotation, vector, up);
    return this.setWorldRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  /** Moves the node to a point in world space. */
  setWorldPosition(x: number, y: number, z: number): this {
    vec3.set(vector, x, y, z);
    if (this.parent !== null && mat4.invert(matrix, computeWorldMatrix(this.parent, null))) {
      vec3.transformMat4(vector, vector, matrix);
    }
    return this.setPosition(vector[0], vector[1], vector[2]);
  }

  /** Turns the node to a rotation in world space. */
  setWorldRotation(x: number, y: number, z: number, w: number): this {
    quat.set(rotation, x, y, z, w);
    if (this.parent !== null) {
      quat.conjugate(otherRotation, this.parent.getWorldRotation(otherRotation));
      quat.multiply(rotation, otherRotation, rotation);
    }
    return this.setRotation(rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  /** Fills `out` with the position in the parent's space. */
  getPosition<T extends NumberArray = number[]>(out?: T): T {
    return read(out, this.page.local, this.slot * TRS_LENGTH + TRS_POSITION, 3);
  }

  /** Fills `out` with the rotation quaternion in the parent's space. */
  getRotation<T extends NumberArray = number[]>(out?: T): T {
    return read(out, this.page.local, this.slot * TRS_LENGTH + TRS_ROTATION, 4);
  }

  /** Fills `out` with the scale. */
  getScale<T extends NumberArray = number[]>(out?: T): T {
    return read(out, this.page.local, this.slot * TRS_LENGTH + TRS_SCALE, 3);
  }

  /** Fills `out` with the 4x4 matrix from the node's space to its parent's. */
  getMatrix<T extends NumberArray = number[]>(out?: T): T {
    composeMatrix(matrix, this.page.local, this.slot * TRS_LENGTH);
    return read(out, matrix, 0, 16);
  }

  /** Fills `out` with the position in world space. */
  getWorldPosition<T extends NumberArray = number[]>(out?: T): T {
    return read(out, computeWorldMatrix(this, null), 12, 3);
  }

  /** Fills `out` with the rotation quaternion in world space. */
  getWorldRotation<T extends NumberArray = number[]>(out?: T): T {
    return read(out, computeWorldTrs(this, null), TRS_ROTATION, 4);
  }

  /** Fills `out` with the scale in world space. A mirror shows as a negative x. */
  getWorldScale<T extends NumberArray = number[]>(out?: T): T {
    return read(out, computeWorldTrs(this, null), TRS_SCALE, 3);
  }

  /** Fills `out` with the 4x4 matrix from the node's space to world space. */
  getWorldMatrix<T extends NumberArray = number[]>(out?: T): T {
    return read(out, computeWorldMatrix(this, null), 0, 16);
  }

  /** @internal Follows every write to the local transform. */
  markMoved(): this {
    this.page.dirty[this.slot >> 5] |= 1 << this.slot;
    if (this.hooks !== null) this.notifyMoved(this.hooks);
    return this;
  }

  /** @internal */
  protected abstract notifyMoved(hooks: NodeHooks): void;

  /** @internal Takes the local transform along to another slot. */
  protected relocate(page: TransformPage, slot: number): void {
    copyNumbers(page.local, slot * TRS_LENGTH, this.page.local, this.slot * TRS_LENGTH, TRS_LENGTH);
    this.page = page;
    this.slot = slot;
  }

  #refuse(call: string, values: number[], expected = 'three finite numbers'): never {
    throw new RangeError(`${call}(${values.map(String).join(', ')}) on ${describe(this)}: pass ${expected}.`);
  }
}

function read<T extends NumberArray>(out: T | undefined, source: Float64Array, at: number, count: number): T {
  const target: NumberArray = out ?? [];
  copyNumbers(target, 0, source, at, count);
  return target as T;
}
