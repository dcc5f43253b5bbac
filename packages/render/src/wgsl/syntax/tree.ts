// A shader as it was written. Each node carries the text and offset of the token that best stands for it.
import type { Located } from '../fault.js';

export interface Site extends Located {
  readonly text: string;
}

/** A name with its template list: a value, a type, a function or a word such as `uniform`. */
export interface NameSyntax extends Site {
  readonly kind: 'name';
  readonly template: readonly ExpressionSyntax[];
}

export interface CallSyntax extends Site {
  readonly kind: 'call';
  readonly template: readonly ExpressionSyntax[];
  readonly args: readonly ExpressionSyntax[];
}

export interface OperationSyntax extends Site {
  readonly kind: 'literal' | 'operator' | 'access' | 'index';
  readonly args: readonly ExpressionSyntax[];
}

export type ExpressionSyntax = NameSyntax | CallSyntax | OperationSyntax;

export interface AttributeSyntax extends Site {
  readonly args: readonly ExpressionSyntax[];
}

/** A struct member, parameter or function result. */
export interface FieldSyntax extends Site {
  readonly attributes: readonly AttributeSyntax[];
  readonly type: NameSyntax;
}

export interface VariableSyntax extends Site {
  readonly kind: 'var' | 'let' | 'const';
  readonly attributes: readonly AttributeSyntax[];
  readonly template: readonly ExpressionSyntax[];
  readonly type?: NameSyntax;
  readonly value?: ExpressionSyntax;
}

/** Its text is the operator. `++` and `--` have the value 1. */
export interface AssignmentSyntax extends Site {
  readonly kind: 'assign';
  readonly target: ExpressionSyntax;
  readonly value: ExpressionSyntax;
}

export interface IfSyntax extends Site {
  readonly kind: 'if';
  readonly condition: ExpressionSyntax;
  readonly body: BlockSyntax;
  readonly otherwise: BlockSyntax;
}

export interface SwitchSyntax extends Site {
  readonly kind: 'switch';
  readonly selector: ExpressionSyntax;
  /** Null stands for `default`. */
  readonly cases: readonly { labels: readonly (ExpressionSyntax | null)[]; body: BlockSyntax }[];
}

/** A `for`, `while` or `loop`. */
export interface LoopSyntax extends Site {
  readonly kind: 'loop';
  readonly start?: BlockSyntax;
  readonly condition?: ExpressionSyntax;
  readonly step?: BlockSyntax;
  readonly body: BlockSyntax;
  readonly continuing?: BlockSyntax;
  readonly breakIf?: ExpressionSyntax;
}

export interface AssertionSyntax extends Site {
  readonly kind: 'const_assert';
  readonly condition: ExpressionSyntax;
}

export type StatementSyntax =
  | VariableSyntax
  | AssignmentSyntax
  | CallSyntax
  | IfSyntax
  | SwitchSyntax
  | LoopSyntax
  | AssertionSyntax
  | (Site & { readonly kind: 'block'; readonly body: BlockSyntax })
  | (Site & { readonly kind: 'return' | 'break' | 'continue' | 'discard'; readonly value?: ExpressionSyntax });

export type BlockSyntax = readonly StatementSyntax[];

export interface FunctionSyntax extends Site {
  readonly kind: 'fn';
  readonly attributes: readonly AttributeSyntax[];
  readonly parameters: readonly FieldSyntax[];
  readonly result?: FieldSyntax;
  readonly body: BlockSyntax;
}

export type DeclarationSyntax =
  | VariableSyntax
  | FunctionSyntax
  | (Site & { readonly kind: 'struct'; readonly members: readonly FieldSyntax[] })
  | (Site & { readonly kind: 'alias'; readonly type: NameSyntax });

export interface ModuleSyntax {
  /** The arguments of each `diagnostic` directive. */
  readonly diagnostics: AttributeSyntax[];
  readonly declarations: DeclarationSyntax[];
  readonly assertions: AssertionSyntax[];
  readonly end: Located;
}
