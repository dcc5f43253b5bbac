// Where scenery bends, the end of its next line lies in the surface that a body is on, and faces that body like a wall.

import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Block, CONTACT_RANGE, UNEVENNESS } from '../colliders/level-faces.js';
import type { Pose } from '../nodes/pose.js';
import type { ConvexPart } from './rapier-colliders.js';
import type { RapierSolver } from './rapier-solver.js';

interface Touch<Piece> {
  piece: Piece;
  distance: number;
  point: Float64Array;
  normal: Float64Array;
}

/** Normals are the same above this cosine. */
const SAME_WAY = 0.99999;

const lifted = /* @__PURE__ */ new Float64Array(3);

/**
 * Adds the lines that a shape is about to meet only in the plane of a piece that it touches. Lifted a little
 * off that plane, the shape is still nearest to a point in it, whereas it would rise along a real wall.
 */
export function findGhosts<Piece extends Block & { collider: number; isLine: boolean }>(
  { world, space }: RapierSolver,
  { shape, convex }: ConvexPart,
  pose: Pose,
  pieces: Piece[],
  travel: number,
  out: Set<Piece>,
): void {
  const rotation = space.toRotation(pose.rotation);
  const tolerance = UNEVENNESS * space.unit;
  const touch = (piece: Piece, position: Float64Array, range: number): Touch<Piece> | null => {
    const contact = world.getCollider(piece.collider).contactShape(shape, space.toVector(position), rotation, range);
    if (!contact) return null;
    const [point, normal] = [contact.point1, contact.normal1].map((from) =>
      space.fromVector(new Float64Array(3), from),
    );
    return { piece, distance: contact.distance, point, normal };
  };
  const range = CONTACT_RANGE * space.unit + tolerance;
  const touches = pieces.flatMap((piece) => (out.has(piece) ? [] : (touch(piece, pose.position, range) ?? [])));
  touches.sort((one, another) => one.distance - another.distance);
  touches.forEach(({ piece: carrier, distance, point, normal }, index) => {
    if (out.has(carrier)) return;
    const lift = 2 * tolerance + Math.max(-distance, 0);
    vec3.scaleAndAdd(lifted, pose.position, normal, lift);
    for (const other of touches.slice(index + 1)) {
      const bearsWeight = other.distance < -tolerance / 10 || vec3.dot(other.normal, normal) > SAME_WAY;
      // In one step a fast body could go right through a steep line.
      const isSteep = travel * Math.abs(vec3.dot(other.piece.axes[0], normal)) > convex.thickness / 2;
      if (!other.piece.isLine || bearsWeight || isSteep) continue;
      const above = touch(other.piece, lifted, range + lift);
      if (above && vec3.dot(above.point, normal) - vec3.dot(point, normal) <= tolerance) out.add(other.piece);
    }
  });
}
