import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { checkCodeBlocks } from '../src/code-blocks/check.js';
import { findCodeBlocks } from '../src/code-blocks/markdown.js';
import { findManualPages, REPOSITORY } from '../src/repository.js';

const block = (code: string, language = 'ts') => `\`\`\`${language}\n${code}\n\`\`\`\n`;

/** Each rule has a page that breaks it, and the one problem that the page must give. */
const FAULTS: Record<string, [text: string, problem: RegExp]> = {
  'a wrong member, at its line and column': [`# Title\n\n${block('app.start();\napp.strat();')}`, /:5:5: .*'strat'/],
  'a wrong argument': [block("camera.setPosition('left', 0, 0);"), /:2:20: .*'string'.*'number'/],
  'a wrong option': [block('createBox({ size: 1 });'), /'size' does not exist/],
  'a name that nothing declares': [block('new BoxGeometry();'), /Cannot find name 'BoxGeometry'/],
  'an import from the wrong package': [block("import { DRef } from '@tickwork/core';"), /no exported member 'DRef'/],
  'a wrong import from the all-in-one package': [block("import { Ap } from 'tickwork/app';"), /member.* 'Ap'/],
  'imports that are incomplete': [block("import { Mesh } from '@tickwork/scene';\ncreateBox();"), /name 'createBox'/],
  "a misuse of an earlier block's variable": [block('const ball = createSphere();') + block('ball.roll();'), /'roll'/],
  "a misuse of a prelude's variable": [
    `<!-- prelude declare const door: Mesh; -->\n${block('door.shut();')}`,
    /'shut'/,
  ],
  'a wrong type in a prelude': ['\n<!-- prelude\ndeclare const door: Door;\n-->\n', /:3:21: .*'Door'/],
  "another page's variable": [block('console.log(ball);'), /Cannot find name 'ball'/],
  'bad syntax': [block('app.start(;'), /:2:11: /],
  'a wrong attribute in JSX': [block('<canvas widht={1} />;', 'tsx'), /widht/],
  'a block in a list, with Windows line ends': ['- Then:\r\n  ```ts\r\n  app.go();\r\n  ```\r\n', /:3:7: .*'go'/],
};

const manual = findManualPages();
const faulty = Object.values(FAULTS).map(([text], index) => ({
  slug: '',
  path: join(REPOSITORY, `fault-${index}.md`),
  text,
}));
let problems: string[];

// Compiling the engine is most of the cost, so the faulty pages share the manual's program.
beforeAll(() => {
  ({ problems } = checkCodeBlocks([...manual, ...faulty]));
}, 300_000);

test('every code block in the READMEs and the guides type-checks', () => {
  expect(problems.filter((problem) => !problem.startsWith('fault-'))).toEqual([]);
});

test('no TypeScript fence in them goes unchecked', () => {
  const found = manual.flatMap(({ text }) => findCodeBlocks(text)).filter(({ isPrelude }) => !isPrelude);
  const fences = manual.flatMap(({ text }) => text.match(/```(tsx?|typescript)\b/g) ?? []);
  expect(fences.length).toBeGreaterThan(0);
  expect(found).toHaveLength(fences.length);
});

test.each(Object.keys(FAULTS).map((name, index) => [name, index] as const))('the check reports %s', (name, index) => {
  const reported = problems.filter((problem) => problem.startsWith(`fault-${index}.md:`));
  expect(reported).toEqual([expect.stringMatching(FAULTS[name][1])]);
});
