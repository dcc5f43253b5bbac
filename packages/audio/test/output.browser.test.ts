import { AUDIO_CLIP } from '@tickwork/audio';
import { setLogSink } from '@tickwork/core';
import { Replay } from '@tickwork/replay';
import { describe, expect, inject, onTestFinished, test, vi } from 'vitest';
import { userEvent } from 'vitest/browser';
import { meter, startUnlocked, until, wait } from './support/live.js';
import { openStudio, startMixer, steady } from './support/studio.js';

test('a locked output resumes on a gesture, each time, with its loops and no stale sounds', async () => {
  const { audio } = await startMixer();
  const level = meter(audio);
  const states = [];
  await audio.context.suspend();
  await wait(50);
  audio.onStateChange.add((state) => states.push(state));
  const loop = audio.play(steady(0.25), { loop: true });
  let interrupted = [];

  for (let round = 0; round < 2; round++) {
    expect([audio.state, loop.state]).toEqual(['locked', 'waiting']);
    const stale = [...interrupted, audio.play(steady(0.125, 30)), audio.play(steady(0.125, 30))];
    await wait(350);
    await userEvent.keyboard('a');
    await until(() => loop.state, 'playing');
    expect(new Set(stale.map((sound) => sound.state))).toEqual(new Set(['stopped']));
    await until(level, 0.25);

    interrupted = [audio.play(steady(0.125, 30))];
    await audio.context.suspend();
    await until(() => loop.state, 'waiting');
  }
  expect(states).toEqual(['running', 'locked', 'running', 'locked']);
});

test('the sound of the gesture that unlocks the output is heard', async () => {
  const { audio } = await startUnlocked();
  await audio.context.suspend();
  // However busy the machine is, no time passes for the sound.
  const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => now.mockRestore());
  let click;
  addEventListener('keydown', () => (click = audio.play(steady(0.25, 30))), { once: true });
  await userEvent.keyboard('a');
  await until(() => click.state, 'playing');
});

test('a one-shot that is paused does not go stale, however long the output is locked', async () => {
  const { audio } = await startUnlocked();
  const held = audio.play(steady(0.1, 30));
  audio.effects.paused = true;
  await audio.context.suspend();
  const paused = Object.assign(audio.play(steady(0.1, 30), { bus: audio.ui }), { paused: true });
  const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 5000);
  onTestFinished(() => now.mockRestore());
  await audio.context.resume();
  audio.effects.paused = paused.paused = false;
  expect([held.state, paused.state]).toEqual(['playing', 'playing']);
});

test('sound waits while the page is hidden', async () => {
  const { audio } = await startUnlocked();
  const sound = audio.play(steady(0.1), { loop: true, bus: audio.ui });
  const hidden = vi.spyOn(document, 'hidden', 'get');
  onTestFinished(() => hidden.mockRestore());
  for (const isHidden of [true, false]) {
    hidden.mockReturnValue(isHidden);
    document.dispatchEvent(new Event('visibilitychange'));
    expect(sound.state).toBe(isHidden ? 'waiting' : 'playing');
  }
});

test('sound goes on in a hidden page when the mixer is told so', async () => {
  const { context } = (await startUnlocked()).audio;
  const { audio } = await startMixer({ context, pauseWhenHidden: false });
  const hidden = vi.spyOn(document, 'hidden', 'get').mockReturnValue(true);
  onTestFinished(() => hidden.mockRestore());
  expect(audio.play(steady(0.1), { loop: true }).state).toBe('playing');
});

test.for([
  ['unlock()', (audio) => audio.unlock()],
  ['coming back to the page', () => document.dispatchEvent(new Event('visibilitychange'))],
])('%s resumes an interrupted output', async ([, resume]) => {
  const { audio } = await startUnlocked();
  await audio.context.suspend();
  expect(audio.state).toBe('locked');
  resume(audio);
  await until(() => audio.state, 'running');
});

test('a seek through a replay makes no sound, but starts the loops that it passes', async () => {
  const replay = new Replay();
  const { app, audio } = await startUnlocked([replay]);
  const clip = steady(0.01, 30);
  app.on('fixedUpdate', () => audio.play(clip));
  replay.record();
  for (let step = 0; step < 5; step++) app.step(1 / 60);
  const recording = replay.stopRecording();
  expect(audio.voiceCount).toBe(5);
  replay.play(recording);
  replay.seek(recording.lastStep);
  expect(audio.voiceCount).toBe(5);
  replay.seek(1);
  app.once('fixedUpdate', () => audio.play(clip, { loop: true }));
  replay.seek(recording.lastStep);
  expect(audio.voiceCount).toBe(6);
  replay.seek(1);
  app.once('fixedUpdate', () => audio.play(clip, { loop: true }));
  replay.seek(recording.lastStep);
  expect(audio.voiceCount).toBe(6);
  recording.dispose();
});

test('disposing the application stops its sounds and closes its context, but not one that it was lent', async () => {
  const { app, audio } = await startUnlocked();
  const { context } = audio;
  const borrower = await startMixer({ context });
  borrower.app.dispose();
  expect(context.state).toBe('running');
  const sound = audio.play(steady(0.1), { loop: true });
  app.dispose();
  await sound.finished;
  await until(() => context.state, 'closed');
  expect(audio.play(steady()).state).toBe('stopped');
});

test('disposal connects nothing to the closed context, which the browser would warn of', async () => {
  const { app, audio } = await startUnlocked();
  audio.effects.filters = [new BiquadFilterNode(audio.context)];
  audio.play(steady(0.1), { loop: true });
  const connect = vi.spyOn(AudioNode.prototype, 'connect');
  onTestFinished(() => connect.mockRestore());
  app.dispose();
  expect(connect).not.toHaveBeenCalled();
  expect(audio.effects.filters).toEqual([]);
});

test('music that plays once does not wait for a context that its owner has closed', async () => {
  const context = new AudioContext();
  const { audio } = await startMixer({ context });
  const early = audio.playMusic(steady(0.1, 30), { loop: false });
  await context.close();
  await until(() => early.state, 'stopped');
  expect(audio.stream('theme.mp3').state).toBe('stopped');
});

test('a file that is no sound is refused by name, as a clip and as a stream', async () => {
  const { app, audio } = await startUnlocked();
  const file = new File(['not a sound'], 'broken.ogg');
  await expect(app.assets.fetch(AUDIO_CLIP, file)).rejects.toMatchObject({ code: 'INVALID_FILE', url: 'broken.ogg' });
  const sink = vi.fn();
  const previous = setLogSink(sink);
  onTestFinished(() => void setLogSink(previous));
  const url = URL.createObjectURL(file);
  expect(await audio.stream(url).finished).toBe(false);
  expect(sink).toHaveBeenCalledExactlyOnceWith('error', expect.stringContaining(url));
});

describe.skipIf(!inject('hasSamples'))('the Kenney sounds', () => {
  test.for(['break', 'coin', 'fall', 'jump', 'land', 'walking'])('%s.ogg plays sample for sample', async (name) => {
    const { app, audio, render } = await openStudio();
    const clip = await app.assets.fetch(AUDIO_CLIP, `/samples/kenney/sounds/${name}.ogg`);
    audio.play(clip, { volume: 0.5 });
    const heard = (await render()).buffer.getChannelData(0);
    const samples = clip.buffer.getChannelData(0);
    expect(heard.some((value) => Math.abs(value) > 0.01)).toBe(true);
    expect(heard.findIndex((value, index) => Math.abs(value - (samples[index] ?? 0) / 2) > 1e-5)).toBe(-1);
  });

  test("are decoded once, and disposing one caller's clip leaves another's", async () => {
    const { app } = await openStudio();
    const load = () => app.assets.fetch(AUDIO_CLIP, '/samples/kenney/sounds/coin.ogg');
    const [one, other] = await Promise.all([load(), load()]);
    const { buffer } = one;
    one.dispose();
    app.step(0);
    expect(other.buffer).toBe(buffer);
    other.dispose();
    app.step(0);
    expect((await load()).buffer).not.toBe(buffer);
  });

  test('stream through their bus, pause with the application, and fade out', async () => {
    const { app, audio } = await startUnlocked();
    const level = meter(audio);
    const sound = audio.stream('/samples/kenney/sounds/walking.ogg', { loop: true });
    await expect.poll(level, { interval: 5, timeout: 20_000 }).toBeGreaterThan(0.005);
    app.pause();
    app.step(0);
    await until(async () => {
      const { time } = sound;
      await wait(100);
      return sound.time === time;
    }, true);
    app.resume();
    app.step(0);
    await expect.poll(level, { interval: 5, timeout: 20_000 }).toBeGreaterThan(0.005);
    sound.stop(0.05);
    await sound.finished;
    await until(level, 0);
  });
});
