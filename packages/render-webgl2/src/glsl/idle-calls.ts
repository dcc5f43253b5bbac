// Unused hooks and absent maps are functions that only return a constant or a parameter. Drivers would drop their calls
// too, but only after copying each argument, which for a lit shader is a sixth of the time to compile it.
import type { wgsl } from '@tickwork/render/internal';
import type { Context } from './stage.js';

/** What may be written in place of a call; undefined if the call, or working out an argument, may do anything. */
export function findResultWithoutCalling(
  { isInIndex, isBeforeCall }: Context,
  { body: [first], parameters }: wgsl.ShaderFunction,
  args: readonly wgsl.Expression[],
): wgsl.Expression | undefined {
  const result = first?.kind === 'return' ? first.value : undefined;
  // GLSL refuses a constant index that is out of range, where WGSL's call would run.
  if (!result || isInIndex) return undefined;
  // GLSL may put off reading a bare variable until the later call has changed it.
  const returned = result.kind === 'variable' && !isBeforeCall ? args[parameters.indexOf(result.root)] : undefined;
  if (args.some((argument) => argument !== returned && callsAnything(argument))) return undefined;
  return result.kind === 'constant' ? result : returned;
}

/** The context of each of an expression's arguments, by position. */
export function argumentContexts(context: Context, { kind, args }: wgsl.Expression): Context[] {
  const lastCall = args.findLastIndex(callsAnything);
  return args.map((_, position) => {
    if (kind === 'index' && position > 0) return { ...context, isInIndex: true };
    return position < lastCall ? { ...context, isBeforeCall: true } : context;
  });
}

function callsAnything({ kind, args }: wgsl.Expression): boolean {
  return kind === 'call' || args.some(callsAnything);
}
