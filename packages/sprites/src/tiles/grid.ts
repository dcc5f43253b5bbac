import { requireAtLeast, requireFinite, requireOneOf, requirePositive } from '@tickwork/core';
import type { MapPoint } from './tile.js';

/** How the cells of a map lie, as in Tiled. */
export interface TileGrid {
  /** In pixels. */
  readonly tileWidth: number;
  /** In pixels. */
  readonly tileHeight: number;
  /** Default `orthogonal`. */
  readonly orientation?: 'orthogonal' | 'isometric' | 'staggered' | 'hexagonal' | 'oblique';
  /** Which oversized tiles cover which, in an orthogonal or oblique grid. Default `right-down`. */
  readonly drawOrder?: 'right-down' | 'right-up' | 'left-down' | 'left-up';
  /** In an isometric grid, the x of the first cell's top corner. Default 0. */
  readonly originX?: number;
  /** In a staggered or hexagonal grid, `x` shifts every other column and `y` every other row. Default `y`. */
  readonly staggerAxis?: 'x' | 'y';
  /** Which of them are shifted. Default `odd`. */
  readonly staggerIndex?: 'odd' | 'even';
  /** The length of a hexagon's sides along the stagger axis. Default 0. */
  readonly hexSideLength?: number;
  /** In an oblique grid, how far right of the one above each row lies. Default 0. */
  readonly skewX?: number;
  /** In an oblique grid, how far below the one before each column lies. Default 0. */
  readonly skewY?: number;
}

/** A place in a grid. */
export interface TileCell {
  /** From the left. */
  column: number;
  /** From the top. */
  row: number;
}

export const GRID_CHOICES = {
  orientation: ['orthogonal', 'isometric', 'staggered', 'hexagonal', 'oblique'],
  drawOrder: ['right-down', 'right-up', 'left-down', 'left-up'],
  staggerAxis: ['y', 'x'],
  staggerIndex: ['odd', 'even'],
} as const;

export function requireGrid(call: string, grid: TileGrid): void {
  requirePositive(call, 'grid.tileWidth', grid.tileWidth);
  requirePositive(call, 'grid.tileHeight', grid.tileHeight);
  for (const name of ['originX', 'skewX', 'skewY'] as const) requireFinite(call, `grid.${name}`, grid[name] ?? 0);
  requireAtLeast(call, 'grid.hexSideLength', grid.hexSideLength ?? 0, 0);
  for (const [name, choices] of Object.entries(GRID_CHOICES)) {
    requireOneOf<unknown>(`${call} grid.${name}`, 'TileGrid', grid[name as keyof TileGrid] ?? choices[0], choices);
  }
}

export function isStaggered({ orientation }: TileGrid): boolean {
  return orientation === 'staggered' || orientation === 'hexagonal';
}

export function isShifted(grid: TileGrid, index: number): boolean {
  return (index & 1) === (grid.staggerIndex === 'even' ? 0 : 1);
}

/** Fills `out` with the top left of the box around a cell. In an oblique grid the box stands on its bottom left corner, as its tile does. */
export function placeCell(grid: TileGrid, column: number, row: number, out: MapPoint): MapPoint {
  const { tileWidth, tileHeight } = grid;
  const side = grid.hexSideLength ?? 0;
  out.x = column * tileWidth;
  out.y = row * tileHeight;
  if (grid.orientation === 'isometric') {
    out.x = ((column - row - 1) * tileWidth) / 2 + (grid.originX ?? 0);
    out.y = ((column + row) * tileHeight) / 2;
  } else if (grid.orientation === 'oblique') {
    out.x += (row + 1) * (grid.skewX ?? 0);
    out.y += column * (grid.skewY ?? 0);
  } else if (isStaggered(grid) && grid.staggerAxis === 'x') {
    out.x = (column * (tileWidth + side)) / 2;
    if (isShifted(grid, column)) out.y += tileHeight / 2;
  } else if (isStaggered(grid)) {
    out.y = (row * (tileHeight + side)) / 2;
    if (isShifted(grid, row)) out.x += tileWidth / 2;
  }
  return out;
}

const corner: MapPoint = { x: 0, y: 0 };

/** Fills `out` with the cell that covers a point. */
export function findCell(grid: TileGrid, x: number, y: number, out: TileCell): TileCell {
  const { tileWidth, tileHeight } = grid;
  if (grid.orientation === 'isometric') {
    const across = (x - (grid.originX ?? 0)) / tileWidth;
    out.column = Math.floor(y / tileHeight + across);
    out.row = Math.floor(y / tileHeight - across);
    return out;
  }
  if (grid.orientation === 'oblique') {
    const { skewX = 0, skewY = 0 } = grid;
    const area = tileWidth * tileHeight - skewX * skewY || 1;
    out.column = Math.floor((x * tileHeight - y * skewX) / area);
    out.row = Math.floor((y * tileWidth - x * skewY) / area);
    return out;
  }
  out.column = Math.floor(x / tileWidth);
  out.row = Math.floor(y / tileHeight);
  if (!isStaggered(grid)) return out;

  // Of the two rows that overlap there, a point belongs to the later one unless it is beyond that one's slanted edges.
  const alongX = grid.staggerAxis === 'x';
  const side = grid.hexSideLength ?? 0;
  const [along, across] = alongX ? [x, y] : [y, x];
  const [length, breadth] = alongX ? [tileWidth, tileHeight] : [tileHeight, tileWidth];
  const later = Math.floor(along / ((length + side) / 2));
  const indexIn = (line: number): number => Math.floor(across / breadth - (isShifted(grid, line) ? 0.5 : 0));
  if (alongX) placeCell(grid, later, indexIn(later), corner);
  else placeCell(grid, indexIn(later), later, corner);
  const offMiddle = Math.abs((across - (alongX ? corner.y : corner.x)) / breadth - 0.5);
  const line = along - (alongX ? corner.x : corner.y) < offMiddle * (length - side) ? later - 1 : later;
  out.column = alongX ? line : indexIn(line);
  out.row = alongX ? indexIn(line) : line;
  return out;
}
