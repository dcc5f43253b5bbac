// Puts the HUD and the menus over the game, in a view of their own.
import type { DestroyScope } from '@tickwork/core';
import { getPointerPosition, ScreenCamera } from '@tickwork/scene';
import { createPixelPerfectViewport, FONT, pickSprite, SpriteLayer } from '@tickwork/sprites';
import type { Game } from '../game.js';
import { fetchSound } from '../show/sounds.js';
import { SCREEN } from '../trip.js';
import { Flow } from './flow.js';
import { Hud } from './hud.js';
import { Menu } from './menu.js';

const OVERLAY = 2;

interface InterfaceOptions {
  canvas: HTMLCanvasElement;
  fontUrl: string;
  scope: DestroyScope;
  onError(error: unknown): void;
}

export async function addInterface(game: Game, { canvas, fontUrl, scope, onError }: InterfaceOptions): Promise<Flow> {
  const { app, audio } = game;
  const [font, atlas, tick] = await Promise.all([
    app.assets.fetch(FONT, fontUrl, { scope }),
    game.fetchAtlas(scope),
    fetchSound(app.assets, 'select', scope),
  ]);
  const view = createPixelPerfectViewport(app.scene.add(new ScreenCamera()), app, { ...SCREEN, layers: OVERLAY });
  app.views.push(view);
  const layer = app.scene.add(new SpriteLayer({ layers: OVERLAY, snapToPixels: true }));
  const hud = layer.add(new Hud(atlas, font));
  const menu = layer.add(new Menu(atlas, font));
  menu.onTick.add(() => audio.play(tick, { bus: audio.ui }));
  const flow = app.systems.add(new Flow(game, hud, menu, onError));

  function point(event: MouseEvent): void {
    const { x, y } = getPointerPosition(event, canvas);
    const buttons = [hud.pauseButton, ...menu.rows];
    const hit = pickSprite(view, x, y, app, {
      filter: (node) => buttons.some((button) => button === node),
    })?.node;
    const row = menu.rows.find((button) => button === hit);
    canvas.style.cursor = hit ? 'pointer' : '';
    if (row) menu.pointAt(row);
    if (event.type === 'click' && row) menu.confirm();
    else if (event.type === 'click' && hit) flow.pause();
  }
  const listeners = new AbortController();
  const { signal } = listeners;
  scope.track(() => listeners.abort());
  canvas.addEventListener('pointermove', point, { signal });
  canvas.addEventListener('click', point, { signal });
  window.addEventListener('blur', () => flow.pause(), { signal });
  return flow;
}
