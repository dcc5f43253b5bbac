import { AnimationClip, tween } from '@tickwork/animation';
import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { createDeformFrame, createSkinnedCharacter } from './support/deformed.js';
import { createRandom, randomTracks, useApp } from './support/rig.js';

const rig = useApp();

function measure(work) {
  const { scene, time } = rig.app;
  rig.app.step(1 / 61);
  return bytesAllocatedPerCall(() => {
    scene.systems.run('update', time);
    work();
  });
}

test('playing, fading, layers, events and deformers allocate nothing in a frame', () => {
  const random = createRandom(1);
  const morph = { node: 'body', property: 'weights', times: [0, 2], values: [0, 1, 0, 1, 0, 1] };
  const events = [{ name: 'step', time: 0.5 }];
  const clips = ['linear', 'cubic', 'step'].map(
    (interpolation) =>
      new AnimationClip({ name: interpolation, tracks: [...randomTracks(random, { interpolation }), morph], events }),
  );
  const { hero, meshes } = createSkinnedCharacter(random, clips);
  const soloist = rig.app.scene.add(hero.clone());
  const player = rig.app.scene.add(hero).animation;
  const options = { fadeIn: 1e9 };
  soloist.animation.play('linear');
  player.play('linear');
  player.addLayer({ additive: true, mask: 'spine' }).play('step', { loop: 'ping-pong' });
  let heard = 0;
  player.onEvent.add(() => heard++);
  const { frame, begin } = createDeformFrame();
  const bytes = measure(() => {
    player.play('cubic', options);
    begin(rig.app.scene);
    meshes[0].deformer.update(meshes[0], frame);
  });
  expect(bytes).toBe(0);
  expect(heard).toBeGreaterThan(100);
});

test("tweens of a node's transform allocate nothing in a frame", () => {
  const nodes = ['out-elastic', 'in-out-quad', 'linear'].map((easing) => {
    const node = rig.app.scene.add(new SceneNode());
    tween(node, { x: 1, rotation: [0, 1, 0, 0], scale: 2 }, { easing, loop: 'ping-pong', duration: 0.777 });
    return node;
  });
  let moves = 0;
  nodes[0].onTransform.add(() => moves++);
  expect(measure(() => {})).toBe(0);
  expect(moves).toBeGreaterThan(100);
});
