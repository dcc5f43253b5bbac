import { Snapshot } from '@tickwork/replay';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, onTestFinished, test } from 'vitest';
import { createYard, FEEDS, PINNED_CHECKSUM, runTo } from './yard.js';

const LONG = { timeout: 240_000 };

async function openYard(options) {
  const yard = await createYard(options);
  onTestFinished(() => yard.app.disposeAll());
  return yard;
}

/** The tests that Node and Chromium both run. */
const isInBrowser = typeof document !== 'undefined';

export function testPinnedChecksum() {
  // The restores below are fed at other rates.
  test.each(byLength(['59.94 Hz'], Object.keys(FEEDS)))(
    'step 600 has the pinned checksum when fed at %s',
    LONG,
    async (feed) => {
      const yard = await openYard();
      expect(yard.world.bodyCount).toBeGreaterThanOrEqual(500);
      expect(runTo(yard, 600, FEEDS[feed]())).toBe(PINNED_CHECKSUM);
      for (const count of ['hits', 'visits', 'partings', 'spawned', 'fired', 'removed']) {
        expect(yard.game[count], count).toBeGreaterThan(20);
      }
    },
  );

  test.runIf(IS_LONG || !isInBrowser)(
    'step 600 has the pinned checksum after a restore in mid-run, in place and from bytes',
    LONG,
    async () => {
      const yard = await openYard();
      // Step 300 removes a node, which the flush frees before this snapshot is taken.
      runTo(yard, 300);
      yard.app.step(0);
      const snapshot = yard.replay.snapshot();
      runTo(yard, 423, FEEDS['144 Hz']());
      yard.replay.restore(snapshot);
      expect(yard.replay.checksum()).toBe(snapshot.checksum);
      expect(runTo(yard, 600, FEEDS['30 Hz']())).toBe(PINNED_CHECKSUM);

      const fresh = await openYard({ seed: 'another' });
      fresh.replay.restore(Snapshot.fromBytes(snapshot.toBytes()));
      expect(fresh.replay.checksum()).toBe(snapshot.checksum);
      expect(runTo(fresh, 600, FEEDS['seeded jitter']())).toBe(PINNED_CHECKSUM);
    },
  );
}
