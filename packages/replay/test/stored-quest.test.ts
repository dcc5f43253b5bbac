// Like stored-files.test.ts, for a game whose state has instances and hierarchy, in each format.
import { readFileSync } from 'node:fs';
import { Recording, Snapshot } from '@tickwork/replay';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createStoredQuest } from './support/stored-quest.js';

/** Format 1 holds no fields of instances, so its purse counts only the steps that ran here. */
describe.each([
  [1, 45, 0],
  [2, 80, 80],
])('format %d', (format, goldAfterPlaying, goldAfterLoading) => {
  const read = (kind) => readFileSync(new URL(`./fixtures/quest-${format}.${kind}`, import.meta.url));

  async function expectEndOfRun(gold, load) {
    const { app, replay, game, hat } = await createStoredQuest();
    onTestFinished(() => app.disposeAll());
    load(replay);
    expect([replay.step, replay.divergence, game.purse.gold, hat.inScene]).toEqual([80, null, gold, true]);
    expect(game.shots.map(({ x }) => x)).toEqual([-0.8974305987358093, 1.1098946332931519, -0.04400823265314102]);
    expect(game.shots.map(({ parent, children }) => [parent.name, children.length])).toEqual(
      Array(3).fill(['shelf', 1]),
    );
  }

  test('a recording plays to its end, also after it is written again', () =>
    expectEndOfRun(goldAfterPlaying, (replay) => {
      replay.play(Recording.fromBytes(Recording.fromBytes(read('recording')).toBytes()));
      replay.seek(80);
    }));

  test('a snapshot restores', () =>
    expectEndOfRun(goldAfterLoading, (replay) => replay.restore(Snapshot.fromBytes(read('snapshot')))));
});
