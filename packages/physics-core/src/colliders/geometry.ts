import { describe, requireOneOf } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import type { BodySettings } from '../bodies/body-settings.js';
import type { Space } from '../space.js';
import type { Simulation } from '../world/simulation.js';
import { invalidCollider, readParts } from './read-shape.js';
import type { AnyShape, HasBody, Part } from './shape-rules.js';

/** What a body's colliders are made from. */
export interface Geometry {
  /** Null if the parts were given. */
  fit: string | null;
  parts: Part[];
}

type Fitter = Pick<Simulation, 'space' | 'hasBody'>;

/**
 * A node and those of its descendants that belong to no other body, each with its matrix to that node. These are built
 * from local matrices alone, so that the result does not depend on where the node happens to be.
 */
export function listOwnNodes(root: SceneNode, hasBody: HasBody): { node: SceneNode; matrix: number[] }[] {
  const found = [{ node: root, matrix: mat4.identity([]) as number[] }];
  for (const { node, matrix } of found) {
    for (let child = node.firstChild; child !== null; child = child.nextSibling) {
      if (!hasBody(child))
        found.push({ node: child, matrix: mat4.multiply([], matrix, child.getMatrix()) as number[] });
    }
  }
  return found;
}

function requireSuitable(
  call: string,
  { shapes }: Space,
  node: SceneNode,
  geometry: Geometry,
  { type }: BodySettings,
): Geometry {
  const scenery = geometry.parts.find(({ shape }) => shapes.sceneryTypes.includes(shape.type));
  if (!scenery || type !== 'dynamic') return geometry;
  throw invalidCollider(
    call,
    `${describe(node)} cannot be dynamic with a ${scenery.shape.type} collider, which has no inside to weigh. ` +
      'Use a hull, or a compound of convex shapes.',
  );
}

const needsSolid = ({ type, sensor }: BodySettings): boolean => type === 'dynamic' || sensor;

/** @param collider A shape, or the name of a fit. */
export function createGeometry(
  call: string,
  { space, hasBody }: Fitter,
  node: SceneNode,
  settings: BodySettings,
  collider: unknown = 'auto',
): Geometry {
  const { shapes } = space;
  const fit = typeof collider === 'string' ? requireOneOf(call, 'collider', collider, shapes.fits) : null;
  const parts = fit
    ? shapes.fit(call, node, fit, needsSolid(settings), hasBody)
    : readParts(call, space, collider as AnyShape);
  if (parts.length > 0) return requireSuitable(call, space, node, { fit, parts }, settings);
  throw invalidCollider(
    call,
    `${describe(node)} has no mesh to fit a collider to. Pass one, such as { collider: ${shapes.example} }.`,
  );
}

/** Fits a fitted geometry again. One whose meshes have all gone stays as it is. */
export function refitGeometry(
  call: string,
  { space, hasBody }: Fitter,
  node: SceneNode,
  geometry: Geometry,
  settings: BodySettings,
): Geometry {
  const { fit } = geometry;
  const parts = fit ? space.shapes.fit(call, node, fit, needsSolid(settings), hasBody) : [];
  return requireSuitable(call, space, node, parts.length > 0 ? { fit, parts } : geometry, settings);
}
