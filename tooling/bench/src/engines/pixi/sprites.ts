import { Sprite, type Texture } from 'pixi.js';
import type { SpriteStage, StageSettings } from '../stage.js';
import { createTexture, createWorld } from './world.js';

/** One `Sprite` for each. They share a batch, which takes several textures. */
export async function createStage(settings: StageSettings): Promise<SpriteStage<Sprite>> {
  const { root, common } = await createWorld(settings);
  let textures: Texture[] = [];
  return {
    ...common,
    setPictures(pictures): void {
      textures = pictures.map((picture) => createTexture([picture]));
    },
    addSprite: (picture, scale) => root.addChild(new Sprite({ texture: textures[picture], anchor: 0.5, scale })),
    place: (sprite, point) => sprite.position.set(point[0], point[1]),
  };
}
