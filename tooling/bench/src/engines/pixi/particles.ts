import { Particle, ParticleContainer, Rectangle, Texture } from 'pixi.js';
import type { SpriteStage, StageSettings } from '../stage.js';
import { createTexture, createWorld } from './world.js';

/** A `ParticleContainer` that uploads only positions. It can draw just one texture, so the pictures are packed in one. */
export async function createStage(settings: StageSettings): Promise<SpriteStage<Particle>> {
  const { root, common } = await createWorld(settings);
  const container = root.addChild(new ParticleContainer({ dynamicProperties: { position: true } }));
  let textures: Texture[] = [];
  return {
    ...common,
    setPictures(pictures): void {
      const { source } = createTexture(pictures);
      textures = pictures.map(
        ({ width, height }, index) => new Texture({ source, frame: new Rectangle(index * width, 0, width, height) }),
      );
    },
    addSprite(picture, scale): Particle {
      const particle = new Particle({
        texture: textures[picture],
        anchorX: 0.5,
        anchorY: 0.5,
        scaleX: scale,
        scaleY: scale,
      });
      container.addParticle(particle);
      return particle;
    },
    place(particle, point): void {
      particle.x = point[0];
      particle.y = point[1];
    },
  };
}
