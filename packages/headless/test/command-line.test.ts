import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requestGpu } from '@tickwork/headless';
import { describe, expect, test } from 'vitest';
import manifest from '../package.json';
import { planOutputPaths } from '../src/commands/output-paths.js';
import { enterFolder, tickwork } from './support/command.js';
import { clip, middleHue, pixelAt, readPng, squareModel } from './support/fixtures.js';
import { GREY, pngFile, RGB } from './support/png-file.js';

const GREEN_PNG = pngFile({ width: 1, type: RGB, rows: [[0, 255, 0]] });
const WHITE = [1, 1, 1, 1];

const hueOf = async (path) => middleHue(await readPng(path));

describe('tickwork', () => {
  test('--version prints the version', async () => {
    expect(await tickwork('--version')).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
  });

  test('--help lists the commands, and each has its own', async () => {
    const overview = await tickwork('--help');
    expect(overview.code).toBe(0);
    for (const name of ['render', 'inspect', 'create']) {
      expect(overview.stdout).toContain(`  ${name} `);
      const help = await tickwork(name, '-h');
      expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`Usage: tickwork ${name}`) });
      expect(await tickwork('help', name)).toEqual(help);
    }
  });

  test.each([
    ['', /Usage/],
    ['paint', /"paint" is no command/],
    ['constructor', /is no command/],
    ['render', /at least one/],
    ['render a.gltf --colour red', /no option --colour/],
    ['render a.gltf -o', /-o needs <path>/],
    ['render a.gltf -o --verbose', /-o needs <path>/],
    ['render a.gltf --verbose=1', /takes no value/],
    ['render a.gltf -o a.jpg', /End it with \.png/],
    ['render a.gltf b.gltf -o {name}/../a.png', /the same file/],
    ['render a.gltf --size 0', /--size is "0"/],
    ['render a.gltf --size 9000x2', /--size/],
    ['render a.gltf --size 1.5', /--size/],
    ['render a.gltf --azimuth left', /--azimuth is "left"/],
    ['render a.gltf --elevation 91', /--elevation/],
    ['render a.gltf -b blurple', /--background is "blurple"/],
    ['inspect a.gltf --root nowhere', /no folder/],
    ['create', /one folder/],
    ['create one two', /one folder/],
  ])('"%s" is refused with code 2, and writes nothing', async (line, message) => {
    enterFolder({ 'a.gltf': squareModel() });
    const result = await tickwork(...line.split(' ').filter(Boolean));
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(readdirSync('.')).toEqual(['a.gltf']);
  });

  test('no control character of a file or its name reaches the terminal', async () => {
    const odd = 'a\x1b[2J\r\n\x07\x9b\u202e\u2028z';
    const file = process.platform === 'win32' ? 'a.gltf' : `${odd}.gltf`;
    const changes = { nodes: [{ name: odd, mesh: 0 }], animations: [clip(odd)], extensionsUsed: [odd] };
    enterFolder({ [file]: squareModel({ ...changes, asset: { version: '2.0', generator: odd } }) });
    const runs = [['inspect', '--tree'], ['inspect', '--json'], ['render', '-s', '8'], [odd], ['render', `--${odd}`]];
    for (const args of runs) {
      const { stdout, stderr } = await tickwork(...args, file, `missing ${odd}`);
      expect(stdout + stderr).toContain('\\u001b[2J');
      expect(stdout + stderr).not.toMatch(/[^\n -~]|\n\\u0007/);
    }
    expect(JSON.parse((await tickwork('inspect', file, '--json')).stdout).clips[0].name).toBe(odd);
  });
});

describe('tickwork render', () => {
  test('it writes a textured picture of the given size, angle and background', async () => {
    const turned = [{ mesh: 0, rotation: [0, -Math.SQRT1_2, 0, Math.SQRT1_2] }];
    enterFolder({ 'a.gltf': squareModel({ color: WHITE, image: 'map.png', nodes: turned }), 'map.png': GREEN_PNG });
    const result = await tickwork(...'render a.gltf -o new/out.png -s 40x24 --azimuth -90 -b 203040'.split(' '));
    expect(result).toMatchObject({ code: 0, stderr: '', stdout: expect.stringContaining('a.gltf -> new/out.png') });
    const picture = await readPng('new/out.png');
    expect([picture.width, picture.height, middleHue(picture)]).toEqual([40, 24, 'green']);
    expect(pixelAt(picture, 0, 0)).toEqual([0x20, 0x30, 0x40, 255]);
  });

  test('--quiet prints no progress, and --verbose names the backend', async () => {
    enterFolder({ 'a.gltf': squareModel() });
    const result = await tickwork(...'render a.gltf -s 16 -q --verbose -b transparent'.split(' '));
    expect(result).toEqual({ code: 0, stdout: '', stderr: expect.stringMatching(/Dawn.*\nAdapter +\w/) });
    expect(pixelAt(await readPng('a.png'), 0, 0)[3]).toBe(0);
  });

  test('a batch goes on past bad files, keeps like-named ones apart, and exits with 1', async () => {
    enterFolder({
      'one/a.gltf': squareModel(),
      'bad.glb': 'not a model',
      'bare.gltf': squareModel({ image: 'gone.png' }),
      'two/a.gltf': squareModel({ color: [0, 0, 1, 1] }),
    });
    const line = 'render one/a.gltf bad.glb none.glb bare.gltf two/a.gltf -o out -s 16';
    const { code, stdout, stderr } = await tickwork(...line.split(' '));
    expect(code).toBe(1);
    expect(stdout).toMatch(/^\[1\/5\] one\/a.gltf.*\n\[5\/5\] two\/a.gltf.*\n$/);
    expect(stderr).toMatch(
      /^\[2\/5\] bad.glb failed.*\n\[3\/5\].*no such file.*\n\[4\/5\].*gone.png.*\n.*2 of 5.*3 failed/,
    );
    expect(readdirSync('out').sort()).toEqual(['a-2.png', 'a.png']);
    expect([await hueOf('out/a.png'), await hueOf('out/a-2.png')]).toEqual(['red', 'blue']);
  });

  test('a texture that the GPU cannot take fails its file', async () => {
    const strip = pngFile({ width: 16_384, type: GREY, rows: [new Array(16_384).fill(0)] });
    enterFolder({ 'a.gltf': squareModel({ image: 'strip.png' }), 'strip.png': strip });
    const fits = (await (await requestGpu()).gpu.requestAdapter()).limits.maxTextureDimension2D >= 16_384;
    const { code } = await tickwork('render', 'a.gltf', '-s', '8');
    expect([code, existsSync('a.png')]).toEqual(fits ? [0, true] : [1, false]);
  });

  test("a model's own texture is never written over", async () => {
    enterFolder({ 'duck.gltf': squareModel({ image: 'duck.png' }), 'duck.png': GREEN_PNG });
    expect(await tickwork('render', 'duck.gltf')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('part of'),
    });
    expect(readFileSync('duck.png')).toEqual(GREEN_PNG);
  });

  test("files outside a model's folder need --root", async () => {
    enterFolder({ 'models/a.gltf': squareModel({ color: WHITE, image: '../map.png' }), 'map.png': GREEN_PNG });
    for (const more of [[], ['--root', 'models']]) {
      const refused = await tickwork('render', 'models/a.gltf', ...more);
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('pass --root') });
    }
    expect((await tickwork('render', 'models/a.gltf', '--root', '.', '-s', '16')).code).toBe(0);
    expect(await hueOf('a.png')).toBe('green');
  });

  test('a model with nothing to draw gives the background and a warning', async () => {
    enterFolder({ 'a.gltf': squareModel({ nodes: [{}] }) });
    const result = await tickwork('render', 'a.gltf', '-s', '4', '-b', 'white');
    expect(result).toMatchObject({ code: 0, stderr: expect.stringMatching(/warning: .*nothing to draw/) });
    expect(new Set((await readPng('a.png')).data)).toEqual(new Set([255]));
  });

  test.each([
    [['a.glb'], 'out.PNG', ['out.PNG']],
    [['a.glb', 'b.v2.gltf'], 'out.png', ['out-a.png', 'out-b.v2.png']],
    [['a.glb', '$&.glb'], '{name}-64.png', ['a-64.png', '$&-64.png']],
    [['a.glb'], 'v1.2/', [join('v1.2', 'a.png')]],
    [['x/a.glb', 'y/A.glb', 'a.gltf', 'a-2.glb'], '.', ['a.png', 'A-3.png', 'a-4.png', 'a-2.png']],
    [['https://example.com/a.glb?v=1.2'], '.', ['a.png']],
  ])('the pictures of %j with -o %s are %j', (inputs, output, expected) => {
    expect(planOutputPaths(inputs, output)).toEqual(expected);
  });
});

describe('tickwork inspect', () => {
  const files = {
    'a.gltf': squareModel({
      image: 'map.png',
      nodes: [
        { name: 'left', mesh: 0, children: [1] },
        { name: 'right', mesh: 0, translation: [3, 0, 1] },
      ],
      animations: [clip('wave')],
    }),
    'map.png': pngFile({
      width: 2,
      type: GREY,
      rows: [
        [0, 0],
        [0, 0],
      ],
    }),
    'empty.gltf': '{"asset":{"version":"2.0"}}',
  };

  test('--json counts triangles for each use and memory once', async () => {
    enterFolder(files);
    const { code, stdout } = await tickwork('inspect', 'a.gltf', '--json');
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      file: 'a.gltf',
      nodes: 2,
      meshes: 2,
      triangles: 4,
      bounds: { min: [-1, -1, 0], max: [4, 1, 1], size: [5, 2, 1] },
      clips: [{ name: 'wave', duration: 1.5 }],
      memory: { geometry: 4 * 5 * 4, textures: (4 + 1) * 4, total: 100 },
      hierarchy: [
        { name: 'left', depth: 0, triangles: 2 },
        { name: 'right', depth: 1, triangles: 2 },
      ],
    });
  });

  test('the text says the same', async () => {
    enterFolder(files);
    const { stdout } = await tickwork('inspect', 'a.gltf', '--tree');
    const lines = [
      /Nodes +2\n {4}left.*\n {6}right/,
      /Triangles +4\n/,
      /Bounds +5 x 2 x 1,/,
      /Memory +100 B/,
      /wave +1.50 s/,
    ];
    for (const line of lines) expect(stdout).toMatch(line);
  });

  test('several files give an array, in which a bad one has its error', async () => {
    enterFolder(files);
    const { code, stdout } = await tickwork('inspect', 'none.glb', 'empty.gltf', '--json');
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject([
      { file: 'none.glb', error: { code: 'FILE_NOT_FOUND' } },
      { file: 'empty.gltf', nodes: 0, bounds: null },
    ]);
  });
});

describe('tickwork create', () => {
  test.each(['game', 'game/notes.txt'])('it refuses %s, which is taken, and changes nothing', async (path) => {
    enterFolder({ 'game/notes.txt': 'mine' });
    expect(await tickwork('create', path)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no empty folder'),
    });
    expect([readdirSync('game'), readFileSync('game/notes.txt', 'utf8')]).toEqual([['notes.txt'], 'mine']);
  });
});
