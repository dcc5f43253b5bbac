// The definitions of ShaderMaterial. Equal recipes get the same one, and with it the same pipelines and batches.
import { refuseArgument } from '@tickwork/core';
import { LIGHTING_SHADER } from '../lit-material.js';
import type { MaterialDefinition, ShaderSource } from '../material-definition.js';
import shadeSurface from './shade-surface.wgsl';
import { isolateNames, requireFunction, requireIdentifier } from './user-code.js';

/** All that a definition depends on. */
export interface Recipe {
  readonly surface: string | ShaderSource;
  readonly vertex: string | ShaderSource | undefined;
  readonly lit: boolean;
  /** Each parameter's name and how many numbers it has, in order of name. */
  readonly parameters: readonly (readonly [name: string, size: number])[];
  /** In order of name. */
  readonly textures: readonly string[];
}

const DISPLACE: ShaderSource = {
  name: 'displace.wgsl',
  code: 'fn displace(model: Model, material: Material) -> Vertex { return vertex_(model, material); }',
};

/** Held weakly, so that an editor which makes a material for each keystroke leaves nothing behind. */
const definitions = /* @__PURE__ */ new Map<string, WeakRef<MaterialDefinition>>();
const collected = /* @__PURE__ */ new FinalizationRegistry<string>((key) => {
  if (!definitions.get(key)?.deref()) definitions.delete(key);
});

export function definitionOf(recipe: Recipe): MaterialDefinition {
  const key = JSON.stringify(recipe);
  let definition = definitions.get(key)?.deref();
  if (definition === undefined) {
    definition = define(recipe);
    definitions.set(key, new WeakRef(definition));
    collected.register(definition, key);
  }
  return definition;
}

function define({ surface, vertex, lit, parameters, textures }: Recipe): MaterialDefinition {
  for (const [name] of parameters) requireIdentifier('parameter', name);
  for (const name of textures) requireIdentifier('texture', name);
  const sources = [readSource('surface', surface, 'Fragment', 'Surface')];
  if (vertex !== undefined) sources.push(readSource('vertex', vertex, 'Model', 'Vertex'));
  return {
    name: 'ShaderMaterial',
    parameters: Object.fromEntries(parameters.map(([name, size]) => [name, Array(size).fill(0)])),
    maps: Object.fromEntries(textures.map((name) => [name, 'srgb'])),
    cutoutMaps: textures,
    shader: [
      ...LIGHTING_SHADER,
      { name: 'shade-surface.wgsl', code: `${shadeSurface}const isLit = ${lit};` },
      ...(vertex === undefined ? [] : [DISPLACE]),
      ...isolateNames(sources),
    ],
  };
}

function readSource(role: string, given: string | ShaderSource, input: string, result: string): ShaderSource {
  const code = typeof given === 'string' ? given : given?.code;
  if (typeof code !== 'string') refuseArgument('new ShaderMaterial', role, given, 'WGSL as a string or { name, code }');
  // The role keeps a file that is named like one of the engine's from replacing it.
  const source = { name: typeof given === 'string' ? role : `${role} in ${given.name}`, code };
  requireFunction(source, role, input, result);
  return source;
}
