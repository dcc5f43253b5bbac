// Sprites and text
// A tile map, thousands of flip-books sorted by height, and a HUD with a nine-slice and wrapped text.
import { Application } from '@tickwork/app';
import { createFullscreenViewport, ScreenCamera, Texture } from '@tickwork/scene';
import {
  AnimatedSprite,
  createPixelPerfectViewport,
  FlipBook,
  Node2D,
  Sprite,
  SpriteLayer,
  sliceGrid,
  Text,
  Tile,
  TileLayer,
} from '@tickwork/sprites';
import type { Page } from '../kit/index.js';

const [WIDTH, HEIGHT, TILE] = [256, 144, 8];
const WORLD = 96;
const [GAME, HUD] = [1, 2];

const INKS: Record<string, string> = {
  ...{ g: '#63b04a', G: '#7cc458', d: '#2f7a45', D: '#1f5a3c', s: '#e8d49a', S: '#d6bd7e', t: '#6b4226' },
  ...{ b: '#3f8fd6', B: '#8fd0f5', w: '#fff', W: '#c9cfdc', k: '#1d2237', y: '#ffd84a', p: '#f58aa8', '-': '#0003' },
};
// biome-ignore format: pictures
const ART = {
  ground: [
    'gggggggg gggggggg ssssssss bbbbbbbb bbbbbbbb',
    'gggggGgg ggpggggg ssSsssss bBBbbbbb bbBBbbbb',
    'gggggggg gpypgggg ssssssss bbbbbbbb bbbbbbbb',
    'gGgggggg ggpggggg ssssssSs bbbbbbbb bbbbbbbb',
    'gGgGgggg gggggwgg ssssssss bbbbbbbb bbbbbbbb',
    'gggggggg ggggwywg sSssssss bbbbbBBb bbbbBBbb',
    'ggggggGg gggggwgg ssssssss bbbbbbbb bbbbbbbb',
    'gggggggg gggggggg ssssSsss bbbbbbbb bbbbbbbb',
  ],
  rabbit: [
    '........ ....w.w.',
    '....w.w. ....w.w.',
    '....w.w. ....wwww',
    '....wwww w.wwwkwp',
    '.wwwwkwp .wwwwww.',
    'wwwwwww. WW...WW.',
    '.WW.WW.. ........',
    '-------. .-----..',
  ],
  tree: [
    '....ddd....', '..ddGgddd..', '.dGGgdddDd.', '.dGgddddDD.', 'ddgdddgddDD', 'dddddddddDD',
    'DddgddddDDD', '.DddddDDDD.', '..DDDDDDD..', '....ttt....', '....ttt....', '..--ttt--..', '...-----...',
  ],
  panel: ['.kkkkk.', 'kyyyyyk', 'kykkkyk', 'kykkkyk', 'kykkkyk', 'kyyyyyk', '.kkkkk.'],
};

function draw(rows: string[]): Texture {
  const lines = rows.map((row) => row.replaceAll(' ', ''));
  const context = new OffscreenCanvas(lines[0].length, lines.length).getContext(
    '2d',
  ) as OffscreenCanvasRenderingContext2D;
  for (const [y, line] of lines.entries()) {
    for (const [x, letter] of [...line].entries()) {
      context.fillStyle = INKS[letter] ?? '#0000';
      context.fillRect(x, y, 1, 1);
    }
  }
  return new Texture(context.getImageData(0, 0, lines[0].length, lines.length), { magFilter: 'nearest' });
}

export default async function meadow({ canvas, backend, ui, attach }: Page): Promise<void> {
  const app = new Application({ canvas, renderer: backend, stats: true });
  await attach(app).initialize();
  const camera = app.scene.add(new ScreenCamera());
  const view = createPixelPerfectViewport(camera, app, { width: WIDTH, height: HEIGHT, layers: GAME });
  app.views.push(view, createFullscreenViewport(app.scene.add(new ScreenCamera()), { layers: HUD }));

  const world = app.scene.add(new SpriteLayer({ snapToPixels: true }));
  const ground = world.add(new TileLayer({ grid: { tileWidth: TILE, tileHeight: TILE }, columns: WORLD, rows: WORLD }));
  const actors = world.add(new Node2D({ sortByY: true }));
  const frames = sliceGrid(draw(ART.ground), { width: TILE });
  const [grass, flowers, sand] = frames.map((frame) => new Tile(frame));
  const water = new Tile(new FlipBook(frames.slice(3), { framesPerSecond: 2 }));
  const tree = world.keep(draw(ART.tree));
  for (let row = 0; row < WORLD; row++) {
    for (let column = 0; column < WORLD; column++) {
      const height = Math.sin(column / 5 + Math.sin(row / 4)) + Math.sin(row / 3.5 + column / 11);
      const tile = height < -1.1 ? water : height < -0.7 ? sand : Math.random() < 0.07 ? flowers : grass;
      ground.setTile(column, row, tile, { flipX: tile !== water && Math.random() < 0.5 });
      if (height > 0.9 && Math.random() < 0.3)
        actors.add(new Sprite(tree, { x: column * TILE + 4, y: row * TILE + 6, pivot: [0.5, 1] }));
    }
  }

  const isLand = (x: number, y: number): boolean =>
    (ground.getTile(Math.floor(x / TILE), Math.floor(y / TILE)) ?? water) !== water;
  const hop = new FlipBook(sliceGrid(world.keep(draw(ART.rabbit)), { width: 8 }), { framesPerSecond: 5 });
  const rabbits: { sprite: AnimatedSprite; heading: number }[] = [];
  ui.slider('Rabbits', { min: 0, max: 10_000, step: 100, value: 400 }, (count) => {
    for (const { sprite } of rabbits.splice(count)) sprite.removeFromParent();
    while (rabbits.length < count) {
      const [x, y] = [Math.random() * WORLD * TILE, Math.random() * WORLD * TILE];
      const look = {
        x,
        y,
        pivot: [0.5, 1],
        speed: 0.8 + Math.random(),
        tint: ['#fff', '#e0b080', '#aab'][rabbits.length % 3],
      } as const;
      if (isLand(x, y)) rabbits.push({ sprite: actors.add(new AnimatedSprite(hop, look)), heading: Math.random() * 7 });
    }
  });

  // The HUD is in CSS pixels, so its text is as fine as the screen allows.
  const hud = app.scene.add(new SpriteLayer({ layers: HUD, snapToPixels: true }));
  const card = hud.add(new Node2D());
  const panel = card.add(new Sprite(draw(ART.panel), { pivot: [0, 0], borders: 3, opacity: 0.92 })).setScale(3);
  card.add(new Text('The meadow', { x: 20, y: 16, fontSize: 24, fontWeight: 'bold', color: '#ffd84a' }));
  const greeting = 'Text wraps and stays sharp in any script: Grüße, привет, γειά σου, שלום, مرحبا, こんにちは。';
  const note = card.add(new Text(greeting, { x: 20, y: 50, fontSize: 15, lineHeight: 1.4 }));
  ui.slider('Text width', { min: 160, max: 480, step: 10, value: 320 }, (width) => {
    note.wrapWidth = width;
    panel.width = Math.ceil((width + 40) / 3);
    panel.height = Math.ceil((note.height + 66) / 3);
  });
  ui.select('Align', ['left', 'center', 'right'], (align) => (note.align = align as Text['align']));

  app.on('update', ({ deltaTime, renderTime }) => {
    const turn = app.reducedMotion ? 0 : renderTime / 20;
    camera.setPosition(256 + Math.sin(turn) * 200, 312 - Math.cos(turn) * 200, 0);
    card.setPosition(view.x + 16, view.y + view.height - 16 - panel.height * 3, 0);
    for (const rabbit of rabbits) {
      const { sprite, heading } = rabbit;
      const stride = sprite.frameIndex * sprite.speed * 20 * deltaTime;
      const x = sprite.x + Math.cos(heading) * stride;
      const y = sprite.y + Math.sin(heading) * stride;
      if (isLand(x, y)) sprite.setPosition(x, y, 0);
      else rabbit.heading += 2;
      sprite.flipX = Math.cos(heading) < 0;
    }
  });
  app.start();
}
