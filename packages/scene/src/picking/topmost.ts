// Which of the things that a ray meets is seen. That is the nearest, unless one is drawn without the depth buffer.

import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Camera } from '../cameras/camera.js';
import { $alphaModeUnder, $depthWriteUnder, $slot, $tintAlpha } from '../keys.js';
import { Mesh } from '../nodes/mesh.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from '../transforms/pose-store.js';
import type { RayHit } from './ray.js';

const matrix = /* @__PURE__ */ new Float64Array(16);
const middle = /* @__PURE__ */ new Float64Array(4);

/** How a thing that a ray meets is drawn. */
export interface Stacking {
  /** Whether it is drawn after the solid things. */
  readonly isBlended: boolean;
  /** As a mesh's. */
  readonly renderOrder: number;
  /** Whether nearer things hide it. */
  readonly depthTest: boolean;
  /** Whether it hides farther things that are drawn later. */
  readonly depthWrite: boolean;
  /** Along the ray. */
  readonly distance: number;
  /** Solid things that ignore depth are drawn in the order of this. */
  readonly slot: number;
}

function stackingOf({ node, distance }: Pick<RayHit, 'node' | 'distance'>): Stacking {
  const { material, [$tintAlpha]: tintAlpha, renderOrder, [$slot]: slot } = node;
  const isBlended = material[$alphaModeUnder](tintAlpha) === 'blend';
  return {
    isBlended,
    renderOrder,
    depthTest: material.depthTest,
    depthWrite: material[$depthWriteUnder](tintAlpha),
    distance: Math.fround(distance),
    slot,
  };
}

/**
 * Plays one pixel's drawing through, and returns the index of the last thing that reaches it; -1 if there is none.
 * @param stack From back to front. That order holds wherever the way of drawing says nothing else.
 */
export function findTopmost(stack: readonly Stacking[]): number {
  const ordered = stack.toSorted(
    (one, other) =>
      Number(one.isBlended) - Number(other.isBlended) ||
      one.renderOrder - other.renderOrder ||
      (one.isBlended
        ? 0
        : Number(other.depthTest) - Number(one.depthTest) || (one.depthTest ? 0 : one.slot - other.slot)),
  );
  let topmost = ordered[0];
  let depth = Infinity;
  for (const drawn of ordered) {
    if (drawn.depthTest && drawn.distance > depth) continue;
    topmost = drawn;
    if (drawn.depthWrite) depth = drawn.distance;
  }
  return stack.indexOf(topmost);
}

/** Where the middle of a mesh's geometry lies along a camera's Z axis, by which the renderer sorts blended meshes. */
function nearnessOf(mesh: Mesh, camera: Camera, poses: PoseStore | null): number {
  const { min, max } = mesh.localBounds;
  for (let axis = 0; axis < 3; axis++) middle[axis] = (min[axis] + max[axis]) / 2;
  if (mesh.deformer !== null) mesh.deformer.computeWorldSphere(mesh, poses, middle);
  else vec3.transformMat4(middle, middle, poses ? poses.getDrawnMatrix(mesh, matrix) : mesh.getWorldMatrix(matrix));
  return vec3.transformMat4(middle, middle, camera.getViewMatrix(matrix, poses))[2];
}

/** Moves the hit that is seen to the front of hits that are nearest first. */
export function raiseTopmost(hits: RayHit[], camera: Camera, poses: PoseStore | null | undefined): RayHit[] {
  if (hits.every(({ node }) => node.material.depthTest && node.material[$depthWriteUnder](node[$tintAlpha])))
    return hits;
  const stack = hits.toReversed().map((hit) => {
    const stacking = stackingOf(hit);
    const drawnPoses = poses === undefined ? (hit.node.scene?.poses ?? null) : poses;
    const nearness = stacking.isBlended ? nearnessOf(hit.node, camera, drawnPoses) : 0;
    // Slots depend on what else has come and gone, which a simulation must not.
    return { ...stacking, slot: poses === null ? 0 : stacking.slot, nearness, hit };
  });
  stack.sort(
    (one, other) =>
      Number(one.isBlended) - Number(other.isBlended) ||
      (one.isBlended ? one.nearness - other.nearness || one.slot - other.slot : 0),
  );
  const topmost = stack[findTopmost(stack)].hit;
  hits.copyWithin(1, 0, hits.indexOf(topmost))[0] = topmost;
  return hits;
}

/** A hit on a mesh, a sprite or anything else. */
export interface StackedHit {
  /** What was hit. */
  readonly node: SceneNode;
  /** Along the ray. */
  readonly distance: number;
  /** How it is drawn. A mesh need not say. */
  readonly stacking?: Stacking;
}

/** Whether a hit covers another. One that is no mesh and does not say how it is drawn wins by being no farther. */
export function isDrawnOver(hit: StackedHit, other: StackedHit): boolean {
  const [own, others] = [hit, other].map(({ node, distance, stacking }) =>
    node instanceof Mesh ? stackingOf({ node, distance }) : stacking,
  );
  const isNearer = hit.distance <= other.distance;
  if (!own || !others) return isNearer;
  return isNearer ? findTopmost([others, own]) === 1 : findTopmost([own, others]) === 0;
}
