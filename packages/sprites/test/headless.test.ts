import { Application } from '@tickwork/app';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { createFullscreenViewport, ScreenCamera, Texture } from '@tickwork/scene';
import {
  AnimatedSprite,
  FlipBook,
  FONT,
  pickSprite,
  Sprite,
  SpriteLayer,
  sliceGrid,
  spritesPlugin,
  Text,
  TileLayer,
} from '@tickwork/sprites';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { useFiles } from './support/files.js';

const load = useFiles();
let app;
beforeEach(async () => {
  app = new Application();
  await app.initialize();
  app.start();
});
afterEach(() => app.disposeAll());

const sheet = () => new Texture({ data: new Uint8Array(4 * 12), width: 6, height: 2 });
const book = (options) => new FlipBook(sliceGrid(sheet(), { width: 2 }), options);

test('a flip-book changes frame on the exact step, loops, and follows pauses', () => {
  const sprite = app.scene.add(new AnimatedSprite(book()));
  let seen = '';
  for (let step = 0; step < 20; step++) {
    sprite.play(sprite.flipBook);
    app.step(1 / 60);
    seen += sprite.frame.region.x / 2;
  }
  expect(seen).toBe('00000111111222222000');
  app.scheduler.paused = true;
  app.step(0.1);
  expect(sprite.frameIndex).toBe(0);
  sprite.clock = 'real';
  app.step(0.1);
  expect(sprite.frameIndex).toBe(1);
});

test.each([30, 59.94, 144])('on the fixed clock it ends once, in the same step at %d Hz', (rate) => {
  const sprite = app.scene.add(new AnimatedSprite(book({ loop: false }), { clock: 'fixed' }));
  const ends = [];
  sprite.onFinished.add(() => ends.push(app.time.simulationStep));
  for (let frame = 0; frame < rate; frame++) app.step(1 / rate);
  expect([ends, sprite.playing, sprite.frameIndex]).toEqual([[18], false, 2]);
});

test('a texture lives as long as any sprite shows it, and a refused sprite holds nothing', () => {
  const texture = sheet();
  expect(() => new Sprite(texture, { with: 3 })).toThrow(/new Sprite: an option is "with"/);
  expect(() => new Sprite(texture, { width: -1 })).toThrow(RangeError);
  const sprite = app.scene.add(new Sprite(texture, { flipX: true, tint: 'red' }));
  const copy = app.scene.add(sprite.clone());
  sprite.removeFromParent();
  app.step(0);
  expect([texture.disposed, copy.flipX, copy.tint]).toEqual([false, true, [1, 0, 0, 1]]);
  copy.removeFromParent();
  app.step(0);
  expect(texture.disposed).toBe(true);
});

test('bounds and picking follow the space of the layer', () => {
  const sprite = app.scene
    .add(new SpriteLayer({ space: 'world', pixelsPerUnit: 2 }))
    .add(new Sprite(sheet(), { pivot: [0.5, 1] }));
  const { min, max } = sprite.getWorldBounds();
  expect([min[0], min[1] + 0, max[0], max[1]]).toEqual([-1.5, 0, 1.5, 1]);
  const view = createFullscreenViewport(new ScreenCamera({ width: 8, height: 8 }));
  expect(pickSprite(view, 1, 0.5, { width: 8, height: 8, scene: app.scene })).toEqual({
    node: sprite,
    stacking: expect.objectContaining({ isBlended: true, depthTest: true }),
    x: 2,
    y: -1,
    point: [1, 0.5, 0],
    distance: 1000,
  });
});

test('picking finds the layer of the highest renderOrder, among the nodes that pass the filter', () => {
  const [over, under] = [1, 0].map((renderOrder) =>
    app.scene.add(new SpriteLayer({ renderOrder })).add(new Sprite(null, { width: 8, height: 8 })),
  );
  const view = createFullscreenViewport(new ScreenCamera({ width: 8, height: 8 }));
  const pick = (options) => pickSprite(view, 1, 1, { width: 8, height: 8, scene: app.scene }, options).node;
  expect(pick()).toBe(over);
  expect(pick({ filter: (node) => node !== over })).toBe(under);
});

// In Node a character is taken to be 0.55 em wide.
const wrap = (text, characters) =>
  new Text(text, { fontSize: 20, wrapWidth: characters * 11 + 1 }).lines.map((line) => line.text);

test.each([
  ['one two  three\r\n\nfour', 7, ['one two', 'three', '', 'four']],
  ['a well-known -5', 7, ['a well-', 'known', '-5']],
  ['to abcdefghij k', 4, ['to', 'abcd', 'efgh', 'ij k']],
  ['at 10\u00a0km', 6, ['at', '10\u00a0km']],
  ['今日は、「晴れ」です。', 3, ['今日', 'は、', '「晴', 'れ」で', 'す。']],
  ['e\u0301e\u0301👩‍👩‍👧', 0, ['e\u0301', 'e\u0301', '👩‍👩‍👧']],
])('text %j wraps at %d characters', (text, characters, lines) => {
  expect(wrap(text, characters)).toEqual(lines);
});

test('a font loads without a browser and goes with its last text; other files are refused', async () => {
  const font = await load(FONT, { 'a.woff2': 'wOF2' });
  app.scene.add(new Text('Hi', { font })).removeFromParent();
  flushPendingDisposals();
  expect(font.disposed).toBe(true);
  await expect(load(FONT, { 'a.ttf': '<!doctype html>' })).rejects.toMatchObject({ code: 'UNEXPECTED_HTML' });
  await expect(load(FONT, { 'a.ttf': 'words' })).rejects.toMatchObject({ code: 'INVALID_FILE' });
});

test('a listener that throws leaves the other flip-books running', () => {
  const [first, second] = [false, true].map((loop) => app.scene.add(new AnimatedSprite(book({ loop }))));
  first.time = 0.25;
  first.onFinished.add(() => {
    throw new Error('from a listener');
  });
  expect(() => app.step(0.1)).toThrow('from a listener');
  expect(second.frameIndex).toBe(1);
});

test('a flip-book that has ended runs again when it is told to loop', () => {
  const sprite = app.scene.add(new AnimatedSprite(book({ loop: false })));
  app.step(0.4);
  sprite.play(sprite.flipBook, { loop: true });
  app.step(0.1);
  expect([sprite.playing, sprite.frameIndex]).toEqual([true, 1]);
});

test('a paused sprite holds its frame', () => {
  const sprite = app.scene.add(new AnimatedSprite(book(), { paused: true }));
  app.step(0.1);
  expect(sprite.advance(0.1).frameIndex).toBe(0);
  sprite.paused = false;
  app.step(0.1);
  expect(sprite.frameIndex).toBe(1);
});

test('on the manual clock a flip-book waits for advance', () => {
  const sprite = app.scene.add(new AnimatedSprite(book(), { clock: 'manual', speed: 2 }));
  app.step(0.1);
  expect(sprite.frameIndex).toBe(0);
  expect(sprite.advance(0.1).frameIndex).toBe(2);
});

async function endOfFirstSprite(rate, plugins) {
  const game = new Application({ plugins });
  await game.initialize();
  game.start();
  let end;
  game.systems.add({
    fixedUpdate({ simulationStep }) {
      if (simulationStep !== 1) return;
      const sprite = game.scene.add(new AnimatedSprite(book({ loop: false }), { clock: 'fixed' }));
      sprite.onFinished.add(() => (end = game.time.simulationStep));
    },
  });
  for (let frame = 0; frame < rate; frame++) game.step(1 / rate);
  game.disposeAll();
  return end;
}

test("a scene's first flip-book, started in a fixed step, keeps time with the plugin and without", async () => {
  for (const plugins of [[spritesPlugin()], []]) {
    for (const rate of [15, 60, 144]) expect(await endOfFirstSprite(rate, plugins)).toBe(18);
  }
});

test.each([
  [() => new Text('Hi', { width: 100 }), '"width"'],
  [() => new Sprite(null, { rotate: 1 }), '"rotate"'],
  [() => new Sprite(null, { parent: app.scene }), '"parent"'],
  [({ frames }) => new FlipBook(frames, { loop: 'ping-pong' }), '"ping-pong"'],
  [(good) => new AnimatedSprite().play(good, { loop: 'clamp' }), '"clamp"'],
])('an option that cannot be set is refused by name: %#', (make, name) => {
  const { flipBook } = app.scene.add(new AnimatedSprite(book()));
  expect(() => make(flipBook)).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(name) }),
  );
});

test('the clone of a subclass of a layer is of that class', () => {
  class Hud extends SpriteLayer {}
  class Ground extends TileLayer {}
  const hud = app.scene.add(new Hud({ pixelsPerUnit: 4 }));
  hud.add(new Ground({ grid: { tileWidth: 2, tileHeight: 2 }, columns: 3, rows: 1 }));
  const copy = app.scene.add(hud.clone());
  expect([copy.constructor, copy.pixelsPerUnit]).toEqual([Hud, 4]);
  expect([copy.firstChild.constructor, copy.firstChild.columns]).toEqual([Ground, 3]);
});
