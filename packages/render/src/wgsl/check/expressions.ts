import { fail } from '../fault.js';
import type { Expression, ShaderFunction, Type } from '../program.js';
import type { CallSyntax, ExpressionSyntax, NameSyntax, Site } from '../syntax/tree.js';
import { checkAccess, checkIndex } from './access.js';
import { checkBitcast, checkBuiltin } from './builtins.js';
import { checkConstructor, inferConstructedType } from './constructors.js';
import { checkBinary, checkUnary, dereference } from './operators.js';
import { findSignatures } from './overloads.js';
import { lookUp, type Meaning, type Scope } from './scope.js';
import { checkTextureCall, TEXTURE_FUNCTION } from './textures.js';
import { findPredeclaredType } from './type-names.js';
import { isInteger, scalarType } from './types.js';
import { convert, convertArguments, literal } from './values.js';

/** The built-in functions that compare neighbouring fragments. */
export const TAKES_DERIVATIVES = /^(dpd|fwidth|textureSample(Bias|Compare)?$)/;

export function checkExpression(scope: Scope, syntax: ExpressionSyntax): Expression {
  return scope.nesting.descend(syntax, () => {
    if (syntax.kind === 'name') return checkName(scope, syntax);
    const args = syntax.args.map((argument) => checkExpression(scope, argument));
    const [first, second] = args;
    switch (syntax.kind) {
      case 'literal':
        return literal(syntax);
      case 'call':
        return checkCall(scope, syntax, args);
      case 'access':
        return checkAccess(syntax, dereference(first));
      case 'index':
        return checkIndex(syntax, dereference(first), second);
      case 'operator':
        return second ? checkBinary(syntax, first, second) : checkUnary(syntax, first);
    }
  });
}

export function checkCondition(scope: Scope, syntax: ExpressionSyntax): Expression {
  return convert(checkExpression(scope, syntax), scalarType('bool'));
}

/** The value of an array size, a binding number or the like. */
export function evaluateCount(scope: Scope, syntax: ExpressionSyntax): number {
  const { type, value } = checkExpression(scope, syntax);
  const isCount = isInteger(type) && typeof value === 'number' && value >= 0;
  return isCount ? value : fail(syntax, 'expected a constant integer of at least 0');
}

export function resolveType(scope: Scope, syntax: ExpressionSyntax): Type {
  if (syntax.kind !== 'name') fail(syntax, 'expected a type');
  return scope.nesting.descend(syntax, () => {
    const meaning = findDeclared(scope, syntax);
    if (meaning) return meaning.type ?? fail(syntax, `'${syntax.text}' is not a type`);
    return findType(scope, syntax) ?? failUnknown(syntax);
  });
}

/** A word such as `uniform` or `read`. They are no keywords, so a declaration can hide them. */
export function readWord(scope: Scope, syntax: ExpressionSyntax): string {
  if (__DEV__ && (syntax.kind !== 'name' || lookUp(scope, syntax))) {
    fail(syntax, `this '${syntax.text}' is not WGSL's own: rename the declaration`);
  }
  return syntax.text;
}

function findDeclared(scope: Scope, syntax: NameSyntax | CallSyntax): Meaning | undefined {
  const meaning = lookUp(scope, syntax);
  if (meaning) refuseTemplate(syntax);
  return meaning;
}

function findType(scope: Scope, syntax: NameSyntax | CallSyntax): Type | undefined {
  return findPredeclaredType(syntax, {
    entries: syntax.template,
    type: (entry) => resolveType(scope, entry),
    integer: (entry) => evaluateCount(scope, entry),
    word: (entry) => readWord(scope, entry),
  });
}

function checkName(scope: Scope, syntax: NameSyntax): Expression {
  const meaning = findDeclared(scope, syntax) ?? failUnknown(syntax);
  const value = meaning.value ?? fail(syntax, `'${syntax.text}' is not a value`);
  if (__DEV__ && value.root?.bindingPoint) scope.owner?.resources.add(value.root);
  return { ...value, at: syntax.at };
}

function checkCall(scope: Scope, syntax: CallSyntax, args: readonly Expression[]): Expression {
  const { text, template } = syntax;
  const meaning = findDeclared(scope, syntax);
  if (meaning?.callee) return checkFunctionCall(scope, syntax, meaning.callee, args);
  if (meaning) return checkConstructor(syntax, meaning.type ?? fail(syntax, `'${text}' is not a function`), args);
  if (text === 'bitcast' && template.length === 1) return checkBitcast(syntax, resolveType(scope, template[0]), args);
  const isTextureFunction = TEXTURE_FUNCTION.test(text);
  if (isTextureFunction || findSignatures(text)) {
    refuseTemplate(syntax);
    const call = (isTextureFunction ? checkTextureCall : checkBuiltin)(syntax, args);
    if (!TAKES_DERIVATIVES.test(text)) return call;
    if (__DEV__ && scope.owner) scope.owner.fragmentOnly ??= syntax;
    return { ...call, isConstant: false };
  }
  const inferred = template.length === 0 ? inferConstructedType(syntax, args) : undefined;
  return checkConstructor(syntax, inferred ?? findType(scope, syntax) ?? failUnknown(syntax), args);
}

function checkFunctionCall(scope: Scope, site: Site, callee: ShaderFunction, given: readonly Expression[]): Expression {
  if (__DEV__ && callee.stage) fail(site, 'an entry point cannot be called');
  const types = callee.parameters.map((parameter) => parameter.type);
  const args = convertArguments(site, given, types);
  const { owner } = scope;
  if (__DEV__ && owner) {
    owner.fragmentOnly ??= callee.fragmentOnly;
    for (const resource of callee.resources) owner.resources.add(resource);
  }
  return { kind: 'call', at: site.at, name: site.text, type: callee.result.type, args, callee };
}

function refuseTemplate(syntax: NameSyntax | CallSyntax): void {
  if (__DEV__ && syntax.template.length > 0) {
    fail(syntax, `'${syntax.text}' takes no template list: put a comparison in parentheses`);
  }
}

function failUnknown(name: Site): never {
  fail(name, `'${name.text}' is not declared, or is outside the WGSL subset`);
}
