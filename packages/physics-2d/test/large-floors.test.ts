import { describe, expect, test } from 'vitest';
import { createStage, SPACES } from './support/stage.js';

describe.each(SPACES)('in %s', (_, options) => {
  test.each(['box', 'chain', 'hull'])('characters stay on a %s of 5 km', async (type) => {
    const { world, box, place, toWorld, unit, where, run } = await createStage(options);
    const line = [...toWorld(-2500, 0), ...toWorld(2500, 0)];
    const floors = {
      box: { width: 5000 * unit, height: unit, position: toWorld(0, -0.5) },
      chain: { points: line },
      hull: { points: [...line, ...toWorld(0, -1)] },
    };
    box(0, 0, { type: 'fixed', collider: { type, ...floors[type] } });
    const size = { width: 0.8 * unit, height: 1.8 * unit, offset: 0.9 * unit, group: 2, mask: 1 };
    const heroes = ['box', 'capsule'].map((shape) => world.addCharacter(place(0, 0.02), { shape, ...size }));
    run(20);
    let error = 0;
    run(200, (step) => {
      for (const hero of heroes) {
        hero.walk(3 * unit * Math.cos(step / 30));
        error = Math.max(error, Math.abs(where(hero)[1]), hero.grounded ? 0 : 1);
      }
    });
    expect(error).toBeLessThan(0.001);
  });
});
