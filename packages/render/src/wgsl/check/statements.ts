import { fail, failOutsideSubset } from '../fault.js';
import type { Expression, Statement, SwitchCase } from '../program.js';
import type {
  AssertionSyntax,
  AssignmentSyntax,
  BlockSyntax,
  IfSyntax,
  LoopSyntax,
  StatementSyntax,
  SwitchSyntax,
} from '../syntax/tree.js';
import { checkCondition, checkExpression } from './expressions.js';
import { checkBinary } from './operators.js';
import { declare, openScope, type Scope } from './scope.js';
import { commonScalar, isInteger, scalarType, VOID } from './types.js';
import { convert, failOverload, materialize } from './values.js';
import { checkVariable, pinIndices } from './variables.js';

// The ways in which a statement can end. As in WGSL, they take no notice of constant conditions.
export const GOES_ON = 1;
const RETURNS = 2;
const BREAKS = 4;
const CONTINUES = 8;

/** Appends the checked statements to `output`, and returns the ways in which they can end. */
export function checkStatements(scope: Scope, block: BlockSyntax, output: Statement[]): number {
  let endings = GOES_ON;
  for (const syntax of block) {
    const next = scope.nesting.descend(syntax, () => checkStatement(scope, syntax, output));
    if (endings & GOES_ON) endings = (endings & ~GOES_ON) | next;
  }
  return endings;
}

export function checkAssertion(scope: Scope, syntax: AssertionSyntax): void {
  if (!checkCondition(scope, syntax.condition).value) fail(syntax, 'const_assert failed');
}

function checkStatement(scope: Scope, syntax: StatementSyntax, output: Statement[]): number {
  const { owner, loop } = scope;
  switch (syntax.kind) {
    case 'block':
      return checkStatements(openScope(scope), syntax.body, output);
    case 'if':
      return checkIf(scope, syntax, output);
    case 'switch':
      return checkSwitch(scope, syntax, output);
    case 'loop':
      return checkLoop(openScope(scope), syntax, output);
    case 'return': {
      if (__DEV__ && scope.isContinuing) fail(syntax, "'return' is not allowed here");
      const type = owner?.result.type ?? VOID;
      const value = syntax.value && convert(checkExpression(scope, syntax.value), type);
      if (__DEV__ && !value !== (type === VOID)) fail(syntax, `expected to return ${type.name}`);
      output.push({ kind: 'return', value });
      return RETURNS;
    }
    case 'break':
      if (__DEV__ && !scope.canBreak) fail(syntax, "'break' is not allowed here");
      output.push({ kind: 'break' });
      return BREAKS;
    case 'continue':
      if (__DEV__) {
        if (!loop) fail(syntax, "'continue' is not allowed here");
        loop.firstContinueAt = Math.min(loop.firstContinueAt, syntax.at);
      }
      output.push({ kind: 'continue' });
      return CONTINUES;
    case 'discard':
      if (__DEV__ && owner) owner.fragmentOnly ??= syntax;
      output.push({ kind: 'discard' });
      break;
    case 'const_assert':
      if (__DEV__) checkAssertion(scope, syntax);
      break;
    case 'call': {
      const value = checkExpression(scope, syntax);
      if (__DEV__ && (value.kind !== 'call' || value.callee.mustUse))
        fail(syntax, `the result of '${syntax.text}' must be used`);
      output.push({ kind: 'evaluate', value });
      break;
    }
    case 'assign':
      checkAssignment(scope, syntax, output);
      break;
    default: {
      const value = checkVariable(scope, syntax, output);
      declare(scope, syntax, (use) => {
        // The scope of a loop's body stays open for its continuing block, which a `continue` can jump to.
        const isSkipped = __DEV__ && loop?.isBodyChecked && syntax.at > loop.firstContinueAt;
        return isSkipped ? fail(use, `a 'continue' skips the declaration of '${use.text}'`) : { value };
      });
    }
  }
  return GOES_ON;
}

function checkAssignment(scope: Scope, syntax: AssignmentSyntax, output: Statement[]): void {
  const value = checkExpression(scope, syntax.value);
  if (syntax.target.text === '_') {
    if (__DEV__ && value.type === VOID) fail(value, 'this function returns nothing');
    if (value.type.size > 0) output.push({ kind: 'evaluate', value: materialize(value) });
    else if (value.type.kind === 'pointer') pinIndices(value, output);
    return;
  }
  const target = checkExpression(scope, syntax.target);
  requireWritable(target);
  if (syntax.text === '=') {
    output.push({ kind: 'assign', target, value: convert(value, target.type) });
    return;
  }
  const isIncrement = !syntax.text.endsWith('=');
  if (__DEV__ && isIncrement && !(isInteger(target.type) && target.type.kind === 'scalar'))
    failOverload(syntax, [target]);
  const result = checkBinary({ at: syntax.at, text: syntax.text.slice(0, -1) }, target, value);
  output.push({ kind: 'update', target, value: convert(result, target.type) });
}

function requireWritable(target: Expression): void {
  const { root, kind, type, name } = target;
  if (!root && kind === 'access' && type.kind === 'vector') {
    fail(target, `cannot assign to several components ('.${name}'): assign the whole vector`);
  }
  if (type.kind === 'pointer') fail(target, "cannot assign to a pointer: put '*' before it");
  if (!root) fail(target, 'only a var can be assigned to');
  if (root.space !== 'function' && root.space !== 'private') {
    fail(target, `cannot assign to the ${root.space} '${root.name}': use a var`);
  }
}

function checkIf(scope: Scope, syntax: IfSyntax, output: Statement[]): number {
  const condition = checkCondition(scope, syntax.condition);
  // A constant condition leaves one branch in the place of the statement. The other is checked only in development.
  const body = condition.value === 1 ? output : [];
  const otherwise = condition.value === 0 ? output : [];
  if (condition.value === undefined) output.push({ kind: 'if', condition, body, otherwise });
  return (
    checkStatements(openScope(scope), __DEV__ || condition.value !== 0 ? syntax.body : [], body) |
    checkStatements(openScope(scope), __DEV__ || condition.value !== 1 ? syntax.otherwise : [], otherwise)
  );
}

function checkSwitch(scope: Scope, syntax: SwitchSyntax, output: Statement[]): number {
  const selector = checkExpression(scope, syntax.selector);
  const labelLists = syntax.cases.map(({ labels }) => labels.map((label) => label && checkExpression(scope, label)));
  const types = [selector, ...labelLists.flat()].flatMap((value) => value?.type ?? []);
  const type = scalarType(commonScalar(types, ['i32', 'u32']) ?? (selector.type.scalar === 'u32' ? 'u32' : 'i32'));
  const seen = new Set<unknown>();
  const cases: SwitchCase[] = [];
  output.push({ kind: 'switch', selector: convert(selector, type), cases });
  let endings = 0;
  syntax.cases.forEach((clause, index) => {
    const labels = labelLists[index].map((label) => {
      const value = label ? (label.value ?? fail(label, 'a case needs a constant value')) : 'default';
      if (__DEV__ && seen.has(value)) fail(label ?? syntax, `the case '${value}' is given twice`);
      seen.add(value);
      return label && convert(label, type);
    });
    const body: Statement[] = [];
    endings |= checkStatements(openScope(scope, { canBreak: true }), clause.body, body);
    cases.push({ labels, body });
  });
  if (__DEV__ && !seen.has('default')) fail(syntax, "a switch needs a 'default'");
  return endings & BREAKS ? (endings & ~BREAKS) | GOES_ON : endings;
}

function checkLoop(scope: Scope, syntax: LoopSyntax, output: Statement[]): number {
  // The translation repeats a continuing block at each `continue`, so nested ones would multiply.
  if (__DEV__ && scope.isContinuing) failOutsideSubset(syntax, 'a loop in a continuing block');
  const body: Statement[] = [];
  const step: Statement[] = [];
  const continuing: Statement[] = [];
  checkStatements(scope, syntax.start ?? [], output);
  const condition = syntax.condition && checkCondition(scope, syntax.condition);
  checkStatements(scope, syntax.step ?? [], step);
  // `_ = &list[i]` declares a copy of its index, which GLSL does not allow there.
  if (__DEV__ && step[0]?.kind === 'declare')
    failOutsideSubset(step[0].variable, "dropping an indexed pointer in the last clause of a 'for'");

  const loop = { firstContinueAt: Infinity, isBodyChecked: false };
  const bodyScope = openScope(scope, { loop, canBreak: true });
  const endings = checkStatements(bodyScope, syntax.body, body);
  loop.isBodyChecked = true;
  const continuingScope = openScope(bodyScope, { loop: undefined, canBreak: false, isContinuing: true });
  checkStatements(continuingScope, syntax.continuing ?? [], continuing);
  const breakIf = syntax.breakIf && checkCondition(continuingScope, syntax.breakIf);

  if (condition?.value !== 0) output.push({ kind: 'loop', condition, body, step, continuing, breakIf });
  const loopEndings = (endings & RETURNS) | (condition || breakIf || endings & BREAKS ? GOES_ON : 0);
  if (__DEV__ && !loopEndings) fail(syntax, 'this loop never ends');
  return loopEndings;
}
