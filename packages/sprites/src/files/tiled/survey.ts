// Measures a map's layers before anything is fetched, unpacked or built, so that one past the limits is refused at once.
import type { JsonValue } from '@tickwork/assets';
import type { TileLayer } from '../../tiles/tile-layer.js';
import { readInteger, readList, sizeOf } from '../lenient.js';
import type { Budget } from './budget.js';

export const LAYER_KINDS = { tilelayer: 'tiles', objectgroup: 'objects', imagelayer: 'image', group: 'group' } as const;

/** What a sparse layer counts. It is on the heap, so these are over twice what it takes. */
const SPARSE_CELL_BYTES = 160;
const SPARSE_ROW_BYTES = 640;

export type Extent = Pick<TileLayer, 'firstColumn' | 'firstRow' | 'columns' | 'rows'>;

/** A block of cells: a whole layer, or a chunk of an infinite one. */
export interface Part extends Extent {
  readonly data: JsonValue;
}

export function surveyLayers(list: JsonValue, budget: Budget, depth = 0): void {
  list.requireWithin('nesting', depth);
  budget.spend('layer', sizeOf(list.value), list);
  for (const json of readList(list)) {
    const kind = json.get('type').choice(LAYER_KINDS);
    budget.spend('value', sizeOf(json.get('properties').value), json);
    if (kind === 'group') surveyLayers(json.get('layers'), budget, depth + 1);
    if (kind === 'objects') surveyObjects(json.get('objects'), budget);
    if (kind !== 'tiles') continue;
    budget.spend('chunk', sizeOf(json.get('chunks').value), json.get('chunks'));
    budget.spendBytes(measureLayer(json).cellBytes, json);
  }
}

function surveyObjects(list: JsonValue, budget: Budget): void {
  budget.spend('object', sizeOf(list.value), list);
  if (!Array.isArray(list.value)) return;
  let values = 0;
  for (const object of list.value) values += sizeOf(object?.properties) + sizeOf(object?.polygon ?? object?.polyline);
  budget.spend('value', values, list);
}

export function measureLayer(json: JsonValue): Extent & { parts: Part[]; isSparse: boolean; cellBytes: number } {
  const [x, y] = ['x', 'y'].map((key) => readCoordinate(json.get(key)));
  const measure = (block: JsonValue, left: string, top: string): Part => ({
    data: block.get('data'),
    firstColumn: x + readCoordinate(block.get(left)),
    firstRow: y + readCoordinate(block.get(top)),
    columns: readCoordinate(block.get('width'), 0),
    rows: readCoordinate(block.get('height'), 0),
  });
  const chunks = json.get('chunks');
  // As in Tiled, `data` wins over chunks.
  const cells = json.get('data').value as ArrayLike<unknown> | undefined;
  const isWhole = !chunks.exists || (cells !== undefined && (cells.length > 0 || sizeOf(chunks.value) === 0));
  const parts = isWhole ? [measure(json, 'startx', 'starty')] : readList(chunks).map((part) => measure(part, 'x', 'y'));
  const firstColumn = parts.reduce((least, part) => Math.min(least, part.firstColumn), parts[0]?.firstColumn ?? 0);
  const firstRow = parts.reduce((least, part) => Math.min(least, part.firstRow), parts[0]?.firstRow ?? 0);
  const columns = parts.reduce((most, part) => Math.max(most, part.firstColumn + part.columns - firstColumn), 0);
  const rows = parts.reduce((most, part) => Math.max(most, part.firstRow + part.rows - firstRow), 0);
  if ([firstColumn, firstRow, columns, rows].some((value) => Math.abs(value) > 2 * LARGEST_COORDINATE))
    json.fail(`its cells reach over ${columns} x ${rows}, which is more than can be numbered.`);
  const stored = parts.reduce((sum, part) => sum + part.columns * part.rows, 0);
  const sparseBytes = SPARSE_CELL_BYTES * stored + parts.reduce((sum, part) => sum + SPARSE_ROW_BYTES * part.rows, 0);
  const isSparse = sparseBytes < 4 * columns * rows;
  const cellBytes = 4 * stored + (isSparse ? sparseBytes : 4 * columns * rows);
  return { parts, firstColumn, firstRow, columns, rows, isSparse, cellBytes };
}

const LARGEST_COORDINATE = 2 ** 29;

export function readCoordinate(place: JsonValue, least = -LARGEST_COORDINATE): number {
  const value = readInteger(place, 0);
  const fits = value >= least && value <= LARGEST_COORDINATE;
  return fits ? value : place.expected(`a whole number from ${least} to ${LARGEST_COORDINATE}`);
}
