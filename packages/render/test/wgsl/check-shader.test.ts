import { checkShader, joinChunks, locateLine } from '@tickwork/render/internal';
import { describe, expect, test } from 'vitest';
import { accepted, invalidWgsl, outsideSubset, withDeclarations, withStatements } from './refusals.js';

function errorOf(code, before = []) {
  try {
    checkShader([...before, { name: 'user.wgsl', code }]);
  } catch (error) {
    return error;
  }
  return undefined;
}

describe('a refusal gives the chunk, line, column, cause and source line', () => {
  const prelude = [{ name: 'prelude.wgsl', code: '// Two\n// lines\n' }];
  for (const [marked, cause] of [...invalidWgsl, ...outsideSubset]) {
    const lines = marked.split('\n');
    const line = lines.findIndex((text) => text.includes('§'));
    const source = lines[line].replace('§', '').trim();
    test(source, () => {
      const error = errorOf(marked.replace('§', ''), prelude);
      expect(error).toMatchObject({ name: 'TickworkError', code: 'SHADER_INVALID' });
      expect(error.message).toContain(cause);
      expect(error.message.split(': ')[0]).toBe(`user.wgsl:${line + 1}:${lines[line].indexOf('§') + 1}`);
      expect(error.message).toContain(`\n  ${source}`);
    });
  }
});

test.each(accepted)('what only resembles a mistake is accepted (%#)', (code) => {
  expect(errorOf(code)).toBeUndefined();
});

test('an error in an earlier chunk names that chunk, whatever its line endings', () => {
  const error = errorOf(withDeclarations(''), [{ name: 'first.wgsl', code: 'const a = 1;\r\n\tconst b = c;\r\n' }]);
  expect(error.message).toMatch(/^first\.wgsl:2:12: .*\n {2}const b = c;$/);
});

test('each line of the joined text is traced to its chunk', () => {
  const chunks = [
    { name: 'a', code: '1\n2' },
    { name: 'empty', code: '' },
    { name: 'b', code: '1\n' },
  ];
  expect(joinChunks(chunks)).toBe('1\n2\n\n1\n');
  const places = [1, 2, 3, 4, 5, 6].map((line) => Object.values(locateLine(chunks, line)).join(':'));
  expect(places).toEqual(['a:1', 'a:2', 'empty:1', 'b:1', 'b:2', 'b:3']);
});

test('a shader of no chunks is refused', () => {
  expect(() => checkShader([])).toThrow(expect.objectContaining({ code: 'SHADER_INVALID' }));
});

describe('extreme input is refused without overflowing the stack', () => {
  const times = 20_000;
  const chain = (link) => Array.from({ length: times }, (_, index) => link(index + 1, index));
  const calls = ['fn f0() {}', ...chain((next, last) => `fn f${next}() { f${last}(); }`)];
  test.each([
    ['parentheses', withStatements(`_ = ${'('.repeat(times)}1${')'.repeat(times)};`)],
    ['unary operators', withStatements(`_ = ${'!'.repeat(times)}true;`)],
    ['a sum', withStatements(`_ = uv${' + uv'.repeat(times)};`)],
    ['swizzles', withStatements(`_ = uv${'.yx'.repeat(times)};`)],
    ['blocks', withStatements('{'.repeat(times))],
    ['else if', withStatements(`if true {}${' else if true {}'.repeat(times)}`)],
    ['templates', withStatements(`var a: ${'array<'.repeat(times)}f32${'>'.repeat(times)};`)],
    ['calls declared callee first', withDeclarations(calls.join('\n'))],
    ['calls declared caller first', withDeclarations(calls.toReversed().join('\n'))],
    [
      'structs',
      withDeclarations(`alias S0 = f32; ${chain((next, last) => `struct S${next} { a: S${last} }`).join('\n')}`),
    ],
    ['aliases', withDeclarations(chain((next, last) => `alias A${last} = A${next};`).join('\n'))],
  ])('%s', (_, code) => {
    expect(errorOf(code).message).toContain('nested too deeply');
  });

  test.each([
    ['comments', '/*'.repeat(times), 'never closed'],
    ['a long number', `const a = ${'9'.repeat(times)};`, 'does not fit'],
    ['a huge shift', 'const a = 1 << 4000000000;', 'cannot shift'],
    ['a huge array', 'const a = array<f32, 2000000000>();', 'over 65536 bytes'],
    ['many arguments', `const a = vec4(${'1,'.repeat(times * 10)});`, 'cannot take'],
    ['many parameters', `fn a(${chain((index) => `p${index}: f32`)}) {}`, 'at most 255'],
  ])('%s', (_, code, cause) => {
    const { message } = errorOf(withDeclarations(code));
    expect(message).toContain(cause);
    expect(message.length).toBeLessThan(1000);
  });
});
