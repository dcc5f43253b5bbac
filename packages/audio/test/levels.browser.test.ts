import { AudioClip } from '@tickwork/audio';
import { createFullscreenViewport, SceneNode, ScreenCamera } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { openStudio, RATE, steady } from './support/studio.js';

const close = (...values) => values.map((value) => expect.closeTo(value, 4));

async function hear(clip, options = {}) {
  const { app, audio, render } = await openStudio(0.1);
  const node = options.distance && app.scene.add(new SceneNode()).setPosition(options.distance, 0, 0);
  audio.play(clip, node ? { node, spatial: options.spatial } : options);
  const { left, right } = await render();
  return [left(0.05), right(0.05)];
}

test.each([-1, -0.5, 0, 0.001, 0.3, 1])('a mono clip keeps its power at a pan of %d', async (pan) => {
  const angle = ((pan + 1) * Math.PI) / 4;
  const level = 0.5 * Math.SQRT2;
  expect(await hear(steady(0.5), { pan })).toEqual(close(level * Math.cos(angle), level * Math.sin(angle)));
});

test.each([{ pan: 1 }, { pan: -0.4 }, { distance: 1 }])('two channels that are alike sound as one: %j', async (how) => {
  const channels = [0.5, 0.5].map((level) => new Float32Array(RATE).fill(level));
  expect(await hear(new AudioClip({ channels, sampleRate: RATE }), how)).toEqual(
    close(...(await hear(steady(0.5), how))),
  );
});

test.each([0.5, -1])('a stereo clip keeps its power at a pan of %d, and its far side moves over', async (pan) => {
  const channels = [0.1, 0.4].map((level) => new Float32Array(RATE).fill(level));
  const [left, right] = await hear(new AudioClip({ channels, sampleRate: RATE }), { pan });
  const moved = 0.1 * Math.SQRT1_2;
  expect([Math.hypot(left, right), Math.atan2(left, right)]).toEqual(
    close(Math.hypot(0.1, 0.4), pan > 0 ? Math.atan2(moved, 0.4 + moved) : Math.PI / 2),
  );
});

test('on a node, a stereo clip is as loud as a mono one of its power', async () => {
  const channels = [0.1, 0.7].map((level) => new Float32Array(RATE).fill(level));
  expect(await hear(new AudioClip({ channels, sampleRate: RATE }), { distance: 1 })).toEqual(close(0, 0.5));
});

test.each([
  [{ rolloff: 0.5 }, [1, 0.5, 0, 0]],
  [{ rolloff: 3 }, [1, 0.5, 0, 0]],
  [{ rolloff: 0 }, [1, 1, 1, 1]],
  [{ maxDistance: 2 }, [1, 0, 0, 0]],
])('linear falloff with %j', async (settings, levels) => {
  const spatial = { falloff: 'linear', referenceDistance: 2, maxDistance: 10, ...settings };
  const heard = [];
  for (const distance of [1, 6, 10, 500]) heard.push((await hear(steady(), { distance, spatial }))[1]);
  expect(heard).toEqual(close(...levels));
});

test.each([3000, 7350.5, 192_000, 768_000])('a clip of %d samples a second plays', async (sampleRate) => {
  const clip = new AudioClip({ channels: [new Float32Array(Math.round(sampleRate / 10)).fill(0.5)], sampleRate });
  expect([clip.duration, ...(await hear(clip))]).toEqual(close(0.1, 0.5, 0.5));
});

test.each([2999, 768_001])('a clip of %d samples a second is refused', (sampleRate) => {
  expect(() => new AudioClip({ channels: [new Float32Array(1)], sampleRate })).toThrow('from 3000 to 768000');
});

test.each([
  [-1, 0, 1],
  [50, 0, 1],
  [1, 400, 0.25],
  [-100, 0, 1],
])('in 2D, a sound %d right of the middle and %d below is panned by degrees', async (x, y, volume) => {
  const { app, audio, render } = await openStudio(0.1, { spatial: { referenceDistance: 100 } });
  app.views.push(createFullscreenViewport(new ScreenCamera()));
  app.resize(320, 180);
  const node = app.scene.add(new SceneNode()).setPosition(160 + x, 90 + y, 0);
  // It faces into the screen, a quarter turn from the listener, which is halfway through its cone's edge.
  audio.play(steady(), { node, spatial: { cone: { innerAngle: 0, outerAngle: Math.PI, outerVolume: 0 } } });
  const { left, right } = await render();
  const angle = Math.PI / 4 + Math.asin(x / 100) / 2;
  expect([left(0.05), right(0.05)]).toEqual(close((volume * Math.cos(angle)) / 2, (volume * Math.sin(angle)) / 2));
});
