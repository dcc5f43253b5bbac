// Seeded small changes to valid shaders.
import { accepted } from '../../../render/test/wgsl/refusals.js';
import { shaderForCases } from './case-table.js';
import * as expressionTables from './expression-cases.js';
import { buffers, depthTextures, textures } from './resource-cases.js';
import * as statementTables from './statement-cases.js';

const TOKEN = /\d[\w.]*|[\p{L}_]\w*|->|&&|\|\||\+\+|--|(?:<<|>>|[-+*/%&|^<>=!])=?|\S/gu;

const tables = [
  ...Object.values(expressionTables),
  ...Object.values(statementTables),
  buffers,
  textures,
  depthTextures,
];

/** Each shader, and the part of it where most changes should fall. */
const originals = [
  ...tables.flatMap(({ cases, declarations }) =>
    cases.map((each) => {
      const code = shaderForCases([each], declarations);
      return { code, focus: code.split(', 0')[0].match(/fn case0\(\) -> vec4u \{([\s\S]*?)(?:return bitcast|$)/)![1] };
    }),
  ),
  ...accepted.flatMap((code) => Array(5).fill({ code, focus: code })),
];

const kindOf = (token) =>
  /^\d/.test(token) ? 'number' : /^[\p{L}_]/u.test(token) ? 'word' : /^[-+*/%&|^<>=!]/.test(token);
const vocabulary = originals.flatMap(({ focus }) => focus.match(TOKEN) ?? []);

export function* mutants(seed, count) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (items) => items[below(items.length)];
  const pickLike = (token, pool) => {
    for (;;) {
      const other = pick(pool);
      if (kindOf(other) === kindOf(token)) return other;
    }
  };
  for (let made = 0; made < count; made++) {
    const { code, focus } = pick(originals);
    const part = below(4) === 0 ? code : focus;
    const tokens = [...part.matchAll(TOKEN)];
    const { 0: token, index } = pick(tokens);
    const [before, after] = [part.slice(0, index), part.slice(index + token.length)];
    const changed = pick([
      () => before,
      () => before + after,
      () => `${before}${pick(vocabulary)} ${token}${after}`,
      () => before + part.slice(pick(tokens).index),
      () => before + pickLike(token, vocabulary) + after,
      () => before + pickLike(token, vocabulary) + after,
      () => before + pickLike(token, part.match(TOKEN)) + after,
      () => before + pickLike(token, part.match(TOKEN)) + after,
    ])();
    yield code.replace(part, () => changed);
  }
}
