import { fail } from '../fault.js';
import type { Expression, Type } from '../program.js';
import type { Site } from '../syntax/tree.js';
import { resolveOverload } from './overloads.js';
import { concreteType, isScalarOrVector, structType } from './types.js';
import { convert, failOverload, mapComponents, operation } from './values.js';

type ComponentFunction = (...components: number[]) => number;

/** Folded along with the functions that Math has, so that they can size an array or decide a branch. */
const FOLDED: Readonly<Record<string, ComponentFunction | undefined>> = {
  clamp: (value, low, high) => Math.min(Math.max(value, low), high),
  select: (ifFalse, ifTrue, condition) => (condition ? ifTrue : ifFalse),
  // Halves go to the even neighbour.
  round: (value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)),
};

/** Checks a call to a built-in function that has a signature in the table of overloads. */
export function checkBuiltin(site: Site, given: readonly Expression[]): Expression {
  const [type, args] = resolveOverload(site, given);
  if (site.text === 'modf') return operation('builtin', site, modfResult(concreteType(type)), args);
  if (__DEV__ && (site.text === 'clamp' || site.text === 'smoothstep')) checkBounds(site, args);
  const compute = FOLDED[site.text] ?? (Math as unknown as typeof FOLDED)[site.text];
  return operation('builtin', site, type, args, compute && ((values) => mapComponents(values, compute)));
}

export function checkBitcast(site: Site, type: Type, args: readonly Expression[]): Expression {
  const from = args[0]?.type;
  const hasBits = (each: Type): boolean => isScalarOrVector(each) && each.scalar !== 'bool';
  if (args.length !== 1 || !hasBits(from) || !hasBits(type) || from.count !== type.count) failOverload(site, args);
  const isLargeLiteral = from.scalar === 'abstract-int' && type.scalar === 'u32' && Number(args[0].value) > 0;
  return isLargeLiteral ? convert(args[0], type) : operation('builtin', site, type, args);
}

function modfResult(type: Type): Type {
  const members = ['fract', 'whole'].map((name) => ({ name, type, at: 0 }));
  return structType({ text: `__modf_result_${type.name}`, at: 0 }, members);
}

/** WGSL refuses constant bounds that leave no room. */
function checkBounds(site: Site, args: readonly Expression[]): void {
  const isClamp = site.text === 'clamp';
  const bounds = args.slice(Number(isClamp)).map((bound) => bound.value ?? NaN);
  mapComponents(bounds, (low, high) =>
    (isClamp ? low > high : low === high) ? fail(site, `'${site.text}' cannot run from ${low} to ${high}`) : 0,
  );
}
