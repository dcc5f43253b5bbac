import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { ParticleEmitter } from '@tickwork/particles';
import { expect, test } from 'vitest';

test('an emitter keeps the memory of bursts that recur, and gives back that of one that is long over', () => {
  using emitter = new ParticleEmitter({ rate: 10, lifetime: 1, maxParticles: 20_000 });
  const memoryAfter = (seconds) => {
    for (let frame = 0; frame < seconds * 4; frame++) emitter.advance(0.25);
    flushPendingDisposals();
    return liveMemory('buffer');
  };
  const calm = memoryAfter(2);
  emitter.burst(10_000);
  expect(memoryAfter(5)).toBeGreaterThan(calm + 600_000);
  expect([memoryAfter(8), emitter.particleCount]).toEqual([calm, 10]);
});
