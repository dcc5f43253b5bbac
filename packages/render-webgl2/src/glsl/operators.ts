import type { wgsl } from '@tickwork/render/internal';
import { defineComponentHelper, defineHelper, helperFor } from './helpers.js';
import type { Stage } from './stage.js';
import { writeCall, writeType } from './types.js';

const VECTOR_FUNCTIONS: Readonly<Record<string, string | undefined>> = {
  '!': 'not',
  '==': 'equal',
  '!=': 'notEqual',
  '<': 'lessThan',
  '<=': 'lessThanEqual',
  '>': 'greaterThan',
  '>=': 'greaterThanEqual',
};

// WGSL divides by 1 where the quotient would not exist.
const SAFE_DIVISOR: Readonly<Record<string, string>> = {
  i32: 'if (b == 0 || b == -1 && a == 1 << 31) b = 1;',
  u32: 'b = max(b, 1u);',
};

export function writeOperator(stage: Stage, expression: wgsl.Expression, args: readonly string[]): string {
  const { name: operator, type } = expression;
  const [left, right] = args;
  const vectorFunction = type.kind === 'vector' && VECTOR_FUNCTIONS[operator];
  if (vectorFunction) return writeCall(vectorFunction, args);
  if (args.length === 1) return `(${operator}${left})`;
  const body = findHelperBody(expression);
  const define = operator === '<<' || operator === '>>' ? defineHelper : defineComponentHelper;
  if (body) return writeCall(define(stage, helperFor(expression, body)), args);
  return `(${left} ${operator} ${right})`;
}

/** Writes `target += operand` and its like, evaluating the target once. */
export function writeUpdate(stage: Stage, expression: wgsl.Expression, target: string, operand: string): string {
  if (!findHelperBody(expression)) return `${target} ${expression.name}= ${operand}`;
  const { type, args } = expression;
  const body = `return a = ${writeOperator(stage, expression, ['a', 'b'])};`;
  const parameterTypes: wgsl.Type[] = [{ ...type, kind: 'pointer', element: type }, args[1].type];
  return writeCall(defineHelper(stage, { name: 'update', type, parameterTypes, body }), [target, operand]);
}

/** Writes a constructor. From float to integer, WGSL saturates where GLSL leaves the result undefined. */
export function writeConstruction(stage: Stage, { type, args }: wgsl.Expression, parts: readonly string[]): string {
  const saturates = args[0].type.scalar === 'f32' && (type.scalar === 'i32' || type.scalar === 'u32');
  const range = type.scalar === 'u32' ? '0.0, 4294967040.0' : '-2147483648.0, 2147483520.0';
  return writeCall(writeType(stage, type), saturates ? [`clamp(${parts[0]}, ${range})`] : parts);
}

/** Undefined where GLSL's operator means the same. */
function findHelperBody({ name: operator, type: { scalar = 'f32' }, args }: wgsl.Expression): string | undefined {
  const isKnown = args[1].kind === 'constant';
  if (scalar === 'bool') return operator === '&' || operator === '|' ? `return a ${operator}${operator} b;` : undefined;
  if (operator === '<<' || operator === '>>') return isKnown ? undefined : `return a ${operator} (b & 31u);`;
  if (scalar === 'f32') return operator === '%' ? 'return a - b * trunc(a / b);' : undefined;
  if ((operator !== '/' && operator !== '%') || (scalar === 'u32' && isKnown)) return undefined;
  // GLSL leaves the remainder of negative numbers undefined.
  return `${SAFE_DIVISOR[scalar]} return ${operator === '/' ? 'a / b' : 'a - a / b * b'};`;
}
