import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { extractReports, reportPathOf } from '../src/api-reports.js';
import { readPackages } from '../src/workspace.js';

const packages = readPackages();
let reports;
beforeAll(() => {
  reports = extractReports(packages);
});

describe.each(packages.map((target, index) => [target.name, index]))('the public API of %s', (_, index) => {
  test('is the one in its api.md; if the change is meant, run "npm run api"', () => {
    expect(reports[index]).toBe(readFileSync(reportPathOf(packages[index]), 'utf8'));
  });

  test('has no any', () => {
    expect(
      reports[index].split('\n').filter((line) => /(?<!['"/])\bany\b(?!['":?])/.test(line) && !line.startsWith('>')),
    ).toEqual([]);
  });
});
