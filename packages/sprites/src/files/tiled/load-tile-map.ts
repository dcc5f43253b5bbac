import { type AssetType, defineAssetType, type JsonValue, type LoadContext } from '@tickwork/assets';
import type { Rectangle } from '@tickwork/scene';
import { $offset, $parallax } from '../../keys.js';
import { GRID_CHOICES, isStaggered, placeCell, type TileGrid } from '../../tiles/grid.js';
import { TileLayer } from '../../tiles/tile-layer.js';
import { TileMap } from '../../tiles/tile-map.js';
import { readFlag, readInteger, readList, readName, readNumber, readString, sizeOf } from '../lenient.js';
import type { SheetSampling } from '../reading.js';
import { Budget } from './budget.js';
import { LayerReader } from './layers.js';
import { MapFiles } from './map-files.js';
import { readColor, readFields, readProperties } from './properties.js';
import { type Extent, readCoordinate, surveyLayers } from './survey.js';
import { readSize } from './tilesets.js';
import { readTiledFile } from './xml.js';

/** For `assets.fetch`: a map that Tiled saved as JSON or XML, with its tilesets, templates and images. */
export const TILE_MAP: AssetType<TileMap, SheetSampling> = /* @__PURE__ */ defineAssetType<TileMap, SheetSampling>(
  'tile-map',
  loadTileMap,
);

async function loadTileMap(context: LoadContext, sampling: SheetSampling): Promise<TileMap> {
  const json = await readTiledFile(context);
  requireMap(json);
  const grid = readGrid(json);
  const [columns, rows] = ['width', 'height'].map((key) => readCoordinate(json.get(key), 0));
  json.get('tilesets').requireWithin('files', sizeOf(json.get('tilesets').value));
  surveyLayers(json.get('layers'), new Budget());
  const files = new MapFiles(context, sampling, grid);
  const { tilesets, findTile } = await files.loadTilesets(readList(json.get('tilesets')), '');

  const area = measureArea(grid, [{ firstColumn: 0, firstRow: 0, columns, rows }]);
  const map = context.own(
    new TileMap({
      grid,
      area,
      tilesets,
      type: readString(json.get('class')),
      properties: readProperties(json, { budget: files.budget, folderUri: '' }),
      fields: readFields(json),
      backgroundColor: readColor(json.get('backgroundcolor')),
    }),
  );
  const [originX, originY] = ['parallaxoriginx', 'parallaxoriginy'].map((key) => readNumber(json.get(key), 0));
  const placement = { [$offset]: { x: 0, y: 0 }, [$parallax]: { x: 1, y: 1, originX, originY } };
  await new LayerReader(files, findTile).readInto(map, json.get('layers'), placement);
  for (const tileset of files.tilesets) map.keep(tileset);
  if (readFlag(json.get('infinite'))) {
    const layers = map.findAll((node) => node instanceof TileLayer);
    Object.assign(area, measureArea(grid, layers));
  }
  return map;
}

/** Names the files that are most often taken for a map. */
function requireMap(json: JsonValue): void {
  const { value: type } = json.get('type');
  if (type === 'tileset' || type === 'template') json.fail(`this is a ${type}. Load a map that uses it.`);
  if (json.get('layers').exists || json.get('orientation').exists) return;
  if (type === 'world' || json.get('maps').exists) json.fail('this is a Tiled world. Load each of its maps.');
  if (json.get('__header__').exists) json.fail('this is an LDtk file. Have LDtk export it as Tiled maps.');
  json.get('layers').expected('the layers of a Tiled map');
}

function readGrid(json: JsonValue): TileGrid {
  const orientations = Object.fromEntries(GRID_CHOICES.orientation.map((name) => [name, name]));
  const orientation = json.get('orientation').choice(orientations, 'orthogonal');
  const tileWidth = readSize(json.get('tilewidth'));
  const tileHeight = readSize(json.get('tileheight'));
  const staggerAxis = readName(json.get('staggeraxis'), GRID_CHOICES.staggerAxis);
  const hexSideLength = orientation === 'hexagonal' ? Math.max(readInteger(json.get('hexsidelength'), 0), 0) : 0;
  // Tiled halves a staggered cell's slanted part in whole pixels. An odd one would put each row half a pixel further off.
  const evened = (size: number, axis: 'x' | 'y'): number => {
    const slanted = size - (axis === staggerAxis ? hexSideLength : 0);
    return isStaggered({ tileWidth, tileHeight, orientation }) && size > 1 && slanted % 2 === 1 ? size - 1 : size;
  };
  const [skewX, skewY] = ['skewx', 'skewy'].map((key) => readInteger(json.get(key), 0));
  return Object.freeze({
    tileWidth: evened(tileWidth, 'x'),
    tileHeight: evened(tileHeight, 'y'),
    orientation,
    drawOrder: readName(json.get('renderorder'), GRID_CHOICES.drawOrder),
    originX: orientation === 'isometric' ? (readCoordinate(json.get('height'), 0) * tileWidth) / 2 : 0,
    staggerAxis,
    staggerIndex: readName(json.get('staggerindex'), GRID_CHOICES.staggerIndex),
    hexSideLength,
    ...(orientation === 'oblique' && { skewX, skewY }),
  });
}

/** The box around some blocks of cells, in pixels. */
function measureArea(grid: TileGrid, blocks: Extent[]): Rectangle {
  const { tileWidth, tileHeight, skewX = 0, skewY = 0 } = grid;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  // In a staggered grid the second row or column may stick out farther than the first.
  const ends = (first: number, count: number): number[] =>
    count === 0 ? [] : [first, first + count - 1, ...(isStaggered(grid) && count > 1 ? [first + 1] : [])];
  for (const { firstColumn, firstRow, columns, rows } of blocks) {
    for (const column of ends(firstColumn, columns)) {
      for (const row of ends(firstRow, rows)) {
        const { x, y } = placeCell(grid, column, row, { x: 0, y: 0 });
        // An oblique cell leans out of its tile's box.
        left = Math.min(left, x - Math.max(skewX, 0));
        top = Math.min(top, y + Math.min(skewY, 0));
        right = Math.max(right, x + tileWidth - Math.min(skewX, 0));
        bottom = Math.max(bottom, y + tileHeight + Math.max(skewY, 0));
      }
    }
  }
  return left > right
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}
