import { PluginHost } from '@tickwork/core';
import fc from 'fast-check';
import semver from 'semver';
import { expect, test } from 'vitest';

async function accepts(version, range) {
  const host = new PluginHost([
    { name: 'library', version, install() {} },
    { name: 'user', dependencies: [{ name: 'library', range }], install() {} },
  ]);
  const error = await host.install().catch((thrown) => thrown);
  if (error && error.code !== 'VERSION_MISMATCH') throw error;
  return !error;
}

const number = fc.constantFrom('0', '0', '1', '1', '2', '10');
const prerelease = fc.constantFrom(
  '',
  '',
  '',
  '-0',
  '-2',
  '-10',
  '-alpha',
  '-alpha.2',
  '-alpha.10',
  '-alpha.x',
  '-rc-1',
);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const dotted = (count) => fc.array(number, { minLength: count, maxLength: count }).map((parts) => parts.join('.'));
const version = joined(fc.constantFrom('', '', 'v'), dotted(3), prerelease, fc.constantFrom('', '', '+build-1.5'));
const partial = fc.oneof(
  fc.constantFrom('*', 'x', 'X.x.x'),
  joined(dotted(1), fc.constantFrom('', '.x', '.*.*')),
  joined(dotted(2), fc.constantFrom('', '.x')),
);
const bound = fc.oneof(version, partial);
const term = joined(fc.constantFrom('', '=', '<', '<=', '>', '>=', '>= ', '~', '~>', '~ ', '^', '^ '), bound);
const alternative = fc.oneof(
  term,
  joined(term, fc.constantFrom(' ', '  '), term),
  joined(bound, fc.constant(' - '), bound),
);

test("ranges mean what they mean to npm's semver", async () => {
  const outcomes = { true: 0, false: 0 };
  const alternatives = fc.array(alternative, { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(fc.oneof(dotted(3), dotted(3), version), alternatives, async (candidate, list) => {
    // Asked apart, because semver drops the prereleases of other alternatives when one of them is "*".
    const expected = list.some((range) => semver.satisfies(candidate, range));
    outcomes[expected]++;
    expect(await accepts(candidate, list.join(' || '))).toBe(expected);
  });
  await fc.assert(property, { seed: 4, numRuns: 10_000 });
  expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(2000);
});

test('prereleases of one version are ordered, and admitted, as in semver', async () => {
  const tags = ['', '-0', '-2', '-10', '-a', '-a.1', '-a.2', '-a.10', '-a.b', '-B', '-1a', '-a.1.0'];
  const versions = tags.map((tag) => `1.2.0${tag}`);
  const ranges = [
    ...['', '<', '<=', '>', '>=', '^', '~'].flatMap((operator) => versions.map((other) => operator + other)),
    ...['1.2', '>1.1', '>=1.2', '<1.2', '<=1.2', '<=1.1', '^1.1', '~1.1', '~1.2', '*'].map(
      (text) => `${text} >=1.2.0-0`,
    ),
  ];
  for (const candidate of versions) {
    for (const range of ranges) {
      expect(await accepts(candidate, range), `${candidate} in ${range}`).toBe(semver.satisfies(candidate, range));
    }
  }
});

test.each([
  ['1.2', '*'],
  ['latest', '*'],
  ['^1.0.0', '*'],
  ['1.0.0', 'one'],
  ['1.0.0', '1.0.0.0'],
  ['1.0.0', '>'],
  ['1.0.0', '^1 || nonsense'],
  ['1.0.0', '>=1, <2'],
])('the malformed pair %s, %s does not match', async (candidate, range) => {
  expect([await accepts(candidate, range), semver.satisfies(candidate, range)]).toEqual([false, false]);
});
