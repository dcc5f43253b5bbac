import { setLogSink } from '@tickwork/core';
import { SPRITE_ATLAS } from '@tickwork/sprites';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { exportSheet } from './support/aseprite.js';
import { png, useFiles } from './support/files.js';

const load = useFiles();
let warnings: string;
beforeEach(() => {
  warnings = '';
  setLogSink((...parts) => {
    warnings += JSON.stringify(parts);
  });
});
afterEach(() => void setLogSink(null));

// biome-ignore format: a table
const [HERO, CAT, DOG] = [
  { title: 'hero', frames: 12, tags: [['idle', 0, 2], ['attack', 3, 8], ['attack2', 5, 6], ['hit', 10, 10]], empty: [1, 4] },
  { title: 'cat2', frames: 5, tags: [['idle', 0, 1], ['run', 2, 4]], empty: [0] },
  { title: 'dog', frames: 7, tags: [['idle', 1, 3], ['sit', 4, 6]], empty: [6] },
];

/** Returns a function that spells a flip-book as its sprite, its layer and its frames. */
async function open(sprites, options) {
  const { text, cels } = exportSheet(sprites, options);
  const atlas = await load(SPRITE_ATLAS, { 'sheet.json': text, 'sheet.png': png(128, 1) });
  return (name) => {
    const shown = atlas.getFlipBook(name).frames.map(({ region }) => cels[region.x]);
    const owners = new Set(shown.map(({ title, layer }) => `${title} ${layer}`.trim()));
    return `${[...owners]}: ${shown.map(({ frame }) => frame)}`;
  };
}

const PATTERNS = [
  undefined,
  '{title}_{layer}_{tag}_{tagframe}',
  '{title}/{layer}/{tag}/{frame000}.png',
  '{title} ({layer}) #{tag} {tagframe1}.ase',
];
const OPTIONS = [
  {},
  { ignoreEmpty: true, isHash: true },
  { splitTags: true },
  { splitLayers: true },
  { splitTags: true, splitLayers: true, ignoreEmpty: true },
];

describe.each(PATTERNS)('with the pattern %s', (pattern) => {
  test.each(OPTIONS)('the tags of three sprites find their frames under %o', async (options) => {
    const sprites = [CAT, DOG, HERO];
    const spell = await open(sprites, { ...options, pattern, tagPattern: '{title}_{tag}' });
    for (const { title, tags, empty } of sprites) {
      for (const [name, from, to] of tags) {
        const frames = Array.from({ length: to - from + 1 }, (_, index) => from + index);
        const kept = frames.filter((frame) => !(options.ignoreEmpty && empty.includes(frame)));
        expect(spell(`${title}_${name}`)).toBe(`${title}${options.splitLayers ? ' body' : ''}: ${kept}`);
      }
    }
  });
});

test.each(['{frame}', '{frame001}', '{tag}{tagframe}', '{frame}_{title}', '{title}-{frame}-{duration}'])(
  'a hash with the pattern %s keeps its frames in order',
  async (pattern) => {
    for (const splitTags of [false, true]) {
      const spell = await open([HERO], { pattern, splitTags, isHash: true });
      expect(['attack', 'attack2', 'hit'].map(spell)).toEqual(['hero: 3,4,5,6,7,8', 'hero: 5,6', 'hero: 10']);
    }
    // HERO's last frame has no tag, so it might as well have lost its first.
    expect(warnings).toMatch(pattern === '{frame001}' ? /either they count from 1/ : /^$/);
  },
);

test('each layer, and each sprite that shares a name, has a flip-book of its own', async () => {
  expect((await open([CAT], { splitLayers: true }))('Layer 2/run')).toBe('cat2 Layer 2: 2,3,4');
  const spell = await open([CAT, DOG]);
  expect(['idle', 'dog/idle', 'sit'].map(spell)).toEqual(['cat2: 0,1', 'dog: 1,2,3', 'dog: 4,5,6']);
  expect(warnings).toBe('');
});

test('of one exported tag, the others say why they are missing', async () => {
  const spell = await open([HERO], { onlyTag: 'attack' });
  expect(['attack', 'attack2'].map(spell)).toEqual(['hero: 3,4,5,6,7,8', 'hero: 5,6']);
  expect(() => spell('idle')).toThrow(/"idle", none of its frames is in the sheet/);
});

test('a range is the tag of its length, with a warning', async () => {
  expect((await open([HERO], { range: [3, 8] }))('attack')).toBe('hero: 3,4,5,6,7,8');
  expect(warnings).toMatch(/only a range or a tag was exported. It is taken to start at frame 3/);
});

test('a tag that may be either of two sprites is not guessed', async () => {
  const spell = await open([{ ...DOG, tags: [] }, CAT]);
  expect(() => spell('run')).toThrow(/several sprites.*--tagname-format.*dog\/run, cat2\/run/);
  expect(spell('cat2/run')).toBe('cat2: 2,3,4');
});

test('nor are the frames that were dropped, when names have no numbers', async () => {
  const spell = await open([HERO], { pattern: '{title}', ignoreEmpty: true });
  expect(() => spell('idle')).toThrow(/Ignore Empty.*\{frame\}/);
});

test('a slice is cut from the frame of its number', async () => {
  const json = JSON.parse(exportSheet([HERO], { ignoreEmpty: true }).text);
  json.meta.slices = [{ name: 'eye', keys: [5, 40].map((frame) => ({ frame, bounds: { x: 0, y: 0, w: 1, h: 1 } })) }];
  const atlas = await load(SPRITE_ATLAS, { 'sheet.json': json, 'sheet.png': png(16, 1) });
  expect([atlas.getFrame('eye').region.x, atlas.frames.has('eye/40')]).toEqual([3, false]);
});

test('a hash whose keys a formatter has sorted plays in the order of its numbers', async () => {
  const json = JSON.parse(exportSheet([HERO], { isHash: true }).text);
  json.frames = Object.fromEntries(Object.entries(json.frames).sort());
  const atlas = await load(SPRITE_ATLAS, { 'sheet.json': json, 'sheet.png': png(16, 1) });
  const places = (name) => atlas.getFlipBook(name).frames.map(({ region }) => region.x);
  expect([places('idle'), places('default')]).toEqual([[0, 1, 2], [...Array(12).keys()]]);
});

// biome-ignore format: a table
const [FOX, OWL] = [
  { title: 'fox', frames: 5, tags: [['run', 0, 2], ['sit', 3, 4]], empty: [0] },
  { title: 'owl', frames: 9, tags: [['fly', 4, 5], ['run', 6, 8]], empty: [8] },
];

test.each(['{tag}{tagframe}', '{tag}_{frame1}'])(
  'sprites that share tags are told apart by order: %s',
  async (pattern) => {
    const spell = await open([FOX, OWL], { pattern, ignoreEmpty: true });
    expect(['run', 'sit', 'fly', '3/run'].map(spell)).toEqual(['fox: 1,2', 'fox: 3,4', 'owl: 4,5', 'owl: 6,7']);
    expect(warnings).toBe('');
  },
);

test("a tag does not take the cels of the next sprite's, which seems to lie within it", async () => {
  const first = { ...FOX, tags: [['run', 0, 4]], empty: [1] };
  const second = { ...OWL, tags: [['fly', 0, 2]] };
  const spell = await open([first, second], { pattern: '{tag}{tagframe}', ignoreEmpty: true, splitTags: true });
  expect(['run', 'fly'].map(spell)).toEqual(['fox: 0,2,3,4', 'owl: 0,1,2']);
});

test('a tag whose frames were all empty gets no others', async () => {
  const spell = await open([{ ...FOX, frames: 7, empty: [0, 1, 2] }], { pattern: '{title}_{tag}', ignoreEmpty: true });
  expect(spell('sit')).toBe('fox: 3,4');
  expect(() => spell('run')).toThrow(/none of its frames/);
});

test.each([
  [[FOX], { pattern: '{title}_{frame1}', ignoreEmpty: true }, 'fox: 3,4', /start at 2.*count from 1\./],
  [[{ ...FOX, empty: [4] }], { pattern: '{frame1}', ignoreEmpty: true, onlyTag: 'sit' }, null, /start at 1/],
  [[{ ...FOX, frames: 8 }], { pattern: '{title}', ignoreEmpty: true }, null, /no numbers/],
  [
    [
      {
        ...FOX,
        tags: [
          ['run', 0, 3],
          ['sit', 1, 2],
        ],
      },
    ],
    { pattern: '{title}', splitTags: true },
    'fox: 1,2',
    /no numbers/,
  ],
  [[{ ...CAT, title: 'cat' }, DOG], { pattern: '{title}' }, 'dog: 4,5,6', /no numbers/],
  [[CAT, DOG], { pattern: '{frame}' }, 'dog: 4,5,6', /numbers start over/],
  [[CAT, DOG], { pattern: '{tag}{tagframe}', splitLayers: true }, 'dog body: 4,5,6', /share a name/],
])('a reading that the sheet does not prove comes with its cause: %#', async (sprites, options, frames, cause) => {
  const spell = await open(sprites, options);
  if (frames) expect(spell('sit')).toBe(frames);
  expect(warnings).toMatch(cause);
});

test('versions that took empty frames out of the tags are read so', async () => {
  const json = JSON.parse(exportSheet([FOX], { ignoreEmpty: true, version: '1.2.30-x64' }).text);
  Object.assign(json.meta.frameTags[0], { to: 1 });
  Object.assign(json.meta.frameTags[1], { from: 2, to: 3 });
  const atlas = await load(SPRITE_ATLAS, { 'sheet.json': json, 'sheet.png': png(16, 1) });
  expect(atlas.getFlipBook('sit').frames.map(({ name }) => name)).toEqual(['fox 3.aseprite', 'fox 4.aseprite']);
  expect(warnings).toBe('');
});
