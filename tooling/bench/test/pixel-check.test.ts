import { describe, expect, it } from 'vitest';
import { checkPictures } from '../src/report/pixel-check.js';

const PIXELS = 10_000;
const DOTS = 1000;
const RED = [200, 40, 40];
const BLUE = [40, 40, 200];

/** Two frames of dots, a hundredth of which move unless told otherwise. */
function draw({ dots = DOTS, offset = 0, step = 1, colors = [RED, BLUE], gain = 1 } = {}) {
  return [0, 1].map((frame) => {
    const picture = new Uint8Array(PIXELS * 4);
    for (let dot = 0; dot < dots; dot++) {
      const pixel = dot * 5 + offset + (dot < DOTS / 100 ? frame * step : 0);
      picture.set([...colors[dot % 2].map((channel) => channel * gain), 255], pixel * 4);
    }
    return picture;
  });
}

/** The problems of an engine that goes first, beside two that are right. */
function problemsOf(pictures) {
  const [odd, ...right] = checkPictures([pictures, draw(), draw()]);
  expect(right.flatMap(({ problems }) => problems)).toEqual([]);
  return odd.problems.join(' ');
}

describe('the pixel check', () => {
  it('passes the same scene under a slightly different shading model', () => {
    expect(problemsOf(draw({ gain: 0.9, colors: [[200, 55, 45], BLUE] }))).toBe('');
  });

  it('fails a blank picture and a filled one, even where all engines agree', () => {
    const filled = [0, 1].map((frame) => new Uint8Array(PIXELS * 4).fill(100 + frame));
    for (const { problems } of checkPictures([draw({ dots: 0 }), draw({ dots: 0 })]))
      expect(problems[0]).toContain('0.0%');
    for (const { problems } of checkPictures([filled, filled])) expect(problems[0]).toContain('100.0%');
  });

  it('fails an engine that leaves out a twentieth of the scene', () => {
    expect(problemsOf(draw({ dots: DOTS * 0.95 }))).toContain('coverage');
  });

  it('fails an engine that covers as much, but elsewhere', () => {
    expect(problemsOf(draw({ offset: 2 }))).toContain('coverage');
  });

  it('fails an engine whose first frame is incomplete', () => {
    expect(problemsOf([draw({ dots: DOTS / 2 })[0], draw()[1]])).toContain('coverage');
  });

  it('fails an engine that leaves still, or misplaces, the hundredth that moves', () => {
    expect(problemsOf(draw({ step: 0 }))).toContain('Nothing moved');
    expect(problemsOf(draw({ step: 2 }))).toMatch(/^Its motion/);
  });

  it('fails an engine that swaps materials or loses a light', () => {
    expect(problemsOf(draw({ colors: [BLUE, RED] }))).toMatch(/^Its hue/);
    expect(problemsOf(draw({ gain: 0.5 }))).toMatch(/^Its brightness/);
  });

  it('fails both of two engines that disagree', () => {
    expect(checkPictures([draw(), draw({ offset: 2 })]).map(({ problems }) => problems.length > 0)).toEqual([
      true,
      true,
    ]);
  });

  it('claims no agreement for an engine that runs alone', () => {
    expect(checkPictures([draw()])).toEqual([{ agreement: null, problems: [] }]);
  });
});
