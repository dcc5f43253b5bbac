// Platformer
// A whole 3D game: two levels with moving platforms, sound, menus and replays, for keys, gamepads and fingers.
import '@fontsource/lilita-one/latin-400.css';
import { prefersReducedMotion } from '@tickwork/app';
import { AUDIO_CLIP } from '@tickwork/audio';
import { soundUrl } from '../games/platformer/files.js';
import { Game } from '../games/platformer/game.js';
import { addHud, FONT_FAMILY } from '../games/platformer/interface/hud.js';
import { Menu } from '../games/platformer/interface/menu.js';
import { Screens } from '../games/platformer/interface/screens.js';
import { expose } from '../kit/expose.js';
import type { Page } from '../kit/index.js';

export default async function platformer({ canvas, backend, ui, scope, attach }: Page): Promise<void> {
  const game = new Game(document.baseURI, {
    canvas,
    renderer: backend,
    stats: true,
    reducedMotionSource: prefersReducedMotion,
  });
  const { app, assets, audio, controls, levels } = game;
  await attach(app).initialize();

  const tick = await assets.fetch(AUDIO_CLIP, soundUrl('select'), { scope });
  await document.fonts.load(`1em ${FONT_FAMILY}`);
  const menu = app.systems.add(new Menu(canvas, controls, () => audio.play(tick, { bus: audio.ui })));
  const screens = app.systems.add(new Screens(game, menu, (error) => ui.error(error)));
  const pause = (): void => screens.pause();
  addHud(game, pause);
  // For the console: game.levels.open('dusk').
  expose(scope, { game, screens });

  if (!(await levels.open('meadow'))) return;
  await app.renderer?.prepare(app.scene, app.views);
  window.addEventListener('blur', pause);
  scope.track(() => window.removeEventListener('blur', pause));
  if (document.hasFocus()) canvas.focus({ preventScroll: true });
  app.start();
}
