import type { JsonValue } from '@tickwork/assets';
import type { WangColor, WangSet } from '../../tiles/tileset.js';
import { readInteger, readList, readName, readNumber, readString, sizeOf } from '../lenient.js';
import type { Origin } from './budget.js';
import { NOTHING, readColor, readProperties } from './properties.js';

/** Where the top left, top right, bottom left and bottom right corners come, clockwise from the top edge. */
const TERRAIN_CORNERS = [7, 1, 5, 3];

/** The terrains of versions before 1.5 come first, as the one set of corners that Tiled makes of them. */
export function readWangSets(tileset: JsonValue, tiles: ReadonlyMap<number, JsonValue>, origin: Origin): WangSet[] {
  const list = tileset.get('wangsets');
  origin.budget.spend('tile', sizeOf(list.value), list);
  const sets = readList(list).map((json) => readWangSet(json, origin));
  const colors = readColors(tileset.get('terrains'), origin);
  if (colors.length === 0) return sets;
  const colored = new Map<number, number[]>();
  for (const [id, tile] of tiles) {
    const corners = readList(tile.get('terrain'));
    if (corners.length !== 4) continue;
    const sides = Array<number>(8).fill(0);
    for (const corner of corners) sides[TERRAIN_CORNERS[corner.index]] = readInteger(corner, -1) + 1;
    colored.set(id, sides);
  }
  return [
    { name: 'Terrains', type: '', kind: 'corner', tileId: -1, colors, tiles: colored, properties: NOTHING },
    ...sets,
  ];
}

function readWangSet(json: JsonValue, origin: Origin): WangSet {
  // Before version 1.5 edges and corners had colours of their own, each numbered from 1.
  const [colors, edges, corners] = ['colors', 'edgecolors', 'cornercolors'].map((key) =>
    readColors(json.get(key), origin),
  );
  const starts = [edges.length > 0 ? colors.length : 0, corners.length > 0 ? colors.length + edges.length : 0];
  const list = json.get('wangtiles');
  origin.budget.spend('object', sizeOf(list.value), list);
  const readTile = (tile: JsonValue): [number, number[]] => [
    readInteger(tile.get('tileid'), 0),
    Array.from({ length: 8 }, (_, side) => {
      const color = readInteger(tile.get('wangid').at(side), 0);
      return color > 0 ? color + starts[side % 2] : 0;
    }),
  ];
  const isOfOneKind = edges.length > 0 !== corners.length > 0;
  return {
    name: json.name,
    type: readString(json.get('class')),
    kind: isOfOneKind
      ? edges.length > 0
        ? 'edge'
        : 'corner'
      : readName(json.get('type'), ['mixed', 'corner', 'edge']),
    tileId: readInteger(json.get('tile'), -1),
    colors: [...colors, ...edges, ...corners],
    tiles: new Map(readList(list).map(readTile)),
    properties: readProperties(json, origin),
  };
}

function readColors(list: JsonValue, origin: Origin): WangColor[] {
  origin.budget.spend('object', sizeOf(list.value), list);
  return readList(list).map((json) => ({
    name: json.name,
    type: readString(json.get('class')),
    color: readColor(json.get('color')),
    tileId: readInteger(json.get('tile'), -1),
    probability: readNumber(json.get('probability'), 1),
    properties: readProperties(json, origin),
  }));
}
