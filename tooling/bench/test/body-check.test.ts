import { describe, expect, it } from 'vitest';
import { checkBodies } from '../src/report/body-check.js';

const twoBodies = (awake, height = 1) => ({ awake, poses: [0, 0, 0, 0, 0, 0, 1, 0, height, 0, 0, 0, 0, 1] });

describe('the body check', () => {
  it('passes engines whose bodies are in the same poses', () => {
    const passed = { hasSameBodies: true, problems: [] };
    expect(checkBodies([twoBodies(2), twoBodies(2)], 2, 1)).toEqual([passed, passed]);
  });

  it('fails both engines for the smallest difference, and names the body', () => {
    const failed = { hasSameBodies: false, problems: [expect.stringContaining('body 1 ')] };
    expect(checkBodies([twoBodies(2), twoBodies(2, 1 + 2 ** -23)], 2, 1)).toEqual([failed, failed]);
  });

  it('fails an engine with a body asleep that should be awake, and the reverse', () => {
    for (const awakeShare of [0, 1]) {
      expect(checkBodies([twoBodies(1)], 2, awakeShare)[0].problems).toEqual([expect.stringContaining('1 of its')]);
    }
  });

  it('fails an engine that lacks bodies', () => {
    expect(checkBodies([twoBodies(2)], 3, 1)[0].problems).toEqual(['It does not have 3 bodies.']);
  });

  it('claims no agreement for an engine that ran alone', () => {
    expect(checkBodies([twoBodies(2)], 2, 1)).toEqual([{ hasSameBodies: false, problems: [] }]);
  });
});
