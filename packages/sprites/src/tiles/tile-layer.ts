import { refuseArgument, running, TickworkError } from '@tickwork/core';
import { defineSchema, property, type Rectangle, requireAlive, type SceneNode, type Schema } from '@tickwork/scene';
import type { Painter } from '../drawing/painter.js';
import type { Sight } from '../drawing/sight.js';
import {
  $adaptToSight,
  $adopt,
  $cells,
  $offset,
  $paintQuads,
  $paletteIndexOf,
  $repaintQuads,
  $requireTextures,
  $shift,
  $shownFrameOf,
} from '../keys.js';
import { applyOptions } from '../nodes/apply-options.js';
import type { Node2DOptions } from '../nodes/node-2d.js';
import { type Cells, DenseCells, SparseCells } from './cells.js';
import { findCell, isShifted, isStaggered, placeCell, requireGrid, type TileCell, type TileGrid } from './grid.js';
import { MapLayer } from './map-layer.js';
import { type MapPoint, Tile, type TileFlips } from './tile.js';
import { findTile, type SavedEdits, saveTile, tilesetsAround } from './tile-edits.js';

/** What a {@link TileLayer} is made with. */
export interface TileLayerOptions extends Node2DOptions {
  /** The size of a cell, and how the cells lie. */
  grid: TileGrid;
  /** How many cells it has across. */
  columns: number;
  /** How many cells it has down. */
  rows: number;
  /** Default 0. */
  firstColumn?: number;
  /** Default 0. */
  firstRow?: number;
  /** @internal Whether to store only the cells that are not empty. */
  isSparse?: boolean;
}

/** A layer's solid cells, as `@tickwork/physics-2d` takes them. */
export interface TileCollider extends Pick<TileGrid, 'tileWidth' | 'tileHeight'> {
  type: 'tiles';
  /** 1 where it is solid, row after row from the top. */
  cells: Uint8Array;
  /** Cells in a row. */
  columns: number;
  /** The top left corner of the first cell. */
  position: [x: number, y: number];
}

// A cell is an index into the palette, under Tiled's own flags. In a hexagonal grid the last two turn by 60 and 120 degrees.
export const FLIP_X = 1 << 31;
export const FLIP_Y = 1 << 30;
export const FLIP_DIAGONAL = 1 << 29;
const TURN_THIRD = 1 << 28;
export const INDEX_BITS = TURN_THIRD - 1;

/** What is painted grows and shrinks by this many cells, so that scrolling seldom changes it. */
const BLOCK = 8;
/** Sorting a cell into its turn costs about as much as looking at so many. */
const SORTING_COST = 32;
const MOST_COLLIDER_CELLS = 2 ** 28;

const corner: MapPoint = { x: 0.5, y: 0.5 };
const found: TileCell = { column: 0, row: 0 };

const WHOLE = { integer: true, min: -(2 ** 31), max: 2 ** 31 - 1, readOnly: true };
const PROPERTIES = {
  isSparse: property.boolean(false, {
    readOnly: true,
    get: (layer: TileLayer) => layer[$cells] instanceof SparseCells,
  }),
  grid: property.data(null, { readOnly: true }),
  columns: property.number(undefined, { ...WHOLE, min: 0 }),
  rows: property.number(undefined, { ...WHOLE, min: 0 }),
  firstColumn: property.number(0, WHOLE),
  firstRow: property.number(0, WHOLE),
};

/** A grid of tiles, of which only those in view are drawn. It holds the textures of every tile that was put in it. */
export class TileLayer extends MapLayer {
  static override readonly schema: Schema = defineSchema(this, 'TileLayer', PROPERTIES, {
    create: (type: typeof TileLayer, { grid, columns, rows, firstColumn, firstRow, isSparse }: TileLayerOptions) =>
      new type({ grid, columns, rows, firstColumn, firstRow, isSparse }),
  });

  /** The size of a cell, and how the cells lie. */
  readonly grid: TileGrid;
  /** How many cells it has across. */
  readonly columns: number;
  /** How many cells it has down. */
  readonly rows: number;
  /** Not 0 only in an infinite map. */
  readonly firstColumn: number;
  /** Not 0 only in an infinite map. */
  readonly firstRow: number;
  /** @internal */
  readonly [$cells]: Cells;

  readonly #palette: (Tile | null)[] = [null];
  readonly #indices = new Map<Tile, number>();
  /** How far any tile can reach out of its cell, in pixels. */
  #overhang = 0;
  /** The cells that are painted: the first column and row, and those after the last. */
  readonly #range = new Int32Array(4);

  /** Each cell that play has set, with what it held before. Null while the layer is still being made. */
  #originals: Map<string, [column: number, row: number, cell: number]> | null = null;
  #saved: SavedEdits | null = null;

  constructor(options: TileLayerOptions) {
    super();
    const call = 'new TileLayer';
    if (!options?.grid) refuseArgument(call, 'options', options, '{ grid: { tileWidth, tileHeight }, columns, rows }');
    const { grid, columns, rows, firstColumn = 0, firstRow = 0, isSparse, ...others } = options;
    requireGrid(call, grid);
    this.grid = Object.freeze({ ...grid });
    this.columns = PROPERTIES.columns.check(columns);
    this.rows = PROPERTIES.rows.check(rows);
    this.firstColumn = PROPERTIES.firstColumn.check(firstColumn);
    this.firstRow = PROPERTIES.firstRow.check(firstRow);
    this[$cells] = isSparse ? new SparseCells() : new DenseCells(columns, rows);
    applyOptions(this, others);
  }

  /** The tile in a cell; null if it is empty or outside the layer. */
  getTile(column: number, row: number): Tile | null {
    return this.#palette[this.#cellAt(column, row) & INDEX_BITS];
  }

  /** How the tile in a cell is turned. */
  getFlips(column: number, row: number): TileFlips {
    const cell = this.#cellAt(column, row);
    const flips = {
      flipX: (cell & FLIP_X) !== 0,
      flipY: (cell & FLIP_Y) !== 0,
      flipDiagonal: (cell & FLIP_DIAGONAL) !== 0,
    };
    return cell & TURN_THIRD ? { ...flips, turnThird: true } : flips;
  }

  /** Puts a tile in a cell, or with null empties it. */
  setTile(column: number, row: number, tile: Tile | null, flips?: Partial<TileFlips>): this {
    if (!this.#has(column, row)) {
      const extent = `${this.columns} x ${this.rows} cells from ${this.firstColumn}, ${this.firstRow}`;
      throw new RangeError(`setTile: there is no cell ${column}, ${row}. Pass one of the layer's ${extent}.`);
    }
    if (tile !== null && !(tile instanceof Tile)) refuseArgument('setTile', 'tile', tile, 'a Tile or null');
    requireAlive('setTile', this);
    if (tile !== null && !this.#indices.has(tile)) this[$requireTextures]('setTile', tile);
    const flags =
      (flips?.flipX ? FLIP_X : 0) |
      (flips?.flipY ? FLIP_Y : 0) |
      (flips?.flipDiagonal ? FLIP_DIAGONAL : 0) |
      (flips?.turnThird ? TURN_THIRD : 0);
    if (running.fixedStep) this.#originals ??= new Map();
    const across = column - this.firstColumn;
    const down = row - this.firstRow;
    const before = this[$cells].get(across, down);
    this.#edit(across, down, tile === null ? 0 : this[$paletteIndexOf](tile) | flags);
    const range = this.#range;
    const isPainted = across >= range[0] && down >= range[1] && across < range[2] && down < range[3];
    if (isPainted && this[$cells].get(across, down) !== before) this[$repaintQuads]();
    return this;
  }

  /** Calls `visit` for each cell that is not empty, row by row. */
  forEachTile(visit: (tile: Tile, column: number, row: number) => void): void {
    this[$cells].forEach((cell, column, row) => {
      visit(this.#palette[cell & INDEX_BITS] as Tile, this.firstColumn + column, this.firstRow + row);
    });
  }

  /**
   * Its cells as a collider for `@tickwork/physics-2d`, in the map's pixels with Y down. It is a copy, so follow
   * `setTile` with the body's own `setTile`. Only an orthogonal grid has one.
   * @param isSolid Default: every tile is.
   */
  getCollider(isSolid: (tile: Tile) => boolean = () => true): TileCollider {
    const { columns, rows, firstColumn, firstRow, grid } = this;
    const { orientation = 'orthogonal', tileWidth, tileHeight } = grid;
    if (orientation !== 'orthogonal')
      refuseArgument('getCollider', 'orientation', orientation, 'a layer whose grid is orthogonal');
    if (columns * rows > MOST_COLLIDER_CELLS) {
      throw new RangeError(
        `getCollider: the layer's tiles are spread over ${columns} x ${rows} cells. Put parts that lie far apart on layers of their own.`,
      );
    }
    const cells = new Uint8Array(columns * rows);
    // Each kind of tile is asked about once: -1 until then.
    const answers = new Int8Array(this.#palette.length).fill(-1, 1);
    this[$cells].forEach((cell, column, row) => {
      const index = cell & INDEX_BITS;
      if (answers[index] < 0) answers[index] = isSolid(this.#palette[index] as Tile) ? 1 : 0;
      cells[row * columns + column] = answers[index];
    });
    const { x, y } = this.getCellRectangle(firstColumn, firstRow);
    return { type: 'tiles', cells, columns, tileWidth, tileHeight, position: [x, y] };
  }

  /** The cell at a point in the map's pixels. It may lie outside the layer. */
  getCellAt(x: number, y: number, out: TileCell = { column: 0, row: 0 }): TileCell {
    return findCell(this.grid, x - this[$offset].x, y - this[$offset].y, out);
  }

  /** The box around a cell, in the map's pixels. */
  getCellRectangle(column: number, row: number, out: Rectangle = { x: 0, y: 0, width: 0, height: 0 }): Rectangle {
    placeCell(this.grid, column, row, out);
    out.x += this[$offset].x;
    out.y += this[$offset].y;
    out.width = this.grid.tileWidth;
    out.height = this.grid.tileHeight;
    return out;
  }

  /** For snapshots: the cells that were set in fixed steps, or since the first snapshot. */
  saveState(): unknown {
    this.#originals ??= new Map();
    if (this.#originals.size === 0) return null;
    if (this.#saved) return this.#saved;
    // The palette's order depends on edits that were undone.
    const places = new Map([[0, 0]]);
    const cells = new Int32Array(this.#originals.size * 3);
    let at = 0;
    for (const [column, row] of this.#originals.values()) {
      const cell = this[$cells].get(column, row);
      if (!places.has(cell & INDEX_BITS)) places.set(cell & INDEX_BITS, places.size);
      cells[at++] = column;
      cells[at++] = row;
      cells[at++] = (cell & ~INDEX_BITS) | (places.get(cell & INDEX_BITS) as number);
    }
    this.#saved = { cells, tiles: [...places.keys()].slice(1).map((index) => saveTile(this.#palette[index] as Tile)) };
    return this.#saved;
  }

  /** For snapshots: throws if a tile or a cell of what was saved is not here. */
  checkState(saved: unknown): void {
    const { length } = this.#findTiles(saved as SavedEdits | null);
    const cells = (saved as SavedEdits | null)?.cells ?? [];
    for (let at = 0; at < cells.length; at += 3) {
      const [column, row] = [cells[at] + this.firstColumn, cells[at + 1] + this.firstRow];
      if (this.#has(column, row) && (cells[at + 2] & INDEX_BITS) <= length) continue;
      throw new TickworkError(
        'SNAPSHOT_MISMATCH',
        `the layer "${this.name}" cannot take the tile at ${column}, ${row}.`,
      );
    }
  }

  /** For snapshots: undoes all edits, and makes those that were saved. */
  loadState(saved: unknown): void {
    if (saved === null && !this.#originals?.size) return;
    const indices = [0, ...this.#findTiles(saved as SavedEdits | null).map((tile) => this[$paletteIndexOf](tile))];
    const cells = (saved as SavedEdits | null)?.cells ?? [];
    for (const [column, row, cell] of this.#originals?.values() ?? []) this[$cells].set(column, row, cell);
    this.#originals = new Map();
    for (let at = 0; at < cells.length; at += 3) {
      this.#edit(cells[at], cells[at + 1], (cells[at + 2] & ~INDEX_BITS) | indices[cells[at + 2] & INDEX_BITS]);
    }
    this[$repaintQuads]();
  }

  /** @internal */
  [$paletteIndexOf](tile: Tile): number {
    let index = this.#indices.get(tile);
    if (index === undefined) {
      this[$adopt](tile);
      index = this.#palette.push(tile) - 1;
      this.#indices.set(tile, index);
      const reach = Math.max(tile.width, tile.height) + Math.abs(tile.offsetX) + Math.abs(tile.offsetY);
      this.#overhang = Math.max(this.#overhang, reach);
    }
    return index;
  }

  /** @internal */
  override [$adaptToSight](sight: Sight): void {
    super[$adaptToSight](sight);
    if (sight.left > sight.right) return;
    const isEndless = !Number.isFinite(sight.right - sight.left + sight.bottom - sight.top);
    let left = isEndless ? -Infinity : Infinity;
    let top = left;
    let right = -left;
    let bottom = -left;
    for (let index = 0; index < 4 && !isEndless; index++) {
      const x = index & 1 ? sight.right + this.#overhang : sight.left - this.#overhang;
      const y = index & 2 ? sight.bottom + this.#overhang : sight.top - this.#overhang;
      const { column, row } = findCell(this.grid, x - this[$shift].x, y - this[$shift].y, found);
      left = Math.min(left, column - this.firstColumn);
      right = Math.max(right, column - this.firstColumn + 1);
      top = Math.min(top, row - this.firstRow);
      bottom = Math.max(bottom, row - this.firstRow + 1);
    }
    this.#setEdge(0, Math.floor(left / BLOCK) * BLOCK, this.columns);
    this.#setEdge(1, Math.floor(top / BLOCK) * BLOCK, this.rows);
    this.#setEdge(2, Math.ceil(right / BLOCK) * BLOCK, this.columns);
    this.#setEdge(3, Math.ceil(bottom / BLOCK) * BLOCK, this.rows);
  }

  /** @internal */
  override [$paintQuads](painter: Painter): void {
    const { grid } = this;
    const [left, top, right, bottom] = this.#range;
    if (this[$cells] instanceof SparseCells && (right - left) * (bottom - top) > SORTING_COST * this[$cells].count) {
      this.#paintScattered(painter);
      return;
    }
    if (grid.orientation === 'isometric') {
      // Line by line down the picture, which decides where wide tiles overlap.
      for (let line = left + top; line < right + bottom - 1; line++) {
        const end = Math.min(right, line - top + 1);
        for (let column = Math.max(left, line - bottom + 1); column < end; column++)
          this.#paintCell(painter, column, line - column);
      }
      return;
    }
    const order = isStaggered(grid) ? undefined : grid.drawOrder;
    const goesLeft = order?.startsWith('left');
    const goesUp = order?.endsWith('up');
    // Columns that are shifted down lie in front of their neighbours.
    const passes = isStaggered(grid) && grid.staggerAxis === 'x' ? 2 : 1;
    for (let down = top; down < bottom; down++) {
      for (let pass = 0; pass < passes; pass++) {
        for (let across = left; across < right; across++) {
          const column = goesLeft ? left + right - 1 - across : across;
          if (passes === 2 && isShifted(grid, column + this.firstColumn) !== (pass === 1)) continue;
          this.#paintCell(painter, column, goesUp ? top + bottom - 1 - down : down);
        }
      }
    }
  }

  protected override createCopy(): SceneNode {
    const copy = super.createCopy() as TileLayer;
    for (const tile of this.#indices.keys()) copy[$paletteIndexOf](tile);
    this[$cells].forEach((cell, column, row) => {
      copy[$cells].set(column, row, cell);
    });
    return copy;
  }

  /** In the usual order, without walking through all the empty cells in view. */
  #paintScattered(painter: Painter): void {
    const { grid, firstColumn } = this;
    const [left, top, right, bottom] = this.#range;
    const isIsometric = grid.orientation === 'isometric';
    const order = isIsometric || isStaggered(grid) ? undefined : grid.drawOrder;
    const hasPasses = isStaggered(grid) && grid.staggerAxis === 'x';
    const turns: { line: number; column: number; row: number }[] = [];
    this[$cells].forEach((_, column, row) => {
      if (column < left || column >= right || row < top || row >= bottom) return;
      const lag = isIsometric ? column : Number(hasPasses && isShifted(grid, column + firstColumn)) / 2;
      turns.push({ line: order?.endsWith('up') ? -row : row + lag, column, row });
    });
    const way = order?.startsWith('left') ? -1 : 1;
    turns.sort((one, other) => one.line - other.line || way * (one.column - other.column));
    for (const { column, row } of turns) this.#paintCell(painter, column, row);
  }

  #paintCell(painter: Painter, column: number, row: number): void {
    const cell = this[$cells].get(column, row);
    const tile = this.#palette[cell & INDEX_BITS];
    if (tile === null) return;
    const { grid } = this;
    const { quad } = painter;
    const isHexagonal = grid.orientation === 'hexagonal';
    placeCell(grid, column + this.firstColumn, row + this.firstRow, corner);
    quad.isTransposed = !isHexagonal && (cell & FLIP_DIAGONAL) !== 0;
    const width = quad.isTransposed ? tile.height : tile.width;
    const height = quad.isTransposed ? tile.width : tile.height;
    const slide = quad.isTransposed ? tile.transposedOffset : 0;
    const left = corner.x + this[$shift].x + tile.offsetX + slide;
    const top = corner.y + this[$shift].y + tile.offsetY + slide + grid.tileHeight - height;
    quad.x = cell & FLIP_X ? left + width : left;
    quad.y = cell & FLIP_Y ? top + height : top;
    quad.width = cell & FLIP_X ? -width : width;
    quad.height = cell & FLIP_Y ? -height : height;
    quad.angle = 0;
    if (isHexagonal && cell & (FLIP_DIAGONAL | TURN_THIRD)) {
      quad.turnAbout(
        left + width / 2,
        top + height / 2,
        ((cell & FLIP_DIAGONAL ? 1 : 0) + (cell & TURN_THIRD ? 2 : 0)) * (Math.PI / 3),
      );
    }
    painter.addFrame(this[$shownFrameOf](tile));
  }

  #edit(column: number, row: number, cell: number): void {
    if (this.#originals) {
      const key = `${column},${row}`;
      if (!this.#originals.has(key)) this.#originals.set(key, [column, row, this[$cells].get(column, row)]);
      this.#saved = null;
    }
    this[$cells].set(column, row, cell);
  }

  #findTiles(saved: SavedEdits | null): Tile[] {
    const sources = { own: [...this.#indices.keys()], tilesets: tilesetsAround(this) };
    return saved?.tiles.map((tile) => findTile(tile, sources)) ?? [];
  }

  #setEdge(edge: number, value: number, limit: number): void {
    const within = Math.min(Math.max(value, 0), limit);
    if (within === this.#range[edge]) return;
    this.#range[edge] = within;
    this[$repaintQuads]();
  }

  #has(column: number, row: number): boolean {
    const across = column - this.firstColumn;
    const down = row - this.firstRow;
    return across >>> 0 === across && down >>> 0 === down && across < this.columns && down < this.rows;
  }

  #cellAt(column: number, row: number): number {
    return this.#has(column, row) ? this[$cells].get(column - this.firstColumn, row - this.firstRow) : 0;
  }
}
