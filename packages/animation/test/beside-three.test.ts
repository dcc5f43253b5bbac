import { AnimationClip } from '@tickwork/animation';
import { samplesFolder } from '@tickwork/testing/samples';
import * as three from 'three';
import { describe, expect, test } from 'vitest';
import { createDeformFrame, farthestFrom } from './support/deformed.js';
import { createCharacter, createRandom, largestDifference, randomTracks, useApp } from './support/rig.js';
import { fromThree, localMatrices, readGlb, toThreeClip, toThreeNode, worldPositions } from './support/three-oracle.js';

const rig = useApp();

/** three.js samples into 32-bit floats. */
const TOLERANCE = 1e-5;

/** The same character and clips in both engines. */
async function createTwins(seed, ...clipOptions) {
  const random = createRandom(seed);
  const trackLists = clipOptions.map((options) => randomTracks(random, options));
  const ours = rig.app.scene.add(createCharacter(trackLists.map((tracks) => new AnimationClip({ tracks }))));
  ours.traverse((node) => node.setPosition(...random.list(3)).setRotation(...random.rotation()));
  const theirs = toThreeNode(ours);
  const mixer = new three.AnimationMixer(theirs);
  const clips = await Promise.all(trackLists.map(toThreeClip));
  const expectAgreement = (frames = 60, seconds = 0.0731) => {
    const start = localMatrices(ours);
    let travel = 0;
    for (let frame = 0; frame < frames; frame++) {
      rig.app.step(seconds);
      mixer.update(seconds);
      expect(largestDifference(localMatrices(ours), localMatrices(theirs))).toBeLessThan(TOLERANCE);
      travel = Math.max(travel, largestDifference(localMatrices(ours), start));
    }
    expect(travel).toBeGreaterThan(0.1);
  };
  return { player: ours.animation, mixer, clips, expectAgreement };
}

test.each(['step', 'linear', 'cubic'])('%s tracks give the transforms that three.js gives', async (interpolation) => {
  const { player, mixer, clips, expectAgreement } = await createTwins(1, { interpolation });
  player.play(0);
  mixer.clipAction(clips[0]).play();
  expectAgreement();
});

test.each([
  [true, -1.5, three.LoopRepeat],
  ['ping-pong', 1.7, three.LoopPingPong],
  ['clamp', 1, three.LoopOnce],
  [false, 1, three.LoopOnce],
])('%s at speed %d runs as in three.js', async (loop, speed, threeLoop) => {
  const { player, mixer, clips, expectAgreement } = await createTwins(2, {});
  player.play(0, { loop, speed });
  Object.assign(mixer.clipAction(clips[0]).play(), {
    loop: threeLoop,
    timeScale: speed,
    clampWhenFinished: loop === 'clamp',
  });
  expectAgreement();
});

test.each([[[0.3, 0.7]], [[0.2, 0.1, 0.3]], [[2, 1, 0.5]], [[0.4]]])(
  'weights %j blend as in three.js',
  async (weights) => {
    // The second clip moves only some of the bones.
    const { player, mixer, clips, expectAgreement } = await createTwins(3, {}, { nodes: ['spine', 'leg'] }, {});
    for (const [index, weight] of weights.entries()) {
      player.blend(index, { weight });
      mixer.clipAction(clips[index]).play().weight = weight;
    }
    expectAgreement();
  },
);

test('a cross-fade runs as in three.js', async () => {
  const { player, mixer, clips, expectAgreement } = await createTwins(4, {}, { nodes: ['hips', 'head'] });
  player.play(0);
  const first = mixer.clipAction(clips[0]).play();
  expectAgreement(10);
  player.play(1, { fadeIn: 1.5 });
  first.crossFadeTo(mixer.clipAction(clips[1]).play(), 1.5);
  expectAgreement();
});

test.each([undefined, 2])('an additive layer with the reference %s adds as in three.js', async (reference) => {
  const { player, mixer, clips, expectAgreement } = await createTwins(5, {}, {}, {});
  player.play(0);
  player.addLayer({ additive: true, weight: 0.5 }).play(1, { weight: 1.2, reference });
  mixer.clipAction(clips[0]).play();
  mixer.clipAction(three.AnimationUtils.makeClipAdditive(clips[1], 0, clips[reference ?? 1])).play().weight = 0.6;
  expectAgreement();
});

test('a linear rotation turns at a steady rate, to nine digits, up to half a turn', () => {
  for (const angle of [1e-7, 0.01, 1, 2.5, Math.PI]) {
    const values = [0, 0, 0, 1, 0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
    const clip = new AnimationClip({ tracks: [{ node: 'hips', property: 'rotation', times: [0, 1], values }] });
    const hero = rig.app.scene.add(createCharacter([clip]));
    for (const time of [0.1, 0.5, 0.83]) {
      hero.animation.play(0).time = time;
      const expected = [0, Math.sin((angle * time) / 2), 0, Math.cos((angle * time) / 2)];
      expect(largestDifference(hero.find('hips').getRotation(), expected)).toBeLessThan(1e-9);
    }
  }
});

describe.skipIf(!samplesFolder)('on sample files, every vertex is where three.js puts it', () => {
  test.each([
    'kaykit/Knight.glb',
    'khronos/MorphStressTest.glb',
    'khronos/AnimatedMorphCube.glb',
    'kenney/models/character.glb',
  ])('%s', async (file) => {
    const gltf = await readGlb(`${samplesFolder}/${file}`);
    const { root, meshes } = fromThree(gltf);
    rig.app.scene.add(root);
    const mixer = new three.AnimationMixer(gltf.scene);
    expect(gltf.animations.length).toBeGreaterThan(0);
    for (const [index, clip] of gltf.animations.entries()) {
      const time = clip.duration * 0.37;
      root.animation.play(index, { time });
      mixer.stopAllAction().clipAction(clip).play().time = time;
      mixer.update(0);
      gltf.scene.updateMatrixWorld(true);
      for (const [theirs, ours] of meshes) {
        const difference = ours.deformer
          ? largestDifference(ours.deformer.computeWorldPositions(ours), worldPositions(theirs))
          : largestDifference(ours.getWorldMatrix(), theirs.matrixWorld.elements);
        expect(difference, `${clip.name}, ${ours.name}`).toBeLessThan(1e-4);
      }
    }
  });
});

test.skipIf(!samplesFolder)("a running knight's spheres hold his parts and are less than twice too wide", async () => {
  const { root, meshes } = fromThree(await readGlb(`${samplesFolder}/kaykit/Knight.glb`));
  const skinned = meshes.map(([, mesh]) => mesh).filter((mesh) => mesh.deformer);
  const { frame, begin } = createDeformFrame();
  rig.app.scene.add(root).animation.play('Running_A', { time: 0.3 });
  begin(rig.app.scene);
  expect(skinned.length).toBe(6);
  for (const mesh of skinned) {
    mesh.deformer.update(mesh, frame);
    const slack = frame.sphere[3] / farthestFrom(frame.sphere, mesh);
    expect(slack).toBeGreaterThanOrEqual(1);
    expect(slack).toBeLessThan(2);
  }
});
