import { PhysicsWorld } from '@tickwork/physics';
import { Recording } from '@tickwork/replay';
import { describe, expect, test } from 'vitest';
import { createLabs } from '../../physics/test/solver/lab.js';
import { withCode } from './support/game.js';
import { buildFair, expectToCarryOver, testWorldSnapshots, throughBytes } from './support/world-suite.js';

const openFair = (solver) => buildFair(createLabs(PhysicsWorld, 3, { solver }));

testWorldSnapshots(createLabs(PhysicsWorld, 3));

describe.each([
  ['deterministic', 'simd'],
  ['simd', 'deterministic'],
])('what the %s build stored, under the %s one:', (from, to) => {
  test('a save opens and goes on', async () => {
    const [first, second] = [await openFair(from), await openFair(to)];
    await expectToCarryOver(first, second, () => second.replay.restore(throughBytes(first.replay.snapshot())));
  });

  test('a recording is refused by name', async () => {
    const [first, second] = [await openFair(from), await openFair(to)];
    first.replay.record();
    first.run(0.125);
    const recording = Recording.fromBytes(first.replay.stopRecording().toBytes());
    const before = second.replay.checksum();
    expect(() => second.replay.play(recording)).toThrow(withCode('VERSION_MISMATCH'));
    expect(() => second.replay.play(recording)).toThrow(`rapier3d-${from}`);
    expect(second.replay.checksum()).toBe(before);
  });
});

test('a world that cannot be rebuilt is refused, with the reason', async () => {
  const { state } = (await openFair('deterministic')).world;
  const saved = state.save();
  expect(() => state.migrate(saved, 'rapier2d-deterministic 0.20.0')).toThrow(/rapier2d.*3 dimensions/);
  expect(() => state.migrate({ ...saved, layout: undefined }, 'rapier3d-simd 0.21.0')).toThrow(/save it again/);
  expect(() => state.load({ ...saved, layout: 3 })).toThrow(/later Tickwork/);
  const damages = [
    { motions: saved.motions.slice(1) },
    { motions: saved.motions.map(() => Number.NaN) },
    { joints: [{}] },
  ];
  for (const damage of damages) {
    expect(() => state.migrate({ ...saved, ...damage }, 'rapier3d-simd 0.21.0')).toThrow(withCode('INVALID_SNAPSHOT'));
  }
});
