import { AssetError, type AssetType, defineAssetType, type JsonValue, type LoadContext } from '@tickwork/assets';
import type { Rectangle } from '@tickwork/scene';
import { GRID_CHOICES, isStaggered, placeCell, type TileGrid } from '../../tiles/grid.js';
import { TileLayer } from '../../tiles/tile-layer.js';
import { TileMap } from '../../tiles/tile-map.js';
import { readJsonFile, type SheetSampling } from '../reading.js';
import { LayerReader, readCoordinate } from './layers.js';
import { readColor, readProperties } from './properties.js';
import { loadTilesets, readSize } from './tilesets.js';

/** For `assets.fetch`: a map that Tiled saved as JSON, with its tilesets, templates and images. */
export const TILE_MAP: AssetType<TileMap, SheetSampling> = /* @__PURE__ */ defineAssetType<TileMap, SheetSampling>(
  'tile-map',
  loadTileMap,
);

type Cells = Pick<TileLayer, 'firstColumn' | 'firstRow' | 'columns' | 'rows'>;

async function loadTileMap(
  context: LoadContext,
  { magFilter, minFilter, mipmapFilter }: SheetSampling,
): Promise<TileMap> {
  if (/\.tmx([?#]|$)/i.test(context.url)) {
    throw new AssetError('INVALID_FILE', context.url, 'maps are read from JSON. In Tiled, save or export it as .tmj.');
  }
  const json = await readJsonFile(context);
  if (!json.get('layers').exists) json.get('layers').expected('the layers of a Tiled map');
  const grid = readGrid(json);
  const options = { magFilter, minFilter, mipmapFilter, grid };
  const [columns, rows] = ['width', 'height'].map((key) => readCoordinate(json.get(key), 0));
  json.get('tilesets').requireWithin('files', json.get('tilesets').length);
  const { tilesets, findTile } = await loadTilesets(context, json.get('tilesets').items(), options);

  const area = measureArea(grid, [{ firstColumn: 0, firstRow: 0, columns, rows }]);
  const backgroundColor = readColor(json.get('backgroundcolor'));
  const map = context.own(new TileMap({ grid, area, tilesets, properties: readProperties(json), backgroundColor }));
  const [originX, originY] = ['parallaxoriginx', 'parallaxoriginy'].map((key) => json.get(key).number(0));
  const placement = { offset: { x: 0, y: 0 }, parallax: { x: 1, y: 1, originX, originY } };
  const reader = new LayerReader(context, map, options, findTile);
  reader.survey(json.get('layers'));
  await reader.readInto(map, json.get('layers'), placement);
  if (json.get('infinite').value)
    Object.assign(
      area,
      measureArea(
        grid,
        map.findAll((node) => node instanceof TileLayer),
      ),
    );
  return map;
}

function readGrid(json: JsonValue): TileGrid {
  const choose = <const Name extends string>(key: string, names: readonly Name[]): Name =>
    json.get(key).choice(Object.fromEntries(names.map((name) => [name, name])), names[0]);
  const orientation = choose('orientation', GRID_CHOICES.orientation);
  const tileWidth = readSize(json.get('tilewidth'));
  const tileHeight = readSize(json.get('tileheight'));
  const staggerAxis = choose('staggeraxis', GRID_CHOICES.staggerAxis);
  const hexSideLength = orientation === 'hexagonal' ? json.get('hexsidelength').integer(0) : 0;
  // Tiled halves a staggered cell's slanted part in whole pixels. An odd one would put each row half a pixel further off.
  const evened = (size: number, axis: 'x' | 'y'): number => {
    const slanted = size - (axis === staggerAxis ? hexSideLength : 0);
    return isStaggered({ tileWidth, tileHeight, orientation }) && size > 1 && slanted % 2 === 1 ? size - 1 : size;
  };
  return Object.freeze({
    tileWidth: evened(tileWidth, 'x'),
    tileHeight: evened(tileHeight, 'y'),
    orientation,
    drawOrder: choose('renderorder', GRID_CHOICES.drawOrder),
    originX: orientation === 'isometric' ? (json.get('height').integer() * tileWidth) / 2 : 0,
    staggerAxis,
    staggerIndex: choose('staggerindex', GRID_CHOICES.staggerIndex),
    hexSideLength,
  });
}

/** The box around some blocks of cells, in pixels. */
function measureArea(grid: TileGrid, blocks: Cells[]): Rectangle {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  // In a staggered grid the second row or column may stick out farther than the first.
  const ends = (first: number, count: number): number[] =>
    count === 0 ? [] : [first, first + count - 1, ...(isStaggered(grid) && count > 1 ? [first + 1] : [])];
  for (const { firstColumn, firstRow, columns, rows } of blocks) {
    for (const column of ends(firstColumn, columns)) {
      for (const row of ends(firstRow, rows)) {
        const { x, y } = placeCell(grid, column, row, { x: 0, y: 0 });
        [left, top] = [Math.min(left, x), Math.min(top, y)];
        [right, bottom] = [Math.max(right, x + grid.tileWidth), Math.max(bottom, y + grid.tileHeight)];
      }
    }
  }
  return left > right
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}
