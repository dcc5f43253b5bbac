import { fail } from '../fault.js';
import type { TokenStream } from './token-stream.js';
import type { ExpressionSyntax, NameSyntax } from './tree.js';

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
  if (seesOperator(tokens, BINARY)) {
    fail(tokens.peek(), `mixing '${left.text}' and '${tokens.peek().text}' needs parentheses`);
  }
  return left;
}

export function parseUnary(tokens: TokenStream): ExpressionSyntax {
  return tokens.nesting.descend(tokens.peek(), () => {
    if (seesOperator(tokens, UNARY)) return { ...tokens.next(), kind: 'operator', args: [parseUnary(tokens)] };
    let base = parsePrimary(tokens);
    for (;;) {
      if (tokens.accept('.')) {
        base = { ...tokens.name(), kind: 'access', args: [base] };
      } else if (tokens.sees('[')) {
        base = { ...tokens.next(), kind: 'index', args: [base, parseExpression(tokens)] };
        tokens.expect(']');
      } else {
        return base;
      }
    }
  });
}

export function parseName(tokens: TokenStream, wanted = 'a type'): NameSyntax {
  return { ...tokens.name(wanted), kind: 'name', template: parseTemplate(tokens) };
}

export function parseTemplate(tokens: TokenStream): ExpressionSyntax[] {
  return tokens.peek().kind === 'template' && tokens.accept('<') ? tokens.list('>', parseExpression) : [];
}

function parsePrimary(tokens: TokenStream): ExpressionSyntax {
  if (tokens.peek().kind === 'number' || tokens.sees('true') || tokens.sees('false')) {
    return { ...tokens.next(), kind: 'literal', args: [] };
  }
  if (tokens.accept('(')) {
    const inner = parseExpression(tokens);
    tokens.expect(')');
    return inner;
  }
  const name = parseName(tokens, 'an expression');
  return tokens.accept('(') ? { ...name, kind: 'call', args: tokens.list(')', parseExpression) } : name;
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
  return { ...tokens.next(), kind: 'operator', args: [left, parseOperand(tokens)] };
}

function seesOperator(tokens: TokenStream, operators: RegExp): boolean {
  const { kind, text } = tokens.peek();
  return kind === 'symbol' && operators.test(text);
}
