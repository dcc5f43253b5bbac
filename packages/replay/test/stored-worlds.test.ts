// A world in its second layout opens under every later build. The fixture is never written again.
import { readFileSync } from 'node:fs';
import { PhysicsWorld } from '@tickwork/physics';
import { Snapshot } from '@tickwork/replay';
import { expect, test } from 'vitest';
import { createLabs } from '../../physics/test/solver/lab.js';
import { buildFair } from './support/world-suite.js';

test.each(['deterministic', 'simd'])('a fair that was saved after 3 s goes on under the %s build', async (solver) => {
  const { replay, bodies, run, where, spinOf } = await buildFair(createLabs(PhysicsWorld, 3, { solver }));
  replay.restore(Snapshot.fromBytes(readFileSync(new URL('./fixtures/world-layout-2.snapshot', import.meta.url))));
  run(1);
  const { thrown, load, walker, sail, sleeper } = bodies;
  const figures = [where(thrown)[1], where(load)[0], where(walker)[0], spinOf(sail)];
  expect(figures).toEqual([1 + 40 * 4 - 9.81 * 8, 24, 48, 2.5].map((value) => expect.closeTo(value, 0)));
  expect(sleeper.sleeping).toBe(true);
});
