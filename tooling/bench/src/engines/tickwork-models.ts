import { AssetManager, type Model, type ModelInstance } from '@tickwork/assets';
import type { DeviceRenderer } from '@tickwork/render';
import type { ModelStage, StageSettings } from './stage.js';
import { createWorld } from './tickwork.js';

type Playback = ReturnType<ModelInstance['animation']['play']>;

/** An instance of the model for each actor, with its own player. */
export async function createModelStage(renderer: DeviceRenderer, settings: StageSettings): Promise<ModelStage<Model>> {
  const { scene, common } = await createWorld(renderer, settings);
  const assets = new AssetManager();
  const playbacks: Playback[] = [];
  return {
    ...common,
    parseModel: async (bytes) => scene.keep(await assets.parseModel(bytes)),
    addActor(model, { position, clip, phase, speed }): void {
      const instance = scene.add(model.instantiate()).setPosition(...position);
      const playback = instance.animation.play(clip, { speed });
      playback.progress = phase;
      playbacks.push(playback);
    },
    skip(seconds): void {
      for (const playback of playbacks)
        playback.time = (playback.time + seconds * playback.speed) % playback.clip.duration;
    },
  };
}
