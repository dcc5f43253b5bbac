// Files that a release wrote open in every later one. The fixtures are never written again: a new format adds its own.
import { readFileSync } from 'node:fs';
import { Recording, Snapshot } from '@tickwork/replay';
import { expect, onTestFinished, test } from 'vitest';
import { createStoredGame } from './support/stored-game.js';

const read = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url));

async function open() {
  const stored = await createStoredGame();
  onTestFinished(() => stored.app.disposeAll());
  return stored;
}

function expectEndOfRun({ replay, game }) {
  expect([replay.step, replay.checksum()]).toEqual([180, '44ca6bea']);
  expect([...game.names.keys()]).toEqual([25, 50, 75, 100, 125, 150, 175].map((step) => `crate ${step}`));
  expect(game.crates.every((crate) => crate.inScene)).toBe(true);
  expect([game.total, game.best, game.bits[1]]).toEqual([6n * 2n ** 60n, Number.NaN, 6]);
}

test('a recording of format version 1 plays to its end', async () => {
  const stored = await open();
  const recording = Recording.fromBytes(read('version-1.recording'));
  stored.replay.play(recording);
  stored.replay.seek(recording.lastStep);
  expect(stored.replay.divergence).toBe(null);
  expectEndOfRun(stored);
});

test('a snapshot of format version 1 restores', async () => {
  const stored = await open();
  stored.replay.restore(Snapshot.fromBytes(read('version-1.snapshot')));
  expectEndOfRun(stored);
});

test('its bodies have no cap on their speed', async () => {
  const { app, replay, puck } = await open();
  replay.restore(Snapshot.fromBytes(read('version-1.snapshot')));
  app.physics.gravity = [0, 6000, 0];
  for (let step = 0; step < 30; step++) app.step(1 / 60);
  expect(puck.getVelocity()[1]).toBeGreaterThan(2800);
});
