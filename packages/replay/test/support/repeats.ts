import { Snapshot } from '@tickwork/replay';
import { expect } from 'vitest';
import { startGame } from './game.js';

/** A game whose `build` registers its state, and returns its `step` and what a player would `look` at. */
export async function startBuilt(build, options = {}) {
  const game = await startGame(options);
  const { step, look } = build(game);
  game.app.scene.systems.add({ entersAtOnce: true, fixedUpdate: (time) => step(time.simulationStep) });
  return { ...game, look: () => structuredClone([look(), game.replay.checksum()]) };
}

/** Rolled back, or loaded into a new game or a played one, it goes on as if it had never been broken. */
export async function expectRepeats(build, options = {}) {
  const played = await startBuilt(build, options);
  const [seen, snapshots] = [[played.look()], []];
  for (let step = 1; step <= 16; step++) {
    played.run(1);
    seen.push(played.look());
    if (step % 4 === 3) snapshots.push(played.replay.snapshot());
  }
  expect(seen.at(-1)[0]).not.toEqual(seen[0][0]);
  for (const snapshot of snapshots) {
    expect(snapshot.checksum).toBe(seen[snapshot.step][1]);
    const save = Snapshot.fromBytes(snapshot.toBytes());
    const fresh = await startBuilt(build, options);
    for (const [game, from] of [
      [played, snapshot],
      [fresh, save],
      [fresh, save],
    ]) {
      game.replay.restore(from);
      for (; game.replay.step < 16; game.run(1)) expect(game.look()).toEqual(seen[game.replay.step]);
    }
  }
}
