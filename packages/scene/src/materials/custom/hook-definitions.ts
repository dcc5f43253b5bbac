// Adds a MaterialHook's code to a definition. Each of the user's functions wraps one of the material's: that is renamed,
// and a new one of its name calls both. So every pass runs the hook, and a material without hooks pays nothing.
import { refuseArgument, requireOneOf } from '@tickwork/core';
import {
  createLayout,
  layoutOf,
  type MaterialDefinition,
  type ShaderSource,
  shareLayout,
} from '../material-definition.js';
import {
  isolateNames,
  readSource,
  refuseAttributesIn,
  renameFunction,
  requireIdentifier,
  VERTEX_SIGNATURE,
  type VertexFlow,
} from './user-code.js';

/** All that a hooked definition depends on, besides the material's own. */
export interface HookRecipe {
  readonly code: Readonly<Record<HookPoint, string | ShaderSource | null>>;
  /** Each parameter's name and how many numbers it has. */
  readonly parameters: readonly (readonly [name: string, size: number])[];
  readonly maps: MaterialDefinition['maps'];
  readonly flow: VertexFlow;
}

export type HookPoint = 'vertex' | 'surface' | 'color';

interface Wrapper {
  /** Of the user's function. */
  readonly signature: string;
  /** The material's function. */
  readonly wraps: string;
  /** Declares that anew. Both the old one and the user's end in `suffix`. */
  declare(suffix: string): string;
}

const WRAPPERS: Readonly<Record<HookPoint, Wrapper>> = {
  vertex: {
    signature: VERTEX_SIGNATURE,
    wraps: 'displace',
    declare: (suffix) => `fn displace${VERTEX_SIGNATURE} {
      var moved = model;
      moved.vertex = displace${suffix}inner(model, material);
      return vertex${suffix}(moved, material);
    }`,
  },
  surface: {
    signature: '(base: Surface, fragment: Fragment, material: Material) -> Surface',
    wraps: 'describeReflectance',
    declare: (suffix) => `fn describeReflectance(base: Surface, fragment: Fragment, material: Material) -> Surface {
      var surface = surface${suffix}(describeReflectance${suffix}inner(base, fragment, material), fragment, material);
      surface.normal = safeNormalize(surface.normal);
      surface.metallic = saturate(surface.metallic);
      return surface;
    }`,
  },
  color: {
    signature: '(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f',
    wraps: 'shade',
    declare: (suffix) => `fn shade(fragment: Fragment, material: Material) -> vec4f {
      return color${suffix}(shade${suffix}inner(fragment, material), fragment, material);
    }`,
  },
};

export const HOOK_POINTS: readonly HookPoint[] = ['vertex', 'surface', 'color'];

const CALL = 'new MaterialHook';
const NO_DISPLACEMENT: ShaderSource = {
  name: 'displace.wgsl',
  code: `fn displace${VERTEX_SIGNATURE} { return model.vertex; }`,
};

/** The definitions that hooks of one recipe make of materials' own. */
export class HookedDefinitions {
  readonly #points: readonly HookPoint[];
  readonly #sources: readonly ShaderSource[];
  readonly #inputs: Pick<MaterialDefinition, 'name' | 'parameters' | 'maps'>;
  readonly #flow: VertexFlow;
  readonly #made = new WeakMap<MaterialDefinition, MaterialDefinition>();

  constructor({ code, parameters, maps, flow }: HookRecipe) {
    for (const [name] of parameters) requireIdentifier(CALL, 'parameter', name);
    for (const [name, space] of Object.entries(maps)) {
      requireIdentifier(CALL, 'map', name);
      requireOneOf(CALL, `the map "${name}"`, space, ['srgb', 'linear']);
    }
    this.#points = HOOK_POINTS.filter((point) => code[point] !== null);
    this.#sources = this.#points.map((point) =>
      readSource(CALL, point, code[point] as string, WRAPPERS[point].signature),
    );
    for (const source of this.#sources.slice(code.vertex === null ? 0 : 1)) refuseAttributesIn(CALL, source, flow);
    this.#flow = flow;
    const zeros = parameters.map(([name, size]) => [name, Array(size).fill(0)]);
    this.#inputs = { name: 'MaterialHook', parameters: Object.fromEntries(zeros), maps };
  }

  /** Allocates only the first time. */
  extend(base: MaterialDefinition): MaterialDefinition {
    if (!this.#made.has(base)) this.#made.set(base, this.#define(base));
    return this.#made.get(base) as MaterialDefinition;
  }

  #define(base: MaterialDefinition): MaterialDefinition {
    const { parameters, maps } = this.#inputs;
    // It differs for each of a material's hooks, since each adds sources.
    const suffix = `_${base.shader.length}`;
    let shader = [NO_DISPLACEMENT, ...base.shader];
    for (const point of this.#points) {
      const wrapped = wrap(shader, WRAPPERS[point], suffix);
      if (wrapped === null) {
        const others = HOOK_POINTS.filter((other) => wrap(shader, WRAPPERS[other], suffix));
        refuseArgument(base.name, "a hook's function", point, `only those that it has: ${others.join(', ')}`);
      }
      shader = wrapped;
    }
    shader = shader.filter((source) => source !== NO_DISPLACEMENT);
    // Two hooks' sources of one name must not replace each other.
    for (const source of isolateNames(this.#sources, suffix)) {
      const isTaken = shader.some(({ name }) => name === source.name);
      shader.push(isTaken ? { ...source, name: `${source.name} (${suffix})` } : source);
    }
    const definition = {
      ...base,
      parameters: { ...base.parameters, ...parameters },
      // When there are too many maps to bind, the last go first.
      maps: { ...maps, ...base.maps },
      ...joinFlows(base, this.#flow),
      shader,
    };
    return shareLayout(definition, createLayout({ ...definition, parameters, maps }, layoutOf(base)));
  }
}

/** Hooks may read the same attribute, and hand it on. Any other varying that two had, one would overwrite. */
function joinFlows(base: MaterialDefinition, own: VertexFlow): VertexFlow {
  const attributes = { ...own.attributes, ...base.attributes };
  const clash =
    Object.keys(own.attributes).find((name) => attributes[name] !== own.attributes[name]) ??
    Object.keys(own.varyings).find(
      (name) => Object.hasOwn(base.varyings ?? {}, name) && !Object.hasOwn(attributes, name),
    );
  if (clash) refuseArgument(base.name, "a hook's attribute or varying", clash, 'a name that it does not use otherwise');
  return { attributes, varyings: { ...base.varyings, ...own.varyings } };
}

/** Null if no source declares the function. The wrapper takes the place of the last that does, which is the one in use. */
function wrap(shader: readonly ShaderSource[], { wraps, declare }: Wrapper, suffix: string): ShaderSource[] | null {
  for (let index = shader.length - 1; index >= 0; index--) {
    const source = shader[index];
    const code = renameFunction(source.code, wraps, `${suffix}inner`);
    if (code === null) continue;
    return shader.map((other) => (other === source ? { ...source, code: `${code}\n${declare(suffix)}` } : other));
  }
  return null;
}
