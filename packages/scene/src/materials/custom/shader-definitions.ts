// The definitions of ShaderMaterial. Equal recipes get the same one, and with it the same pipelines and batches.
import { LIGHTING_SHADER } from '../lit-material.js';
import type { MaterialDefinition, ShaderSource } from '../material-definition.js';
import { intern } from './intern.js';
import shadeSurface from './shade-surface.wgsl';
import {
  isolateNames,
  readSource,
  refuseAttributesIn,
  requireIdentifier,
  VERTEX_SIGNATURE,
  type VertexFlow,
} from './user-code.js';

/** All that a definition depends on. */
export interface Recipe extends VertexFlow {
  readonly surface: string | ShaderSource;
  readonly vertex: string | ShaderSource | undefined;
  readonly lit: boolean;
  /** Each parameter's name and how many numbers it has, in order of name. */
  readonly parameters: readonly (readonly [name: string, size: number])[];
  /** In order of name. */
  readonly textures: readonly string[];
}

const CALL = 'new ShaderMaterial';
const DISPLACE: ShaderSource = {
  name: 'displace.wgsl',
  code: 'fn displace(model: Model, material: Material) -> Vertex { return vertex_(model, material); }',
};

export function definitionOf(recipe: Recipe): MaterialDefinition {
  return intern(recipe, define);
}

function define({ surface, vertex, lit, parameters, textures, ...flow }: Recipe): MaterialDefinition {
  for (const [name] of parameters) requireIdentifier(CALL, 'parameter', name);
  for (const name of textures) requireIdentifier(CALL, 'texture', name);
  const sources = [readSource(CALL, 'surface', surface, '(fragment: Fragment, material: Material) -> Surface')];
  refuseAttributesIn(CALL, sources[0], flow);
  if (vertex !== undefined) sources.push(readSource(CALL, 'vertex', vertex, VERTEX_SIGNATURE));
  return {
    name: 'ShaderMaterial',
    parameters: Object.fromEntries(parameters.map(([name, size]) => [name, Array(size).fill(0)])),
    maps: Object.fromEntries(textures.map((name) => [name, 'srgb'])),
    cutoutMaps: textures,
    ...flow,
    shader: [
      ...LIGHTING_SHADER,
      { name: 'shade-surface.wgsl', code: `${shadeSurface}const isLit = ${lit};` },
      ...(vertex === undefined ? [] : [DISPLACE]),
      ...isolateNames(sources),
    ],
  };
}
