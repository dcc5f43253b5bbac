// Fits a user's WGSL into the engine's module. Whether it is valid is for the renderer's checker to say.
import { refuseArgument, requireOneOf, requireOptions, TickworkError } from '@tickwork/core';
import { isEngineAttribute } from '../../geometry/vertex-attribute.js';
import type { ShaderSource, VertexValues } from '../material-definition.js';

/** A word or a symbol outside comments. */
interface Token {
  readonly text: string;
  /** The offset just after it. */
  readonly end: number;
  /** How many braces are open around it. */
  readonly depth: number;
}

export const VERTEX_SIGNATURE = '(model: Model, material: Material) -> Vertex';

const VALUE_TYPES = ['f32', 'vec2f', 'vec3f', 'vec4f'];
const DECLARING_WORD = /^(fn|struct|const|alias|var)$/;
const KEYWORD =
  /^(alias|break|case|const|const_assert|continue|continuing|default|diagnostic|discard|else|enable|false|fn|for|if|let|loop|requires|return|struct|switch|true|var|while)$/;

/** Throws `INVALID_ARGUMENT` unless WGSL can spell `name`. */
export function requireIdentifier(call: string, kind: string, name: string): void {
  if (/^[A-Za-z]\w*$/.test(name) && !KEYWORD.test(name)) return;
  throw new TickworkError(
    'INVALID_ARGUMENT',
    `${call}: the ${kind} "${name}" cannot be named in WGSL. ` +
      'Use a letter and then letters, digits or underscores, and no keyword.',
  );
}

/** What the user's code takes from vertices, and hands to fragments. */
export interface VertexFlow {
  readonly attributes: VertexValues;
  readonly varyings: VertexValues;
}

/** Checked and frozen copies of the two options. */
export function readVertexFlow(call: string, { attributes = {}, varyings = {} }: Partial<VertexFlow>): VertexFlow {
  for (const [kind, values] of Object.entries({ attribute: attributes, varying: varyings })) {
    for (const [name, type] of Object.entries(requireOptions(`${call} ${kind}s`, values))) {
      requireIdentifier(call, kind, name);
      const types = kind === 'varying' && Object.hasOwn(attributes, name) ? [attributes[name]] : VALUE_TYPES;
      requireOneOf(call, `the ${kind} "${name}"`, type, types);
      if (kind === 'attribute' && isEngineAttribute(name))
        refuseArgument(call, 'an attribute', name, `only your own; this one is model.vertex.${name}`);
    }
  }
  return { attributes: Object.freeze({ ...attributes }), varyings: Object.freeze({ ...varyings }) };
}

/** Fragment code that read an attribute would compile, and get zero. */
export function refuseAttributesIn(call: string, { name, code }: ShaderSource, { attributes }: VertexFlow): void {
  const tokens = tokenize(code);
  const read = tokens.find(
    ({ text }, index) =>
      tokens[index - 2]?.text === 'attributes' && tokens[index - 1].text === '.' && Object.hasOwn(attributes, text),
  );
  if (!read) return;
  throw new TickworkError(
    'SHADER_INVALID',
    `${name}:${code.slice(0, read.end).split('\n').length}: ${call}: only the vertex code can read an attribute. ` +
      `List "${read.text}" in "varyings" too, and read varyings.${read.text}.`,
  );
}

/**
 * The user's code for the function `role`. Throws `SHADER_INVALID` unless it declares that with the given types.
 * @param signature Such as `(model: Model, material: Material) -> Vertex`. The user may name the parameters otherwise.
 */
export function readSource(call: string, role: string, given: string | ShaderSource, signature: string): ShaderSource {
  const code = typeof given === 'string' ? given : given?.code;
  if (typeof code !== 'string') refuseArgument(call, role, given, 'WGSL as a string or { name, code }');
  // The role keeps a file that is named like one of the engine's from replacing it.
  const name = typeof given === 'string' ? role : `${role} in ${given.name}`;
  const tokens = tokenize(code);
  const start = findFunction(tokens, role);
  const following = tokens.slice(start + 1).map(({ text }) => text);
  if (start >= 0 && typesOf(following.join('').split('{')[0]) === typesOf(signature)) return { name, code };
  const line = code.slice(0, tokens[start]?.end ?? 0).split('\n').length;
  throw new TickworkError(
    'SHADER_INVALID',
    `${name}:${line}: ${call} needs this code to declare "fn ${role}${signature}".`,
  );
}

/** A signature without spaces and the names of its parameters, in one spelling. */
function typesOf(signature: string): string {
  return signature.replace(/\s|[^(,]+:|,(?=\))/g, '').replaceAll('vec4<f32>', 'vec4f');
}

/** The code with another name for one of its functions, whose callers stay as they are; null if it lacks that. */
export function renameFunction(code: string, name: string, suffix: string): string | null {
  const tokens = code.includes(name) ? tokenize(code) : [];
  const end = tokens[findFunction(tokens, name)]?.end;
  return end === undefined ? null : code.slice(0, end) + suffix + code.slice(end);
}

function findFunction(tokens: readonly Token[], name: string): number {
  return tokens.findIndex(({ text }, index) => text === name && tokens[index - 1]?.text === 'fn');
}

/**
 * Ends each name that the sources declare at their top level with a suffix, as no name of the engine's or WGSL's
 * own ends. So a user's `PI` or `step` neither clashes with the engine's nor replaces it. Lines stay where they are.
 */
export function isolateNames(sources: readonly ShaderSource[], suffix = '_'): ShaderSource[] {
  const tokenLists = sources.map(({ code }) => tokenize(code));
  const declared = new Set(tokenLists.flatMap(listDeclaredNames));
  const suffixes = new RegExp(`(${suffix})+$`);
  return sources.map(({ name, code }, sourceIndex) => {
    const tokens = tokenLists[sourceIndex];
    let renamed = '';
    let copied = 0;
    let isInStruct = false;
    for (const [index, { text, end, depth }] of tokens.entries()) {
      if (depth === 0 && DECLARING_WORD.test(text)) isInStruct = text === 'struct';
      const isMember = /[.@]/.test(tokens[index - 1]?.text ?? '') || (isInStruct && tokens[index + 1]?.text === ':');
      // A local `wave_` moves along as well, to stay apart from a renamed `wave`.
      if (isMember || (!declared.has(text.replace(suffixes, '')) && !declared.has(text))) continue;
      renamed += code.slice(copied, end) + suffix;
      copied = end;
    }
    return { name, code: renamed + code.slice(copied) };
  });
}

function listDeclaredNames(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ text, depth }, index) => {
    if (depth > 0 || !DECLARING_WORD.test(text)) return [];
    // In `var<private> name`, the name is the fourth token on.
    const name = tokens[index + (tokens[index + 1]?.text === '<' ? 4 : 1)]?.text ?? '';
    return /^[_\p{XIDS}]/u.test(name) ? [name] : [];
  });
}

function tokenize(code: string): Token[] {
  const pattern = /\/\/.*|\/\*|\p{XIDC}+|\S/gu;
  const tokens: Token[] = [];
  let depth = 0;
  for (let match = pattern.exec(code); match !== null; match = pattern.exec(code)) {
    const [text] = match;
    if (text === '/*') pattern.lastIndex = findCommentEnd(code, pattern.lastIndex);
    else if (!text.startsWith('//')) tokens.push({ text, end: pattern.lastIndex, depth });
    depth += Number(text === '{') - Number(text === '}');
  }
  return tokens;
}

/** Block comments nest in WGSL. */
function findCommentEnd(code: string, start: number): number {
  let depth = 1;
  for (const { 0: text, index } of code.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += text === '/*' ? 1 : -1;
    if (depth === 0) return start + index + 2;
  }
  return code.length;
}
