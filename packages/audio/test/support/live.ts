// For tests that need a running audio context, which an offline one cannot stand in for.
import { expect } from 'vitest';
import { userEvent } from 'vitest/browser';
import { startMixer } from './studio.js';

export const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const until = (read, value) => expect.poll(read, { timeout: 20_000 }).toBe(value);

export async function startUnlocked(plugins = []) {
  const { app, audio } = await startMixer({}, plugins);
  await userEvent.keyboard('a');
  await until(() => audio.state, 'running');
  return { app, audio };
}

/** A function that gives the loudest sample now going through the master bus. */
export function meter(audio) {
  const analyser = new AnalyserNode(audio.context, { fftSize: 512 });
  audio.master.filters = [analyser];
  const samples = new Float32Array(512);
  return () => {
    analyser.getFloatTimeDomainData(samples);
    return Math.max(...samples);
  };
}
