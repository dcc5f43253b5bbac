// World transforms on demand, in float64, at the cost of a walk to the root. They work outside a scene too.

import { $hooks, $page, $slot } from '../keys.js';
import { invertMatrix, multiplyMatrices } from '../math/matrix.js';
import { multiplyQuaternions, normalizeQuaternion } from '../math/quaternion.js';
import { composeMatrix, copyNumbers, decomposeMatrix, TRS_LENGTH, TRS_ROTATION, TRS_SCALE } from '../math/trs.js';
import type { TransformNode } from '../nodes/transform-node.js';
import type { PoseStore } from './pose-store.js';

const localMatrix = /* @__PURE__ */ new Float64Array(16);
const worldMatrix = /* @__PURE__ */ new Float64Array(16);
const rebased = /* @__PURE__ */ new Float64Array(16);
const localRotation = /* @__PURE__ */ new Float64Array(4);
const worldRotation = /* @__PURE__ */ new Float64Array(4);
const worldScale = /* @__PURE__ */ new Float64Array(3);
/** -1 for each axis that is mirrored, and otherwise 1. */
const signs = /* @__PURE__ */ new Float64Array(3);

/** The transform between a node's two poses; null if it is drawn where it is. */
function blendedPose(node: TransformNode, poses: PoseStore | null): Float64Array | null {
  const pose = node[$hooks]?.pose;
  if (pose?.store !== poses || !pose.isMoving) return null;
  pose.blend();
  return pose.values;
}

/** Writes a node's local matrix, as drawn with `poses` if given. */
export function composeLocal(out: Float64Array, node: TransformNode, poses: PoseStore | null): void {
  const blended = blendedPose(node, poses);
  composeMatrix(out, blended ?? node[$page].local, blended ? 0 : node[$slot] * TRS_LENGTH);
}

/** A node's world matrix, as drawn with `poses` if given. It is valid until the next call. */
export function computeWorldMatrix(node: TransformNode, poses: PoseStore | null): Float64Array {
  composeLocal(worldMatrix, node, poses);
  for (let ancestor = node.parent; ancestor !== null; ancestor = ancestor.parent) {
    composeLocal(localMatrix, ancestor, poses);
    multiplyMatrices(worldMatrix, localMatrix, worldMatrix);
  }
  return worldMatrix;
}

/**
 * A node's world rotation, valid until the next call. It is a product of quaternions and not taken from the matrix, so
 * the node's own scale never shows in it, be that negative or 0. Leaves the mirrors of the whole chain in `signs`.
 */
export function computeWorldRotation(node: TransformNode, poses: PoseStore | null): Float64Array {
  worldRotation.fill(0)[3] = 1;
  signs.fill(1);
  for (let link: TransformNode | null = node; link !== null; link = link.parent) {
    const blended = blendedPose(link, poses);
    const trs = blended ?? link[$page].local;
    const at = blended ? 0 : link[$slot] * TRS_LENGTH;
    for (let axis = 0; axis < 3; axis++) {
      if (trs[at + TRS_SCALE + axis] >= 0) continue;
      signs[axis] = -signs[axis];
      mirrorRotation(worldRotation, axis);
    }
    copyNumbers(localRotation, 0, trs, at + TRS_ROTATION, 4);
    multiplyQuaternions(worldRotation, localRotation, worldRotation);
    normalizeQuaternion(worldRotation);
  }
  return worldRotation;
}

/** The scale that, with the world rotation, gives the world matrix unless that has shear. Valid until the next call. */
export function computeWorldScale(node: TransformNode): Float64Array {
  computeWorldRotation(node, null);
  const matrix = computeWorldMatrix(node, null);
  for (let axis = 0; axis < 3; axis++) {
    const at = axis * 4;
    const lengthSquared = matrix[at] * matrix[at] + matrix[at + 1] * matrix[at + 1] + matrix[at + 2] * matrix[at + 2];
    worldScale[axis] = Math.sqrt(lengthSquared) * signs[axis];
  }
  return worldScale;
}

/** Turns a world rotation, in place, into the local one that gives it to a child of `parent`. */
export function rotationToLocal(rotation: Float64Array, parent: TransformNode): void {
  const inverse = computeWorldRotation(parent, null);
  for (let axis = 0; axis < 3; axis++) inverse[axis] = -inverse[axis];
  multiplyQuaternions(rotation, inverse, rotation);
  for (let axis = 0; axis < 3; axis++) if (signs[axis] < 0) mirrorRotation(rotation, axis);
}

/** Writes the local transform that keeps a node where it is under `parent`. Returns false if a scale of 0 allows none. */
export function rebaseTransform(node: TransformNode, parent: TransformNode): boolean {
  if (!invertMatrix(rebased, computeWorldMatrix(parent, null))) return false;
  multiplyMatrices(rebased, rebased, computeWorldMatrix(node, null));
  decomposeMatrix(node[$page].local, node[$slot] * TRS_LENGTH, rebased);
  return true;
}

/** In a mirror, turns about the two axes that lie in it go the other way. */
function mirrorRotation(rotation: Float64Array, axis: number): void {
  rotation[(axis + 1) % 3] *= -1;
  rotation[(axis + 2) % 3] *= -1;
}
