import { fail, failOutsideSubset, type Located } from '../fault.js';
import type { Expression, Statement, Type, Variable } from '../program.js';
import type { VariableSyntax } from '../syntax/tree.js';
import { readAttributes } from './attributes.js';
import { checkConstructor } from './constructors.js';
import { checkExpression, evaluateCount, readWord, resolveType } from './expressions.js';
import type { Scope } from './scope.js';
import { checkUniformDepth, requireStorable, roundUp } from './types.js';
import { convert, materialize, reference } from './values.js';

/**
 * Returns what the declared name stands for.
 * @param output Receives the statements that a local declaration needs. Absent at module scope.
 */
export function checkVariable(scope: Scope, syntax: VariableSyntax, output?: Statement[]): Expression {
  const { kind, text: name, at } = syntax;
  const isGlobal = !output;
  const declaredType = syntax.type && resolveType(scope, syntax.type);
  const template = syntax.template.map((word) => readWord(scope, word)).join(', ');
  const space = kind !== 'var' ? kind : template || (isGlobal ? 'handle' : 'function');
  if (isGlobal && space !== 'const' && space !== 'private') return checkResource(scope, syntax, space, declaredType);
  if (__DEV__ && !isGlobal && kind === 'var' && space !== 'function')
    fail(syntax, `var<${space}> belongs at module scope`);
  if (__DEV__) readAttributes(syntax.attributes, {});

  let value = syntax.value && checkExpression(scope, syntax.value);
  if (declaredType) {
    value = value ? convert(value, declaredType) : checkConstructor(syntax, declaredType, []);
  }
  value ??= fail(syntax, `'${name}' needs a type or a value`);
  if (__DEV__ && (isGlobal || kind === 'const') && !value.isConstant) fail(value, `'${name}' needs a constant value`);
  if (kind === 'const' && value.kind === 'constant') return value;
  if (kind === 'let' && value.type.kind === 'pointer' && output) return pinIndices(value, output);

  const initializer = materialize(value);
  const variable: Variable = {
    at,
    name,
    type: requireStorable(syntax, initializer.type),
    space,
    isGlobal,
    initializer,
  };
  output?.push({ kind: 'declare', variable, value: initializer });
  return reference(variable);
}

/** A named pointer is replaced by the path it was made from, so the path's indices must keep today's values. */
export function pinIndices(path: Expression, output: Statement[]): Expression {
  const [base, index] = path.args;
  if (!base) return path;
  const args = [pinIndices(base, output)];
  if (index?.kind === 'constant' || (index?.kind === 'variable' && index.root.space === 'let')) {
    args.push(index);
  } else if (index) {
    const variable: Variable = { at: index.at, name: 'index', type: index.type, space: 'let', initializer: index };
    output.push({ kind: 'declare', variable, value: index });
    args.push(reference(variable));
  }
  return { ...path, args };
}

function checkResource(scope: Scope, syntax: VariableSyntax, template: string, type: Type | undefined): Expression {
  const space = template === 'storage, read' ? 'storage' : template;
  if (__DEV__ && !/^(handle|uniform|storage)$/.test(space)) failOutsideSubset(syntax, `var<${space}>`);
  if (__DEV__ && space === 'handle' && type?.kind !== 'texture' && type?.kind !== 'sampler') {
    fail(syntax, `'${syntax.text}' needs an address space, such as var<private>`);
  }
  const { group, binding } = readAttributes(syntax.attributes, { group: [1], binding: [1] });
  if (!group || !binding || !type || syntax.value) {
    fail(syntax, `'${syntax.text}' needs @group, @binding and a type, and can have no value`);
  }
  if (space === 'storage' && type.kind !== 'table') failOutsideSubset(syntax, 'storage other than array<vec4f>');
  if (__DEV__ && space === 'uniform') {
    checkUniformLayout(syntax, requireStorable(syntax, type));
    checkUniformDepth(syntax, type);
  }
  const bindingPoint = { group: evaluateCount(scope, group[0]), binding: evaluateCount(scope, binding[0]) };
  return reference({ at: syntax.at, name: syntax.text, type, space, isGlobal: true, bindingPoint });
}

/** The two layouts differ only in that std140 pads every struct, array element and matrix column to 16 bytes. */
function checkUniformLayout(place: Located, type: Type): void {
  if (type.scalar === 'bool') fail(place, 'a uniform cannot hold a bool: use u32');
  if (type.kind === 'array' || type.kind === 'matrix') {
    if ((type.size / type.count) % 16)
      fail(place, `${type.name} has another layout on WebGL2: use vec4f for its parts`);
    checkUniformLayout(place, type.element);
  }
  if (type.kind !== 'struct') return;
  let offset = 0;
  let afterStruct = false;
  for (const member of type.members) {
    const { kind, size, align } = member.type;
    checkUniformLayout(member, member.type);
    offset = roundUp(offset, align);
    if (offset % 16 && (afterStruct || kind === 'struct' || kind === 'array')) {
      fail(member, `'${member.name}' has another offset on WebGL2: pad it to a multiple of 16 bytes`);
    }
    offset += size;
    afterStruct = kind === 'struct';
  }
}
