import { fail, failOutsideSubset } from '../fault.js';
import type { Field } from '../program.js';
import type { AttributeSyntax, ExpressionSyntax, FieldSyntax } from '../syntax/tree.js';
import { evaluateCount, resolveType } from './expressions.js';
import type { Scope } from './scope.js';

/** The arguments of each attribute that is present. */
export type Attributes = Readonly<Record<string, readonly ExpressionSyntax[] | undefined>>;

/** @param allowed The numbers of arguments that each permitted attribute may have. */
export function readAttributes(list: readonly AttributeSyntax[], allowed: Record<string, number[]>): Attributes {
  const attributes: Record<string, readonly ExpressionSyntax[]> = {};
  for (const attribute of list) {
    const { text, args } = attribute;
    if (!Object.hasOwn(allowed, text)) failOutsideSubset(attribute, `@${text} in this place`);
    if (__DEV__ && attributes[text]) fail(attribute, `@${text} is given twice`);
    if (!allowed[text].includes(args.length)) fail(attribute, `@${text} cannot take ${args.length} arguments`);
    attributes[text] = args;
  }
  return attributes;
}

export function checkField(scope: Scope, syntax: FieldSyntax): Field {
  const { builtin, location, interpolate, invariant } = readAttributes(syntax.attributes, {
    builtin: [1],
    location: [1],
    interpolate: [1, 2],
    invariant: [0],
  });
  const mode = interpolate?.map((word) => word.text).join(', ') ?? 'perspective';
  const [, flat, centroid] =
    /^(?:(flat)(?:, first|, either)?|perspective(?:, center|, (centroid))?)$/.exec(mode) ??
    failOutsideSubset(syntax, `@interpolate(${mode})`);
  if (
    __DEV__ &&
    ((builtin && location) || (interpolate && !location) || (invariant && builtin?.[0].text !== 'position'))
  ) {
    fail(syntax, `the attributes of '${syntax.text}' do not go together`);
  }
  return {
    at: syntax.at,
    name: syntax.text,
    type: resolveType(scope, syntax.type),
    builtin: builtin?.[0].text,
    location: location && evaluateCount(scope, location[0]),
    interpolation: flat ?? centroid,
    isInvariant: invariant !== undefined,
  };
}
