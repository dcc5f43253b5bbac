import { SPRITE_ATLAS, Sprite } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { png, useFiles } from './support/files.js';

const load = useFiles();
const cell = (x, more) => ({ frame: { x, y: 0, w: 8, h: 8 }, ...more });
const sheet = (json, options) =>
  load(
    SPRITE_ATLAS,
    { 'art/a.json': { ...json, meta: { image: 'a #1%.png', ...json.meta } }, 'art/a #1%.png': png(64, 16) },
    options,
  );
const namesOf = (book) => book.frames.map((frame) => frame.name).join('');

const PACKED = {
  frame: { x: 56, y: 2, w: 12, h: 8 },
  rotated: true,
  trimmed: true,
  spriteSourceSize: { x: 3, y: 1, w: 12, h: 8 },
  sourceSize: { w: 20, h: 10 },
  pivot: { x: 0.5, y: 1 },
  scale9Borders: { x: 4, y: 2, w: 10, h: 5 },
};

test.each([
  ['a hash', { frames: { 'hero.png': PACKED } }],
  ['an array', { frames: [{ filename: 'hero.png', ...PACKED }] }],
  ["Phaser's pages", { textures: [{ image: 'a #1%.png', frames: [{ filename: 'hero.png', ...PACKED }] }] }],
])('reads a rotated, trimmed frame from %s', async (_, json) => {
  const frame = (await sheet(json, { magFilter: 'nearest' })).getFrame('hero');
  expect(frame).toMatchObject({ width: 20, height: 10, offsetX: 3, offsetY: 1, rotated: true, pivot: [0.5, 1] });
  expect(frame.region).toEqual({ x: 56, y: 2, width: 12, height: 8 });
  expect(frame.borders).toEqual({ left: 4, top: 2, right: 6, bottom: 3 });
  expect(frame.texture.sampling.magFilter).toBe('nearest');
});

test('joins related packs, and finds animations by list and by number', async () => {
  const atlas = await load(SPRITE_ATLAS, {
    'a.json': {
      frames: { r10: cell(0), r9: cell(8) },
      animations: { run: ['r9', 'r2'] },
      meta: { related_multi_packs: ['b.json'] },
    },
    'b.json': { frames: { r2: cell(0) }, meta: { image: 'C:\\art\\b.png', related_multi_packs: ['a.json'] } },
    'a.png': png(16, 8),
    'b.png': png(8, 8),
  });
  expect([atlas.textures.length, namesOf(atlas.getFlipBook('run')), namesOf(atlas.createFlipBook('r'))]).toEqual([
    2,
    'r9r2',
    'r2r9r10',
  ]);
  expect(() => atlas.getFrame('walk')).toThrow(/name is "walk". Pass one of r10, r9, r2/);
});

test("a related pack's image is beside that pack, whether it is named or not", async () => {
  const atlas = await load(SPRITE_ATLAS, {
    'art/a.json': { frames: { a: cell(0) }, meta: { related_multi_packs: ['1/b.json', '2 %41/c %41.json'] } },
    'art/a.png': png(8, 8),
    'art/1/b.json': { frames: { b: cell(0) }, meta: { image: 'a.png' } },
    'art/1/a.png': png(16, 8),
    'art/2 %41/c %41.json': { frames: { c: cell(0) } },
    'art/2 %41/c %41.png': png(24, 8),
  });
  expect([...'abc'].map((name) => atlas.getFrame(name).texture.width)).toEqual([8, 16, 24]);
});

test("PixiJS's anchor is the pivot", async () => {
  const atlas = await sheet({ frames: { a: cell(0, { anchor: { x: 0.25, y: 1 } }) } });
  expect(atlas.getFrame('a').pivot).toEqual([0.25, 1]);
});

test.each([
  ['meta.scale', { scale: '2' }, {}, 2],
  ['the name of its image', { image: 'a@2x.png' }, {}, 2],
  ['meta.scale before that name', { image: 'a@2x.png', scale: 0.5 }, {}, 0.5],
  ['the option before both', { scale: '2' }, { resolution: 1 }, 1],
])('a sheet takes its resolution from %s', async (_, meta, options, resolution) => {
  const files = { 'a.json': { frames: { a: PACKED }, meta }, 'a.png': png(64, 16), 'a@2x.png': png(64, 16) };
  const frame = (await load(SPRITE_ATLAS, files, options)).getFrame('a');
  const sizes = [frame.width, frame.height, frame.offsetX, frame.offsetY, frame.borders.left];
  expect(sizes.map((size) => size * resolution)).toEqual([20, 10, 3, 1, 4]);
  expect(frame.region).toEqual({ x: 56, y: 2, width: 12, height: 8 });
  const part = frame.crop({ x: 4 / resolution, y: 0, width: 4 / resolution, height: 3 / resolution });
  expect([part.region, part.offsetY]).toEqual([{ x: 62, y: 3, width: 4, height: 2 }, 1 / resolution]);
  const sprite = new Sprite(frame);
  expect(sprite.width).toBe(20 / resolution);
  sprite.dispose();
});

test('takes what PixiJS takes', async () => {
  const frames = {
    a: { ...PACKED, trimmed: false, rotated: 1 },
    b: { frame: { x: '8', y: '0', w: '8', h: '8' } },
    c: { frame: { x: 0, y: 0, w: 0, h: 0 } },
    d: {},
  };
  const atlas = await sheet({ frames, animations: { run: ['b', 'gone', 'a'], none: [] } });
  expect(atlas.getFrame('a')).toMatchObject({ width: 12, offsetX: 0, rotated: true });
  expect([atlas.getFrame('b').region.x, [...atlas.frames.keys()].join('')]).toEqual([8, 'abc']);
  expect([...atlas.flipBooks.values()].map(namesOf)).toEqual(['ba']);
});

test('an animation that is spread over several packs has all its frames', async () => {
  const atlas = await load(SPRITE_ATLAS, {
    'a.json': {
      frames: { r1: cell(0), r10: cell(0) },
      animations: { r: ['r1', 'r10'] },
      meta: { related_multi_packs: ['b.json', './b.json'] },
    },
    'b.json': { frames: { r2: cell(0) }, animations: { r: ['r2'] } },
    'a.png': png(8, 8),
    'b.png': png(8, 8),
  });
  expect([namesOf(atlas.getFlipBook('r')), atlas.textures.length]).toEqual(['r1r2r10', 2]);
});

test("Aseprite's inner padding and Split Grid do not move the picture", async () => {
  const size = { w: 4, h: 4 };
  const cel = (x, frame) => ({
    frame,
    trimmed: x > 0,
    spriteSourceSize: { x, y: 0, ...size },
    sourceSize: size,
    duration: 100,
  });
  const atlas = await sheet({
    frames: { padded: cel(0, { x: 8, y: 0, w: 8, h: 8 }), cut: cel(12, { x: 0, y: 0, ...size }) },
  });
  expect(atlas.getFrame('padded').region).toEqual({ x: 10, y: 2, width: 4, height: 4 });
  expect(atlas.getFrame('cut')).toMatchObject({ width: 4, offsetX: 0 });
});

const CELS = [...'abcd'].map((filename, index) => cell(index * 8, { filename, duration: 100 * (index + 1) }));

test.each([
  ['forward', undefined, 'bcd', true],
  ['reverse', '2', 'dcbdcb', false],
  ['pingpong', undefined, 'bcdc', true],
  ['pingpong', '3', 'bcdcbcd', false],
  ['pingpong_reverse', undefined, 'dcbc', true],
])("plays Aseprite's tag %s with repeat %s as %s", async (direction, repeat, names, loop) => {
  const atlas = await sheet({
    frames: CELS,
    meta: { frameTags: [{ name: 'tag', from: 1, to: 3, direction, repeat }] },
  });
  const book = atlas.getFlipBook('tag');
  expect([namesOf(book), book.loop, book.durations[1]]).toEqual([names, loop, 0.3]);
  expect(namesOf(atlas.getFlipBook('default'))).toBe('abcd');
});

test("cuts Aseprite's slices from their frames", async () => {
  const bounds = { x: 2, y: 1, w: 4, h: 6 };
  const keys = [
    { frame: 1, bounds, center: { x: 1, y: 2, w: 2, h: 1 }, pivot: { x: 1, y: 6 } },
    { frame: 3, bounds },
  ];
  const atlas = await sheet({ frames: CELS, meta: { slices: [{ name: 'panel', keys }] } });
  expect(atlas.getFrame('panel')).toMatchObject({
    region: { x: 10, y: 1, width: 4, height: 6 },
    pivot: [0.25, 1],
    borders: { left: 1, top: 2, right: 1, bottom: 3 },
  });
  expect(atlas.getFrame('panel/3').region.x).toBe(26);
});

test.each([
  [{}, 'INVALID_FILE', '/frames'],
  [{ frames: { 'a/b': cell(60) } }, 'INVALID_FILE', '/frames/a~1b'],
  [{ frames: [{ frame: { x: 'left' } }] }, 'INVALID_FILE', '/frames/0/frame/x'],
  [{ frames: CELS, meta: { image: 'gone.png' } }, 'FILE_NOT_FOUND', '/meta/image'],
  [{ frames: CELS, meta: { frameTags: [{ from: 0 }] } }, 'INVALID_FILE', '/meta/frameTags/0/to'],
  [{ frames: CELS, meta: { frameTags: [{ from: 0, to: 3, repeat: '9e9' }] } }, 'LIMIT_EXCEEDED', '/meta/frameTags/0'],
])('refuses a bad file at its place: case %#', async (json, code, pointer) => {
  await expect(sheet(json)).rejects.toMatchObject({ code, pointer });
});
