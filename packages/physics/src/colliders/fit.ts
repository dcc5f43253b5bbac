import { describe } from '@tickwork/core';
import { type HasBody, invalidCollider, LARGEST, listOwnNodes, type Part } from '@tickwork/physics-core/internal';
import { Mesh, type Primitive, readAttribute, type SceneNode } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { createMeshShape } from './copy-shape.js';
import { joinPoints, measurePoints, outline, transformPoints } from './points.js';
import type { SimpleShape } from './shapes.js';

/**
 * A way to fit colliders to a node's meshes. `auto` gives each mesh its exact shape if it has one, and otherwise a hull
 * (dynamic bodies and sensors) or its triangles. `mesh` takes all triangles. The rest put one shape around everything.
 */
export type ColliderFit = 'auto' | 'box' | 'sphere' | 'capsule' | 'cylinder' | 'hull' | 'mesh';

interface PlacedPrimitive {
  primitive: Primitive;
  matrix: number[];
}

function findPrimitives(root: SceneNode, hasBody: HasBody): PlacedPrimitive[] {
  return listOwnNodes(root, hasBody).flatMap(({ node, matrix }) =>
    node instanceof Mesh && node.primitive.triangleCount > 0 ? [{ primitive: node.primitive, matrix }] : [],
  );
}

/** The vertex numbers of the triangles that are drawn, three each. */
function readTriangles(primitive: Primitive): number[] {
  const { indices, drawFirst, triangleCount } = primitive;
  const isStrip = primitive.topology === 'triangle-strip';
  const triangles: number[] = [];
  for (let triangle = 0; triangle < triangleCount; triangle++) {
    const isFlipped = isStrip && triangle % 2 === 1;
    for (const corner of isFlipped ? [1, 0, 2] : [0, 1, 2]) {
      const at = drawFirst + (isStrip ? triangle : triangle * 3) + corner;
      triangles.push(indices ? indices.data[at] : at);
    }
  }
  return triangles;
}

function readPoints(primitive: Primitive, vertices: readonly number[]): Float32Array {
  const attribute = primitive.getAttribute('position');
  const points = new Float32Array(vertices.length * 3);
  for (let at = 0; at < points.length; at++)
    points[at] = readAttribute(attribute, vertices[Math.floor(at / 3)], at % 3);
  return points;
}

function hullOf(primitive: Primitive): Float32Array {
  return readPoints(primitive, [...new Set(readTriangles(primitive))]);
}

function meshOf(primitive: Primitive): SimpleShape | null {
  const everyVertex = Array.from({ length: primitive.vertexCount }, (_, vertex) => vertex);
  return createMeshShape(readPoints(primitive, everyVertex), readTriangles(primitive));
}

function enclose(fit: 'box' | 'sphere' | 'capsule' | 'cylinder' | 'hull', found: PlacedPrimitive[]): Part<SimpleShape> {
  const points = joinPoints(
    found.map(({ primitive, matrix }) =>
      transformPoints(primitive.shape ? outline(primitive.shape) : hullOf(primitive), matrix),
    ),
  );
  if (fit === 'hull') return { shape: { type: fit, points }, matrix: mat4.identity([]) as number[] };
  const { min, max } = measurePoints(points);
  const [width, height, depth] = [0, 1, 2].map((axis) => max[axis] - min[axis]);
  const centre = [0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2);
  const radius = Math.max(width, depth) / 2;
  const shapes: Record<typeof fit, SimpleShape> = {
    box: { type: 'box', width, height, depth },
    sphere: { type: 'sphere', radius: Math.max(radius, height / 2) },
    capsule: { type: 'capsule', radius: Math.min(radius, height / 2), height },
    cylinder: { type: 'cylinder', radius, height },
  };
  return { shape: shapes[fit], matrix: mat4.fromTranslation([], centre) as number[] };
}

/** No parts if the node has no triangles. */
export function fitParts(
  call: string,
  node: SceneNode,
  fit: ColliderFit,
  isSolid: boolean,
  hasBody: HasBody,
): Part<SimpleShape>[] {
  const found = findPrimitives(node, hasBody);
  for (const { primitive, matrix } of found) {
    const points = primitive.shape ? [...primitive.bounds.min, ...primitive.bounds.max] : hullOf(primitive);
    if (!transformPoints(points, matrix).every((value) => Math.abs(value) <= LARGEST)) {
      throw invalidCollider(call, `a mesh of ${describe(node)} has a position that is NaN or huge. Correct it.`);
    }
  }
  if (fit !== 'auto' && fit !== 'mesh') return found.length > 0 ? [enclose(fit, found)] : [];
  return found.flatMap(({ primitive, matrix }) => {
    let shape: SimpleShape | null = fit === 'auto' ? primitive.shape : null;
    shape ??= fit === 'auto' && isSolid ? { type: 'hull', points: hullOf(primitive) } : meshOf(primitive);
    return shape ? [{ shape, matrix }] : [];
  });
}
