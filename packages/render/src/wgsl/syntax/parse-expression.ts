import { fail } from '../fault.js';
import type { TokenStream } from './token-stream.js';
import type { ExpressionSyntax, NameSyntax, OperationSyntax, Site } from './tree.js';

const UNARY = /^[-!~*&]$/;
const MULTIPLICATIVE = /^[*/%]$/;
const ADDITIVE = /^[-+]$/;
const SHIFT = /^(<<|>>)$/;
const COMPARISON = /^([<>]=?|[=!]=)$/;
const BITWISE = /^[&|^]$/;
const LOGICAL = /^(&&|\|\|)$/;
const BINARY = /^([-+*/%&|^]|<<|>>|[<>]=?|[=!]=|&&|\|\|)$/;

type OperandParser = (tokens: TokenStream) => ExpressionSyntax;

/** WGSL gives bitwise operators, shifts, and `&&` against `||` no precedence: mixing them takes parentheses. */
export function parseExpression(tokens: TokenStream): ExpressionSyntax {
  let left = parseUnary(tokens);
  const isBitwise = seesOperator(tokens, BITWISE);
  if (!isBitwise) left = parseComparison(tokens, left);
  if (isBitwise || seesOperator(tokens, LOGICAL)) {
    const { text } = tokens.peek();
    while (tokens.sees(text)) left = parseRightSide(tokens, left, isBitwise ? parseUnary : parseComparison);
  }
  if (__DEV__ && seesOperator(tokens, BINARY)) {
    fail(tokens.peek(), `mixing '${left.text}' and '${tokens.peek().text}' needs parentheses`);
  }
  return left;
}

export function parseUnary(tokens: TokenStream): ExpressionSyntax {
  return tokens.nesting.descend(tokens.peek(), () => {
    if (seesOperator(tokens, UNARY)) return operationAt(tokens.next(), 'operator', [parseUnary(tokens)]);
    let base = parsePrimary(tokens);
    for (;;) {
      if (tokens.accept('.')) {
        base = operationAt(tokens.name(), 'access', [base]);
      } else if (tokens.sees('[')) {
        base = operationAt(tokens.next(), 'index', [base, parseExpression(tokens)]);
        tokens.expect(']');
      } else {
        return base;
      }
    }
  });
}

export function parseName(tokens: TokenStream, wanted = 'a type'): NameSyntax {
  const { at, text } = tokens.name(wanted);
  return { kind: 'name', at, text, template: parseTemplate(tokens) };
}

export function parseTemplate(tokens: TokenStream): ExpressionSyntax[] {
  if (tokens.peek().kind !== 'template' || !tokens.accept('<')) return [];
  return tokens.sees('>') ? tokens.unexpected('a type') : tokens.list('>', parseExpression);
}

function parsePrimary(tokens: TokenStream): ExpressionSyntax {
  if (tokens.peek().kind === 'number' || tokens.sees('true') || tokens.sees('false')) {
    return operationAt(tokens.next(), 'literal', []);
  }
  if (tokens.accept('(')) {
    const inner = parseExpression(tokens);
    tokens.expect(')');
    return inner;
  }
  const name = parseName(tokens, 'an expression');
  const { at, text, template } = name;
  return tokens.accept('(') ? { kind: 'call', at, text, template, args: tokens.list(')', parseExpression) } : name;
}

function parseComparison(tokens: TokenStream, first = parseUnary(tokens)): ExpressionSyntax {
  const left = parseShiftOrSum(tokens, first);
  return seesOperator(tokens, COMPARISON) ? parseRightSide(tokens, left, parseShiftOrSum) : left;
}

function parseShiftOrSum(tokens: TokenStream, first = parseUnary(tokens)): ExpressionSyntax {
  if (seesOperator(tokens, SHIFT)) return parseRightSide(tokens, first, parseUnary);
  let sum = parseProduct(tokens, first);
  while (seesOperator(tokens, ADDITIVE)) sum = parseRightSide(tokens, sum, parseProduct);
  return sum;
}

function parseProduct(tokens: TokenStream, first = parseUnary(tokens)): ExpressionSyntax {
  let product = first;
  while (seesOperator(tokens, MULTIPLICATIVE)) product = parseRightSide(tokens, product, parseUnary);
  return product;
}

function parseRightSide(tokens: TokenStream, left: ExpressionSyntax, parseOperand: OperandParser): ExpressionSyntax {
  return operationAt(tokens.next(), 'operator', [left, parseOperand(tokens)]);
}

// The commonest nodes are spelled out: a spread that adds fields is several times slower in V8.
function operationAt({ at, text }: Site, kind: OperationSyntax['kind'], args: ExpressionSyntax[]): OperationSyntax {
  return { kind, at, text, args };
}

function seesOperator(tokens: TokenStream, operators: RegExp): boolean {
  const { kind, text } = tokens.peek();
  return kind === 'symbol' && operators.test(text);
}
