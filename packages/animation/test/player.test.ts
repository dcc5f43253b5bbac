import { AnimationClip, AnimationPlayer } from '@tickwork/animation';
import { PRIORITY_ANIMATION } from '@tickwork/core';
import { NodePool, Scene, SceneNode } from '@tickwork/scene';
import { beforeEach, expect, test, vi } from 'vitest';
import { BONES, codeOf, createCharacter, largestDifference, run, slide, useApp } from './support/rig.js';

const rig = useApp();
let hero;
let player;
let hips;

beforeEach(() => {
  const poses = [10, 20, 30].map((x) => slide(`at ${x}`, x, x, { nodes: BONES }));
  hero = rig.app.scene.add(createCharacter([slide('walk', 0, 1), slide('run', 0, 4, { duration: 0.5 }), ...poses]));
  player = hero.animation;
  hips = hero.find('hips');
});

const boneXs = (root = hero) => BONES.map((name) => Number(root.find(name).x.toFixed(9)));

test('a clip plays with no call in each frame, through one system at PRIORITY_ANIMATION', () => {
  const seen = [];
  for (const order of [-1, 1])
    rig.app.scene.systems.add({ order: PRIORITY_ANIMATION + order, update: () => seen.push(hips.x) });
  player.play('walk');
  rig.app.scene.add(hero.clone());
  rig.app.step(0.25);
  expect(seen).toEqual([0, 0.25]);
  expect(rig.app.scene.systems.size).toBe(3);
});

test('a player waits while its root is outside the scene, and follows it to another', () => {
  rig.app.scene.keep(hero);
  player.play('walk');
  hero.removeFromParent();
  rig.app.step(0.25);
  const other = rig.app.scene.keep(new Scene());
  other.add(hero);
  rig.app.step(0.25);
  expect(hips.x).toBe(0);
  other.systems.run('update', rig.app.time);
  rig.app.scene.add(hero);
  rig.app.step(0.25);
  expect(hips.x).toBe(0.5);
});

test('asking for the clip that is playing changes only the options given', () => {
  const walk = player.play('walk');
  rig.app.step(0.25);
  expect(player.play('walk', { speed: 2, fadeIn: 1 })).toBe(walk);
  rig.app.step(0.125);
  expect(hips.x).toBe(0.5);
  expect(player.play('walk', { restart: true })).not.toBe(walk);
  expect(hips.x).toBe(0);
});

test('a cross-fade that is asked for in every frame ends on time', () => {
  player.play('at 10');
  for (let frame = 0; frame < 30; frame++) {
    player.play('at 20', { fadeIn: 0.5 });
    rig.app.step(1 / 60);
  }
  expect([hips.x, player.layers[0].playbacks.length]).toEqual([20, 1]);
});

test('a weight and repetitions that are asked for in every frame end on time', () => {
  const walk = player.play('walk');
  for (let frame = 0; frame < 8; frame++) {
    player.play('walk', { weight: 0.5, fadeIn: 1, repetitions: 2 });
    rig.app.step(0.25);
  }
  expect([walk.weight, walk.playing]).toEqual([0.5, false]);
});

test('a restart through blend replaces that clip alone, and a late start is held to the end', () => {
  const others = [player.play('at 10'), player.blend('walk')];
  const walk = player.blend('walk', { restart: true, time: 9 });
  expect([others.map(({ playing }) => playing), walk.time]).toEqual([[true, false], 1]);
});

test('an interrupted cross-fade neither jumps nor lets the rest pose through', () => {
  player.play('at 10');
  for (const name of ['at 20', 'at 30', 'at 10', 'at 20']) {
    const before = hips.x;
    player.play(name, { fadeIn: 1 });
    expect(hips.x).toBeCloseTo(before, 9);
    rig.app.step(0.4);
    expect(player.layers[0].playbacks.reduce((sum, playback) => sum + playback.effectiveWeight, 0)).toBeCloseTo(1, 9);
  }
  expect(player.layers[0].playbacks.length).toBe(3);
});

test('a cycle that is brought back in mid-fade keeps its place, and none of its former options', () => {
  const onFinished = vi.fn();
  const walk = player.play('walk', { speed: -1, weight: 0.5, loop: 'ping-pong', fadeOut: 1, onFinished });
  player.play('at 10', { fadeIn: 1 });
  rig.app.step(0.5);
  expect(player.play('walk', { fadeIn: 0.125 })).toBe(walk);
  rig.app.step(0.125);
  expect([walk.speed, walk.weight, walk.loop, hips.x]).toEqual([1, 1, true, 0.625]);
  walk.loop = false;
  expect(walk.effectiveWeight).toBe(1);
  rig.app.step(1);
  expect(onFinished).not.toHaveBeenCalled();
});

test.each([
  [{ loop: false }, 0],
  [{ loop: 'clamp' }, 0],
  [{ repetitions: 2 }, 0],
  [{ time: 0.75 }, 0.75],
  [{ reference: 'at 10' }, 0],
])('a cycle that is fading out and is played with %j starts anew', (options, time) => {
  const layer = player.addLayer({ additive: true });
  layer.play('walk');
  layer.play('run', { fadeIn: 1 });
  rig.app.step(0.25);
  expect(layer.play('walk', options).time).toBe(time);
});

test.each([0, 0.25])('playing a clip that is slowly blending in, with a fade of %d, shows no rest pose', (fadeIn) => {
  player.play('at 10');
  player.play('at 30', { fadeIn: 8 });
  player.blend('at 20', { fadeIn: 8 });
  rig.app.step(1);
  player.play('at 20', { fadeIn });
  rig.app.step(fadeIn);
  expect([hips.x, player.layers[0].playbacks.length]).toEqual([20, 1]);
});

test('of two requests to stop, the one that ends sooner counts', () => {
  player.play('at 10');
  player.play('at 20', { fadeIn: 8 });
  for (let frame = 0; frame < 4; frame++) {
    player.stop(0.5);
    rig.app.step(0.125);
  }
  expect([hips.x, player.layers[0].playbacks]).toEqual([0, []]);
});

test("a layer's fade runs on while no clip plays, in a clone too", () => {
  const layer = player.addLayer({ name: 'arms' }).fadeTo(0, 1);
  rig.app.step(0.25);
  expect(layer.weight).toBe(0.75);
  const twin = rig.app.scene.add(hero.clone());
  layer.play('run', { loop: false });
  run(rig.app, 1);
  expect([layer.weight, twin.animation.getLayer('arms').weight]).toEqual([0, 0]);
});

test('wavering between two cycles that keep in step needs only their two playbacks', () => {
  for (let frame = 0; frame < 20; frame++) {
    player.play(frame % 2, { matchPhase: true, fadeIn: 0.2 });
    rig.app.step(1 / 60);
  }
  expect(player.layers[0].playbacks.length).toBe(2);
});

test('restarting with a fade again and again keeps few playbacks', () => {
  for (let count = 0; count < 200; count++) {
    player.play('walk', { restart: true, fadeIn: 0.2 });
    rig.app.step(0.1);
  }
  expect(player.layers[0].playbacks.length).toBeLessThan(20);
});

test('setting a weight in every frame does not disturb a cross-fade', () => {
  const first = player.play('at 10');
  player.play('at 20', { fadeIn: 1 });
  rig.app.on('update', () => (first.weight = 1));
  run(rig.app, 1);
  expect(hips.x).toBe(20);
});

test('fadeTo moves a weight steadily, and at 0 the clip plays on', () => {
  const walk = player.play('walk').fadeTo(0, 0.5);
  rig.app.step(0.25);
  expect([walk.weight, hips.x]).toEqual([0.5, 0.125]);
  rig.app.step(0.5);
  expect([walk.playing, walk.time, hips.x]).toEqual([true, 0.75, 0]);
});

test('matchPhase starts a clip at the fraction that the current one has reached', () => {
  player.play('walk', { time: 0.75 });
  expect(player.play('run', { matchPhase: true, fadeIn: 0.2 }).time).toBe(0.375);
});

test('what no clip moves any more goes back to how it was, and is then left alone', () => {
  const leg = hero.find('leg').setPosition(7, 8, 9);
  player.play('at 10');
  player.play('at 20');
  player.play('walk');
  expect(leg.getPosition()).toEqual([7, 8, 9]);
  leg.x = 1;
  hips.setScale(3);
  rig.app.step(0.5);
  player.stop(1);
  rig.app.step(0.25);
  expect(hips.x).toBe(0.75 * 0.75);
  rig.app.step(0.75);
  expect([leg.x, hips.x, hips.getScale()[0], player.current]).toEqual([1, 0, 3, null]);
});

test('a change made after the animation does not add up, on a constant track or while paused', () => {
  player.play('at 10');
  rig.app.on('update', () => hips.x++);
  run(rig.app, 0.1);
  rig.app.pause();
  run(rig.app, 0.1);
  expect(hips.x).toBe(11);
});

test('a node whose value stays the same is not marked as moved', () => {
  player.play('at 10');
  player.addLayer().play('walk');
  const moved = [];
  hero.traverse((node) => node.onTransform.add(() => moved.push(node.name)));
  rig.app.step(0.1);
  expect(moved).toEqual(['hips']);
});

test('clamp holds the last frame, and a reversed speed plays back from it', async () => {
  const walk = player.play('walk', { loop: 'clamp' });
  run(rig.app, 2);
  expect([hips.x, walk.playing, await walk.finished]).toEqual([1, false, true]);
  walk.speed = -1;
  rig.app.step(0.25);
  expect([hips.x, walk.playing]).toEqual([0.75, true]);
});

test('a clip that is held at its end goes on when it is made to loop', () => {
  const walk = player.play('walk', { loop: 'clamp' });
  rig.app.step(2);
  walk.loop = true;
  rig.app.step(0.25);
  expect(hips.x).toBe(0.25);
});

test('a clip that has finished starts anew when it is played again', () => {
  player.play('walk', { loop: 'clamp' });
  run(rig.app, 1);
  expect(player.play('walk', { loop: 'clamp' }).time).toBe(0);
  expect(player.layers[0].playbacks.length).toBe(1);
});

test('repetitions count passes, and then the last frame is held', () => {
  const walk = player.play('walk', { loop: 'ping-pong', repetitions: 3 });
  run(rig.app, 2.5);
  expect(walk.playing).toBe(true);
  run(rig.app, 1.5);
  expect([walk.playing, hips.x]).toEqual([false, 1]);
});

test('a ping-pong that becomes a plain loop on its way back runs forwards', () => {
  player.play('walk', { loop: 'ping-pong' });
  rig.app.step(1.5);
  player.play('walk', { loop: true });
  rig.app.step(0.25);
  expect(hips.x).toBe(0.75);
});

test('a backward clip that starts while the player stands still starts at its end', () => {
  player.speed = 0;
  const walk = player.play('walk', { speed: -1, loop: 'clamp' });
  player.speed = 1;
  rig.app.step(0.25);
  expect(walk.time).toBe(0.75);
});

test.each([
  [-1, 1],
  [1, -1],
  [2, 1],
])('a speed of 0 holds the fade-out of a clip at speed %d on a player at speed %d', (speed, playerSpeed) => {
  player.speed = playerSpeed;
  const walk = player.play('walk', { speed, loop: false, fadeOut: 0.25 });
  rig.app.step(1 / Math.abs(speed) - 0.125);
  const weights = [walk.effectiveWeight];
  for (const stilled of [player, walk]) {
    stilled.speed = 0;
    weights.push(walk.effectiveWeight);
  }
  weights.push(rig.app.scene.add(hero.clone()).animation.current.effectiveWeight);
  expect(weights).toEqual([0.5, 0.5, 0.5, 0.5]);
});

test("the player's speed and pause act on clips and fades", () => {
  player.speed = -2;
  const walk = player.play('walk', { fadeIn: 1 });
  rig.app.step(0.125);
  player.paused = true;
  rig.app.step(0.125);
  expect([walk.time, walk.effectiveWeight]).toEqual([0.75, 0.25]);
});

test.each([
  ['scaled', 0.125],
  ['real', 0.5],
  ['manual', 0],
])('the %s clock reaches %d under a time scale and a pause', (clock, x) => {
  player.clock = clock;
  player.play('walk');
  rig.app.scheduler.timeScale = 0.5;
  rig.app.step(0.25);
  rig.app.pause();
  rig.app.step(0.25);
  expect(hips.x).toBe(x);
  player.advance(0.25);
  expect(hips.x).toBe(x + 0.25);
});

test('a masked layer replaces only its bones, by the weights of mask and layer', () => {
  player.play('at 10');
  const layer = player.addLayer({ mask: 'spine' });
  layer.play('at 20');
  expect(boneXs()).toEqual([10, 20, 20, 10]);
  player.removeLayer(layer);
  expect(codeOf(() => layer.play('at 20'))).toBe('DISPOSED');
  const weighted = player.addLayer({ mask: { hips: 1, spine: 0.5, head: 0 } });
  weighted.play('at 30');
  expect(boneXs()).toEqual([30, 20, 10, 30]);
  weighted.fadeTo(0, 1);
  rig.app.step(0.5);
  expect(boneXs()).toEqual([20, 15, 10, 20]);
});

test('a masked additive layer adds to its bones only', () => {
  player.play('at 10');
  player.addLayer({ additive: true, mask: ['head', 'leg'] }).play('at 30', { reference: 'at 20' });
  expect(boneXs()).toEqual([10, 10, 20, 20]);
});

test.each([
  [{ mask: { hips: 0.5 } }, 15],
  [{ weight: 0.25 }, 12.5],
  [{ weight: 2 }, 20],
  [{ additive: true }, 10],
  [{ additive: true, mask: { hips: 0.25 } }, 15, 'walk'],
])('a layer with %j lies over the rest pose when nothing else plays', (options, x, reference) => {
  hips.x = 10;
  player.addLayer(options).play('at 20', { reference });
  expect(hips.x).toBe(x);
});

test('a rest rotation of any length blends as the rotation that it stands for', () => {
  hips.setRotation(0, 0, 0, 3);
  const tracks = [{ node: 'hips', property: 'rotation', times: [0], values: [0, 1, 0, 0] }];
  player.play(new AnimationClip({ tracks }), { weight: 0.5 });
  expect(largestDifference(hips.getRotation(), [0, Math.SQRT1_2, 0, Math.SQRT1_2])).toBeLessThan(1e-9);
});

test('a fade-out is no longer than its clip, and a loop has none', () => {
  const once = player.play('walk', { loop: false, fadeOut: 4 });
  const cycle = player.blend('at 10', { fadeOut: 4 });
  rig.app.step(0.25);
  expect([once.effectiveWeight, cycle.effectiveWeight]).toEqual([0.75, 1]);
});

test('a one-off on an upper layer fades out before its end and leaves the base clip showing', () => {
  player.play('at 10');
  const layer = player.addLayer();
  layer.play('at 20', { loop: false, fadeOut: 0.25, speed: 2 });
  const seen = [0.25, 0.125, 0.125].map((seconds) => rig.app.step(seconds) ?? hips.x);
  expect([seen, layer.playbacks]).toEqual([[20, 15, 10], []]);
});

test('an object on a bone moves with it', () => {
  const sword = hero.find('head').add(new SceneNode()).setPosition(0, 1, 0);
  player.play('walk');
  rig.app.step(0.5);
  expect(sword.getWorldPosition()).toEqual([0.5, 1, 0]);
});

test('a clone goes on from where the original is, then on its own, and knows the rest pose', () => {
  hips.x = -5;
  player.play('walk');
  player.addLayer({ name: 'arms', mask: 'head' }).play('at 20', { fadeIn: 1 });
  rig.app.step(0.25);
  const group = rig.app.scene.add(new SceneNode());
  group.add(hero);
  const twin = rig.app.scene.add(group.clone()).firstChild;
  rig.app.step(0.25);
  expect(boneXs(twin)).toEqual([0.5, 0, 10, 0]);
  expect(twin.clips).toBe(hero.clips);
  expect(twin.animation.getLayer('arms').current.clip.name).toBe('at 20');
  twin.animation.stop();
  expect([boneXs(twin), boneXs()]).toEqual([
    [-5, 0, 0, 0],
    [0.5, 0, 10, 0],
  ]);
});

test("a clone has the original's clock, pause, speeds and weights", () => {
  Object.assign(player, { clock: 'real', paused: true, speed: 2 }).play('walk', { speed: 3, weight: 0.5 });
  const { clock, paused, speed, current } = rig.app.scene.add(hero.clone()).animation;
  expect([clock, paused, speed, current.speed, current.weight]).toEqual(['real', true, 2, 3, 0.5]);
});

test('a character from a pool plays again', () => {
  const pool = rig.app.scene.keep(new NodePool(() => hero.clone()));
  const first = rig.app.scene.add(pool.acquire());
  first.animation.play('walk');
  pool.release(first);
  run(rig.app, 0.5);
  expect(rig.app.scene.add(pool.acquire())).toBe(first);
  rig.app.step(0.25);
  expect(first.find('hips').x).toBe(0.25);
});

test('a bone that is removed and freed in mid-play harms nothing', () => {
  player.play('at 10');
  hero.find('spine').removeFromParent();
  run(rig.app, 0.1);
  const newcomer = rig.app.scene.add(new SceneNode());
  player.stop(0.5);
  rig.app.step(0.25);
  expect([hips.x, newcomer.x]).toEqual([5, 0]);
});

test('a disposed player leaves the pose, settles promises and refuses to play', async () => {
  const walk = player.play('walk', { time: 0.5 });
  player.dispose();
  rig.app.step(0.25);
  expect([hips.x, await walk.finished, codeOf(() => player.play('walk'))]).toEqual([0.5, false, 'DISPOSED']);
  expect(hero.scope.has(player)).toBe(false);
  expect(hero.animation.play('walk').playing).toBe(true);
});

test("a listener of a bone's transform may change the clip", () => {
  player.play('walk');
  const change = vi.fn(() => player.play('at 20'));
  hips.onTransform.once(change);
  rig.app.step(0.25);
  expect([change.mock.calls.length, boneXs()]).toEqual([1, [20, 20, 20, 20]]);
});

test.each([
  [{ fadeIn: -1 }, 'RangeError'],
  [{ speed: Number.NaN }, 'RangeError'],
  [{ weight: Infinity }, 'RangeError'],
  [{ time: -1 }, 'RangeError'],
  [{ repetitions: 1.5 }, 'RangeError'],
  [{ loop: 'forever' }, 'INVALID_ARGUMENT'],
  [{ timeScale: 2 }, 'INVALID_ARGUMENT'],
  [{ reference: 'walk' }, 'INVALID_ARGUMENT'],
  [0.3, 'INVALID_ARGUMENT'],
])('play with %o is refused, and changes nothing', (options, code) => {
  const walk = player.play('walk');
  expect(codeOf(() => player.play('run', options))).toBe(code);
  expect([player.layers[0].playbacks, walk.playing]).toEqual([[walk], true]);
});

test('other misuse is refused', () => {
  expect(codeOf(() => player.play('fly'))).toBe('UNKNOWN_CLIP');
  expect(codeOf(() => player.play(undefined))).toBe('UNKNOWN_CLIP');
  expect(codeOf(() => player.addLayer({ mask: 'wing' }))).toBe('UNKNOWN_NODE');
  expect(codeOf(() => player.addLayer({ mask: { hips: 2 } }))).toBe('RangeError');
  expect(codeOf(() => player.getLayer('arms'))).toBe('UNKNOWN_LAYER');
  expect(codeOf(() => player.advance(Number.NaN))).toBe('RangeError');
  expect(codeOf(() => new AnimationPlayer(hero, { clock: 'wall' }))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => new AnimationPlayer(new AnimationClip({})))).toBe('INVALID_ARGUMENT');
  expect(player.removeLayer(player.layers[0])).toBe(false);
  expect(player.layers.length).toBe(1);
});
