// Rapier wakes every body on a collider whose shape has changed, and for tiles that is the whole level. Its bindings have
// no other kind of change. So its note of the change is taken back, and the colliders near the cells are noted instead.

import {
  addressOf,
  type BodyRecord,
  CONTACT_RANGE,
  Pose,
  pointToWorld,
  slotOf,
  viewMemory,
  wrongBuild,
} from '@tickwork/physics-core/internal';
import { cornerOf, type Grid } from '../colliders/grid.js';
import { toVector, writeTurn } from './convert.js';
import type { RapierSolver2D } from './rapier-solver.js';

/** In bytes: where a `ColliderSet` points to its colliders, how long one is, and where one has these fields. */
const LAYOUT = { list: 16, stride: 160, changes: 64, friction: 76 };
/** The one of the `ColliderChanges` which only says that a collider is in the list of changed ones. */
const IS_LISTED = 1;

/** How far from a cell its change can matter, in cells: it changes which edges of its neighbours are open. */
const NEIGHBOURHOOD = 1;
/** Keeps a cell's corners within bounds that end exactly at them, in cells. */
const INSET = 1e-3;
const CORNERS = [0, 1, 2, 3].map((corner) => [corner & 1, corner >> 1]);
const POINT = { x: 0, y: 0 };

const mapPose = /* @__PURE__ */ new Pose();
const point = /* @__PURE__ */ new Float64Array(3);
const offset = /* @__PURE__ */ new Float32Array(2);

/** Gives the solver the cells of a body's collider that have changed, and disturbs only what is near them. */
export function editQuietly(
  call: string,
  solver: RapierSolver2D,
  body: BodyRecord,
  index: number,
  grid: Grid,
  changed: number[],
): void {
  const { world, rapier, space } = solver;
  const { raw } = world.colliders;
  const handle = body.state.colliders[index];
  const addresses = body.state.colliders.map((collider) => locateChanges(call, solver, collider));
  const notes = addresses.map((at) => viewMemory(rapier, world).getUint32(at, true));
  raw.coTranslation(handle, offset);
  mapPose.position.set(offset);
  writeTurn(mapPose.rotation, 0, raw.coRotation(handle));

  const size = Math.max(grid.tileWidth, grid.tileHeight);
  // Wide enough for a cell that is turned any way.
  const range = size * (0.5 + NEIGHBOURHOOD) * Math.SQRT2 + CONTACT_RANGE * space.unit;
  const find = (x: number, y: number, halves: typeof POINT, visit: (collider: number) => unknown): void => {
    pointToWorld(point, mapPose, [x * grid.tileWidth, y * grid.tileHeight, 0]);
    const sets = [world.narrowPhase, world.bodies, world.colliders] as const;
    world.broadPhase.collidersWithAabbIntersectingAabb(...sets, toVector(point), halves, (collider) => {
      visit(collider);
      return true;
    });
  };
  const near = new Set<number>();
  let isWithinBounds = true;
  solver.colliders.freezeMass(body);
  for (const at of changed) {
    const [x, y] = cornerOf(grid, at);
    const isSolid = grid.cells[at] === 1;
    raw.coSetVoxel(handle, x, y, isSolid);
    if (!isWithinBounds) continue;
    find(x + 0.5, y + 0.5, { x: range, y: range }, (collider) => near.add(collider));
    if (!isSolid) continue;
    isWithinBounds = CORNERS.every((corner) => {
      const found: number[] = [];
      find(x + Math.abs(corner[0] - INSET), y + Math.abs(corner[1] - INSET), POINT, (collider) => found.push(collider));
      return found.includes(handle);
    });
  }
  // Only the note makes Rapier measure bounds again. Those of a map from an old snapshot end at its solid cells.
  if (!isWithinBounds) return;
  const memory = viewMemory(rapier, world);
  for (const [part, at] of addresses.entries()) memory.setUint32(at, notes[part] | IS_LISTED, true);
  for (const collider of [...near].sort((one, another) => slotOf(one) - slotOf(another))) {
    const owner = solver.colliders.owners.get(collider);
    if (owner && owner !== body) disturb(solver, body, owner, collider);
  }
}

/** Has Rapier find a collider's contacts with a map anew, instead of using those of the last step again. */
function disturb(solver: RapierSolver2D, map: BodyRecord, body: BodyRecord, collider: number): void {
  const { type, sensor } = body.state.settings;
  // Other scenery has no contacts with the map, and a note on it would wake all that stands there.
  const senses = (sensor || map.state.settings.sensor) && (type !== 'fixed' || map.state.settings.type !== 'fixed');
  if (type !== 'dynamic' && !senses) return;
  const { raw } = solver.world.colliders;
  raw.coTranslationWrtParent(collider, offset);
  raw.coSetTranslationWrtParent(collider, offset[0], offset[1]);
  if (type === 'dynamic' && body.isPresent) solver.setSleeping(body, false);
}

function locateChanges(call: string, { world, rapier }: RapierSolver2D, handle: number): number {
  const friction = world.colliders.raw.coFriction(handle);
  const memory = viewMemory(rapier, world);
  const at = memory.getUint32(addressOf(world.colliders.raw) + LAYOUT.list, true) + slotOf(handle) * LAYOUT.stride;
  const isThere = at + LAYOUT.stride <= memory.byteLength && memory.getFloat32(at + LAYOUT.friction, true) === friction;
  if (!isThere) throw wrongBuild(call);
  return at + LAYOUT.changes;
}
