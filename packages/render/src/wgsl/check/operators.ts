import { fail } from '../fault.js';
import type { Expression, Type } from '../program.js';
import type { Site } from '../syntax/tree.js';
import { resolveOverload } from './overloads.js';
import { isFloat, isInteger, matrixType, pointerType } from './types.js';
import { mapComponents, operation } from './values.js';

/** Also applied to bigints, which keep all the bits of an integer and divide as WGSL does. */
const BINARY: Readonly<Record<string, (left: number, right: number) => number | boolean>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
  '<<': (left, right) => left << right,
  '>>': (left, right) => left >> right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
};

export function checkUnary(site: Site, operand: Expression): Expression {
  if (site.text === '&') return addressOf(site, operand);
  if (site.text === '*') {
    if (__DEV__ && operand.type.kind !== 'pointer') fail(site, `expected a pointer, found ${operand.type.name}`);
    return dereference(operand);
  }
  const [type, args] = resolveOverload(site, [operand]);
  const allBits = type.scalar === 'u32' ? 0xffffffff : -1;
  // Each of the three is a subtraction from something.
  const minuend = site.text === '-' ? 0 : site.text === '!' ? 1 : allBits;
  return operation('operator', site, type, args, (values) => mapComponents(values, (value) => minuend - value));
}

export function checkBinary(site: Site, left: Expression, right: Expression): Expression {
  const operator = site.text;
  const [leftType, rightType] = [left.type, right.type];
  if (operator === '*' && leftType.kind === 'matrix' && rightType.kind === 'matrix') {
    const product = matrixType(rightType.count, leftType.element.count, 'f32');
    if (leftType.count === rightType.element.count) return operation('operator', site, product, [left, right]);
  }
  const [type, args] = resolveOverload(site, [left, right]);
  if (operator === '&&' || operator === '||') {
    // Dropping the side that never runs lets `hasMap && x` prune a branch as `hasMap` does.
    if (left.value === Number(operator === '||')) return left;
    return operation('operator', site, type, args, (values) => values[1]);
  }
  if (isInteger(type)) checkRightOperand(site, args);
  const canFold = leftType.kind !== 'matrix' && rightType.kind !== 'matrix';
  const compute = (first: number, second: number): number => computeBinary(operator, args[0].type, first, second);
  return operation('operator', site, type, args, canFold && ((values) => mapComponents(values, compute)));
}

/** What a pointer points to. Anything else stays as it is. */
export function dereference(pointer: Expression): Expression {
  return pointer.type.kind === 'pointer' ? { ...pointer, type: pointer.type.element } : pointer;
}

function addressOf(site: Site, operand: Expression): Expression {
  const { root, type, args } = operand;
  const isInMemory = root && /^(function|private|uniform|storage)$/.test(root.space) && type.kind !== 'pointer';
  if (!isInMemory || args[0]?.type.kind === 'vector') fail(site, "'&' needs a var, or a member or element of one");
  return { ...operand, type: pointerType(root.space, type) };
}

function checkRightOperand(site: Site, [left, right]: readonly Expression[]): void {
  const width = left.type.scalar === 'abstract-int' ? 64 : 32;
  mapComponents([right.value ?? 1], (amount) => {
    if (/[/%]/.test(site.text) && amount === 0) fail(site, 'division by zero');
    if (/<<|>>/.test(site.text) && amount >= width) fail(site, `cannot shift by ${amount} bits`);
    return amount;
  });
}

function computeBinary(operator: string, operandType: Type, left: number, right: number): number {
  if (isFloat(operandType) && operator === '%') {
    // JavaScript's remainder is exact, while WGSL's rounds at each step.
    const round = operandType.scalar === 'f32' ? Math.fround : Number;
    return left - round(right * Math.trunc(round(left / right)));
  }
  if (isFloat(operandType)) return Number(BINARY[operator](left, right));
  const exact = BigInt(BINARY[operator](BigInt(left) as never, BigInt(right) as never));
  // Sums and products wrap around, but WGSL refuses a constant shift that loses bits.
  if (operator === '<<') return Number(exact);
  if (operandType.scalar === 'i32') return Number(BigInt.asIntN(32, exact));
  return Number(operandType.scalar === 'u32' ? BigInt.asUintN(32, exact) : exact);
}
