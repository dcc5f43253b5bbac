import { describe, expect, test } from 'vitest';
import { clock, openStudio, RATE, steady } from './support/studio.js';

const near = (levels) => levels.map((level) => expect.closeTo(level, 2));

function expectNoClick({ buffer }) {
  const samples = buffer.getChannelData(0);
  const jumps = samples.subarray(1).map((value, index) => Math.abs(value - samples[index]));
  expect(jumps.reduce((most, jump) => Math.max(most, jump))).toBeLessThan(1 / (0.007 * RATE));
}

describe('a fade starts from the level that was last asked for', () => {
  test.for(['sound', 'bus'])('when a %s was given a volume just before', async (kind) => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady());
    at(0.2, () => Object.assign(kind === 'bus' ? audio.effects : sound, { volume: 0 }).fadeTo(1, 0.4));
    const heard = await render();
    expect([0.1, 0.3, 0.5, 0.7].map(heard.left)).toEqual(near([1, 0.25, 0.75, 1]));
    expectNoClick(heard);
  });

  test.for([
    ['is paused', (sound) => (sound.fadeTo(0, 0.4).paused = false)],
    ['has just resumed', (sound) => Object.assign(sound, { paused: false }).fadeTo(0, 0.4)],
    ['has just jumped', (sound) => Object.assign(sound, { paused: false, time: 1 }).stop(0.4)],
  ])('when the sound %s', async ([, fade]) => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady());
    at(0.2, () => (sound.paused = true));
    at(0.4, () => fade(sound));
    const heard = await render();
    expect([0.3, 0.5, 0.7, 0.9].map(heard.left)).toEqual(near([0, 0.75, 0.25, 0]));
    expectNoClick(heard);
  });
});

test('a volume that is set during a pause replaces the fade that was held', async () => {
  const { audio, at, render } = await openStudio();
  const sound = audio.play(steady()).fadeTo(0, 10);
  at(0.2, () => Object.assign(sound, { paused: true, volume: 0.25 }));
  at(0.4, () => (sound.paused = false));
  expect([0.3, 0.42, 0.9].map((await render()).left)).toEqual([0, 0.25, 0.25]);
});

test('neither a pause in the middle of a fade nor a very short fade-out clicks', async () => {
  const { audio, at, render } = await openStudio();
  const sound = audio.play(steady()).fadeTo(0, 4);
  at(0.2, () => (sound.paused = true));
  at(0.4, () => (sound.paused = false));
  at(0.6, () => sound.stop(0.001));
  expectNoClick(await render());
});

test("a bus's fade runs on behind its muting", async () => {
  const { audio, at, render } = await openStudio();
  audio.play(steady());
  audio.effects.fadeTo(0, 1);
  at(0.1, () => (audio.effects.muted = false));
  at(0.3, () => (audio.effects.muted = true));
  at(0.5, () => (audio.effects.muted = false));
  expect([0.2, 0.4, 0.6].map((await render()).left)).toEqual(near([0.8, 0, 0.4]));
});

test("a sound's time runs on as it fades out, and stays where it stopped", async () => {
  const { audio, at, render } = await openStudio();
  const sound = audio.play(clock());
  at(0.2, () => sound.stop(0.4));
  at(0.4, () => expect(sound.time).toBeCloseTo(0.4, 2));
  await Promise.all([render(), sound.finished]);
  expect(sound.time).toBeCloseTo(0.6, 2);
});

test('a fade-in begins after the delay, and a sound that is stopped before the clock runs is not heard', async () => {
  const { audio, render } = await openStudio();
  audio.play(steady(), { delay: 0.4, fadeIn: 0.4 });
  audio.play(steady()).stop();
  expect([0.002, 0.3, 0.6, 0.9].map((await render()).left)).toEqual(near([0, 0, 0.5, 1]));
});

test('music crossfades over a second, and a piece that is fading out can be started afresh', async () => {
  const { audio, at, render } = await openStudio();
  const silence = steady(0);
  audio.playMusic(steady());
  const second = audio.playMusic(silence);
  at(0.6, () => {
    second.stop(1);
    expect(audio.playMusic(silence)).not.toBe(second);
  });
  expect([0.25, 0.5].map((await render()).left)).toEqual(near([0.75, 0.5]));
});
