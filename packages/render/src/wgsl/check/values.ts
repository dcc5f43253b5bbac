// Makes expressions. Whatever is not folded to a constant gets a concrete type here, so only constants are abstract.
import { fail, type Located } from '../fault.js';
import type { Expression, OperationKind, Type, Value, Variable } from '../program.js';
import type { Site } from '../syntax/tree.js';
import { canConvert, concreteType, scalarType } from './types.js';

export type Evaluator = (values: readonly Value[]) => Value;

/** Lowest and highest values. */
export const INTEGER_RANGES: Readonly<Record<string, readonly number[] | undefined>> = {
  i32: [-0x80000000, 0x7fffffff],
  u32: [0, 0xffffffff],
  'abstract-int': [-0x8000000000000000, 0x8000000000000000],
};

export function constant(place: Located, type: Type, exactValue: Value): Expression {
  const value = type.scalar === 'f32' ? mapComponents([exactValue], Math.fround) : exactValue;
  if (__DEV__) requireInRange(place, type, exactValue);
  return { kind: 'constant', at: place.at, name: '', type, args: [], isConstant: true, value };
}

function requireInRange(place: Located, type: Type, value: Value): void {
  const scalar = type.scalar ?? '';
  const [lowest, highest] = INTEGER_RANGES[scalar] ?? [-Number.MAX_VALUE, Number.MAX_VALUE];
  mapComponents([value], (exact) => {
    const rounded = scalar === 'f32' ? Math.fround(exact) : exact;
    return rounded >= lowest && rounded <= highest ? rounded : fail(place, `${exact} does not fit in ${scalar}`);
  });
}

export function literal(site: Site): Expression {
  const { text } = site;
  if (text === 'true' || text === 'false') return constant(site, scalarType('bool'), Number(text === 'true'));
  const integer = /^(0|[1-9]\d*|0[xX][\da-fA-F]+)([iu]?)$/.exec(text);
  const [, digits, suffix] =
    integer ?? /^(?!0\d+f?$)([\d.]+(?:[eE][+-]?\d+)?)(f?)$/.exec(text) ?? fail(site, `cannot read the number ${text}`);
  const scalar = suffix ? (`${suffix}32` as 'i32' | 'u32' | 'f32') : integer ? 'abstract-int' : 'abstract-float';
  return constant(site, scalarType(scalar), Number(digits));
}

export function zeroValue(type: Type): Value {
  if (type.kind === 'struct') return type.members.map((member) => zeroValue(member.type));
  return 'element' in type ? Array(type.count).fill(zeroValue(type.element)) : 0;
}

export function reference(root: Variable): Expression {
  const { at, name, type, space } = root;
  return { kind: 'variable', at, name, type, args: [], root, isConstant: space === 'const' };
}

/** An operation, or its result if there is an evaluator and all arguments are known. */
export function operation(
  kind: OperationKind,
  site: Site,
  type: Type,
  args: readonly Expression[],
  evaluate?: Evaluator | false,
): Expression {
  const values = args.map((argument) => argument.value);
  if (evaluate && values.every((value) => value !== undefined)) return constant(site, type, evaluate(values));
  const isConstant = args.every((argument) => argument.isConstant);
  // A part of a variable belongs to it, but several components together are only a value.
  const isPart = kind === 'index' || (kind === 'access' && (args[0].type.kind === 'struct' || type.count === 1));
  const root = isPart ? args[0].root : undefined;
  return {
    kind,
    at: site.at,
    name: site.text,
    type: concreteType(type),
    args: args.map(materialize),
    isConstant,
    root,
  };
}

/** Converts as WGSL does without being asked, or reports a mismatch. */
export function convert(expression: Expression, type: Type): Expression {
  const { type: found, value } = expression;
  if (!canConvert(found, type)) fail(expression, `expected ${type.name}, found ${found.name}`);
  return found.name === type.name || value === undefined ? expression : constant(expression, type, value);
}

export function materialize(expression: Expression): Expression {
  return convert(expression, concreteType(expression.type));
}

/** Converts each argument of a call to its parameter's type. */
export function convertArguments(site: Site, args: readonly Expression[], types: readonly Type[]): Expression[] {
  if (args.length !== types.length) fail(site, `'${site.text}' takes ${types.length} arguments, not ${args.length}`);
  return args.map((argument, index) => convert(argument, types[index]));
}

export function failOverload(site: Site, args: readonly Expression[]): never {
  fail(site, `'${site.text}' cannot take (${args.map((argument) => argument.type.name).join(', ')})`);
}

/** Applies `compute` to matching components. A number among composites stands for each component. */
export function mapComponents(values: readonly Value[], compute: (...components: number[]) => number): Value {
  const composite = values.find((value) => typeof value !== 'number');
  if (!composite) return compute(...(values as number[]));
  return composite.map((_, index) =>
    mapComponents(
      values.map((value) => partOf(value, index)),
      compute,
    ),
  );
}

export function partOf(value: Value, index: number): Value {
  return typeof value === 'number' ? value : value[index];
}
