// Builds the site of a tiny repository that has one of each fault.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findBrokenLinks } from '../src/site/broken-links.js';
import { writeReference } from '../src/site/reference.js';

const FILES = {
  'tsconfig.json': JSON.stringify({
    compilerOptions: { lib: ['ES5'], types: [], paths: { '@tickwork/*': ['./packages/*/src/index.ts'] } },
  }),
  'README.md': '# Home\n\n[A guide](docs/gears.md#teeth)',
  'docs/gears.md':
    '# All about gears\n\n## Teeth\n\nMake a `Gear`. [Gone](gone.md) [Lost](#lost)\n\n<!-- example: absent -->',
  'packages/low/package.json': '{ "name": "@tickwork/low", "description": "Parts" }',
  'packages/low/src/index.ts': `
    /** A wheel with teeth. */
    export class Gear {
      bareMember = 1;
      bareMethod(): void {}
      /** @internal */
      secretMember = 1;
    }
    export function bareFunction(): void {}
    export type BareType = string;`,
  'packages/high/package.json': '{ "name": "@tickwork/high", "description": "Machines" }',
  'packages/high/src/index.ts': `
    import type { Gear } from '@tickwork/low';
    interface Hidden {}
    /** Unlike {@link Vanished}, it turns a {@link Gear.bareMember}. */
    export function turn(gear: Gear, options: Hidden): void {}`,
};

const root = realpathSync(mkdtempSync(join(tmpdir(), 'tickwork-reference-')));
const site = join(root, 'site');
const read = (page: string) => readFileSync(join(site, page), 'utf8');
let problems: string[];

beforeAll(async () => {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  problems = await writeReference(site, { root, tsconfig: join(root, 'tsconfig.json') });
  problems.push(...findBrokenLinks(site));
}, 300_000);
afterAll(() => rmSync(root, { recursive: true }));

test.each([
  ['a function with no doc comment', /bareFunction has no doc comment/],
  ['a type with no doc comment', /BareType has no doc comment/],
  ['a member with no doc comment', /bareMember has no doc comment/],
  ['a method with no doc comment', /bareMethod has no doc comment/],
  ['a type that is used but not exported', /Hidden.*not included in the documentation/],
  ['a {@link} to nothing', /Failed to resolve link to "Vanished"/],
  ['a link to a missing page', /link to gone\.md leads nowhere/],
  ['a link to a missing heading', /link to #lost leads nowhere/],
  ['a live example that does not exist', /no example named "absent"/],
])('the build fails on %s', (_, problem) => {
  expect(problems).toContainEqual(expect.stringMatching(problem));
});

test('what is marked @internal is left out, and needs no comment', () => {
  expect(read('classes/low.Gear.html')).toContain('bareMember');
  expect(read('classes/low.Gear.html') + problems).not.toContain('secretMember');
});

test('a type links to its page in another package', () => {
  expect(read('functions/high.turn.html')).toContain('href="../classes/low.Gear.html"');
});

test('a guide that no list names gets a page, linked from the README and to the exports that it mentions', () => {
  expect(read('index.html')).toContain('href="guides/gears.html#teeth"');
  expect(read('guides/gears.html')).toContain('href="../classes/low.Gear.html"');
});
