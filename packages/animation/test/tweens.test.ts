import { animationPlugin, ease, MorphWeights, stopTweens, tween } from '@tickwork/animation';
import { createPlane, Mesh, PbrMaterial, PointLight, SceneNode } from '@tickwork/scene';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { codeOf, largestDifference, run, useApp } from './support/rig.js';

let prefersLessMotion;
const rig = useApp(() => ({ plugins: [animationPlugin()], reducedMotionSource: () => prefersLessMotion }));
const STEADY = { duration: 1, easing: 'linear' };
let node;

beforeEach(() => {
  prefersLessMotion = false;
  node = rig.app.scene.add(new SceneNode());
});

test('a tween moves position, rotation and scale, and ends exactly and on time at any frame rate', async () => {
  for (const rate of [30, 60, 144]) {
    const moved = rig.app.scene.add(new SceneNode());
    const onFinished = vi.fn();
    const running = tween(
      moved,
      { position: [0.1, 0.2, 0.3], rotation: [0, 1, 0, 0], scale: 3 },
      { ...STEADY, onFinished },
    );
    run(rig.app, 0.5, rate);
    const halfway = [...moved.getPosition(), ...moved.getRotation(), ...moved.getScale()];
    expect(largestDifference(halfway, [0.05, 0.1, 0.15, 0, Math.SQRT1_2, 0, Math.SQRT1_2, 2, 2, 2])).toBeLessThan(1e-9);
    run(rig.app, 0.5, rate);
    expect([moved.getPosition(), running.playing, await running.finished]).toEqual([[0.1, 0.2, 0.3], false, true]);
    rig.app.step(1);
    expect(onFinished.mock.calls).toEqual([[moved]]);
  }
});

test('a tween moves numbers, colours, arrays and morph weights', () => {
  const light = rig.app.scene.add(new PointLight({ intensity: 0 }));
  const material = node.keep(new PbrMaterial());
  const plain = { volume: 1, offset: new Float32Array(2) };
  const { offset } = plain;
  const face = new MorphWeights(['smile', 'frown']);
  const owned = { ...STEADY, owner: node };
  tween(light, { intensity: 8, color: 0xff0000 }, STEADY);
  tween(material, { opacity: 0 }, owned);
  tween(material, { color: '#00f' }, owned);
  tween(plain, { volume: 0, offset: [2, 4] }, owned);
  tween(face, { frown: 1, 0: -1 }, owned);
  rig.app.step(0.5);
  expect([light.intensity, ...light.color]).toEqual([4, 1, 0.5, 0.5, 1]);
  expect([...material.color]).toEqual([0.5, 0.5, 1, 0.5]);
  expect([plain.volume, ...offset, ...face.values]).toEqual([0.5, 1, 2, -0.5, 0.5]);
});

test('a delayed tween starts from the value that it finds, and loses no time', () => {
  tween(node, { x: 12 }, { ...STEADY, delay: 1 });
  rig.app.step(0.75);
  node.x = 4;
  rig.app.step(0.5);
  expect(node.x).toBe(6);
});

test('a tween that is waiting takes nothing over, and is not taken over', () => {
  tween(node, { x: 0 }, { ...STEADY, delay: 1 });
  tween(node, { x: 4 }, STEADY);
  const seen = [0.5, 0.25, 0.75].map((seconds) => rig.app.step(seconds) ?? node.x);
  expect(seen).toEqual([2, 3, 1.5]);
});

test('a tween starts from a rotation of any length', () => {
  tween(node.setRotation(0, 0, 0, 3), { rotation: [0, 1, 0, 0] }, STEADY);
  rig.app.step(0.5);
  expect(largestDifference(node.getRotation(), [0, Math.SQRT1_2, 0, Math.SQRT1_2])).toBeLessThan(1e-9);
});

test('a value to come from shows at once', () => {
  node.x = 2;
  tween(node, {}, { ...STEADY, from: { x: 10 } });
  expect(node.x).toBe(10);
  rig.app.step(1);
  expect(node.x).toBe(2);
});

test('with reduced motion the start is never shown, and no callback runs before tween returns', () => {
  prefersLessMotion = true;
  const calls = [];
  const note = () => calls.push(running.playing);
  const running = tween(node, { x: 1 }, { from: { x: 10 }, onUpdate: note, onFinished: note });
  expect(node.x).toBe(1);
  rig.app.step(0.01);
  expect(calls).toEqual([true, false]);
});

test('a tween of no duration ends in its first frame', () => {
  const running = tween(node, { x: 3 }, { duration: 0 });
  rig.app.step(0.01);
  expect([node.x, running.progress, running.playing]).toEqual([3, 1, false]);
});

test('a new tween takes over only the properties that it names', async () => {
  const both = tween(node, { position: [8, 0, 0], scale: 5 }, STEADY);
  rig.app.step(0.5);
  const back = tween(node, { x: 0 }, STEADY);
  rig.app.step(0.25);
  expect([node.x, node.getScale()[0], both.playing]).toEqual([3, 4, true]);
  tween(node, { x: 1 }, STEADY);
  expect(await back.finished).toBe(false);
});

test('a tween of one axis leaves the other two to a tween of the position', () => {
  const move = tween(node, { position: [8, 8, 8] }, STEADY);
  rig.app.step(0.25);
  tween(node, { y: 0 }, { duration: 0.25 });
  run(rig.app, 0.5, 4);
  expect(node.getPosition()).toEqual([6, 0, 6]);
  const sideways = tween(node, { x: 0, z: 0 }, STEADY);
  expect(move.playing).toBe(false);
  tween(node, { position: [1, 1, 1] });
  expect(sideways.playing).toBe(false);
});

test('a morph weight is taken over whether it is named or numbered', () => {
  const face = new MorphWeights(['smile', 'frown']);
  const tweens = [{ smile: 1 }, { frown: 1 }, { 0: 0 }].map((to) => tween(face, to, { owner: node }));
  expect(tweens.map(({ playing }) => playing)).toEqual([false, true, true]);
});

test('a property whose value is undefined is left alone', () => {
  tween(node, { x: 4 }, STEADY);
  tween(node, { x: undefined, y: 4 }, STEADY);
  rig.app.step(0.5);
  expect(node.getPosition()).toEqual([2, 2, 0]);
});

test('onUpdate may finish its tween, and then sees the end once', () => {
  const seen = [];
  const onUpdate = () => seen.push(node.x) && node.x > 1 && running.finish();
  const running = tween(node, { x: 4 }, { ...STEADY, onUpdate, onFinished: () => seen.push('FINISHED') });
  run(rig.app, 1, 4);
  expect(seen).toEqual([1, 2, 4, 'FINISHED']);
});

test.each([
  [2, 0],
  [3, 4],
])('a ping-pong of no duration and %d passes ends at %d', (repetitions, x) => {
  const running = tween(node, { x: 4 }, { duration: 0, loop: 'ping-pong', repetitions });
  rig.app.step(0.01);
  expect([node.x, running.progress, running.playing]).toEqual([x, x / 4, false]);
});

test('a tween that is waiting or paused stops with its target', () => {
  const material = new PbrMaterial();
  const tweens = [9, 0].map((delay) => tween(material, { opacity: 0 }, { owner: node, delay }));
  tweens[1].paused = true;
  material.dispose();
  rig.app.step(0.1);
  expect(tweens.map(({ playing }) => playing)).toEqual([false, false]);
});

test('a frozen array needs a setter, and is refused at once without one', () => {
  const mesh = node.add(new Mesh(createPlane(), new PbrMaterial()));
  expect(codeOf(() => tween(mesh, { customValues: [1, 1, 1, 1] }, { delay: 1 }))).toBe('INVALID_ARGUMENT');
  tween(mesh, { tint: '#f00' }, STEADY);
  rig.app.step(0.5);
  expect(mesh.tint).toEqual([1, 0.5, 0.5, 1]);
});

test("a colour without an alpha is opaque, but leaves a material's opacity alone", () => {
  const mesh = node.add(new Mesh(createPlane(), new PbrMaterial({ opacity: 0.25 })));
  mesh.tint = 'transparent';
  tween(mesh, { tint: 'red' }, STEADY);
  tween(mesh.material, { color: 'red' }, { ...STEADY, owner: mesh });
  rig.app.step(0.5);
  expect([mesh.tint, mesh.material.opacity]).toEqual([[0.5, 0, 0, 0.5], 0.25]);
  mesh.tint = 'white';
  expect(mesh.tint).toEqual([1, 1, 1, 1]);
});

test('ping-pong goes back, and finish ends where the last pass would', () => {
  const running = tween(node, { x: 4 }, { ...STEADY, loop: 'ping-pong', repetitions: 4 });
  rig.app.step(1.25);
  expect(node.x).toBe(3);
  running.finish();
  expect(node.x).toBe(0);
  tween(node, { x: 4 }, { loop: 'ping-pong', repetitions: 3, delay: 5 }).finish();
  expect(node.x).toBe(4);
});

test('real time runs while the game is paused, and scaled time does not', () => {
  tween(node, { x: 1 }, STEADY);
  tween(node, { y: 1 }, { ...STEADY, clock: 'real' });
  const held = tween(node, { z: 1 }, { ...STEADY, clock: 'real' });
  held.paused = true;
  rig.app.pause();
  rig.app.step(0.5);
  expect(node.getPosition()).toEqual([0, 0.5, 0]);
});

test('a manual tween needs no scene', () => {
  const plain = { value: 0 };
  tween(plain, { value: 8 }, { ...STEADY, clock: 'manual' }).advance(0.25);
  expect(plain.value).toBe(2);
});

test('tweens follow app.reducedMotion as it changes, unless they opt out', async () => {
  const decoration = tween(node, { x: 1 }, STEADY);
  tween(node, { y: 1 }, { ...STEADY, reducedMotion: false });
  tween(node, { z: 1 }, { ...STEADY, loop: 'ping-pong' });
  rig.app.step(0.25);
  prefersLessMotion = true;
  rig.app.step(0.25);
  expect([node.getPosition(), await decoration.finished]).toEqual([[1, 0.5, 0], true]);
  prefersLessMotion = false;
  tween(node, { x: 9 }, { ...STEADY, reducedMotion: () => true });
  rig.app.step(0.25);
  expect(node.getPosition()).toEqual([9, 0.75, 0.25]);
});

test('a tween stops with its owner or its target, and an ended one leaves nothing on its owner', async () => {
  const material = new PbrMaterial();
  const ofMaterial = tween(material, { opacity: 0 }, { owner: node });
  const doomed = node.add(new SceneNode());
  const ofNode = tween(doomed, { x: 1 });
  tween(node, { x: 1 }, { delay: 9 });
  material.dispose();
  doomed.removeFromParent();
  stopTweens(node);
  rig.app.step(0.1);
  expect([await ofMaterial.finished, await ofNode.finished]).toEqual([false, false]);
  expect([node.scope.size, node.onEnter.count, node.onExit.count]).toEqual([0, 0, 0]);
});

test('an easing that overshoots stays within what a setter accepts', () => {
  const material = node.keep(new PbrMaterial({ opacity: 0 }));
  tween(material, { opacity: 1 }, { duration: 1, easing: 'out-back', owner: node });
  tween(node, { x: 1 }, { duration: 1, easing: 'out-back' });
  rig.app.step(0.6);
  expect(material.opacity).toBe(1);
  expect(node.x).toBeGreaterThan(1.09);
});

test('an easing that first pulls back stays at the start that a setter accepts', () => {
  const material = node.keep(new PbrMaterial({ opacity: 0 }));
  tween(material, { opacity: 1 }, { duration: 1, easing: 'in-back', owner: node });
  rig.app.step(0.25);
  expect(material.opacity).toBe(0);
});

test('tweens that end and start others in one frame leave the rest running', () => {
  const nodes = Array.from({ length: 8 }, () => node.add(new SceneNode()));
  const again = (moved) => tween(moved, { y: 4 }, STEADY);
  const tweens = nodes.map((moved, index) =>
    tween(moved, { x: 4 }, index < 6 ? { duration: 0.25, onFinished: index === 5 ? again : undefined } : STEADY),
  );
  run(rig.app, 0.5, 4);
  tweens[6].stop();
  rig.app.step(0.25);
  expect([nodes[5].y, nodes[6].x, nodes[7].x]).toEqual([2, 2, 3]);
});

test('stopping one tween after another stops no third', () => {
  const tweens = ['x', 'y', 'z'].map((axis) => tween(node, { [axis]: 4 }, STEADY));
  for (const stopped of tweens.slice(0, 2)) {
    stopped.stop();
    rig.app.step(0.25);
  }
  expect(node.getPosition()).toEqual([0, 1, 2]);
});

test('a scene that outlives its application no longer follows its reduced motion', () => {
  prefersLessMotion = true;
  rig.app.dispose();
  tween(node, { x: 4 }, STEADY).advance(0.25);
  expect(node.x).toBe(1);
});

test('a tween that throws ends, and the others go on', () => {
  const broken = tween(node, { x: 1 }, { easing: (progress) => (progress > 0 ? Number.NaN : 0) });
  tween(node, { y: 1 }, STEADY);
  expect(() => rig.app.step(0.25)).toThrow(RangeError);
  rig.app.step(0.25);
  expect([broken.playing, node.getPosition()]).toEqual([false, [0, 0.5, 0]]);
});

test.each([
  [{ x: Number.NaN }, {}, 'RangeError'],
  [{ position: [1, 2] }, {}, 'RangeError'],
  [{ rotation: [0, 0, 0, 0] }, {}, 'RangeError'],
  [{ rotation: [0, 1, 0] }, {}, 'RangeError'],
  [{ wobble: 1 }, {}, 'INVALID_ARGUMENT'],
  [{ x: undefined, name: 1 }, {}, 'INVALID_ARGUMENT'],
  [{ x: 1 }, { duration: -1 }, 'RangeError'],
  [{ x: 1 }, { easing: 'out-toString' }, 'INVALID_ARGUMENT'],
  [{ x: 1 }, { ease: 'linear' }, 'INVALID_ARGUMENT'],
  [{ x: 1 }, 0.5, 'INVALID_ARGUMENT'],
])('a tween to %o with %o is refused', (to, options, code) => {
  expect(codeOf(() => tween(node, to, options))).toBe(code);
  expect(node.scope.size).toBe(0);
});

test('a tween of something that is in no scene says what it needs', () => {
  expect(() => tween({ value: 0 }, { value: 1 })).toThrow(/owner: app.scene/);
});

describe('named easings', () => {
  const outBounce = (t) => {
    const [peak, height] =
      t < 1 / 2.75 ? [0, 0] : t < 2 / 2.75 ? [1.5, 0.75] : t < 2.5 / 2.75 ? [2.25, 0.9375] : [2.625, 0.984375];
    return 7.5625 * (t - peak / 2.75) ** 2 + height;
  };
  test.each([
    ['quad', (t) => t ** 2],
    ['cubic', (t) => t ** 3],
    ['quart', (t) => t ** 4],
    ['quint', (t) => t ** 5],
    ['sine', (t) => 1 - Math.cos((t * Math.PI) / 2)],
    ['expo', (t) => 2 ** (10 * t - 10)],
    ['circ', (t) => 1 - Math.sqrt(1 - t ** 2)],
    ['back', (t) => 2.70158 * t ** 3 - 1.70158 * t ** 2],
    ['elastic', (t) => -(2 ** (10 * t - 10)) * Math.sin(((10 * t - 10.75) * 2 * Math.PI) / 3)],
    ['bounce', (t) => 1 - outBounce(1 - t)],
  ])('%s follows its usual formula in all three forms', (shape, formula) => {
    for (let t = 0.01; t < 1; t += 0.02) {
      expect(ease(`in-${shape}`, t)).toBeCloseTo(formula(t), 10);
      expect(ease(`out-${shape}`, t)).toBeCloseTo(1 - formula(1 - t), 10);
      expect(ease(`in-out-${shape}`, t)).toBeCloseTo(t < 0.5 ? formula(2 * t) / 2 : 1 - formula(2 - 2 * t) / 2, 10);
    }
    expect([-1, 0, 1, 2].map((t) => ease(`out-${shape}`, t))).toEqual([0, 0, 1, 1]);
  });
});
