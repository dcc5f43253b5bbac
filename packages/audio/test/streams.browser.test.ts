import { expect, onTestFinished, test, vi } from 'vitest';
import { userEvent } from 'vitest/browser';
import { meter, startUnlocked, until } from './support/live.js';

const RATE = 8000;

/** The URL of a WAV file of 8-bit samples that are all half of full scale. */
function steadyFile(seconds, channels = 1) {
  const samples = new Uint8Array(seconds * RATE * channels).fill(192);
  const size = (bytes) => Uint32Array.of(bytes);
  const format = [Uint16Array.of(1, channels), Uint32Array.of(RATE, RATE * channels), Uint16Array.of(channels, 8)];
  const parts = ['RIFF', size(36 + samples.length), 'WAVEfmt ', size(16), ...format, 'data', size(samples.length)];
  const url = URL.createObjectURL(new Blob([...parts, samples], { type: 'audio/wav' }));
  onTestFinished(() => URL.revokeObjectURL(url));
  return url;
}

function watchPlay() {
  const play = vi.spyOn(HTMLMediaElement.prototype, 'play');
  onTestFinished(() => play.mockRestore());
  return play;
}

test('a stream starts at its time, can jump, and says when it has played to its end', async () => {
  const { audio } = await startUnlocked();
  const sound = audio.stream(steadyFile(200), { time: 100 });
  await until(() => sound.time > 100, true);
  sound.time = 199.9;
  await until(() => sound.state, 'stopped');
  expect([await sound.finished, sound.time, audio.voiceCount]).toEqual([true, 200, 0]);
});

test("a stream's speed changes its pitch too, and it may come from another origin", async () => {
  const { audio } = await startUnlocked();
  const play = watchPlay();
  const sound = audio.stream(steadyFile(1), { speed: 2, loop: true });
  const [element] = play.mock.contexts;
  expect(element).toMatchObject({ playbackRate: 2, preservesPitch: false, loop: true, crossOrigin: 'anonymous' });
  sound.speed = 0.5;
  expect(element.playbackRate).toBe(0.5);
});

test('a stream that stops ends its download', async () => {
  const { audio } = await startUnlocked();
  const play = watchPlay();
  const sound = audio.stream(steadyFile(200));
  await until(() => sound.time > 0, true);
  sound.stop();
  const [element] = play.mock.contexts;
  await until(() => element.networkState, HTMLMediaElement.NETWORK_EMPTY);
  expect(sound.time).toBeGreaterThan(0);
});

test('a stream that the browser refused to start is heard after the next gesture', async () => {
  const { audio } = await startUnlocked();
  const level = meter(audio);
  watchPlay().mockRejectedValueOnce(new DOMException('No gesture yet', 'NotAllowedError'));
  audio.stream(steadyFile(200), { volume: 0.5 });
  await userEvent.keyboard('a');
  await until(() => Math.abs(level() - 0.25) < 0.01, true);
});

test.each([1, 2])('a stream of %i equal channels keeps its power when it is panned', async (channels) => {
  const { audio } = await startUnlocked();
  const level = meter(audio);
  // The meter takes the average of the two sides.
  const hears = (left, right) => until(() => Math.abs(level() - (left + right) / 2) < 0.01, true);
  const sound = audio.stream(steadyFile(100, channels), { pan: 1 });
  await hears(0, 0.5 * Math.SQRT2);
  sound.pan = 0;
  await hears(0.5, 0.5);
  sound.pan = -1;
  await hears(0.5 * Math.SQRT2, 0);
});

test('a stream stands still while the output is interrupted', async () => {
  const { audio } = await startUnlocked();
  const play = watchPlay();
  const sound = audio.stream(steadyFile(200));
  await until(() => sound.time > 0, true);
  await audio.context.suspend();
  await until(() => sound.state, 'waiting');
  expect(play.mock.contexts[0].paused).toBe(true);
});

test('disposal during a stream connects nothing to the closed context, which the browser would warn of', async () => {
  const { app, audio } = await startUnlocked();
  const play = watchPlay();
  audio.stream(steadyFile(200));
  const connect = vi.spyOn(AudioNode.prototype, 'connect');
  onTestFinished(() => connect.mockRestore());
  app.dispose();
  expect([connect.mock.calls.length, play.mock.contexts[0].paused]).toEqual([0, true]);
});
