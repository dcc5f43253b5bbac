import { AUDIO_CLIP, AudioClip, AudioMixer } from '@tickwork/audio';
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
