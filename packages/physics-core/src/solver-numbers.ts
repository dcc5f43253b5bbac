// Every number is checked before it reaches the solver: a panic in WebAssembly cannot be recovered from.
import { refuseArgument, requireBetween } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';

/** The solver works in 32-bit floats, where products of numbers up to this one still fit. */
export const LARGEST = 1e9;
/** The least that a size, a mass or a duration may be. */
export const SMALLEST = 1e-9;

/** Returns `value` if it is a number within the bounds, which by default are the solver's. */
export function requireNumber(call: string, name: string, value: unknown, least = -LARGEST, most = LARGEST): number {
  return requireBetween(call, name, value, least, most);
}

/** Copies `out.length` checked numbers into `out`. */
export function readVector<Out extends number[] | Float64Array>(
  call: string,
  name: string,
  value: ReadonlyNumberArray,
  out: Out,
): Out {
  if (value?.length !== out.length) refuseArgument(call, name, value, `an array of ${out.length} numbers`);
  for (let index = 0; index < out.length; index++) out[index] = requireNumber(call, name, value[index]);
  return out;
}

/** Like {@link readVector} for a direction or a quaternion, which comes out with length 1. */
export function readUnitVector<Out extends number[] | Float64Array>(
  call: string,
  name: string,
  value: ReadonlyNumberArray,
  out: Out,
): Out {
  readVector(call, name, value, out);
  let squared = 0;
  for (let index = 0; index < out.length; index++) squared += out[index] * out[index];
  if (squared === 0) throw new RangeError(`${call}: ${name} has length 0. Pass numbers that are not all 0.`);
  for (let index = 0; index < out.length; index++) out[index] /= Math.sqrt(squared);
  return out;
}
