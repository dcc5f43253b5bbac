import { readdirSync, readFileSync } from 'node:fs';
import { Random, StrictMath } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { testPinnedMath } from './support/pinned-math.js';

testPinnedMath();

test.each([
  ['sin', 1000, 1e-15],
  ['cos', 1000, 1e-15],
  ['tan', 1.5, 1e-15],
  ['asin', 1, 1e-15],
  ['acos', 1, 1e-15],
  ['atan', 50, 1e-15],
  ['atan2', 50, 1e-15],
  ['exp', 700, 1e-15],
  ['log', 1e9, 1e-15],
  ['hypot', 1e200, 1e-15],
  ['pow', 30, 1e-13],
])('%s up to ±%d is within %d of Math, as a share of the result or of 1', (name, range, tolerance) => {
  const random = new Random(name);
  let worst = 0;
  for (let round = 0; round < 20_000; round++) {
    const args = [0, 1].map(() => random.range(-range, range) * (round % 3 ? 1 : random.next() ** 8));
    if (name === 'pow' && round % 2) args[1] = Math.round(args[1]);
    const [actual, expected] = [StrictMath[name](...args), Math[name](...args)];
    const scale = Math.max(Math.abs(expected), name === 'sin' || name === 'cos' ? 1 : 0);
    if (!Object.is(actual, expected)) worst = Math.max(worst, Math.abs(actual - expected) / scale);
  }
  expect(worst).toBeLessThanOrEqual(tolerance);
});

test('zeros, infinities and NaN come out as they do from Math', () => {
  const edges = [
    0,
    -0,
    1,
    -1,
    2,
    -3,
    0.5,
    -0.5,
    101,
    5e-324,
    Number.POSITIVE_INFINITY,
    Number.NEGATIVE_INFINITY,
    Number.NaN,
  ];
  const wrong = [];
  for (const name of ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'exp', 'log', 'pow', 'hypot']) {
    for (const args of edges.flatMap((one) => edges.map((another) => [one, another]))) {
      const [actual, expected] = [StrictMath[name](...args), Math[name](...args)];
      if (!Object.is(actual, expected) && !(Math.abs(actual / expected - 1) < 1e-12))
        wrong.push([name, ...args, actual]);
    }
  }
  expect(wrong).toEqual([]);
});

test('slerp turns at an even rate, the short way round', () => {
  const turned = (angle) => new SceneNode().setEuler(0, angle, 0).getRotation();
  const negated = turned(2).map((value) => -value);
  for (const to of [turned(2), negated]) {
    const actual = StrictMath.slerp([], turned(0.4), to, 0.25);
    expect(actual).toEqual(turned(0.8).map((value) => expect.closeTo(value, 14)));
  }
  expect(StrictMath.slerp([], turned(0), turned(0), 0.5)).toEqual([0, 0, 0, 1]);
});

describe('Random', () => {
  test('repeats for a seed, and differs for seeds that are alike', () => {
    const first = (seed) => new Random(seed).next();
    expect(first(1)).toBe(first(1));
    expect(new Set([0, 1, 1.5, '1', 'a', 'b', ''].map(first)).size).toBe(7);
  });

  test('gives each whole number, and each order of a shuffle, as often as the others', () => {
    const random = new Random();
    for (const draw of [() => random.integer(-2, 3), () => random.shuffle([1, 2, 3]).join()]) {
      const counts = new Map();
      for (const value of Array.from({ length: 60_000 }, draw)) counts.set(value, (counts.get(value) ?? 0) + 1);
      expect([...counts.values()].map((count) => Math.abs(count - 10_000) < 400)).toEqual(Array(6).fill(true));
    }
    expect(() => random.integer(3, 2)).toThrow(RangeError);
    expect(() => random.pick([])).toThrow(/not empty/);
  });
});

test('neither physics nor replay calls a function that engines round differently', () => {
  const inexact =
    /Math\.(a?(sin|cos|tan)h?|atan2|exp|expm1|log\w*|pow|hypot|cbrt|random)\(|\w \*\* |\.(slerp|rotationTo|setAxisAngle|fromEuler)\(/;
  for (const name of ['physics', 'replay']) {
    const folder = new URL(`../../${name}/src/`, import.meta.url);
    for (const path of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.ts'))) {
      const code = readFileSync(new URL(path, folder), 'utf8').replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '');
      expect(code.match(inexact)?.[0], path).toBeUndefined();
    }
  }
});
