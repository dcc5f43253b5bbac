import { AUDIO, AUDIO_CLIP, AudioClip, AudioMixer } from '@tickwork/audio';
import { DestroyScope } from '@tickwork/core';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { startMixer, steady } from './support/studio.js';

test('without Web Audio every call works, one-shots end at once, and a level takes its sounds with it', async () => {
  const { app, audio } = await startMixer();
  const level = app.scene.add(new SceneNode());
  const clip = await app.assets.fetch(AUDIO_CLIP, new Blob(['OggS']), { scope: level.scope });
  expect([audio.state, audio.context, clip.buffer]).toEqual(['silent', null, null]);
  await Promise.all([audio.play(clip, { node: level }).finished, audio.stream('theme.mp3').finished]);

  const loops = [audio.play(clip, { loop: true }), audio.playMusic('theme.mp3', { scope: level.scope })];
  for (const loop of loops) {
    Object.assign(loop, { volume: 0.5, speed: 2, pan: 1, time: 3 });
    loop.paused = true;
    loop.paused = false;
    loop.fadeTo(1, 1);
  }
  audio.music.fadeTo(0, 1);
  app.step(1 / 60);
  expect(loops.map((loop) => loop.state)).toEqual(['waiting', 'waiting']);
  level.removeFromParent();
  app.step(1 / 60);
  expect([clip.disposed, audio.voiceCount]).toEqual([true, 0]);
});

test('a clip that nothing holds outlives its sounds', async () => {
  const { app, audio } = await startMixer();
  const clip = steady();
  audio.play(clip, { loop: true }).stop();
  app.step(1 / 60);
  expect(clip.disposed).toBe(false);
});

test('a missing file and a page of HTML fail without Web Audio too', async () => {
  const { app } = await startMixer();
  await expect(app.assets.fetch(AUDIO_CLIP, 'no-such-sound.ogg')).rejects.toMatchObject({ code: 'FILE_NOT_FOUND' });
  const page = new Blob(['<!DOCTYPE html><title>Home</title>']);
  await expect(app.assets.fetch(AUDIO_CLIP, page)).rejects.toMatchObject({ code: 'UNEXPECTED_HTML' });
});

test('bad input is refused by name, and the music plays on', async () => {
  const { audio } = await startMixer();
  const clip = steady();
  const music = audio.playMusic(clip);
  for (const [options, message] of [
    [{ volume: NaN }, 'volume is NaN'],
    [{ speed: 0 }, 'speed is 0'],
    [{ rate: 2 }, /"rate".*speed/],
    [{ loop: 'ping-pong' }, 'loop is "ping-pong"'],
    [{ pan: 2 }, 'pan is 2'],
    [{ loopStart: 2, loopEnd: 1 }, 'loopEnd'],
    [{ priority: NaN }, 'priority is NaN'],
    [{ maxInstances: 0 }, 'maxInstances is 0'],
    [{ node: 'torch' }, 'node is "torch"'],
    [{ scope: new SceneNode() }, 'scope is an instance of SceneNode'],
    [{ node: new SceneNode(), spatial: { range: 3 } }, '"range"'],
    [{ bus: 'music' }, 'bus is "music"'],
    [{ bus: new AudioMixer().music }, "another mixer's"],
    [{ node: new SceneNode(), spatial: { falloff: 'square' } }, 'falloff is "square"'],
  ]) {
    expect(() => audio.play(clip, options)).toThrow(message);
    expect(() => audio.playMusic(steady(), options)).toThrow(message);
  }
  expect([music.state, audio.voiceCount]).toEqual(['waiting', 1]);
  expect(() => audio.play('coin.ogg')).toThrow('assets.fetch(AUDIO_CLIP, url)');
  expect(() => audio.stream('a.mp3', { delay: 1 })).toThrow('"delay"');
  expect(audio.getBus('ui')).toBe(audio.ui);
  expect(() => audio.getBus('sfx')).toThrow('master, effects, music, ui');
  expect(() => audio.createBus('music')).toThrow('no bus has yet');
  expect(() => new AudioMixer().play(clip)).toThrow('not installed');
  expect(() => new AudioClip({ channels: [new Float32Array(0)], sampleRate: 44_100 })).toThrow('one length');
  clip.dispose();
  expect(() => audio.play(clip)).toThrow('is disposed');
});

test('a refused change leaves a sound, a bus and the listener as they were', async () => {
  const { audio } = await startMixer();
  const settings = { volume: 0.5, speed: 2, pan: -1, priority: 3 };
  const sound = audio.play(steady(), { loop: true, ...settings });
  const bus = audio.createBus('steps', { volume: 0.25 });
  for (const [change, message] of [
    [() => (sound.volume = -1), 'sound.volume: volume is -1'],
    [() => (sound.speed = 17), 'sound.speed is 17'],
    [() => (sound.pan = 2), 'sound.pan is 2'],
    [() => (sound.time = -1), 'sound.time: time is -1'],
    [() => sound.fadeTo(1, -1), 'sound.fadeTo: seconds is -1'],
    [() => sound.stop(-1), 'sound.stop: fadeOut is -1'],
    [() => (bus.volume = NaN), 'bus.volume: volume is NaN'],
    [() => bus.fadeTo(1, -1), 'bus.fadeTo: seconds is -1'],
    [() => bus.stop(-1), 'bus.stop: fadeOut is -1'],
    [() => (bus.filters = 'lowpass'), 'filters is "lowpass"'],
    [() => (bus.filters = [{}]), 'a node of audio.context'],
    [() => (audio.listener = 'camera'), 'node is "camera"'],
  ]) {
    expect(change).toThrow(message);
  }
  expect(sound).toMatchObject({ ...settings, state: 'waiting' });
  expect(bus).toMatchObject({ name: 'steps', volume: 0.25, filters: [] });
  expect([audio.getBus('steps') === bus, audio.listener]).toEqual([true, null]);
});

test('a mixer, a bus and a clip refuse what they cannot be made from', () => {
  const channels = [new Float32Array(8)];
  for (const [make, message] of [
    [() => new AudioMixer({ voices: 8 }), '"voices"'],
    [() => new AudioMixer(null), 'options is null'],
    [() => new AudioMixer({ context: 'offline' }), 'context is "offline"'],
    [() => new AudioMixer({ maxVoices: 0 }), 'maxVoices is 0'],
    [() => new AudioMixer({ spatial: { rolloff: -1 } }), 'rolloff is -1'],
    [() => new AudioMixer().createBus('steps', { gain: 1 }), '"gain"'],
    [() => new AudioMixer().createBus('steps', { volume: -1 }), 'volume is -1'],
    [() => new AudioClip('coin.ogg'), 'source is "coin.ogg"'],
    [() => new AudioClip({ channels: [], sampleRate: 8000 }), 'channels is 0'],
    [() => new AudioClip({ channels, sampleRate: 44.1 }), 'sampleRate is 44.1'],
  ]) {
    expect(make).toThrow(message);
  }
});

test('a loop never starts in a scope that has ended, and one that stops leaves its scope', async () => {
  const { audio } = await startMixer();
  const scope = new DestroyScope();
  audio.play(steady(), { loop: true, scope }).stop();
  expect(scope.size).toBe(0);
  scope.destroy();
  expect(await audio.play(steady(), { loop: true, scope }).finished).toBe(false);
  expect(audio.voiceCount).toBe(0);
});

test('music for a scope that has ended leaves the piece that is on', async () => {
  const { audio } = await startMixer();
  const scope = new DestroyScope();
  scope.destroy();
  const theme = audio.playMusic('theme.mp3');
  expect([audio.playMusic('late.mp3', { scope }).state, theme.state]).toEqual(['stopped', 'waiting']);
  expect(audio.playMusic('theme.mp3')).toBe(theme);
});

test("at the voice limit the last level's loops give way before the music does", async () => {
  const { app, audio } = await startMixer({ maxVoices: 2 });
  const theme = audio.playMusic('theme.mp3');
  const startTorch = (node) => audio.play(steady(), { loop: true, node });
  const oldLevel = app.scene.add(new SceneNode());
  const oldTorch = startTorch(oldLevel);
  oldLevel.removeFromParent();
  const torch = startTorch(app.scene.add(new SceneNode()));
  expect([theme, oldTorch, torch].map((sound) => sound.state)).toEqual(['waiting', 'stopped', 'waiting']);
});

test('other plugins find the mixer, and it serves one application', async () => {
  let found = null;
  const install = (context) => {
    found = context.require(AUDIO);
  };
  const { audio } = await startMixer({}, [{ name: 'footsteps', dependencies: ['audio'], install }]);
  expect(found).toBe(audio);
  expect(() => audio.install({})).toThrow('Make one per application');
});
