// Writes a level as Tiled would: a map, a tileset and the pictures of its image layers.
import { paintBackdrops } from './backdrops.js';
import type { LevelDesign } from './levels.js';
import { type Plan, TILE } from './plan.js';
import { paintGrass, paintThicket } from './plants.js';
import { paintGround, paintPlanks, paintThorns, paintWaves } from './terrain.js';
import { arrange, type Picture } from './toolkit/picture.js';
import { times } from './toolkit/shading.js';

const SHEET_COLUMNS = 24;
const OBJECT_TYPES = {
  D: 'door',
  l: 'lantern',
  m: 'mushroom',
  R: 'raft',
  c: 'crate',
  o: 'gem',
  b: 'beetle',
  S: 'start',
};

const listProperties = (values: Record<string, string | number>): object[] =>
  Object.entries(values).map(([name, value]) => ({
    name,
    type: typeof value === 'string' ? 'string' : 'float',
    value,
  }));

/** How far a beetle or a raft goes each way, in pixels. */
function measureBeat(plan: Plan, column: number, row: number): Record<string, number> {
  const isOpen = (at: number): boolean =>
    plan.at(column, row) === 'R'
      ? plan.at(at, row) === '-'
      : '.oT'.includes(plan.at(at, row)) && plan.at(at, row + 1) === '#' && Math.abs(at - column) <= 3;
  const [left, right] = [-1, 1].map(
    (side) => times(20, (step) => isOpen(column + side * (step + 1))).indexOf(false) * TILE,
  );
  return { left, right };
}

/** Points, each in the middle of its cell's bottom edge. */
function listObjects(plan: Plan): object[] {
  return Object.entries(OBJECT_TYPES)
    .flatMap(([letter, type]) =>
      plan.find(letter).map(([column, row]) => {
        const properties = listProperties('bR'.includes(letter) ? measureBeat(plan, column, row) : {});
        return { type, point: true, x: (column + 0.5) * TILE, y: (row + 1) * TILE, properties };
      }),
    )
    .map((object, index) => ({ id: index + 1, ...object }));
}

export function writeLevel(
  name: string,
  { plan, theme, properties }: LevelDesign,
): Record<string, Uint8Array | string> {
  const { columns: width, rows: height } = plan;
  const tiles = paintWaves(theme);
  const animation = tiles.map((_, tileid) => ({ tileid, duration: 130 }));
  const numbers = new Map<string, number>();
  const numberOf = (tile: Picture): number => {
    const key = tile.pixels.join();
    if (!numbers.has(key)) numbers.set(key, tile.pixels.some(Boolean) ? tiles.push(tile) : 0);
    return numbers.get(key) as number;
  };
  const tileLayer = (layerName: string, cellAt: (column: number, row: number) => number): object => {
    const data = times(width * height, (at) => cellAt(at % width, Math.floor(at / width)));
    return { type: 'tilelayer', name: layerName, width, height, data };
  };
  const cut = (layerName: string, picture: Picture): object =>
    tileLayer(layerName, (column, row) => numberOf(picture.crop(column * TILE, row * TILE, TILE, TILE)));

  const backdrops = paintBackdrops(theme);
  const layers = [
    ...backdrops.map(([part, , parallax]) => {
      const image = `${name}-${part}.png`;
      return {
        type: 'imagelayer',
        name: part,
        image,
        repeatx: parallax > 0,
        parallaxx: parallax,
        parallaxy: parallax / 2,
      };
    }),
    cut('thicket', paintThicket(plan, theme)),
    cut('planks', paintPlanks(plan)),
    cut('thorns', paintThorns(plan)),
    cut('ground', paintGround(plan, theme)),
    { type: 'objectgroup', name: 'actors', objects: listObjects(plan) },
    cut('grass', paintGrass(plan, theme)),
    tileLayer('water', (column, row) => Number(row === height - 1 && plan.at(column, row) !== '#')),
  ];
  const sheet = arrange(tiles, SHEET_COLUMNS);
  const grid = { tilewidth: TILE, tileheight: TILE };
  const image = { image: `${name}-tiles.png`, imagewidth: sheet.width, imageheight: sheet.height };
  const map = {
    ...{ type: 'map', version: '1.10', orientation: 'orthogonal', width, height, ...grid },
    ...{ parallaxoriginx: 160, parallaxoriginy: 90, properties: listProperties(properties), layers },
    tilesets: [
      {
        firstgid: 1,
        name,
        ...grid,
        ...image,
        columns: SHEET_COLUMNS,
        tilecount: tiles.length,
        tiles: [{ id: 0, animation }],
      },
    ],
  };
  return {
    [`${name}.tmj`]: JSON.stringify(map),
    [image.image]: sheet.toPng(),
    ...Object.fromEntries(backdrops.map(([part, picture]) => [`${name}-${part}.png`, picture.toPng()])),
  };
}
