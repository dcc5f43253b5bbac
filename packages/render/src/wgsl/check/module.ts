import { fail } from '../fault.js';
import { Nesting } from '../nesting.js';
import { relaxesUniformity } from '../portability/diagnostics.js';
import type { Program, ShaderFunction, Variable } from '../program.js';
import type { DeclarationSyntax, FunctionSyntax, ModuleSyntax } from '../syntax/tree.js';
import { checkField, readAttributes } from './attributes.js';
import { resolveType } from './expressions.js';
import { declare, lookUp, type Meaning, openScope, type Scope } from './scope.js';
import { checkAssertion, checkStatements, GOES_ON } from './statements.js';
import { requireStorable, structType, VOID } from './types.js';
import { reference } from './values.js';
import { checkVariable } from './variables.js';

/** Checks what the entry points reach, and in development every other declaration too. */
export function checkModule(module: ModuleSyntax): Program {
  const scope: Scope = { names: new Map(), nesting: new Nesting(), diagnostics: module.diagnostics };
  for (const declaration of module.declarations) declareLazily(scope, declaration);
  if (__DEV__) {
    for (const declaration of module.declarations) lookUp(scope, declaration);
    for (const assertion of module.assertions) checkAssertion(scope, assertion);
  }

  const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => {
    const entry = lookUp(scope, { at: module.end.at, text: `${stage}Main` })?.callee;
    return entry?.stage === stage ? entry : fail(entry ?? module.end, `the shader needs '@${stage} fn ${stage}Main'`);
  });
  return { vertex, fragment };
}

function declareLazily(scope: Scope, declaration: DeclarationSyntax): void {
  let isStarted = false;
  let checked: [meaning: Meaning, levels: number] | undefined;
  declare(scope, declaration, (use) => {
    if (isStarted && !checked) fail(use, `'${use.text}' depends on itself, and WGSL has no recursion`);
    isStarted = true;
    checked ??= scope.nesting.measure(() => checkDeclaration(scope, declaration));
    // Whatever walks the program follows this use into the declaration, even if that was checked earlier.
    scope.nesting.reach(use, checked[1]);
    return checked[0];
  });
}

function checkDeclaration(scope: Scope, syntax: DeclarationSyntax): Meaning {
  switch (syntax.kind) {
    case 'fn':
      return { callee: checkFunction(scope, syntax) };
    case 'alias':
      return { type: resolveType(scope, syntax.type) };
    case 'struct': {
      if (__DEV__ && syntax.members.length === 0) fail(syntax, 'a struct needs at least one member');
      // Types are told apart by name.
      if (__DEV__ && /^(bool|[iuf]32|void|sampler(_comparison)?|texture_depth_\w+)$/.test(syntax.text)) {
        fail(syntax, `'${syntax.text}' is already declared`);
      }
      if (__DEV__) {
        const memberNames = openScope(scope);
        for (const member of syntax.members) declare(memberNames, member, () => ({}));
      }
      const members = syntax.members.map((member) => checkField(scope, member));
      return { type: structType(syntax, members) };
    }
    default:
      return { value: checkVariable(scope, syntax) };
  }
}

function checkFunction(moduleScope: Scope, syntax: FunctionSyntax): ShaderFunction {
  const { at, text: name } = syntax;
  const attributes = readAttributes(syntax.attributes, { vertex: [0], fragment: [0], must_use: [0], diagnostic: [2] });
  const stage = attributes.vertex ? 'vertex' : attributes.fragment && 'fragment';
  const result = syntax.result ? checkField(moduleScope, syntax.result) : { at, name, type: VOID };
  if (__DEV__ && syntax.result) requireStorable(result, result.type);
  const owner: ShaderFunction = {
    at,
    name,
    stage,
    mustUse: attributes.must_use !== undefined,
    ignoresUniformity: __DEV__ && relaxesUniformity([...moduleScope.diagnostics, ...syntax.attributes]),
    parameters: [],
    result,
    body: [],
    resources: new Set(),
  };
  const scope = openScope(moduleScope, { owner });
  for (const parameter of syntax.parameters) {
    const field = checkField(moduleScope, parameter);
    if (__DEV__ && field.type.kind === 'table') requireStorable(field, field.type);
    const variable: Variable = { ...field, space: /^ptr<(\w+)/.exec(field.type.name)?.[1] ?? 'parameter' };
    owner.parameters.push(variable);
    declare(scope, parameter, () => ({ value: reference(variable) }));
  }
  if (__DEV__ && !stage)
    for (const field of [...syntax.parameters, syntax.result]) readAttributes(field?.attributes ?? [], {});
  const endings = checkStatements(scope, syntax.body, owner.body);
  if (__DEV__ && endings & GOES_ON && syntax.result) {
    fail(syntax, `'${name}' can reach its end without a return`);
  }
  return owner;
}
