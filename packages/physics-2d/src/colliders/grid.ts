import { requireInteger } from '@tickwork/core';
import { type Cells, invalidCollider, LARGEST, readSize } from '@tickwork/physics-core/internal';
import type { TilesShape2D } from './shapes.js';

/** Checked tiles. The cell in a column and a row lies that many tiles from the origin, the way that the signs say. */
export interface Grid extends TilesShape2D {
  readonly cells: Uint8Array;
  readonly signX: number;
  readonly signY: number;
}

export function readGrid(call: string, shape: TilesShape2D, up: number): Grid {
  const columns = requireInteger(call, 'columns', shape.columns, 1, LARGEST);
  const count = shape.cells?.length;
  // Each row would count as one solid cell.
  if (Array.isArray(shape.cells?.[0])) throw invalidCollider(call, 'cells is an array of rows. Give cells.flat().');
  if (!(count > 0) || count % columns !== 0) {
    throw invalidCollider(call, `cells has ${count ?? 'no'} entries. Give a multiple of ${columns}, the columns.`);
  }
  const cells = copyCells(shape.cells);
  const [tileWidth, tileHeight] = [readSize(call, shape, 'tileWidth'), readSize(call, shape, 'tileHeight')];
  return { type: 'tiles', cells, columns, tileWidth, tileHeight, signX: 1, signY: -up };
}

/** A map may have millions of cells, so they are read four at a time. Up to three are left over. */
const wordsOf = (cells: Uint8Array): Int32Array => new Int32Array(cells.buffer, cells.byteOffset, cells.length >> 2);

function copyCells(given: TilesShape2D['cells']): Uint8Array {
  const isBytes = given instanceof Uint8Array;
  const cells = isBytes ? new Uint8Array(given) : new Uint8Array(given.length);
  const words = wordsOf(cells);
  let word = 0;
  // Bytes that are all 0 or 1 are right as they are.
  while (isBytes && word < words.length && (words[word] & ~0x01010101) === 0) word++;
  for (let at = 4 * word; at < cells.length; at++) cells[at] = given[at] ? 1 : 0;
  return cells;
}

/** The indices at which two grids of one size differ. */
export function listChangedCells({ cells }: Grid, { cells: others }: Grid): number[] {
  const changed: number[] = [];
  const [words, otherWords] = [wordsOf(cells), wordsOf(others)];
  for (let word = 0; word <= words.length; word++) {
    if (word < words.length && words[word] === otherWords[word]) continue;
    for (let at = 4 * word; at < 4 * word + 4; at++) if (cells[at] !== others[at]) changed.push(at);
  }
  return changed;
}

/** Leads from a column or row to the number of tiles that its lower edge is from the origin, and back. */
const mirror = (index: number, sign: number): number => (sign > 0 ? index : -1 - index);

/** @param x With `y`, a cell's lower corner, in tiles. */
export function isSolid({ cells, columns, signX, signY }: Grid, x: number, y: number): boolean {
  const column = mirror(x, signX);
  return column >= 0 && column < columns && cells[mirror(y, signY) * columns + column] === 1;
}

/** The lower corner of the cell at an index, in tiles. */
export function cornerOf({ columns, signX, signY }: Grid, at: number): [x: number, y: number] {
  return [mirror(at % columns, signX), mirror(Math.floor(at / columns), signY)];
}

/** The lower corner of each solid cell, in tiles, after those of the cells at the indices in `first`. */
export function listSolidCells(grid: Grid, first: number[]): Int32Array {
  const { cells, columns, signX, signY } = grid;
  const corners = new Int32Array(2 * cells.reduce((count, cell) => count + cell, first.length));
  corners.set(first.flatMap((at) => cornerOf(grid, at)));
  for (let at = 0, next = 2 * first.length; next < corners.length; at++) {
    if (cells[at] === 0) continue;
    corners[next++] = mirror(at % columns, signX);
    corners[next++] = mirror(Math.floor(at / columns), signY);
  }
  return corners;
}

export function cellsOf(grid: Grid): Cells {
  const { columns, tileWidth, tileHeight, signX, signY } = grid;
  const [x, y] = [(columns * tileWidth) / 2, ((grid.cells.length / columns) * tileHeight) / 2];
  const halves = [tileWidth / 2, tileHeight / 2, 0];
  return {
    middle: [signX * x, signY * y, 0],
    halves: [x, y, 0],
    size: [tileWidth, tileHeight, Infinity],
    visit(least, most, each): void {
      for (let row = Math.floor(least[1] / tileHeight); row * tileHeight <= most[1]; row++) {
        for (let column = Math.floor(least[0] / tileWidth); column * tileWidth <= most[0]; column++) {
          if (isSolid(grid, column, row)) each([(column + 0.5) * tileWidth, (row + 0.5) * tileHeight, 0], halves, true);
        }
      }
    },
  };
}

/** Visits the solid cells that come within `range` of a point, along each axis. */
export function forEachSolidNear(
  grid: Grid,
  [x, y]: Iterable<number>,
  range: number,
  visit: (x: number, y: number) => void,
): void {
  const { columns, tileWidth, tileHeight } = grid;
  const rows = grid.cells.length / columns;
  const lastX = Math.min(Math.floor((x + range) / tileWidth), columns);
  const lastY = Math.min(Math.floor((y + range) / tileHeight), rows);
  for (let cellY = Math.max(Math.floor((y - range) / tileHeight), -rows); cellY <= lastY; cellY++) {
    for (let cellX = Math.max(Math.floor((x - range) / tileWidth), -columns); cellX <= lastX; cellX++) {
      if (isSolid(grid, cellX, cellY)) visit(cellX, cellY);
    }
  }
}

/** Visits the solid cells that come within `range` of a line, along each axis. The line must not be level. */
export function forEachSolidAlong(
  grid: Grid,
  [x, y]: Iterable<number>,
  [alongX, alongY]: Iterable<number>,
  length: number,
  range: number,
  visit: (x: number, y: number) => void,
): void {
  const { columns, tileWidth, tileHeight } = grid;
  const rows = grid.cells.length / columns;
  const endY = y + alongY * length;
  const xAt = (height: number): number => x + alongX * Math.min(Math.max((height - y) / alongY, 0), length);
  const lastY = Math.min(Math.floor((Math.max(y, endY) + range) / tileHeight), rows);
  for (let cellY = Math.max(Math.floor((Math.min(y, endY) - range) / tileHeight), -rows); cellY <= lastY; cellY++) {
    const [one, other] = [xAt(cellY * tileHeight - range), xAt((cellY + 1) * tileHeight + range)];
    const firstX = Math.max(Math.floor((Math.min(one, other) - range) / tileWidth), -columns);
    const lastX = Math.min(Math.floor((Math.max(one, other) + range) / tileWidth), columns);
    for (let cellX = firstX; cellX <= lastX; cellX++) if (isSolid(grid, cellX, cellY)) visit(cellX, cellY);
  }
}
