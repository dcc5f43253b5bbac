// Makes one shader of many small cases: each case is a function that colours one pixel.
import type { Resource } from './run-shader.js';

/**
 * An expression, or statements that end in `return`, and what they must give. A bigint is compared with all 32 bits
 * of an integer; a number with the result as a float.
 */
export type Case = [code: string, expected: number | boolean | bigint | (number | boolean)[] | bigint[]];

export interface CaseTable {
  cases: Case[];
  declarations?: string;
  /** From binding 1 on. */
  resources?: Resource[];
  /** The error allowed in a float, relative to its size if that is above 1. */
  tolerance?: number;
}

export const FULL_SCREEN_VERTEX = `
@vertex fn vertexMain(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1u) * 4 - 1, f32(index >> 1u) * 4 - 1, 0.5, 1);
}`;

// `F`, `I` and `U` add a zero from a uniform, so that no compiler can work out a case in advance.
const RUN_TIME_VALUES = `
@group(0) @binding(0) var<uniform> zero: vec4u;
fn F(value: f32) -> f32 { return value + f32(zero.x); }
fn I(value: i32) -> i32 { return value + i32(zero.x); }
fn U(value: u32) -> u32 { return value + zero.x; }
fn yes() -> bool { return zero.x == 0; }
fn no() -> bool { return zero.x != 0; }`;

export function shaderForCases(cases: Case[], declarations = '') {
  const functions = cases.map(([code, expected], index) => {
    const values = [expected].flat();
    const scalar = typeof values[0] === 'bigint' ? 'u32' : 'f32';
    const type = values.length > 1 ? `vec${values.length}<${scalar}>` : scalar;
    const [, statements = '', result] = /^(?:([\s\S]*)return )?([\s\S]*?);?$/.exec(code)!;
    const widened = `vec4<${scalar}>(${type}(caseResult)${', 0'.repeat(4 - values.length)})`;
    return `fn case${index}() -> vec4u { ${statements} let caseResult = ${result}; return bitcast<vec4u>(${widened}); }`;
  });
  return `diagnostic(off, derivative_uniformity);
${functions.join('\n')}
${declarations}
${RUN_TIME_VALUES}
${FULL_SCREEN_VERTEX}
@fragment fn fragmentMain(@builtin(position) position: vec4f) -> @location(0) vec4u {
  switch u32(position.x) {
    ${cases.map((_, index) => `case ${index} { return case${index}(); }`).join('\n')}
    default { return vec4u(); }
  }
}`;
}
