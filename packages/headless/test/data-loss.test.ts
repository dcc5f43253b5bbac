import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { crc32 } from 'node:zlib';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { planOutputPaths } from '../src/commands/output-paths.js';
import { changeFiles } from '../src/file-changes.js';
import { PACKAGE_NAMES } from '../src/starter/engine-packages.js';
import { ThumbnailRenderer } from '../src/thumbnails/thumbnail-renderer.js';
import { enterFolder, tickwork } from './support/command.js';
import { middleHue, readPng, squareModel } from './support/fixtures.js';
import { pngFile, RGB } from './support/png-file.js';

const MINE = pngFile({ width: 1, type: RGB, rows: [[0, 255, 0]] });
const RED = squareModel();
const BLUE = squareModel({ color: [0, 0, 1, 1] });
const render = (line) => tickwork('render', '-s', '8', ...line.split(' '));
const hueOf = async (path) => middleHue(await readPng(path));

function listFolder() {
  const describeEntry = (path, entry = lstatSync(path)) =>
    entry.isSymbolicLink() ? readlinkSync(path) : entry.isFile() && readFileSync(path, 'hex');
  return Object.fromEntries(readdirSync('.', { recursive: true }).map((path) => [path, describeEntry(path)]));
}

describe('tickwork render', () => {
  // These are about files, and each run that draws must compile shaders. A pixel of the model's colour will do.
  beforeEach(() => {
    const spy = vi.spyOn(ThumbnailRenderer.prototype, 'render').mockImplementation(async ({ materials }) => ({
      data: Uint8Array.from(materials[0].color, (channel) => channel * 255),
      width: 1,
      height: 1,
    }));
    return () => spy.mockRestore();
  });

  test('a texture that cannot be decoded fails its model, and stays', async () => {
    enterFolder({ 'a.gltf': squareModel({ image: 'map.png' }), 'map.png': 'damaged' });
    const before = listFolder();
    expect(await render('a.gltf')).toMatchObject({ code: 1, stderr: expect.stringContaining('map.png') });
    expect(listFolder()).toEqual(before);
  });

  test('a private picture stays private when it is replaced', async () => {
    enterFolder({ 'a.gltf': RED, 'a.png': MINE });
    chmodSync('a.png', 0o600);
    await render('a.gltf -o a.png');
    expect([await hueOf('a.png'), lstatSync('a.png').mode & 0o777]).toEqual(['red', 0o600]);
  });

  test('it leaves alone whatever has the name of a picture, and goes on', async () => {
    const names = ['file', 'empty', 'link', 'broken', 'hard', 'folder'];
    const models = Object.fromEntries([...names, 'free'].map((name) => [`${name}.gltf`, RED]));
    enterFolder({ ...models, 'file.png': MINE, 'empty.png': '', 'folder.png/a': '', 'art/mine.png': MINE });
    symlinkSync('art/mine.png', 'link.png');
    symlinkSync('art/gone.png', 'broken.png');
    linkSync('art/mine.png', 'hard.png');
    const before = listFolder();
    const { code, stderr } = await render(Object.keys(models).join(' '));
    expect(code).toBe(1);
    expect(stderr.match(/\w+(?=\.png exists)/g)).toEqual(names);
    expect(listFolder()).toEqual({ ...before, 'free.png': expect.any(String) });
  });

  test.each([
    ['a.gltf -o out', 'out/a.png'],
    ['a.gltf -o new/../{name}.png', 'a.png'],
    ['a.gltf none.gltf -o out.png', 'out-a.png'],
  ])('"%s" does not name %s, so that stays', async (line, path) => {
    enterFolder({ 'a.gltf': RED, [path]: MINE });
    const before = listFolder();
    expect(await render(line)).toMatchObject({ code: 1, stderr: expect.stringContaining('left as it is') });
    expect(listFolder()).toEqual(before);
  });

  test('a file that -o names is replaced, under that name alone, unless it is a texture of the model', async () => {
    enterFolder({ 'a.gltf': RED, 'b.gltf': squareModel({ image: 'map.png' }), 'map.png': MINE });
    linkSync('map.png', 'out.png');
    expect(await render('b.gltf -o out.png')).toMatchObject({ code: 1, stderr: expect.stringContaining('part of') });
    expect((await render('a.gltf -o out.png')).code).toBe(0);
    expect([await hueOf('out.png'), readFileSync('map.png')]).toEqual(['red', MINE]);
  });

  test("a second run replaces its own pictures, but not one that was edited or is now a later model's texture", async () => {
    enterFolder({ 'a.gltf': RED, 'user.gltf': squareModel({ image: 'map.png' }) });
    await render('a.gltf');
    const first = readFileSync('a.png');
    const markEnd = 33 + 8 + first.readUInt32BE(33);
    expect(crc32(first.subarray(37, markEnd))).toBe(first.readUInt32BE(markEnd));
    // As an editor that keeps text chunks saves it.
    const edited = Buffer.concat([MINE.subarray(0, 33), first.subarray(33, markEnd + 4), MINE.subarray(33)]);
    writeFileSync('edited.png', edited);
    writeFileSync('map.png', first);
    for (const name of ['a', 'edited', 'map']) writeFileSync(`${name}.gltf`, BLUE);

    const { stderr } = await render('a.gltf edited.gltf map.gltf user.gltf');
    expect(stderr).toMatch(/edited.png exists.*\n.*map.png is part of.*\n.*2 failed/);
    expect([await hueOf('a.png'), readFileSync('edited.png'), readFileSync('map.png')]).toEqual([
      'blue',
      edited,
      first,
    ]);
  });

  test('thousands of models with one name get a picture each', () => {
    const paths = planOutputPaths(
      Array.from({ length: 20_000 }, (_, index) => `${index}/scene.gltf`),
      '.',
    );
    expect([new Set(paths).size, paths.at(-1)]).toEqual([20_000, 'scene-20000.png']);
  });
});

describe('tickwork create', () => {
  test.each(['missing/../full', 'full/missing/..', 'link', 'broken'])('it refuses %s', async (path) => {
    enterFolder({ 'full/notes.txt': 'mine' });
    symlinkSync('full', 'link');
    symlinkSync('gone', 'broken');
    const before = listFolder();
    const result = await tickwork('create', path);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('no empty folder') });
    expect(listFolder()).toEqual(before);
  });

  test('it knows every package', () => {
    expect(PACKAGE_NAMES).toEqual(readdirSync(new URL('../..', import.meta.url)).sort());
  });

  test('a failure takes back what was made, and nothing that another program made meanwhile', async () => {
    enterFolder();
    const failing = changeFiles(async (changes) => {
      await changes.makeFolder('game/src/deep');
      await changes.makeFile('game/src/main.ts', '');
      writeFileSync('game/README.md', 'mine');
      await changes.makeFile('game/README.md', '');
    });
    await expect(failing).rejects.toThrow('EEXIST');
    expect(readdirSync('game')).toEqual(['README.md']);
    expect(readFileSync('game/README.md', 'utf8')).toBe('mine');
  });
});
