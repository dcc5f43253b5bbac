// Refuses code whose result depends on when exactly a variable is read or written, which GLSL does not fix.
import { failOutsideSubset } from '../fault.js';
import type { Block, Expression, Program, ShaderFunction, Statement, Variable } from '../program.js';

/** The variables that some code touches. For a function, only its globals. */
interface Effects {
  readonly mentioned: Set<Variable>;
  readonly written: Set<Variable>;
}

type KnownEffects = Map<ShaderFunction, Effects>;

export function checkSideEffects({ vertex, fragment }: Program): void {
  const known: KnownEffects = new Map();
  effectsOf(vertex, known);
  effectsOf(fragment, known);
}

function effectsOf(shaderFunction: ShaderFunction, known: KnownEffects): Effects {
  let effects = known.get(shaderFunction);
  if (!effects) {
    effects = { mentioned: new Set(), written: new Set() };
    visitBlock(shaderFunction.body, effects, known);
    for (const variables of [effects.mentioned, effects.written]) {
      for (const variable of variables) if (!variable.isGlobal) variables.delete(variable);
    }
    known.set(shaderFunction, effects);
  }
  return effects;
}

function visitBlock(block: Block, effects: Effects, known: KnownEffects): void {
  for (const statement of block) {
    const [expressions, blocks] = partsOf(statement);
    for (const expression of expressions) if (expression) visitExpression(expression, effects, known);
    for (const inner of blocks) visitBlock(inner, effects, known);
    if ('target' in statement && statement.target.root) effects.written.add(statement.target.root);
    if (statement.kind === 'assign') {
      visitExpression(statement.target, effects, known);
      refuseLateWrites(indicesOf(statement.target), visitExpression(statement.value, effects, known));
    }
  }
}

function partsOf(statement: Statement): [expressions: (Expression | undefined)[], blocks: Block[]] {
  switch (statement.kind) {
    case 'if':
      return [[statement.condition], [statement.body, statement.otherwise]];
    case 'switch':
      return [[statement.selector], statement.cases.map(({ body }) => body)];
    case 'loop':
      return [
        [statement.condition, statement.breakIf],
        [statement.body, statement.step, statement.continuing],
      ];
    case 'assign':
      return [[], []];
    default:
      return [[statement.value], []];
  }
}

/** Adds to `effects`, and returns what the calls in the expression may write. */
function visitExpression(expression: Expression, effects: Effects, known: KnownEffects): Set<Variable> {
  const written = new Set<Variable>();
  const { args, root, name } = expression;
  if (root) effects.mentioned.add(root);
  const isOrdered = root || name === '&&' || name === '||';
  args.forEach((argument, index) => {
    const later = visitExpression(argument, effects, known);
    if (!isOrdered && later.size > 0) refuseLateWrites(args.slice(0, index), later);
    for (const variable of later) written.add(variable);
  });
  if (expression.kind === 'call') {
    const callee = effectsOf(expression.callee, known);
    const reachable = new Set(callee.mentioned);
    for (const { type, root: pointee } of args) {
      if (type.kind !== 'pointer' || !pointee) continue;
      // Pointers are translated to copying in and out, which is the same only while nothing overlaps.
      if (reachable.has(pointee))
        failOutsideSubset(expression, `letting '${name}' reach '${pointee.name}' in two ways`);
      reachable.add(pointee);
      written.add(pointee);
    }
    for (const variable of callee.mentioned) effects.mentioned.add(variable);
    for (const variable of callee.written) written.add(variable);
  }
  for (const variable of written) effects.written.add(variable);
  return written;
}

/** WGSL reads an operand before it evaluates the next one. GLSL compilers may put the read off. */
function refuseLateWrites(operands: readonly Expression[], writtenLater: ReadonlySet<Variable>): void {
  for (const operand of operands) {
    const { root, type } = operand;
    if (root && type.kind !== 'pointer' && writtenLater.has(root)) {
      failOutsideSubset(operand, `reading '${root.name}' beside a call that changes it (put one of them in a let)`);
    }
    // A swizzle of several components has no root, but its read can be put off too.
    const isPartOfValue = !root && (operand.kind === 'access' || operand.kind === 'index');
    refuseLateWrites(isPartOfValue ? operand.args : indicesOf(operand), writtenLater);
  }
}

function indicesOf({ root, args }: Expression): Expression[] {
  return root && args.length > 0 ? [...indicesOf(args[0]), ...args.slice(1)] : [];
}
