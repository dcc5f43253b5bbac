import { type ActorData, FRAME_SECONDS, type ModelStage } from '../engines/stage.js';
import { onSameBackend, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { createRandom } from '../scenes/random.js';
import type { Populate, Row } from './row.js';

const SAMPLE = 'kaykit/Knight.glb';
const CLIPS = ['Running_A', 'Walking_A', 'Cheer', '1H_Melee_Attack_Chop', 'Spellcast_Long', '2H_Melee_Attack_Spin'];
const SPACING = 3;

/** Knights in a grid that faces the camera, so that none hides another. No two share a phase or a speed. */
async function describeKnights(count: number): Promise<Populate<ModelStage>> {
  const bytes = await (await fetch(`/samples/${SAMPLE}`)).arrayBuffer();
  const random = createRandom(4);
  const ranks = Math.ceil(Math.sqrt(count / 2));
  const files = Math.ceil(count / ranks);
  const actors = Array.from(
    { length: count },
    (_, index): ActorData => ({
      position: [((index % files) - (files - 1) / 2) * SPACING, (Math.floor(index / files) - ranks / 2) * SPACING, 0],
      clip: CLIPS[index % CLIPS.length],
      phase: random(),
      speed: 0.8 + 0.4 * random(),
    }),
  );
  return async (stage) => {
    const model = await stage.parseModel(bytes);
    for (const actor of actors) stage.addActor(model, actor);
    stage.placeCamera(Float64Array.of(0, 0, ranks * SPACING + 2, 0, 0, 0));
    let expectedTick = 0;
    return (tick) => {
      if (tick !== expectedTick) stage.skip((tick - expectedTick) * FRAME_SECONDS);
      expectedTick = tick + 1;
    };
  };
}

export const knights: Row<ModelStage> = {
  id: 'knights',
  title: 'copies of Knight.glb, each animated on its own',
  counts: [200],
  engines: ['tickwork', 'three'],
  subject: 'models',
  sample: SAMPLE,
  targets: [shareOf('mainThread', 'any-three', 1, 5), STEADY_GARBAGE],
  isHeadline: true,
  startsWithEngineReady: true,
  describe: describeKnights,
};

const AS_SOON_AS_THREE = shareOf('firstFrame', 'any-three', 1, 1);

export const knightLoad: Row<ModelStage> = {
  ...knights,
  id: 'knight-load',
  title: 'animated Knight.glb, from its bytes to the first frame',
  counts: [1],
  targets: [AS_SOON_AS_THREE, onSameBackend(AS_SOON_AS_THREE)],
  starts: 12,
};
