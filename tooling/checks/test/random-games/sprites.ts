import { Texture } from '@tickwork/scene';
import {
  AnimatedSprite,
  FlipBook,
  ImageLayer,
  ObjectLayer,
  Sprite,
  SpriteLayer,
  sliceGrid,
  Text,
  Tile,
  TileLayer,
  TileMap,
} from '@tickwork/sprites';
import { placeOf, varyProperties } from './looking.js';

const createFrames = (scene) =>
  sliceGrid(scene.keep(new Texture({ data: new Uint8Array(64), width: 4, height: 4 })), { width: 1, height: 1 });

export function flipBooks({ replay, random, scene }) {
  const frames = createFrames(scene);
  const books = [0, 4, 8].map(
    (first) => new FlipBook(frames.slice(first, first + 4), { framesPerSecond: 25, loop: first > 0 }),
  );
  const show = { ends: 0, puffs: [] };
  replay.addObject('show', show);
  const build = () => {
    const sprite = new AnimatedSprite(books[0], { clock: 'fixed' });
    sprite.onFinished.add(() => show.ends++);
    return sprite;
  };
  const fox = scene.add(build());
  const puffs = scene.keep(replay.createPool('puffs', build));
  const any = () => random.pick([fox, ...show.puffs]);
  return {
    moves: [
      () => any().play(random.pick(books), { restart: random.chance(0.5) }),
      () => any().play(random.pick(books), { loop: random.chance(0.5) }),
      () => Object.assign(any(), { speed: random.range(0, 3), paused: random.chance(0.2) }),
      () => show.puffs.push(scene.add(puffs.acquire()).play(books[0], { restart: true })),
      () => show.puffs.length > 0 && puffs.release(show.puffs.shift()),
    ],
    look: () => [
      show.ends,
      [fox, ...show.puffs].map(({ frame, time, playing }) => [frames.indexOf(frame), time, playing]),
    ],
    uses: [fox],
  };
}

export function tileEdits({ replay, random, scene }) {
  const tiles = createFrames(scene).map((frame) => new Tile(frame));
  const build = () => {
    const layer = new TileLayer({ grid: { tileWidth: 1, tileHeight: 1 }, columns: 4, rows: 3, firstRow: -1 });
    return layer.setTile(0, 0, tiles[0]).setTile(1, 1, tiles[1]);
  };
  const spawn = replay.createSpawner('room', build);
  const layers = [scene.add(build())];
  replay.addObject('layers', layers);
  const things = scene.add(new ObjectLayer());
  const thingAt = (x) => ({ x, y: 0, width: 1, height: 1, visible: true, tile: tiles[x] });
  things.objects = [0, 1, 2].map(thingAt);
  replay.addObject('things', [things]);
  const edit = (tile) =>
    random.pick(layers).setTile(random.integer(0, 3), random.integer(-1, 1), tile, { flipX: random.chance(0.5) });
  const read = (layer) => {
    const cells = [];
    layer.forEachTile((tile, column, row) =>
      cells.push([column, row, tiles.indexOf(tile), layer.getFlips(column, row).flipX]),
    );
    return [placeOf(layer), layer.offset, cells];
  };
  return {
    moves: [
      () => edit(random.pick(tiles)),
      () => edit(null),
      () => (things.objects = [...things.objects.slice(1), thingAt(random.integer(0, 9))]),
      () => (random.pick(layers).offset = [random.integer(0, 9), 0]),
      () => layers.length < 3 && layers.push(scene.add(spawn())),
    ],
    look: () => [layers.map(read), things.objects.map(({ x, tile }) => [x, tiles.indexOf(tile)])],
    uses: [...layers, things],
  };
}

export function spriteLooks(game) {
  const layer = game.scene.add(new SpriteLayer());
  return varyProperties('sprite looks', game, [layer, layer.add(new Sprite(createFrames(game.scene)[0]))]);
}

export function texts({ replay, random, scene }) {
  const text = scene.add(new Text('0'));
  const varied = varyProperties('text', { replay, random }, [text]);
  const write = () =>
    Object.assign(text, { text: `${random.integer(0, 999)} up`, align: random.pick(['left', 'right']) });
  return {
    moves: [...varied.moves, write, () => Object.assign(text, { font: random.pick(['serif', 'monospace']) })],
    look: () => [varied.look(), text.text, text.align, text.font, text.width],
    uses: [text],
  };
}

/** State refers to the map alone. */
export function tileMaps({ replay, random, scene }) {
  const tiles = createFrames(scene).map((frame) => new Tile(frame, { type: 'map' }));
  const [grid, area] = [
    { tileWidth: 1, tileHeight: 1 },
    { x: 0, y: 0, width: 3, height: 1 },
  ];
  const map = scene.add(
    new TileMap({ grid, area, tilesets: [], type: '', properties: {}, fields: {}, backgroundColor: null }),
  );
  const ground = map.add(new TileLayer({ grid, columns: 3, rows: 1, name: 'ground' }));
  const sky = map.add(new ImageLayer(tiles[0].frame.texture));
  replay.addObject('world', { map });
  return {
    moves: [
      () => ground.setTile(random.integer(0, 2), 0, random.pick(tiles)),
      () => (sky.parallax = [random.next(), 1]),
      () => Object.assign(ground, { offset: [random.next(), 0], visible: random.chance(0.5) }),
    ],
    look: () => [
      [0, 1, 2].map((column) => tiles.indexOf(ground.getTile(column, 0))),
      ground.offset,
      ground.visible,
      sky.parallax,
    ],
    uses: [map, sky],
  };
}
