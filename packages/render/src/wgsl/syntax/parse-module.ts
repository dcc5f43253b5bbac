import { fail, failOutsideSubset } from '../fault.js';
import type { Token } from './lexer.js';
import { parseExpression, parseName } from './parse-expression.js';
import { parseBlock, parseVariable } from './parse-statement.js';
import { TokenStream } from './token-stream.js';
import type { AttributeSyntax, DeclarationSyntax, FieldSyntax, ModuleSyntax } from './tree.js';

const MAX_PARAMETERS = 255;

export function parseModule(tokenList: readonly Token[]): ModuleSyntax {
  const tokens = new TokenStream(tokenList);
  const module: ModuleSyntax = { diagnostics: [], declarations: [], assertions: [], end: tokens.peek(Infinity) };
  while (tokens.sees('diagnostic')) {
    module.diagnostics.push(parseAttribute(tokens));
    tokens.expect(';');
  }
  while (tokens.peek().kind !== 'end') {
    if (tokens.sees('const_assert')) {
      module.assertions.push({ ...tokens.next(), kind: 'const_assert', condition: parseExpression(tokens) });
      tokens.expect(';');
    } else if (!tokens.accept(';')) {
      module.declarations.push(parseDeclaration(tokens));
    }
  }
  return module;
}

function parseDeclaration(tokens: TokenStream): DeclarationSyntax {
  const attributes = parseAttributes(tokens);
  const keyword = tokens.peek();
  if (__DEV__ && /^(override|enable|requires)$/.test(keyword.text)) failOutsideSubset(keyword, `'${keyword.text}'`);
  if (__DEV__ && tokens.sees('diagnostic')) fail(keyword, 'a directive must come before all declarations');
  if (tokens.accept('fn')) {
    const name = tokens.name();
    tokens.expect('(');
    const parameters = tokens.list(')', parseField);
    if (__DEV__ && parameters.length > MAX_PARAMETERS)
      fail(name, `a function can have at most ${MAX_PARAMETERS} parameters`);
    const arrow = tokens.accept('->');
    const result = arrow && { ...arrow, text: 'result', attributes: parseAttributes(tokens), type: parseName(tokens) };
    return { ...name, kind: 'fn', attributes, parameters, result, body: parseBlock(tokens) };
  }
  if (__DEV__ && attributes.length > 0 && !tokens.sees('var')) tokens.unexpected("'fn' or 'var'");
  if (tokens.accept('struct')) {
    const name = tokens.name();
    tokens.expect('{');
    return { ...name, kind: 'struct', members: tokens.list('}', parseField) };
  }
  let declaration: DeclarationSyntax;
  if (tokens.accept('alias')) {
    declaration = { ...tokens.name(), kind: 'alias', type: tokens.expect('=') && parseName(tokens) };
  } else {
    if (!tokens.sees('var') && !tokens.sees('const')) tokens.unexpected('fn, struct, var, const or alias');
    declaration = parseVariable(tokens, attributes);
  }
  tokens.expect(';');
  return declaration;
}

function parseField(tokens: TokenStream): FieldSyntax {
  const attributes = parseAttributes(tokens);
  const { at, text } = tokens.name();
  tokens.expect(':');
  return { at, text, attributes, type: parseName(tokens) };
}

function parseAttributes(tokens: TokenStream): AttributeSyntax[] {
  const attributes: AttributeSyntax[] = [];
  while (tokens.accept('@')) attributes.push(parseAttribute(tokens));
  return attributes;
}

function parseAttribute(tokens: TokenStream): AttributeSyntax {
  const name = tokens.accept('diagnostic') ?? tokens.name();
  return { ...name, args: tokens.accept('(') ? tokens.list(')', parseExpression) : [] };
}
