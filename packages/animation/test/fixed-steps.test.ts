import { createHash } from 'node:crypto';
import { AnimationClip, animationPlugin, tween } from '@tickwork/animation';
import { expect, test, vi } from 'vitest';
import { createCharacter, createRandom, randomTracks, run, slide, startApp, useApp } from './support/rig.js';

const rig = useApp(() => ({ poseInterpolation: true }));

/** A hash of every transform and event up to step 600, of a character that is spawned inside a fixed step. */
async function simulate(rate) {
  const app = await startApp({ plugins: [animationPlugin()], poseInterpolation: true });
  const random = createRandom(7);
  const clips = ['linear', 'cubic', 'linear'].map(
    (interpolation) =>
      new AnimationClip({ tracks: randomTracks(random, { interpolation }), events: [{ name: 'step', time: 0.7 }] }),
  );
  const hero = app.scene.keep(createCharacter(clips));
  const player = hero.animation;
  const hash = createHash('sha256');
  player.clock = 'fixed';
  player.onEvent.add(() => player.play(app.time.simulationStep % 2, { fadeIn: 0.4, restart: true }));
  app.on('fixedUpdate', ({ simulationStep }) => {
    if (simulationStep === 1) {
      app.scene.add(hero).animation.play(0);
      player.addLayer({ additive: true, mask: 'spine', weight: 0.6 }).play(2, { loop: 'ping-pong', speed: -1.3 });
      const options = { clock: 'fixed', duration: 1.1, loop: 'ping-pong', easing: 'in-out-elastic' };
      tween(hero, { x: 3, rotation: [0, 1, 0, 0] }, options);
    }
    if (simulationStep <= 600) hero.traverse((node) => hash.update(new Float64Array(node.getWorldMatrix())));
  });
  run(app, 10.1, rate);
  app.disposeAll();
  return hash.digest('hex').slice(0, 16);
}

test('the fixed clock gives the same bits at any frame rate, without any function that engines round differently', async () => {
  const inexact = ['sin', 'cos', 'acos', 'asin', 'atan2', 'pow', 'exp', 'hypot'].map((name) => vi.spyOn(Math, name));
  const hashes = [];
  for (const rate of [20, 59.94, 144]) hashes.push(await simulate(rate));
  const calls = inexact.flatMap((spy) => spy.mock.calls);
  vi.restoreAllMocks();
  expect(calls).toEqual([]);
  expect(hashes).toEqual(new Array(3).fill('f3dd9d4935b765bb'));
});

test('nodes on the fixed clock are drawn between steps', () => {
  const hero = rig.app.scene.add(createCharacter([slide('walk', 0, 60)]));
  const hips = hero.find('hips');
  hero.animation.clock = 'fixed';
  hero.animation.play('walk');
  run(rig.app, 10.5 / 60, 120);
  expect(hips.x).toBeCloseTo(10, 9);
  expect(rig.app.poses.getDrawnPosition(hips)[0]).toBeCloseTo(9.5, 6);
});

test('a node that is tweened on the fixed clock is drawn between steps', () => {
  const node = rig.app.scene.add(createCharacter());
  tween(node, { x: 60 }, { clock: 'fixed', duration: 1, easing: 'linear' });
  run(rig.app, 10.5 / 60, 120);
  expect(rig.app.poses.getDrawnPosition(node)[0]).toBeCloseTo(9.5, 6);
});

test.each([12, 30, 144])('a first fixed animation that starts inside a frame misses no step at %d Hz', (rate) => {
  const node = rig.app.scene.add(createCharacter());
  rig.app.once('fixedUpdate', () => tween(node, { x: 60 }, { clock: 'fixed', duration: 1, easing: 'linear' }));
  run(rig.app, 0.5, rate);
  expect(node.x).toBeCloseTo(29, 9);
});
