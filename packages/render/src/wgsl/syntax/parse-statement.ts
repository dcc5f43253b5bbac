import { parseExpression, parseName, parseTemplate, parseUnary } from './parse-expression.js';
import type { TokenStream } from './token-stream.js';
import type {
  AttributeSyntax,
  BlockSyntax,
  ExpressionSyntax,
  LoopSyntax,
  Site,
  StatementSyntax,
  SwitchSyntax,
  VariableSyntax,
} from './tree.js';

const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;

export function parseBlock(tokens: TokenStream): BlockSyntax {
  const body = parseOpenBlock(tokens);
  tokens.expect('}');
  return body;
}

/** Parses a `var`, `let` or `const` from its keyword on, without the semicolon. */
export function parseVariable(tokens: TokenStream, attributes: readonly AttributeSyntax[] = []): VariableSyntax {
  const kind = tokens.next().text as VariableSyntax['kind'];
  const template = kind === 'var' ? parseTemplate(tokens) : [];
  const { at, text } = tokens.name();
  const type = tokens.accept(':') && parseName(tokens);
  const value = kind === 'var' && type && !tokens.sees('=') ? undefined : tokens.expect('=') && parseExpression(tokens);
  return { kind, at, text, attributes, template, type, value };
}

/** Parses an opening brace and statements, up to the closing brace or a `continuing` or `break if` before it. */
function parseOpenBlock(tokens: TokenStream): BlockSyntax {
  const body: StatementSyntax[] = [];
  tokens.expect('{');
  while (!tokens.sees('}') && !tokens.sees('continuing') && !(tokens.sees('break') && tokens.peek(1).text === 'if')) {
    if (!tokens.accept(';')) body.push(parseStatement(tokens));
  }
  return body;
}

function parseStatement(tokens: TokenStream): StatementSyntax {
  const site = tokens.peek();
  return tokens.nesting.descend(site, (): StatementSyntax => {
    if (tokens.sees('{')) return { ...site, kind: 'block', body: parseBlock(tokens) };
    if (tokens.accept('if')) {
      const condition = parseExpression(tokens);
      const body = parseBlock(tokens);
      const otherwise = tokens.accept('else') && (tokens.sees('if') ? [parseStatement(tokens)] : parseBlock(tokens));
      return { ...site, kind: 'if', condition, body, otherwise: otherwise ?? [] };
    }
    if (tokens.accept('switch')) return parseSwitch(tokens, site);
    if (tokens.accept('while')) {
      return { ...site, kind: 'loop', condition: parseExpression(tokens), body: parseBlock(tokens) };
    }
    if (tokens.accept('for')) return parseFor(tokens, site);
    if (tokens.accept('loop')) return parseLoop(tokens, site);
    const statement = parseKeywordStatement(tokens) ?? parseSimpleStatement(tokens);
    tokens.expect(';');
    return statement;
  });
}

function parseKeywordStatement(tokens: TokenStream): StatementSyntax | undefined {
  const kind = tokens.peek().text;
  if (kind === 'const_assert') return { ...tokens.next(), kind, condition: parseExpression(tokens) };
  if (kind === 'return') return { ...tokens.next(), kind, value: parseOptionalExpression(tokens) };
  return kind === 'break' || kind === 'continue' || kind === 'discard' ? { ...tokens.next(), kind } : undefined;
}

/** What may stand first in the head of a `for`. */
function parseSimpleStatement(tokens: TokenStream): StatementSyntax {
  return /^(var|let|const)$/.test(tokens.peek().text) ? parseVariable(tokens) : parseAssignmentOrCall(tokens);
}

function parseAssignmentOrCall(tokens: TokenStream): StatementSyntax {
  if (tokens.sees('_')) {
    const target: ExpressionSyntax = { ...tokens.next(), kind: 'name', template: [] };
    return { ...tokens.expect('='), kind: 'assign', target, value: parseExpression(tokens) };
  }
  const target = parseUnary(tokens);
  if (target.kind === 'call') return target;
  const operator = tokens.peek();
  if (tokens.accept('++') || tokens.accept('--')) {
    return { ...operator, kind: 'assign', target, value: { ...operator, kind: 'literal', text: '1', args: [] } };
  }
  if (!ASSIGNMENT.test(operator.text)) tokens.unexpected("'='");
  return { ...tokens.next(), kind: 'assign', target, value: parseExpression(tokens) };
}

function parseOptionalExpression(tokens: TokenStream): ExpressionSyntax | undefined {
  return tokens.sees(';') ? undefined : parseExpression(tokens);
}

function parseFor(tokens: TokenStream, site: Site): LoopSyntax {
  tokens.expect('(');
  const start = tokens.sees(';') ? [] : [parseSimpleStatement(tokens)];
  tokens.expect(';');
  const condition = parseOptionalExpression(tokens);
  tokens.expect(';');
  const step = tokens.sees(')') ? [] : [parseAssignmentOrCall(tokens)];
  tokens.expect(')');
  return { ...site, kind: 'loop', start, condition, step, body: parseBlock(tokens) };
}

function parseLoop(tokens: TokenStream, site: Site): LoopSyntax {
  const body = parseOpenBlock(tokens);
  const continuing = tokens.accept('continuing') && parseOpenBlock(tokens);
  const breakIf = continuing && tokens.accept('break') && tokens.expect('if') && parseExpression(tokens);
  if (breakIf) tokens.expect(';');
  if (continuing) tokens.expect('}');
  tokens.expect('}');
  return { ...site, kind: 'loop', body, continuing, breakIf };
}

function parseSwitch(tokens: TokenStream, site: Site): SwitchSyntax {
  const selector = parseExpression(tokens);
  const cases: SwitchSyntax['cases'][number][] = [];
  tokens.expect('{');
  while (!tokens.accept('}')) {
    const labels: (ExpressionSyntax | null)[] = [];
    if (tokens.accept('default')) {
      labels.push(null);
    } else {
      tokens.expect('case');
      do labels.push(tokens.accept('default') ? null : parseExpression(tokens));
      while (tokens.accept(',') && !tokens.sees(':') && !tokens.sees('{'));
    }
    tokens.accept(':');
    cases.push({ labels, body: parseBlock(tokens) });
  }
  return { ...site, kind: 'switch', selector, cases };
}
