// Glimmerwood
// A whole 2D game in pixel art: Tiled maps, sprites, 2D physics, sound and replays, for keys, gamepads and fingers.
import fontUrl from '@fontsource/tiny5/files/tiny5-latin-400-normal.woff2?url';
import { prefersReducedMotion } from '@tickwork/app';
import { FIRST_LEVEL, Game } from '../games/glimmerwood/game.js';
import { addInterface } from '../games/glimmerwood/interface/index.js';
import { expose } from '../kit/expose.js';
import type { Page } from '../kit/index.js';

export default async function glimmerwood(page: Page): Promise<void> {
  const { canvas, backend: renderer, ui, scope, attach } = page;
  // The maps and sprites name each other's files, so they are served as they are, beside the page.
  const game = new Game(document.baseURI, { canvas, renderer, stats: true, reducedMotionSource: prefersReducedMotion });
  const { app, levels } = game;
  await attach(app).initialize();

  const flow = await addInterface(game, { canvas, fontUrl, scope, onError: (error) => ui.error(error) });
  // For the console: game.levels.open('marsh').
  expose(scope, { game, flow });
  if ((await levels.open(FIRST_LEVEL)) === null) return;
  flow.showTitle();
  app.start();
}
