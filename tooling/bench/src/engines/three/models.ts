import { AnimationMixer } from 'three';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { FRAME_SECONDS, type ModelStage, type StageSettings } from '../stage.js';
import { createWorld, type ThreeRenderer } from './world.js';

/** A `SkeletonUtils.clone` and an `AnimationMixer` for each actor. The first is the loaded scene, which needs no copy. */
export function createModelStage(renderer: ThreeRenderer, settings: StageSettings): ModelStage<GLTF> {
  const { scene, common } = createWorld(renderer, settings);
  const mixers: AnimationMixer[] = [];
  function advance(seconds: number): void {
    for (const mixer of mixers) mixer.update(seconds);
  }
  return {
    ...common,
    parseModel: (bytes) => new GLTFLoader().parseAsync(bytes, ''),
    addActor(model, { position, clip: name, phase, speed }): void {
      const clip = model.animations.find((candidate) => candidate.name === name);
      if (!clip) throw new Error(`The model has no clip "${name}".`);
      const actor = model.scene.parent ? clone(model.scene) : model.scene;
      actor.position.set(...position);
      scene.add(actor);
      const mixer = new AnimationMixer(actor);
      mixer.clipAction(clip).setEffectiveTimeScale(speed).play().time = phase * clip.duration;
      mixers.push(mixer);
    },
    skip: advance,
    start: (update) =>
      common.start(() => {
        update();
        advance(FRAME_SECONDS);
      }),
  };
}
