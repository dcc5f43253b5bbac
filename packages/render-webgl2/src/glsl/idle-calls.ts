// Unused hooks and absent maps are functions that only return a constant or a parameter. Drivers would drop their calls
// too, but only after copying each argument, which for a lit shader is a sixth of the time to compile it.
import type { wgsl } from '@tickwork/render/internal';

/** What may be written in place of a call; undefined if the call, or working out an argument, may do anything. */
export function findResultWithoutCalling(
  { body: [first], parameters }: wgsl.ShaderFunction,
  args: readonly wgsl.Expression[],
): wgsl.Expression | undefined {
  const result = first?.kind === 'return' ? first.value : undefined;
  // Integers are left alone: GLSL refuses a constant index that is out of range, where WGSL's call would run.
  if (!result || result.type.scalar === 'i32' || result.type.scalar === 'u32') return undefined;
  const returned = result.kind === 'variable' ? args[parameters.indexOf(result.root)] : undefined;
  if (args.some((argument) => argument !== returned && callsAnything(argument))) return undefined;
  return result.kind === 'constant' ? result : returned;
}

function callsAnything({ kind, args }: wgsl.Expression): boolean {
  return kind === 'call' || args.some(callsAnything);
}
