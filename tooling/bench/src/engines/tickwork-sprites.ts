import { Application } from '@tickwork/app';
import type { DeviceRenderer } from '@tickwork/render';
import { createFullscreenViewport, ScreenCamera, Texture } from '@tickwork/scene';
import { Sprite } from '@tickwork/sprites';
import { FRAME_SECONDS, type SpriteStage, type StageSettings } from './stage.js';

/** One `Sprite` for each, straight in the scene. */
export async function createSpriteStage(
  renderer: DeviceRenderer,
  { canvas, width, height }: StageSettings,
): Promise<SpriteStage<Sprite>> {
  const app = new Application({ canvas, renderer, width, height, autoResize: false, driver: 'manual' });
  await app.initialize();
  app.views.push(createFullscreenViewport(new ScreenCamera(), { clearColor: '#000' }));
  let textures: Texture[] = [];
  return {
    setPictures(pictures): void {
      textures = pictures.map((picture) => app.scene.keep(new Texture(picture)));
    },
    addSprite: (picture, scale) => app.scene.add(new Sprite(textures[picture])).setScale(scale),
    place: (sprite, point) => sprite.setPosition(point[0], point[1], 0),
    async start(update): Promise<void> {
      app.on('update', update);
      await renderer.prepare(app.scene, app.views);
      app.start();
    },
    frame: () => app.step(FRAME_SECONDS),
    finish: () => renderer.finish(),
  };
}
