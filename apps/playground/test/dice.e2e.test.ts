import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const SCRIPT = fileURLToPath(new URL('../node/dice.js', import.meta.url));

async function simulate(seed) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [SCRIPT, seed]);
  expect(stderr).toBe('');
  const [recorded, replayed] = stdout.match(/step \d+, checksum [0-9a-f]{8}/g);
  return { recorded, replayed, bars: stdout.match(/#+/g) };
}

test('bare Node throws dice with the built packages, and replays to a checksum that depends on the seed', async () => {
  const runs = await Promise.all([simulate('one'), simulate('two')]);
  for (const { recorded, replayed, bars } of runs) {
    expect(replayed).toBe(recorded);
    expect(bars.join('')).toHaveLength(72);
    expect(bars.length).toBeGreaterThan(7);
  }
  expect(runs[0].recorded).not.toBe(runs[1].recorded);
});
