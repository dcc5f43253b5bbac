import { Mesh, type Primitive, readAttribute, type SceneNode } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import type { BodySettings } from '../shared/body-settings.js';
import { describe, LARGEST, requireOneOf } from '../shared/checks.js';
import { joinPoints, measurePoints, outline, transformPoints } from './points.js';
import {
  type ColliderShape,
  createMeshShape,
  invalidCollider,
  type Part,
  readParts,
  type SimpleShape,
} from './shapes.js';

/**
 * A way to fit colliders to a node's meshes. `auto` gives each mesh its exact shape if it has one, and otherwise a hull
 * (dynamic bodies and sensors) or its triangles. `mesh` takes all triangles. The rest put one shape around everything.
 */
export type ColliderFit = 'auto' | 'box' | 'sphere' | 'capsule' | 'cylinder' | 'hull' | 'mesh';

/** What a body's colliders are made from. */
export interface Geometry {
  /** Null if the parts were given. */
  fit: ColliderFit | null;
  parts: Part[];
}

interface PlacedPrimitive {
  primitive: Primitive;
  matrix: number[];
}

type HasBody = (node: SceneNode) => boolean;

const FITS: ColliderFit[] = ['auto', 'box', 'sphere', 'capsule', 'cylinder', 'hull', 'mesh'];

/** Built from local matrices alone, so that the result does not depend on where the node happens to be. */
function findPrimitives(root: SceneNode, hasBody: HasBody): PlacedPrimitive[] {
  const found: PlacedPrimitive[] = [];
  const queue = [{ node: root, matrix: mat4.identity([]) as number[] }];
  for (const { node, matrix } of queue) {
    if (node instanceof Mesh && node.primitive.triangleCount > 0) found.push({ primitive: node.primitive, matrix });
    for (let child = node.firstChild; child !== null; child = child.nextSibling) {
      if (!hasBody(child))
        queue.push({ node: child, matrix: mat4.multiply([], matrix, child.getMatrix()) as number[] });
    }
  }
  return found;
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

function enclose(fit: 'box' | 'sphere' | 'capsule' | 'cylinder' | 'hull', found: PlacedPrimitive[]): Part {
  const points = joinPoints(
    found.map(({ primitive, matrix }) =>
      transformPoints(primitive.shape ? outline(primitive.shape) : hullOf(primitive), matrix),
    ),
  );
  if (fit === 'hull') return { shape: { kind: fit, points }, matrix: mat4.identity([]) as number[] };
  const { min, max } = measurePoints(points);
  const [width, height, depth] = [0, 1, 2].map((axis) => max[axis] - min[axis]);
  const centre = [0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2);
  const radius = Math.max(width, depth) / 2;
  const shapes: Record<typeof fit, SimpleShape> = {
    box: { kind: 'box', width, height, depth },
    sphere: { kind: 'sphere', radius: Math.max(radius, height / 2) },
    capsule: { kind: 'capsule', radius: Math.min(radius, height / 2), height },
    cylinder: { kind: 'cylinder', radius, height },
  };
  return { shape: shapes[fit], matrix: mat4.fromTranslation([], centre) as number[] };
}

/** No parts if the node has no triangles. */
export function fitParts(call: string, node: SceneNode, fit: ColliderFit, isSolid: boolean, hasBody: HasBody): Part[] {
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
    shape ??= fit === 'auto' && isSolid ? { kind: 'hull', points: hullOf(primitive) } : meshOf(primitive);
    return shape ? [{ shape, matrix }] : [];
  });
}

function requireSuitable(call: string, node: SceneNode, geometry: Geometry, { type }: BodySettings): Geometry {
  const hollow = geometry.parts.find(({ shape }) => shape.kind === 'mesh' || shape.kind === 'heightField');
  if (!hollow || type !== 'dynamic') return geometry;
  throw invalidCollider(
    call,
    `${describe(node)} cannot be dynamic with a ${hollow.shape.kind} collider, which has no inside. ` +
      'Use a hull, or a compound of convex shapes.',
  );
}

const needsSolid = ({ type, sensor }: BodySettings): boolean => type === 'dynamic' || sensor;

export function createGeometry(
  call: string,
  node: SceneNode,
  collider: ColliderFit | ColliderShape,
  settings: BodySettings,
  hasBody: HasBody,
): Geometry {
  const fit = typeof collider === 'string' ? requireOneOf(call, 'collider', collider, FITS) : null;
  const parts = fit
    ? fitParts(call, node, fit, needsSolid(settings), hasBody)
    : readParts(call, collider as ColliderShape);
  if (parts.length > 0) return requireSuitable(call, node, { fit, parts }, settings);
  throw invalidCollider(
    call,
    `${describe(node)} has no mesh to fit a collider to. Pass one, such as { collider: { kind: 'sphere', radius: 1 } }.`,
  );
}

/** Fits a fitted geometry again. One whose meshes have all gone stays as it is. */
export function refitGeometry(
  call: string,
  node: SceneNode,
  geometry: Geometry,
  settings: BodySettings,
  hasBody: HasBody,
): Geometry {
  const { fit } = geometry;
  const parts = fit ? fitParts(call, node, fit, needsSolid(settings), hasBody) : [];
  return requireSuitable(call, node, parts.length > 0 ? { fit, parts } : geometry, settings);
}
