import { Application } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import { AudioClip, AudioMixer } from '@tickwork/audio';
import { onTestFinished } from 'vitest';

export const RATE = 32_000;

export async function startMixer(options = {}, plugins = []) {
  const audio = new AudioMixer(options);
  const app = new Application({ assets: new AssetManager(), plugins: [audio, ...plugins] });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  app.start();
  return { app, audio };
}

/** A mixer that plays into memory. `at` runs an action and a frame at a time on the audio clock. */
export async function openStudio(seconds = 1, options = {}) {
  const context = new OfflineAudioContext(2, seconds * RATE, RATE);
  const { app, audio } = await startMixer({ context, ...options });
  const failures = [];
  return {
    app,
    audio,
    context,
    at(time, action) {
      context
        .suspend(time)
        .then(action)
        .then(() => app.disposed || app.step(1 / 60))
        .catch((error) => failures.push(error))
        .then(() => context.resume());
    },
    async render() {
      const buffer = await context.startRendering();
      if (failures.length > 0) throw failures[0];
      const [left, right] = [0, 1].map((channel) => buffer.getChannelData(channel));
      return { buffer, left: (time) => left[Math.round(time * RATE)], right: (time) => right[Math.round(time * RATE)] };
    },
  };
}

function clipOf(seconds, valueAt) {
  const samples = Float32Array.from({ length: seconds * RATE }, (_, index) => valueAt(index / RATE));
  return new AudioClip({ channels: [samples], sampleRate: RATE });
}

/** Every sample is `level`, so what comes out is the gain. */
export const steady = (level = 1, seconds = 2) => clipOf(seconds, () => level);

/** Every sample is its own time, so what comes out is the place in the clip. */
export const clock = (seconds = 1) => clipOf(seconds, (time) => time);
