import { fail } from '../fault.js';
import type { Nesting } from '../nesting.js';
import type { Expression, ShaderFunction, Type } from '../program.js';
import type { AttributeSyntax, Site } from '../syntax/tree.js';

/** What a name stands for: exactly one of these. */
export interface Meaning {
  readonly value?: Expression;
  readonly type?: Type;
  readonly callee?: ShaderFunction;
}

export interface Scope {
  readonly parent?: Scope;
  /** Functions, because a module's declarations come in any order and are checked when first needed. */
  readonly names: Map<string, (use: Site) => Meaning>;
  readonly nesting: Nesting;
  /** The module's `diagnostic` directives. */
  readonly diagnostics: readonly AttributeSyntax[];
  /** The function whose body this is part of. */
  readonly owner?: ShaderFunction;
  /** The loop that a `continue` here would go on with. */
  readonly loop?: { firstContinueAt: number; isBodyChecked: boolean };
  readonly canBreak?: boolean;
  readonly isContinuing?: boolean;
}

export function openScope(parent: Scope, changes?: Partial<Scope>): Scope {
  return { ...parent, parent, names: new Map(), ...changes };
}

export function declare(scope: Scope, name: Site, resolve: (use: Site) => Meaning): void {
  if (__DEV__ && scope.names.has(name.text)) fail(name, `'${name.text}' is already declared`);
  scope.names.set(name.text, resolve);
}

/** Undefined if the shader declares no such name, which leaves WGSL's own types and functions. */
export function lookUp(scope: Scope, name: Site): Meaning | undefined {
  return scope.names.get(name.text)?.(name) ?? (scope.parent && lookUp(scope.parent, name));
}
