import { describe } from '@tickwork/core';
import { type HasBody, invalidCollider, LARGEST, listOwnNodes, type Part } from '@tickwork/physics-core/internal';
import { Mesh, type SceneNode } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { measurePoints, outline, transformPoints } from './points.js';
import type { ConvexShape2D, SimpleShape } from './shapes.js';
import { isTilted, projectBounds, projectCapsule } from './tilted.js';

/**
 * A way to fit colliders to what a node and its descendants draw. `auto` gives each sprite or mesh its own rectangle,
 * or a circle or capsule to a mesh that is one. The rest put one shape around everything.
 */
export type ColliderFit2D = 'auto' | 'box' | 'circle' | 'capsule' | 'hull';

const moveBy = (matrix: number[], offset: number[]): number[] => mat4.translate([], matrix, offset) as number[];

function fitOne(node: SceneNode, matrix: number[]): Part<ConvexShape2D & SimpleShape>[] {
  const exact = node instanceof Mesh ? node.primitive.shape : null;
  if (isTilted(matrix) && (exact?.type === 'sphere' || exact?.type === 'capsule')) {
    return [projectCapsule(exact.radius, exact.type === 'capsule' ? exact.height : 2 * exact.radius, matrix)];
  }
  if (exact?.type === 'sphere') return [{ shape: { type: 'circle', radius: exact.radius }, matrix }];
  if (exact?.type === 'capsule') return [{ shape: { ...exact }, matrix }];
  const bounds = node.localBounds;
  if (bounds === null || bounds.min[0] > bounds.max[0]) return [];
  if (isTilted(matrix) && (bounds.min[2] !== 0 || bounds.max[2] !== 0)) return [projectBounds(bounds, matrix)];
  const { width, height, middle } = measurePoints([bounds.min[0], bounds.min[1], bounds.max[0], bounds.max[1]]);
  return [{ shape: { type: 'box', width, height }, matrix: moveBy(matrix, middle) }];
}

/** No parts if the node draws nothing. */
export function fitParts(call: string, root: SceneNode, fit: ColliderFit2D, hasBody: HasBody): Part<SimpleShape>[] {
  const parts = listOwnNodes(root, hasBody).flatMap(({ node, matrix }) => fitOne(node, matrix));
  const points = Float32Array.from(parts.flatMap(({ shape, matrix }) => [...transformPoints(outline(shape), matrix)]));
  if (!points.every((value) => Math.abs(value) <= LARGEST)) {
    throw invalidCollider(call, `${describe(root)} draws something at a position that is NaN or huge. Correct it.`);
  }
  if (fit === 'auto' || parts.length === 0) return parts;
  const identity = mat4.identity([]) as number[];
  if (fit === 'hull') return [{ shape: { type: fit, points }, matrix: identity }];
  const { width, height, middle } = measurePoints(points);
  const shapes: Record<typeof fit, SimpleShape> = {
    box: { type: 'box', width, height },
    circle: { type: 'circle', radius: Math.max(width, height) / 2 },
    capsule: { type: 'capsule', radius: Math.min(width, height) / 2, height },
  };
  return [{ shape: shapes[fit], matrix: moveBy(identity, middle) }];
}
