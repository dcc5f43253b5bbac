// A checked shader. Names are resolved, every expression has a type, conversions are explicit, constants are folded,
// and branches on constants are gone. Blocks are flattened: a variable is told from its namesakes by its `at`.
import type { Located } from './fault.js';

/** The abstract types are those of literals without a suffix. None is left in a finished program. */
export type Scalar = 'bool' | 'i32' | 'u32' | 'f32' | 'abstract-int' | 'abstract-float';

interface TypeBase {
  /** As WGSL spells it. Two types are the same if their names are. */
  readonly name: string;
  /** What a scalar, a vector, a matrix or an array of those is made of. */
  readonly scalar?: Scalar;
  /** Components, columns or elements; otherwise 1. */
  readonly count: number;
  /** In bytes. Zero for what cannot be stored in a variable: pointers, tables, textures, samplers and void. */
  readonly size: number;
  readonly align: number;
}

export interface SimpleType extends TypeBase {
  readonly kind: 'scalar' | 'sampler' | 'void';
}

export interface ContainerType extends TypeBase {
  readonly kind: 'vector' | 'matrix' | 'array' | 'table' | 'pointer';
  /** A matrix's element is its column. */
  readonly element: Type;
}

export interface StructType extends TypeBase, Located {
  readonly kind: 'struct';
  readonly members: readonly Field[];
}

export interface TextureType extends TypeBase {
  readonly kind: 'texture';
  /** `2d`, `2d_array`, `3d` or `cube`. */
  readonly dimension: string;
  /** What a read gives: a vector, or a scalar for a depth texture. */
  readonly texel: Type;
}

export type Type = SimpleType | ContainerType | StructType | TextureType;

/** A struct member, parameter or function result, with the attributes that it has as an entry point's input or output. */
export interface Field extends Located {
  readonly name: string;
  readonly type: Type;
  readonly builtin?: string;
  readonly location?: number;
  /** `flat`, `centroid`, or nothing for the default. */
  readonly interpolation?: string;
  readonly isInvariant?: boolean;
}

export interface BindingPoint {
  readonly group: number;
  readonly binding: number;
}

export interface Variable extends Field {
  /** An address space (for a pointer parameter, the one it points into), or `let`, `const` or `parameter`. */
  readonly space: string;
  readonly isGlobal?: boolean;
  /** Absent only from parameters and resources. */
  readonly initializer?: Expression;
  /** Present on resources: uniforms, tables, textures and samplers. */
  readonly bindingPoint?: BindingPoint;
}

/** A number (a bool is 0 or 1), or the components, columns, elements or members of a composite. */
export type Value = number | readonly Value[];

interface ExpressionBase extends Located {
  readonly type: Type;
  /** The operator, built-in function, member or swizzle. */
  readonly name: string;
  readonly args: readonly Expression[];
  /** Whether WGSL calls it a const-expression. Not all of those are folded. */
  readonly isConstant?: boolean;
  readonly value?: Value;
  /** The variable that the expression names, names a part of, or points into. */
  readonly root?: Variable;
}

export type OperationKind = 'access' | 'index' | 'construct' | 'operator' | 'builtin' | 'texture';

/** `&` and `*` change only an expression's type, so a pointer has the shape of what it points to. */
export type Expression = ExpressionBase &
  (
    | { readonly kind: 'constant'; readonly value: Value }
    | { readonly kind: 'variable'; readonly root: Variable }
    | { readonly kind: 'call'; readonly callee: ShaderFunction }
    | { readonly kind: OperationKind }
  );

export interface Assignment {
  /** The value of an `update` (`+=`, `++`) is an operator whose first argument is the target. */
  readonly kind: 'assign' | 'update';
  readonly target: Expression;
  readonly value: Expression;
}

export interface SwitchCase {
  /** Null stands for `default`. */
  readonly labels: readonly (Expression | null)[];
  readonly body: Block;
}

export interface Loop {
  readonly kind: 'loop';
  readonly condition?: Expression;
  readonly body: Block;
  /** The last clause of a `for`: at most one statement, which declares nothing. */
  readonly step: Block;
  /** May use the body's variables. Holds no loop. */
  readonly continuing: Block;
  readonly breakIf?: Expression;
}

export type Statement =
  | Assignment
  | Loop
  | { readonly kind: 'declare'; readonly variable: Variable; readonly value: Expression }
  | { readonly kind: 'evaluate'; readonly value: Expression }
  | { readonly kind: 'if'; readonly condition: Expression; readonly body: Block; readonly otherwise: Block }
  | { readonly kind: 'switch'; readonly selector: Expression; readonly cases: readonly SwitchCase[] }
  | { readonly kind: 'return' | 'break' | 'continue' | 'discard'; readonly value?: Expression };

export type Block = readonly Statement[];

export interface ShaderFunction extends Located {
  readonly name: string;
  readonly stage?: 'vertex' | 'fragment';
  readonly mustUse: boolean;
  /** Whether a `diagnostic` lets it take derivatives anywhere. */
  readonly ignoresUniformity: boolean;
  readonly parameters: Variable[];
  readonly result: Field;
  readonly body: Statement[];
  /** The resources that it or its callees mention, pruned branches included, as WGSL counts use. */
  readonly resources: Set<Variable>;
  /** Something in it or its callees that only a fragment shader may do. */
  fragmentOnly?: Located & { readonly text: string };
}

export interface Program {
  readonly vertex: ShaderFunction;
  readonly fragment: ShaderFunction;
}
