import { requireOneOf } from '@tickwork/core';
import type { ShaderSource } from './material-definition.js';

const HOOK_NAMES = [
  'deform',
  'displace',
  'fog',
  'lighting',
  'light-list',
  'shadows',
  'ambient-occlusion',
  'environment',
] as const satisfies readonly ShaderHookName[];

/** The parts of the engine's shaders that other code can replace. Those from `lighting` on are in `LIGHTING_SHADER`. */
export type ShaderHookName =
  'deform' | 'displace' | 'fog' | 'lighting' | 'light-list' | 'shadows' | 'ambient-occlusion' | 'environment';

/** Of the sources in a shader that have one place, only the last is used. A hook's default has the hook's name. */
export function placeOf({ name, hook }: ShaderSource): string {
  if (hook === undefined) return name;
  return typeof hook === 'object' && hook ? placeOf(hook) : `${requireOneOf(name, 'hook', hook, HOOK_NAMES)}.wgsl`;
}

/** Throws unless a feature's first source fills a hook: otherwise no material would take the feature. */
export function requireHook(feature: string, [first]: readonly ShaderSource[]): void {
  if (first?.hook) placeOf(first);
  else if (!HOOK_NAMES.some((hook) => first?.name === `${hook}.wgsl`))
    requireOneOf(`shadeWith "${feature}"`, "the first source's hook", first?.hook, HOOK_NAMES);
}
