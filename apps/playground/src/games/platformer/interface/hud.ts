import { createFullscreenViewport, Scene, ScreenCamera, Texture } from '@tickwork/scene';
import { Node2D, pickSprite, Sprite, SpriteLayer, Text } from '@tickwork/sprites';
import type { Game } from '../game.js';
import { formatTime } from './format.js';
import { paintCog, paintPause } from './icons.js';

export const FONT_FAMILY = '"Lilita One"';
const MARGIN = 18;
const INK = '#2b2150';
/** When the level's name fades, in seconds on the stopwatch, and for how long. */
const BANNER = { stays: 1, fades: 0.6 };
const HINTS = {
  keyboard: 'WASD or arrows to run  ·  Space to jump, twice to go further',
  gamepad: 'Stick to run  ·  A to jump, twice to go further',
  touch: 'Jump twice to go further',
};

function write(fontSize: number, pivot: [number, number], color = '#fff'): Text {
  return new Text('', {
    font: FONT_FAMILY,
    fontSize,
    pivot,
    color,
    align: 'center',
    outlineColor: INK,
    outlineWidth: 1 + fontSize / 14,
  });
}

/** The cogs, the stopwatch, a pause button and the level's name, in a view of their own over the game. */
export function addHud(game: Game, onPause: () => void): void {
  const { app, controls, replay } = game;
  const scene = app.scene.keep(new Scene());
  const view = createFullscreenViewport(scene.add(new ScreenCamera()), { scene });
  app.views.push(view);

  const layer = scene.add(new SpriteLayer());
  const addIcon = (picture: HTMLCanvasElement, x: number): Sprite =>
    layer.add(new Sprite(new Texture(picture), { x, y: MARGIN + 22, width: 44, height: 44 }));
  const pauseButton = addIcon(paintPause(INK), MARGIN + 22);
  const cog = addIcon(paintCog(INK), MARGIN + 82);
  const cogs = layer.add(write(30, [0, 0.5])).setPosition(MARGIN + 110, cog.y, 0);
  const stopwatch = layer.add(write(22, [0, 0.5], '#ffe3a0')).setPosition(cogs.x, cog.y + 32, 0);
  const banner = layer.add(new Node2D());
  const title = banner.add(write(40, [0.5, 1]));
  const hint = banner.add(write(19, [0.5, 0], '#ffe3a0'));

  app.scene.scope.track(
    controls.onPointer.add(
      ({ type, x, y }) => type === 'up' && pickSprite(view, x, y, app)?.node === pauseButton && onPause(),
    ),
  );
  let [shownCogs, swell] = [0, 0];
  app.systems.add({
    name: 'hud',
    update({ unscaledDeltaTime }) {
      if (game.run === null) return;
      const { state, allCogs, course } = game.run;
      swell = state.cogs > shownCogs ? 0.4 : swell * Math.exp(-9 * unscaledDeltaTime);
      shownCogs = state.cogs;
      cog.setScale(1 + swell);
      cogs.text = `${state.cogs} / ${allCogs}`;
      stopwatch.text = formatTime(state.stopwatch);

      const device = controls.device === 'gamepad' || controls.device === 'touch' ? controls.device : 'keyboard';
      title.text = replay.playing ? 'Replay' : course.title;
      hint.text = replay.playing ? '' : HINTS[device];
      hint.wrapWidth = Math.max(0, app.width - 2 * MARGIN);
      banner.setPosition(app.width / 2, device === 'touch' ? 150 : app.height - 64, 0);
      banner.opacity = replay.playing
        ? 1
        : Math.max(0, Math.min(1, 1 - (state.stopwatch - BANNER.stays) / BANNER.fades));
      banner.visible = banner.opacity > 0 && !app.paused;
    },
  });
}
