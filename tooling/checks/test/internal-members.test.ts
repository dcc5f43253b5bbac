// A member that users cannot see in the types must not have a name that their subclass could also choose.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const ROOT = new URL('../../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');

const CLASS = /^( *)(?:export )?(?:abstract )?class (\w+)([^{]*)\{\n(.*?)^\1\}/gms;
const INTERNAL =
  /@internal(?:(?!\*\/).)*\*\/\s*((?:(?:protected|override|readonly|abstract|static|get|set) )*)(\S\w*)/gs;
const PROTECTED = /^ +(?:protected|private) (?:(?:override|readonly|abstract|get|set) )*(\w+)(?:[(?:!<;]| =)/gm;

function readClasses(source) {
  return [...source.matchAll(CLASS)].map(([, , name, heading, body]) => ({
    name,
    base: /.*extends (\w+)/s.exec(heading.replace(/<.*>/s, ''))?.[1],
    isFeature: /implements .*View(Feature|Effect)/s.test(heading),
    // Only the engine makes one whose constructor is internal.
    isSealed: /@internal[^/]*\/\s*constructor/.test(body),
    internal: [...body.matchAll(INTERNAL)]
      .filter(([, modifiers, key]) => !modifiers.includes('static') && !/^(\[|#|constructor$)/.test(key))
      .map(([, , key]) => key),
    hidden: [...body.matchAll(PROTECTED)].map(([, key]) => key),
  }));
}

const classes = readdirSync(new URL('packages', ROOT)).flatMap((name) =>
  readdirSync(new URL(`packages/${name}/src`, ROOT), { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => readClasses(read(`packages/${name}/src/${path}`))),
);

function isExtendable({ name, base, isFeature }) {
  if (isFeature || ['TransformNode', 'Resource', 'OrbitSettings'].includes(name)) return true;
  return classes.some((each) => each.name === base && each.name !== name && isExtendable(each));
}
const extendable = classes.filter((each) => !each.isSealed && isExtendable(each));
const list = (kind) => extendable.flatMap((each) => each[kind].map((key) => [each.name, key]));

test('finds the classes, and a member that could collide', () => {
  const names = ['Mesh', 'PhysicalMaterial', 'PostEffect', 'Bloom', 'AnimatedSprite', 'OrbitControls'];
  expect(extendable.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
  const source =
    'class A {\n  /** @internal A. */\n  get slot() {}\n  /** @internal */\n  [$page] = 1;\n  protected hook() {}\n}';
  expect(readClasses(source)).toMatchObject([{ internal: ['slot'], hidden: ['hook'] }]);
});

test('internal members of nodes, resources, effects and controls have symbol keys', () => {
  expect(list('internal')).toEqual([]);
});

test('their protected members are in the docs', () => {
  const page = read('docs/schemas.md');
  expect(list('hidden').filter(([, key]) => !page.includes(`\`${key}(`))).toEqual([]);
});
