import { AnimationClip } from '@tickwork/animation';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCharacter, run, slide, useApp } from './support/rig.js';

const rig = useApp();
const EVENTS = [
  { name: 'start', time: 0 },
  { name: 'middle', time: 0.5 },
  { name: 'end', time: 1 },
];

function createListened(clip = slide('walk', 0, 1, { events: EVENTS })) {
  const hero = rig.app.scene.add(createCharacter([clip, slide('idle', 5, 5)]));
  const player = hero.animation;
  const heard = [];
  player.onEvent.add((event) => heard.push(event.name));
  player.onLoop.add(() => heard.push('LOOP'));
  player.onFinished.add(() => heard.push('FINISHED'));
  return { hero, player, heard, hips: hero.find('hips') };
}

const CASES = [
  [{ loop: true }, 'start middle end LOOP start middle end LOOP start'],
  [{ loop: true, speed: -1 }, 'end middle start LOOP end middle start LOOP end'],
  [{ loop: true, repetitions: 2 }, 'start middle end LOOP start middle end FINISHED'],
  [{ loop: 'ping-pong' }, 'start middle end LOOP middle start LOOP'],
  [{ loop: 'ping-pong', speed: -1 }, 'end middle start LOOP middle end LOOP'],
  [{ loop: false }, 'start middle end FINISHED'],
  [{ loop: 'clamp', speed: -1 }, 'end middle start FINISHED'],
];

test.each(CASES)('with %j each event is sent once, on the same frame, at any frame rate', (options, expected) => {
  for (const rate of [0.5, 2, 7, 30, 60, 144, 1000]) {
    const { hero, player, heard } = createListened();
    player.play('walk', options);
    run(rig.app, 2, rate);
    expect(heard.join(' '), `at ${rate} Hz`).toBe(expected);
    hero.removeFromParent();
  }
});

test('however two seconds are cut into frames, the same events come', () => {
  // Cuts on twentieths land on the events themselves.
  const cut = fc.oneof(
    fc.double({ min: 0, max: 2, noNaN: true }),
    fc.integer({ min: 0, max: 40 }).map((n) => n / 20),
  );
  fc.assert(
    fc.property(fc.array(cut, { maxLength: 30 }), fc.constantFrom(...CASES), (cuts, [options, expected]) => {
      const { hero, player, heard } = createListened();
      player.play('walk', options);
      let now = 0;
      for (const time of [...cuts, 2].sort((first, second) => first - second)) {
        player.advance(time - now);
        now = time;
      }
      hero.removeFromParent();
      expect(heard.join(' ')).toBe(expected);
    }),
    { numRuns: 500 },
  );
});

test('turning round on an event does not send it again', () => {
  const { player, heard } = createListened();
  const walk = player.play('walk', { time: 0.25 });
  rig.app.step(0.25);
  walk.speed = -1;
  rig.app.step(0.25);
  expect(heard).toEqual(['middle']);
});

test('a seek sends nothing for what it jumps over, and a paused frame sends nothing', () => {
  const { player, heard } = createListened();
  const walk = player.play('walk');
  rig.app.step(0);
  walk.time = 0.75;
  rig.app.step(0.125);
  expect(heard).toEqual([]);
});

test('a seek onto an event sends it', () => {
  const { player, heard } = createListened();
  const walk = player.play('walk', { time: 0.75 });
  rig.app.step(0.125);
  walk.time = 0.5;
  rig.app.step(0.125);
  expect(heard).toEqual(['middle']);
});

test('a held clip that runs all the way back in one frame finishes again', () => {
  const { player, heard } = createListened(slide('walk', 0, 1));
  const walk = player.play('walk', { loop: 'clamp' });
  rig.app.step(1);
  walk.speed = -1;
  run(rig.app, 2, 1);
  expect(heard).toEqual(['FINISHED', 'FINISHED']);
});

test('a clip that is fading out is silent', async () => {
  const { player, heard } = createListened();
  const walk = player.play('walk', { loop: false, time: 0.25 });
  player.play('idle', { fadeIn: 0.9 });
  run(rig.app, 0.95);
  expect([heard, await walk.finished]).toEqual([[], false]);
});

test('after a listener stops a clip, the rest of its long frame is not sent', () => {
  const { player, heard } = createListened();
  player.onEvent.add((event, playback) => event.name === 'middle' && playback.stop());
  player.play('walk');
  rig.app.step(5);
  expect(heard).toEqual(['start', 'middle']);
});

test.each([
  ['middle', false, 'start middle twin'],
  ['middle', true, 'start middle twin'],
  ['end', true, 'start middle twin end LOOP start'],
])('a listener that seeks at "%s" with loop: %s hears the same at any frame rate', (name, loop, expected) => {
  for (const rate of [0.25, 1, 60]) {
    const events = [...EVENTS, { name: 'twin', time: 0.5 }];
    const { player, heard } = createListened(slide('walk', 0, 1, { events }));
    const walk = player.play('walk', { loop });
    player.onEvent.add((event) => {
      if (event.name === name) walk.time = 0.25;
    });
    while (!heard.includes(name)) player.advance(1 / rate);
    expect([heard.join(' '), walk.playing], `at ${rate} Hz`).toEqual([expected, true]);
  }
});

test('a listener that seeks costs no other clip its events', () => {
  const { player, heard } = createListened(slide('walk', 0, 1, { events: [EVENTS[1]] }));
  const playbacks = [player.play('walk'), player.addLayer().play('walk')];
  player.onEvent.once(() => {
    for (const playback of playbacks) playback.time = 0;
  });
  rig.app.step(0.75);
  expect(heard).toEqual(['middle', 'middle']);
});

test('a clip that matches a phase sends the event there only if the other clip has not', () => {
  for (const [seconds, expected] of [
    [0, ['start']],
    [0.5, []],
  ]) {
    const { player, heard } = createListened();
    player.play('idle');
    player.advance(seconds);
    player.play('walk', { matchPhase: true });
    player.advance(0.25);
    expect(heard).toEqual(expected);
  }
});

test("a bone's listener that throws does not cost a clip its end", async () => {
  const { player, heard, hips } = createListened();
  const walk = player.play('walk', { loop: false, time: 0.75 });
  hips.onTransform.once(() => {
    throw new Error('bone');
  });
  expect(() => rig.app.step(0.5)).toThrow('bone');
  expect([heard, await walk.finished]).toEqual([['end', 'FINISHED'], true]);
});

test('the copy of a clip that is held at its end has finished too', async () => {
  const { hero, player } = createListened();
  player.play('walk', { loop: 'clamp' });
  rig.app.step(1);
  const { finished } = rig.app.scene.add(hero.clone()).animation.current;
  expect(await Promise.race([finished, 'pending'])).toBe(true);
});

test('a clip played from onFinished fades in from the last frame, which the listener sees', () => {
  const { player, hips } = createListened();
  const seen = [];
  player.play('walk', { loop: false, onFinished: () => seen.push(hips.x) && player.play('idle', { fadeIn: 1 }) });
  run(rig.app, 1.5);
  expect(seen).toEqual([1]);
  expect(hips.x).toBeCloseTo(3, 9);
});

test('a listener that starts another clip does not cost a finished one its notice', () => {
  const { player, heard } = createListened();
  const layer = player.addLayer();
  player.onEvent.add((event) => event.name === 'middle' && layer.play('idle'));
  player.play('walk', { loop: false });
  rig.app.step(2);
  expect(heard).toEqual(['start', 'middle', 'end', 'FINISHED']);
});

test('a throwing listener costs no other event and no other player its frame', () => {
  const [first, second] = [createListened(), createListened()];
  first.player.onEvent.once(() => {
    throw new Error('listener');
  });
  for (const { player } of [first, second]) player.play('walk');
  expect(() => rig.app.step(0.75)).toThrow('listener');
  expect([first.heard, second.hips.x]).toEqual([['start', 'middle'], 0.75]);
  rig.app.step(0.125);
  expect(first.hips.x).toBe(0.875);
});

test('a listener may dispose its own character or the next', () => {
  const [first, second, third] = [createListened(), createListened(), createListened()];
  first.player.onEvent.add(() => {
    for (const { hero } of [first, second]) hero.removeFromParent().dispose();
  });
  for (const { player } of [first, second, third]) player.play('walk');
  rig.app.step(0.75);
  expect([first.heard, second.heard, third.heard]).toEqual([['start'], [], ['start', 'middle']]);
});

test('a clip of no duration sends its events once, and finishes unless it repeats', () => {
  for (const [loop, expected] of [
    [true, ['pose']],
    ['clamp', ['pose', 'FINISHED']],
  ]) {
    const { player, heard } = createListened(new AnimationClip({ events: [{ name: 'pose', time: 0 }] }));
    player.play(0, { loop });
    run(rig.app, 0.1);
    expect(heard).toEqual(expected);
  }
});

test('a step over a billion passes ends at the right place', () => {
  const { player, heard, hips } = createListened(slide('walk', 0, 1));
  const walk = player.play('walk', { loop: 'ping-pong' });
  player.advance(1e9 + 1.25);
  expect([hips.x, heard.length]).toEqual([0.75, 1001]);
  player.play('walk', { restart: true, loop: 'ping-pong', repetitions: 5001 });
  player.advance(1e300);
  expect([walk.playing, hips.x, heard.at(-1)]).toEqual([false, 1, 'FINISHED']);
  player.play('walk', { loop: 'ping-pong', repetitions: 5000 });
  player.advance(1e9);
  expect(hips.x).toBe(0);
});
