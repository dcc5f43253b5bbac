// Changes single cells of a `tiles` collider, which keeps its contacts and costs nothing for the cells that stay.

import { requireInteger } from '@tickwork/core';
import {
  type BodyRecord,
  type Geometry,
  invalidCollider,
  type Part,
  requireLiveBody,
  type Simulation,
  scalePart,
} from '@tickwork/physics-core/internal';
import { editQuietly } from '../rapier/quiet-edits.js';
import type { RapierSolver2D } from '../rapier/rapier-solver.js';
import { type Grid, listChangedCells } from './grid.js';

const isGrid = (part: Part): part is Part<Grid> => part.shape.type === 'tiles';

/** Whether two parts differ in nothing but which of their cells are solid. */
function isSameLayout(one: Part, another: Part): boolean {
  const describe = (part: Part): string =>
    JSON.stringify(isGrid(part) ? { ...part, shape: { ...part.shape, cells: part.shape.cells.length } } : part);
  return describe(one) === describe(another);
}

/** Gives a body cells of its own, if a snapshot shares those that it has. Returns whether it had to. */
function ownCells({ state, image }: BodyRecord): boolean {
  if (image?.state.geometry !== state.geometry) return false;
  const copy = (part: Part): Part =>
    isGrid(part) ? { ...part, shape: { ...part.shape, cells: new Uint8Array(part.shape.cells) } as Grid } : part;
  state.geometry = { ...state.geometry, parts: state.geometry.parts.map(copy) };
  return true;
}

/** Turns solid cells empty and empty ones solid. */
function toggleCells(call: string, simulation: Simulation, body: BodyRecord, index: number, changed: number[]): void {
  if (changed.length === 0) return;
  const isSimulated = simulation.prepareToChange(call, body);
  const hasNewCells = ownCells(body);
  const { geometry, scale } = body.state;
  const grid = scalePart(simulation.space, geometry.parts[index], scale).shape as Grid;
  const { cells } = geometry.parts[index].shape as Grid;
  for (const at of changed) cells[at] ^= 1;
  if (!isSimulated) return;
  const solver = simulation.solver as RapierSolver2D;
  if (hasNewCells) solver.seams.reshape(body, true);
  editQuietly(call, solver, body, index, { ...grid, cells }, changed);
  simulation.markDisplaced(body);
}

export function setTile(
  call: string,
  simulation: Simulation,
  body: BodyRecord,
  column: number,
  row: number,
  isSolid: boolean,
): void {
  requireLiveBody(call, body);
  const { parts } = body.state.geometry;
  const grids = parts.filter(isGrid);
  if (grids.length !== 1) {
    throw invalidCollider(call, `the body has ${grids.length} tiles colliders. Give it one, or call setCollider.`);
  }
  const { cells, columns } = grids[0].shape;
  requireInteger(call, 'column', column, 0, columns - 1);
  const at = requireInteger(call, 'row', row, 0, cells.length / columns - 1) * columns + column;
  if (cells[at] !== Number(isSolid)) toggleCells(call, simulation, body, parts.indexOf(grids[0]), [at]);
}

/** Brings a body to a new geometry by changing cells. Returns false, and does nothing, if more than cells differ. */
export function editTiles(call: string, simulation: Simulation, body: BodyRecord, wanted: Geometry): boolean {
  const { parts } = body.state.geometry;
  if (!parts.some(isGrid) || parts.length !== wanted.parts.length) return false;
  if (!parts.every((part, index) => isSameLayout(part, wanted.parts[index]))) return false;
  parts.forEach((part, index) => {
    if (!isGrid(part)) return;
    toggleCells(call, simulation, body, index, listChangedCells(part.shape, wanted.parts[index].shape as Grid));
  });
  return true;
}
