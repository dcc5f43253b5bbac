import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { expect, test } from 'vitest';
import { createLabs } from '../../physics/test/solver/lab.js';
import { openWithReplay } from '../../replay/test/support/random-worlds.js';
import { testWorldSnapshots, throughBytes } from '../../replay/test/support/world-suite.js';

testWorldSnapshots(createLabs(PhysicsWorld2D, 2, { space: 'screen', unitsPerMeter: 32 }));

test('a snapshot keeps the tiles that there were, however often they are edited and restored', async () => {
  const { replay, world, add } = await openWithReplay(createLabs(PhysicsWorld2D, 2));
  const map = add(0, 0, { type: 'tiles', cells: [1, 1], columns: 2, tileWidth: 1, tileHeight: 1 }, { type: 'fixed' });
  const start = replay.snapshot();
  const solids = () => [0.5, 1.5].map((x) => world.raycast([x, 5], [0, -1]) !== null);
  for (const open of [() => start, () => start, () => throughBytes(start)]) {
    map.setTile(0, 0, false);
    expect(solids()).toEqual([false, true]);
    replay.restore(open());
    // That makes its colliders anew from its cells.
    map.node.setScale(1.1, 1.1, 1.1);
    expect(solids()).toEqual([true, true]);
  }
});
