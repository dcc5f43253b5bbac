// GLSL functions that do what a WGSL operation does. A call also evaluates each argument once and in order.
import type { wgsl } from '@tickwork/render/internal';
import { define, type Stage } from './stage.js';
import { writeCall, writeType } from './types.js';

export interface Helper {
  readonly name: string;
  readonly type: wgsl.Type;
  readonly parameterTypes: readonly wgsl.Type[];
  /** Its parameters are `a`, `b`, `c` and `d`, and `$` stands for its result type. */
  readonly body: string;
}

const PARAMETER_NAMES = 'abcd';

/** Returns the name to call. */
export function defineHelper(stage: Stage, { name, type, parameterTypes, body }: Helper): string {
  const result = writeType(stage, type);
  const parameters = parameterTypes.map((each, index) => `${writeType(stage, each)} ${PARAMETER_NAMES[index]}`);
  const rest = `(${parameters.join(', ')}) { ${body.replaceAll('$', result)} }`;
  return define(stage, result + rest, name, (helperName) => `${result} ${helperName}${rest}`);
}

/** As {@link defineHelper}, for a body that is written for scalars and applies to each component of vectors. */
export function defineComponentHelper(stage: Stage, helper: Helper): string {
  const { type, parameterTypes } = helper;
  if (type.kind !== 'vector') return defineHelper(stage, helper);
  const scalarTypes = parameterTypes.map((each) => (each.kind === 'vector' ? each.element : each));
  const scalarHelper = defineHelper(stage, { ...helper, type: type.element, parameterTypes: scalarTypes });
  const components = [...'xyzw'.slice(0, type.count)].map((letter) =>
    writeCall(
      scalarHelper,
      parameterTypes.map((each, index) => PARAMETER_NAMES[index] + (each.kind === 'vector' ? `.${letter}` : '')),
    ),
  );
  return defineHelper(stage, { ...helper, body: `return ${writeCall('$', components)};` });
}

/** The helper that stands in for an operator or built-in function. */
export function helperFor({ name, type, args }: wgsl.Expression, body: string): Helper {
  return { name, type, parameterTypes: args.map((argument) => argument.type), body };
}
