// World transforms on demand, in float64, at the cost of a walk to the root. They work outside a scene too.
import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as quat from 'gl-matrix/esm/quat.js';
import { type Bounds, emptyBounds, includeTransformedBox } from '../math/bounds.js';
import { composeMatrix, copyNumbers, decomposeMatrix, TRS_LENGTH } from '../math/trs.js';
import type { NumberArray } from '../math/types.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { TransformNode } from '../nodes/transform-node.js';
import type { PoseStore } from './pose-store.js';

const localMatrix = /* @__PURE__ */ new Float64Array(16);
const worldMatrix = /* @__PURE__ */ new Float64Array(16);
const worldTrs = /* @__PURE__ */ new Float64Array(TRS_LENGTH);
const rotation = /* @__PURE__ */ new Float64Array(4);

function composeLocal(out: Float64Array, node: TransformNode, poses: PoseStore | null): void {
  const pose = node.hooks?.pose;
  if (pose?.store === poses && pose.isMoving) {
    pose.blend();
    composeMatrix(out, pose.values, 0);
  } else {
    composeMatrix(out, node.page.local, node.slot * TRS_LENGTH);
  }
}

/** A node's world matrix, as drawn with `poses` if given. It is valid until the next call. */
export function computeWorldMatrix(node: TransformNode, poses: PoseStore | null): Float64Array {
  composeLocal(worldMatrix, node, poses);
  for (let ancestor = node.parent; ancestor !== null; ancestor = ancestor.parent) {
    composeLocal(localMatrix, ancestor, poses);
    mat4.multiply(worldMatrix, localMatrix, worldMatrix);
  }
  return worldMatrix;
}

/** A node's world position, rotation and scale in one array. It is valid until the next call. */
export function computeWorldTrs(node: TransformNode, poses: PoseStore | null): Float64Array {
  decomposeMatrix(worldTrs, 0, computeWorldMatrix(node, poses));
  return worldTrs;
}

/** Fills `out` with the rotation that takes -Z to `forward` and keeps +Y towards `up`. */
export function lookRotation(out: NumberArray, forward: NumberArray, up: NumberArray): NumberArray {
  const length = Math.sqrt(forward[0] * forward[0] + forward[1] * forward[1] + forward[2] * forward[2]);
  const backX = -forward[0] / length;
  const backY = -forward[1] / length;
  const backZ = -forward[2] / length;
  let rightX = up[1] * backZ - up[2] * backY;
  let rightY = up[2] * backX - up[0] * backZ;
  let rightZ = up[0] * backY - up[1] * backX;
  if (rightX * rightX + rightY * rightY + rightZ * rightZ < 1e-24) {
    // Looking along `up`, any perpendicular will do; this one is +X when looking straight down or up.
    const alongX = Math.abs(backX) > 0.9;
    rightX = alongX ? -backZ * backX : 1 - backX * backX;
    rightY = alongX ? -backZ * backY : -backX * backY;
    rightZ = alongX ? 1 - backZ * backZ : -backX * backZ;
  }
  mat4.identity(localMatrix);
  localMatrix[0] = rightX;
  localMatrix[1] = rightY;
  localMatrix[2] = rightZ;
  localMatrix[4] = backY * rightZ - backZ * rightY;
  localMatrix[5] = backZ * rightX - backX * rightZ;
  localMatrix[6] = backX * rightY - backY * rightX;
  localMatrix[8] = backX;
  localMatrix[9] = backY;
  localMatrix[10] = backZ;
  decomposeMatrix(worldTrs, 0, localMatrix);
  copyNumbers(rotation, 0, worldTrs, 3, 4);
  return quat.copy(out, rotation);
}

/** Fills `out` with the world box around every mesh in a subtree. */
export function computeWorldBounds(root: SceneNode, out: Bounds): Bounds {
  emptyBounds(out);
  // One matrix for each level between the root and the current node.
  const matrices = [computeWorldMatrix(root, null).slice()];
  let node = root;
  let depth = 0;
  for (;;) {
    const box = node.localBounds;
    if (box !== null) includeTransformedBox(out, box, matrices[depth]);
    if (node.firstChild !== null) {
      node = node.firstChild;
      depth++;
    } else {
      for (; node !== root && node.nextSibling === null; depth--) node = node.parent as SceneNode;
      if (node === root) return out;
      node = node.nextSibling as SceneNode;
    }
    matrices[depth] ??= new Float64Array(16);
    composeLocal(localMatrix, node, null);
    mat4.multiply(matrices[depth], matrices[depth - 1], localMatrix);
  }
}
