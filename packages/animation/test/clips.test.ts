import { AnimationClip, AnimationPlayer, AnimationSet } from '@tickwork/animation';
import { DRef, flushPendingDisposals, referenceCount } from '@tickwork/lifetime';
import { SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { codeOf, createCharacter, slide, useApp } from './support/rig.js';

const rig = useApp();
const TRACK = { node: 'hips', property: 'position', times: [1, 2], values: [1, 0, 0, 3, 0, 0] };

function sampleX(tracks, times, node = 'hips') {
  const hero = rig.app.scene.add(createCharacter([new AnimationClip({ tracks, duration: 5 })]));
  return times.map((time) => {
    hero.animation.play(0).time = time;
    return hero.find(node).x;
  });
}

test('a track holds its first and last values outside its keys', () => {
  expect(sampleX([TRACK], [0, 1, 1.5, 2, 5])).toEqual([1, 1, 2, 3, 3]);
});

test('two keys at one time make a jump', () => {
  const jump = { ...TRACK, times: [0, 1, 1, 2], values: [0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0] };
  expect(sampleX([jump], [0.5, 1, 1.5])).toEqual([0.5, 5, 5.5]);
});

test('tracks whose times differ but have the same count and sum keep their own', () => {
  expect(sampleX([TRACK, { ...TRACK, node: 'leg', times: [0, 3] }], [0.75], 'leg')).toEqual([1.5]);
});

test('a cubic track between equal keys still follows its tangents', () => {
  const values = [0, 0, 0, 1, 0, 0, 4, 0, 0, -4, 0, 0, 1, 0, 0, 0, 0, 0];
  expect(sampleX([{ ...TRACK, interpolation: 'cubic', values }], [1.5])).toEqual([2]);
});

test('a cubic rotation that passes through zero stays a rotation', () => {
  const values = [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 0];
  const clip = new AnimationClip({ tracks: [{ ...TRACK, property: 'rotation', interpolation: 'cubic', values }] });
  const hero = rig.app.scene.add(createCharacter([clip]));
  hero.animation.play(0, { time: 1.5 });
  expect(hero.find('hips').getRotation()).toEqual([0, 1, 0, 0]);
});

test('a cubic rotation with one key is given length 1', () => {
  const values = [0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0];
  const tracks = [{ ...TRACK, property: 'rotation', interpolation: 'cubic', times: [0], values }];
  const hero = rig.app.scene.add(createCharacter([new AnimationClip({ tracks })]));
  hero.animation.play(0);
  expect(hero.find('hips').getRotation()).toEqual([0, 1, 0, 0]);
});

test('lazy tracks are read once, and only for a clip that is played', () => {
  const suppliers = [vi.fn(() => [TRACK]), vi.fn(() => [TRACK])];
  const hero = rig.app.scene.add(
    createCharacter(suppliers.map((tracks) => new AnimationClip({ tracks, duration: 2 }))),
  );
  const twin = rig.app.scene.add(hero.clone());
  expect(suppliers[0]).not.toHaveBeenCalled();
  hero.animation.play(0);
  twin.animation.play(0);
  rig.app.scene.add(hero.clone());
  expect(suppliers.map((supplier) => supplier.mock.calls.length)).toEqual([1, 0]);
  expect([...hero.clips].map((clip) => clip.loaded)).toEqual([true, false]);
});

test('a lazy clip with bad keys throws when played, and what was playing goes on', () => {
  const bad = new AnimationClip({ name: 'bad', duration: 1, tracks: () => [{ ...TRACK, values: [1] }] });
  const hero = rig.app.scene.add(createCharacter([slide('walk', 0, 1), bad]));
  const walk = hero.animation.play('walk');
  expect(() => hero.animation.play('bad')).toThrow(/AnimationClip "bad": track 0 \("hips"\) has 1 values/);
  expect(hero.animation.current).toBe(walk);
  expect(referenceCount(bad)).toBe(1);
});

test.each([
  [{ node: undefined }, 'INVALID_TRACK'],
  [{ property: 'quaternion' }, 'INVALID_ARGUMENT'],
  [{ interpolation: 'smooth' }, 'INVALID_ARGUMENT'],
  [{ times: [] }, 'INVALID_TRACK'],
  [{ times: [2, 1] }, 'INVALID_TRACK'],
  [{ times: [0, Number.NaN] }, 'INVALID_TRACK'],
  [{ values: undefined }, 'INVALID_TRACK'],
  [{ values: [0, 0, 0, 0, Infinity, 0] }, 'INVALID_TRACK'],
  [{ interpolation: 'cubic' }, 'INVALID_TRACK'],
  [{ property: 'weights', values: [1, 2, 3] }, 'INVALID_TRACK'],
  [{ property: 'rotation', values: [0, 0, 0, 1, 0, 0, 0, 0] }, 'INVALID_TRACK'],
])('a track with %o is refused', (change, code) => {
  expect(codeOf(() => new AnimationClip({ tracks: [{ ...TRACK, ...change }] }))).toBe(code);
});

test('bad clip options are refused', () => {
  expect(codeOf(() => new AnimationClip('walk'))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => new AnimationClip({ tracks: () => [] }))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => new AnimationClip({ duration: -1 }))).toBe('RangeError');
  expect(codeOf(() => slide('walk', 0, 1).addEvent('late', 1.5))).toBe('RangeError');
});

test('an event may be put at the end of a clip whose duration was rounded to 32 bits', () => {
  const clip = new AnimationClip({ duration: Math.fround(0.7) });
  expect(clip.addEvent('end', 0.7).time).toBe(clip.duration);
  expect([clip.removeEvent('end'), clip.removeEvent('end')]).toEqual([true, false]);
});

test('a slice plays its part of the clip, with its events', () => {
  const take = slide('take', 0, 10, { duration: 10, events: [1, 5].map((time) => ({ name: `at ${time}`, time })) });
  const part = take.slice(4, 6, 'part');
  expect([part.duration, part.events]).toEqual([2, [{ name: 'at 5', time: 1 }]]);
  const hero = rig.app.scene.add(createCharacter([part]));
  hero.animation.play('part', { time: 0.5 });
  expect(hero.find('hips').x).toBeCloseTo(4.5, 12);
  expect(codeOf(() => take.slice(6, 4))).toBe('RangeError');
});

test('a slice takes the keys and events that were rounded to 32 bits as lying on its ends', () => {
  // 0.1 and 0.3 round up, and 0.7 rounds down.
  const times = Float32Array.of(0, 0.1, 0.3, 0.7);
  const take = new AnimationClip({
    tracks: [{ ...TRACK, interpolation: 'step', times, values: [1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0] }],
    events: [{ name: 'hit', time: times[2] }],
  });
  const hero = rig.app.scene.add(createCharacter([take.slice(0.1, 0.3), take.slice(0.3, 0.7)]));
  const ends = [0, 1].flatMap((index) =>
    [0, 1].map((progress) => {
      hero.animation.play(index).progress = progress;
      return hero.find('hips').x;
    }),
  );
  expect(ends).toEqual([2, 3, 3, 4]);
  expect([...hero.clips].map(({ events }) => events[0]?.time)).toEqual([0.3 - 0.1, 0]);
  expect(take.slice(0.7).duration).toBe(0);
});

test('a set finds clips by name and index, and names the ones it has', () => {
  const set = new AnimationSet([slide('Running_A', 0, 1), slide('Idle', 0, 1)]);
  expect([set.get('Idle'), set.has('Jump'), set.find(2), set.size]).toEqual([set.get(1), false, null, 2]);
  expect(() => set.get('run')).toThrow(/no clip "run".*one of "Running_A"\./);
  expect(codeOf(() => set.get(7))).toBe('UNKNOWN_CLIP');
});

test('a set that is refused counts nothing', () => {
  const clip = slide('walk', 0, 1);
  expect(codeOf(() => new AnimationSet([clip, 'run']))).toBe('INVALID_ARGUMENT');
  expect(codeOf(() => new AnimationPlayer(rig.app.scene, { clips: clip }))).toBe('INVALID_ARGUMENT');
  expect(referenceCount(clip)).toBe(0);
});

test('clips live as long as a set, a playback or a ref holds them', () => {
  const clips = ['kept', 'playing', 'idle'].map((name) => slide(name, 0, 1));
  const hero = rig.app.scene.add(createCharacter(clips));
  const ref = new DRef(clips[0]);
  const disposed = () => flushPendingDisposals() ?? clips.map((clip) => clip.disposed);
  hero.animation.play('playing');
  hero.clips.remove('playing');
  expect(disposed()).toEqual([false, false, false]);
  hero.animation.stop();
  expect(disposed()).toEqual([false, true, false]);
  const { clips: set, animation } = hero;
  hero.removeFromParent();
  expect(disposed()).toEqual([false, true, true]);
  expect([set.disposed, animation.disposed]).toEqual([true, true]);
  ref.dispose();
  expect(disposed()).toEqual([true, true, true]);
});

test('a playback holds its reference clip until it stops', () => {
  const hero = rig.app.scene.add(createCharacter([slide('walk', 0, 1)]));
  const reference = slide('stand', 0, 0);
  const walk = hero.animation.addLayer({ additive: true }).play('walk', { reference });
  expect(referenceCount(reference)).toBe(1);
  walk.stop();
  expect(referenceCount(reference)).toBe(0);
});

test('targets tell apart nodes with one name, and fall back on the name elsewhere', () => {
  const [first, second, absent] = [{ name: 'wheel' }, { name: 'wheel' }, { name: 'wheel' }];
  const clip = new AnimationClip({
    tracks: [
      { ...TRACK, node: second },
      { ...TRACK, node: absent, property: 'scale' },
    ],
  });
  const car = rig.app.scene.add(createCharacter([clip]));
  const wheels = [first, second].map((target) => car.add(new SceneNode(target)));
  car.targets.set(first, wheels[0]).set(second, wheels[1]).set(absent, null);
  const copyOfCopy = rig.app.scene.add(rig.app.scene.add(car.clone()).clone());
  copyOfCopy.animation.play(0);
  expect(copyOfCopy.findAll('wheel').map((wheel) => [wheel.x, wheel.getScale()[1]])).toEqual([
    [0, 1],
    [1, 1],
  ]);
  expect(wheels[1].x).toBe(0);

  const cart = rig.app.scene.add(new SceneNode({ name: 'wheel' }));
  new AnimationPlayer(cart).play(clip);
  expect(cart.x).toBe(1);
});

test('a track aimed at a nameless node moves that node, and in a clone its copy', () => {
  const hero = rig.app.scene.add(createCharacter());
  const hat = hero.add(new SceneNode());
  hero.clips.add(new AnimationClip({ tracks: [{ ...TRACK, node: hat }] }));
  const twin = rig.app.scene.add(hero.clone());
  twin.animation.play(0, { time: 1.5 });
  hero.animation.play(0);
  expect([hat.x, twin.children[1].x]).toEqual([1, 2]);
});

test('a clone goes on with a clip that is in no set and is aimed at a nameless node', () => {
  const hero = rig.app.scene.add(createCharacter());
  const hat = hero.add(new SceneNode());
  hero.animation.play(new AnimationClip({ tracks: [{ ...TRACK, node: hat }] }));
  const twin = rig.app.scene.add(hero.clone());
  twin.animation.advance(1.5);
  expect([hat.x, twin.children[1].x]).toEqual([1, 2]);
});

test('tracks for missing nodes are skipped with one warning, and found once the node is there', () => {
  const hero = rig.app.scene.add(createCharacter([slide('wag', 2, 2, { nodes: ['tail', 'hips'] })]));
  hero.animation.play('wag');
  hero.animation.play('wag', { restart: true });
  expect(hero.find('hips').x).toBe(2);
  expect(rig.logs.splice(0)).toEqual([expect.stringContaining('"tail"')]);
  const tail = hero.add(new SceneNode({ name: 'tail' }));
  hero.animation.play('wag', { restart: true });
  expect(tail.x).toBe(2);
});

test('a clip has the user data that it was given, or an object of its own', () => {
  expect(new AnimationClip({ tracks: [TRACK], userData: { mood: 'calm' } }).userData).toEqual({ mood: 'calm' });
  expect(new AnimationClip({ tracks: [TRACK] }).userData).toEqual({});
});
