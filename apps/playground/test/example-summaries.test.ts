import { expect, test } from 'vitest';
import { readSummary } from '../vite/example-summaries.js';

test.each(['\n', '\r\n'])("an example's first two lines are its title and description (%j)", (newline) => {
  const source = ['// Tower: a test', '// Knock it down.', '// Not this.', ''].join(newline);
  expect(readSummary('tower.ts', source)).toEqual({ title: 'Tower: a test', description: 'Knock it down.' });
});

test('an example without them is refused by name', () => {
  expect(() => readSummary('tower.ts', '// Tower\nimport {} from "x";\n')).toThrow(/^tower\.ts: .*two comment lines/);
});
