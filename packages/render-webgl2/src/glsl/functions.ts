// Functions, statements and expressions, each of which leads to the others.
import { TickworkError } from '@tickwork/core';
import type { wgsl } from '@tickwork/render/internal';
import { writeBuiltin } from './builtins.js';
import { argumentContexts, findResultWithoutCalling } from './idle-calls.js';
import { writeConstruction, writeOperator, writeUpdate } from './operators.js';
import { defineTable, defineUniformBlock } from './resources.js';
import { type Context, define, defineNamed, glslName, type Stage } from './stage.js';
import { isHandle, resolveHandle, writeTextureCall } from './textures.js';
import { writeCall, writeConstant, writeDeclaration, writeType } from './types.js';

/**
 * A discarded WGSL fragment runs on, so that its neighbours' derivatives stay right. GLSL promises no such thing, so
 * `discard` only sets this flag, and `main` acts on it last.
 */
export const DISCARD_FLAG = 'isDiscarded';

/** Functions that pass their textures on in new orders can ask for exponentially many copies. */
const MAX_DEFINITIONS = 10_000;

/**
 * Returns the name to call.
 * @param handleArguments The globals that its texture and sampler parameters stand for, in order.
 */
export function defineFunction(
  stage: Stage,
  callee: wgsl.ShaderFunction,
  handleArguments: wgsl.Variable[] = [],
): string {
  const key = `function ${callee.at} ${handleArguments.map((handle) => handle.at)}`;
  return define(stage, key, callee.name, (name) => {
    if (handleArguments.length > 0 && stage.definitions.length > MAX_DEFINITIONS) {
      throw new TickworkError('SHADER_INVALID', `'${callee.name}' is called with too many combinations of textures`);
    }
    const handles = new Map(callee.parameters.filter(isHandle).map((each, index) => [each, handleArguments[index]]));
    // ANGLE copies each parameter that is not `const`, and drivers are slow to take those copies out again.
    const parameters = callee.parameters
      .filter((each) => !isHandle(each))
      .map((each) => `${each.type.kind === 'pointer' ? '' : 'const '}${writeDeclaration(stage, each)}`);
    const head = `${writeType(stage, callee.result.type)} ${writeCall(name, parameters)}`;
    return `${head} {\n${writeBlock({ stage, handles }, callee.body)}}`;
  });
}

/** @param ending Runs if the block reaches its end. */
function writeBlock(context: Context, block: wgsl.Block, ending = ''): string {
  let text = '';
  for (const statement of block) {
    text += `${writeStatement(context, statement)}\n`;
    // What follows cannot run. A pruned `if (!hasMap) { return x; }` ends a block in this way.
    if (statement.kind === 'return' || statement.kind === 'break' || statement.kind === 'continue') return text;
  }
  return text + ending;
}

function writeStatement(context: Context, statement: wgsl.Statement): string {
  const { stage } = context;
  const write = (expression: wgsl.Expression): string => writeExpression(context, expression);
  switch (statement.kind) {
    case 'declare':
      return `${writeDeclaration(stage, statement.variable)} = ${write(statement.value)};`;
    case 'assign':
      return `${write(statement.target)} = ${write(statement.value)};`;
    case 'update':
      return `${writeUpdate(stage, statement.value, write(statement.target), write(statement.value.args[1]))};`;
    case 'evaluate':
      return `${write(statement.value)};`;
    case 'if': {
      const head = `if (${write(statement.condition)}) {\n${writeBlock(context, statement.body)}}`;
      return statement.otherwise.length > 0 ? `${head} else {\n${writeBlock(context, statement.otherwise)}}` : head;
    }
    case 'switch': {
      const cases = statement.cases.map(({ labels, body }) => {
        const head = labels.map((label) => (label ? `case ${write(label)}: ` : 'default: ')).join('');
        return `${head}{\n${writeBlock(context, body)}} break;\n`;
      });
      return `switch (${write(statement.selector)}) {\n${cases.join('')}}`;
    }
    case 'loop':
      return writeLoop(context, statement);
    case 'return':
      return statement.value ? `return ${write(statement.value)};` : 'return;';
    case 'break':
      return 'break;';
    case 'continue':
      return `{ ${context.continuing}continue; }`;
    case 'discard':
      return `${defineNamed(stage, DISCARD_FLAG, () => `bool ${DISCARD_FLAG} = false;`)} = true;`;
  }
}

/** A continuing block sees the body's variables, so it is repeated at each place that leads to it. */
function writeLoop(context: Context, { condition, body, step, continuing: block, breakIf }: wgsl.Loop): string {
  // A flag, because a `break` could land in a switch.
  const continuing = writeBlock(context, block) + (breakIf ? `isDone = ${writeExpression(context, breakIf)};\n` : '');
  const head = `; ${condition ? writeExpression(context, condition) : ''}; ${writeBlock(context, step).slice(0, -2)}`;
  const text = `{\n${writeBlock({ ...context, continuing }, body, continuing)}}`;
  return breakIf ? `{ bool isDone = false; do ${text} while (!isDone); }` : `for (${head}) ${text}`;
}

function writeExpression(context: Context, expression: wgsl.Expression): string {
  const { stage } = context;
  if (expression.kind === 'constant') return writeConstant(stage, expression, expression.value);
  if (expression.kind === 'variable') return writeVariable(context, expression.root);
  const shortcut = expression.kind === 'call' && findResultWithoutCalling(context, expression.callee, expression.args);
  if (shortcut) return `(${writeExpression(context, shortcut)})`;
  const contexts = argumentContexts(context, expression);
  const args = expression.args.flatMap((each, index) => (isHandle(each) ? [] : writeExpression(contexts[index], each)));
  const baseType = expression.args[0]?.type;
  switch (expression.kind) {
    case 'access': {
      const member = baseType.kind === 'struct' && baseType.members.find(({ name }) => name === expression.name);
      return `${args[0]}.${member ? glslName(member) : expression.name}`;
    }
    case 'index':
      return baseType.kind === 'table' ? `${args[0]}(uint(${args[1]}))` : `${args[0]}[${args[1]}]`;
    case 'construct':
      return writeConstruction(stage, expression, args);
    case 'operator':
      return writeOperator(stage, expression, args);
    case 'builtin':
      return writeBuiltin(stage, expression, args);
    case 'texture':
      return writeTextureCall(context, expression, args);
    case 'call': {
      const handles = expression.args.filter(isHandle).map((handle) => resolveHandle(context, handle));
      return writeCall(defineFunction(stage, expression.callee, handles), args);
    }
  }
}

function writeVariable(context: Context, variable: wgsl.Variable): string {
  const { stage } = context;
  const { isGlobal, initializer, space } = variable;
  const name = glslName(variable);
  if (!isGlobal) return name;
  if (!initializer) return (space === 'storage' ? defineTable : defineUniformBlock)(stage, variable);
  return defineNamed(stage, name, () => {
    stage.setup.push(`${name} = ${writeExpression(context, initializer)};`);
    return `${writeDeclaration(stage, variable)};`;
  });
}
