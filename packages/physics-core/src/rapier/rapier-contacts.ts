import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import type { Contact } from '../world/solver.js';
import { listColliderPairs } from './collider-pairs.js';
import type { RapierManifold } from './rapier-api.js';
import type { RapierSolver } from './rapier-solver.js';

const contactVector = /* @__PURE__ */ new Float64Array(3);

/** Visits the manifolds between two bodies that the last step solved. */
export function forEachManifold(
  solver: RapierSolver,
  first: BodyRecord,
  second: BodyRecord,
  visit: (manifold: RapierManifold, flipped: boolean) => void,
): void {
  const { narrowPhase, bodies } = solver.world;
  for (const [own, other] of listColliderPairs(solver.world, solver.colliders.owners, first, second)) {
    narrowPhase.contactPair(own, other, bodies, (manifold, flipped) => {
      if (manifold.numSolverContacts() > 0) visit(manifold, flipped);
    });
  }
}

/** Returns false if the solver knows of no contact between two bodies. */
export function describeContact(solver: RapierSolver, first: BodyRecord, second: BodyRecord, out: Contact): boolean {
  const { point, normal } = out;
  let pointCount = 0;
  point.fill(0);
  normal.fill(0);
  out.impulse = 0;
  forEachManifold(solver, first, second, (manifold, flipped) => {
    vec3.scaleAndAdd(normal, normal, solver.space.fromVector(contactVector, manifold.normal()), flipped ? 1 : -1);
    for (let index = 0; index < manifold.numContacts(); index++) out.impulse += manifold.contactImpulse(index);
    for (let index = 0; index < manifold.numSolverContacts(); index++) {
      const contactPoint = manifold.solverContactPoint(index);
      if (!contactPoint) continue;
      vec3.add(point, point, solver.space.fromVector(contactVector, contactPoint));
      pointCount++;
    }
  });
  if (pointCount === 0) return false;
  vec3.scale(point, point, 1 / pointCount);
  vec3.normalize(normal, normal);
  return true;
}
