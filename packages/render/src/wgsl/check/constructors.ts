import type { Expression, Type, Value } from '../program.js';
import type { Site } from '../syntax/tree.js';
import {
  arrayType,
  commonScalar,
  isFloat,
  isScalarOrVector,
  matrixType,
  requireStorable,
  scalarType,
  vectorType,
  withScalar,
} from './types.js';
import {
  constant,
  convert,
  convertArguments,
  failOverload,
  INTEGER_RANGES,
  mapComponents,
  operation,
  zeroValue,
} from './values.js';

/** The type that a bare `vec3`, `mat2x2` or `array` makes of its arguments; undefined for any other name. */
export function inferConstructedType(site: Site, args: readonly Expression[]): Type | undefined {
  const [isGeneric, size, columns, rows] = /^(?:vec([2-4])|mat([2-4])x([2-4])|array)$/.exec(site.text) ?? [];
  if (!isGeneric) return undefined;
  const types = args.map((argument) => argument.type);
  const scalar = commonScalar(types, columns ? ['abstract-float', 'f32'] : undefined);
  if (!scalar || (!size && args.length === 0)) failOverload(site, args);
  if (size) return vectorType(Number(size), scalar);
  if (columns) return matrixType(Number(columns), Number(rows), scalar);
  return arrayType(site, withScalar(types[0], scalar), args.length);
}

export function checkConstructor(site: Site, type: Type, args: readonly Expression[]): Expression {
  requireStorable(site, type);
  if (args.length === 0) return constant(site, type, zeroValue(type));
  const from = args[0].type;
  if (args.length === 1 && type.scalar && type.kind !== 'array' && from.kind === type.kind) {
    if (__DEV__ && withScalar(from, type.scalar).name !== type.name) failOverload(site, args);
    return checkConversion(site, type, args[0]);
  }
  const build = (parts: readonly Expression[], arrange = (values: readonly Value[]): Value => values): Expression =>
    operation('construct', site, type, parts, arrange);
  if (type.kind === 'struct') {
    const memberTypes = type.members.map((member) => member.type);
    return build(convertArguments(site, args, memberTypes));
  }
  if (!('element' in type)) failOverload(site, args);
  const { element, count, scalar = 'f32' } = type;
  if (type.kind === 'vector') {
    const componentCount = args.reduce((sum, { type: part }) => sum + (isScalarOrVector(part) ? part.count : NaN), 0);
    if (__DEV__ && componentCount !== 1 && componentCount !== count) failOverload(site, args);
    const parts = args.map((part) => convert(part, withScalar(part.type, scalar)));
    return build(parts, (values) => (componentCount === 1 ? Array(count).fill(values[0]) : values.flat()));
  }
  if (type.kind === 'matrix' && from.kind === 'scalar') {
    const rows = element.count;
    return build(convertArguments(site, args, Array(count * rows).fill(scalarType(scalar))), (values) =>
      Array.from({ length: count }, (_, column) => values.slice(column * rows, (column + 1) * rows)),
    );
  }
  return build(convertArguments(site, args, Array(count).fill(element)));
}

function checkConversion(site: Site, type: Type, source: Expression): Expression {
  const cast = (component: number): number => castComponent(component, source.type, type);
  return operation('construct', site, type, [source], (values) => mapComponents(values, cast));
}

/** What an explicit conversion such as `u32(x)` makes of one component. */
function castComponent(component: number, from: Type, { scalar = 'f32' }: Type): number {
  const range = INTEGER_RANGES[scalar];
  if (scalar === 'bool') return Number(component !== 0);
  if (!range || from.scalar === 'abstract-int') return component;
  if (isFloat(from)) {
    // An f32 saturates at the highest integer that its 24 bits can hold.
    const highest = from.scalar === 'f32' ? (range[1] + 1) * (1 - 2 ** -24) : range[1];
    return Math.min(Math.max(Math.trunc(component), range[0]), highest);
  }
  return scalar === 'u32' ? component >>> 0 : component | 0;
}
