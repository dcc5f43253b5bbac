// Files that a release wrote open in every later one. The fixture is never written again: a new format adds its own.
import { readFileSync } from 'node:fs';
import { Snapshot } from '@tickwork/replay';
import { expect, onTestFinished, test } from 'vitest';
import { expectNear } from './support/stage.js';
import { createStoredGame } from './support/stored-game.js';

test('a snapshot of format version 1 restores, and its character and joints go on as they did', async () => {
  const { app, replay, hero, hinge, run } = await createStoredGame();
  onTestFinished(() => app.disposeAll());
  replay.restore(Snapshot.fromBytes(readFileSync(new URL('./fixtures/version-1.snapshot', import.meta.url))));
  expect([replay.step, replay.checksum(), hero.grounded]).toEqual([60, 'a6cc169b', true]);
  run(60);
  expect(replay.checksum()).toBe('10d70eef');
  // Two seconds of walking at 2 m/s from x = 1, and of turning at 0.25 rad/s.
  expectNear([hero.node.x, hinge.position], [5, 0.5], 0.001);
});
