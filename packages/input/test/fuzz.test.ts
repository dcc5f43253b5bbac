import { fuzz, mutatedJson } from '@tickwork/testing/fuzz';
import { expect, test } from 'vitest';
import { STEP, startGame } from './support.js';

test('saved bindings with mutated values are taken whole, or refused and change nothing', async () => {
  const { app, input } = await startGame();
  const saved = input.bindings;
  const load = (text) => {
    input.rebind(saved);
    try {
      input.rebind(JSON.parse(text));
    } catch (error) {
      expect(input.bindings).toEqual(saved);
      throw error;
    }
    app.step(STEP);
  };
  const inputs = mutatedJson(saved, { values: ['Key', 'KeyX', 'Pointer', 'WheelY', { toString: 0 }, [1, 2]] });
  await fuzz(inputs.map(JSON.stringify), { load, place: /^input\.rebind: / });
});
