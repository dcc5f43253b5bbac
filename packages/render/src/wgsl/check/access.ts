// Members, swizzles and indices.
import { fail } from '../fault.js';
import type { Expression } from '../program.js';
import type { Site } from '../syntax/tree.js';
import { isInteger, vectorType } from './types.js';
import { operation, partOf } from './values.js';

export function checkAccess(site: Site, base: Expression): Expression {
  const { type } = base;
  const name = site.text;
  if (type.kind === 'struct') {
    const index = type.members.findIndex((member) => member.name === name);
    if (index >= 0) {
      return operation('access', site, type.members[index].type, [base], ([value]) => partOf(value, index));
    }
  } else if (type.kind === 'vector' && type.scalar && name.length <= 4) {
    const letters = ('xyzw'.includes(name[0]) ? 'xyzw' : 'rgba').slice(0, type.count);
    const indices = [...name].map((letter) => letters.indexOf(letter));
    if (!indices.includes(-1)) {
      return operation('access', site, vectorType(name.length, type.scalar), [base], ([value]) =>
        name.length > 1 ? indices.map((index) => partOf(value, index)) : partOf(value, indices[0]),
      );
    }
  }
  fail(site, `${type.name} has no member '${name}'`);
}

export function checkIndex(site: Site, base: Expression, index: Expression): Expression {
  const { type } = base;
  if (!('element' in type)) fail(site, `${type.name} cannot be indexed`);
  if (__DEV__ && (index.type.kind !== 'scalar' || !isInteger(index.type))) {
    fail(index, `expected an integer, found ${index.type.name}`);
  }
  const position = Number(index.value);
  if (__DEV__ && (position < 0 || position >= type.count)) fail(index, `index ${position} is outside ${type.name}`);
  return operation('index', site, type.element, [base, index], ([value]) => partOf(value, position));
}
