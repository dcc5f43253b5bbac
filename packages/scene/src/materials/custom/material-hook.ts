import { refuseArgument, requireOptions, TickworkError } from '@tickwork/core';
import { $extend, $layout, $mapTransforms, $relayOut, $values } from '../../keys.js';
import { parseColor } from '../../math/color.js';
import { requireAlive } from '../../require-alive.js';
import * as property from '../../schema/property-makers.js';
import { createFromOptions, defineSchema, type Schema, schemaOf } from '../../schema/schema.js';
import type { Material } from '../material.js';
import {
  createLayout,
  layoutOf,
  type MaterialDefinition,
  type ShaderSource,
  type VertexValues,
} from '../material-definition.js';
import { HOOK_POINTS, HookedDefinitions } from './hook-definitions.js';
import { intern } from './intern.js';
import { sizeOfParameter } from './shader-inputs.js';
import type { ShaderParameter } from './shader-material.js';
import { readVertexFlow } from './user-code.js';

/** What a {@link MaterialHook} is made with. Its code is WGSL, or `{ name, code }` so that errors cite that name. */
export interface MaterialHookOptions {
  /** Declares `fn vertex(model: Model, material: Material) -> Vertex`. If it moves vertices, set the material's `boundsMargin`. */
  vertex?: string | ShaderSource | null;
  /** Declares `fn surface(base: Surface, fragment: Fragment, material: Material) -> Surface`, which runs before lighting. */
  surface?: string | ShaderSource | null;
  /**
   * Declares `fn color(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f`, which is given linear light and
   * alpha, before tone mapping and fog.
   */
  color?: string | ShaderSource | null;
  /** More fields of the shader's `material`, with their defaults. Each material sets its own with `setParameter` or `setColor`. */
  parameters?: Readonly<Record<string, ShaderParameter>>;
  /** More maps, and how their bytes are read. For `noise` the shader gets `sampleNoise(fragment)`. Fill one with `setMap`. */
  maps?: MaterialDefinition['maps'];
  /** Attributes of your own, with their types. For `sway`, the vertex function reads `attributes.sway`. */
  attributes?: VertexValues;
  /** Up to four values that the vertex function assigns, as `varyings.height`, and the others read. */
  varyings?: VertexValues;
}

const CALL = 'new MaterialHook';

const PROPERTIES = {
  vertex: property.data(null, { readOnly: true }),
  surface: property.data(null, { readOnly: true }),
  color: property.data(null, { readOnly: true }),
  parameters: property.dictionary(property.data(), { readOnly: true }),
  maps: property.dictionary(property.string(), { readOnly: true }),
  attributes: property.dictionary(property.string(), { readOnly: true }),
  varyings: property.dictionary(property.string(), { readOnly: true }),
};

/**
 * WGSL of your own for a material's `hooks`. It never changes and holds nothing, so any number of materials can share
 * one. Each keeps all its properties, and has its own values for the hook's parameters and maps.
 */
export class MaterialHook {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'MaterialHook', PROPERTIES, { create: createFromOptions });
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The code that changes a vertex. */
  readonly vertex: string | ShaderSource | null;
  /** The code that changes the surface before it is lit. */
  readonly surface: string | ShaderSource | null;
  /** The code that changes the final colour. */
  readonly color: string | ShaderSource | null;
  /** The parameters, with their defaults. */
  readonly parameters: Readonly<Record<string, ShaderParameter>>;
  /** The maps, and how their bytes are read. */
  readonly maps: MaterialDefinition['maps'];
  /** The attributes that it reads. */
  readonly attributes: VertexValues;
  /** What it hands from vertices to fragments. */
  readonly varyings: VertexValues;

  readonly #definitions: HookedDefinitions;
  readonly #inputs: Pick<MaterialDefinition, 'name' | 'parameters' | 'maps'>;

  constructor(options: MaterialHookOptions) {
    requireOptions(CALL, options, Object.keys(PROPERTIES));
    const { vertex = null, surface = null, color = null, parameters = {}, maps = {} } = options;
    if (HOOK_POINTS.every((point) => !options[point]))
      refuseArgument(CALL, 'options', options, `the code of at least one of: ${HOOK_POINTS.join(', ')}`);
    const given = Object.entries(requireOptions(`${CALL} parameters`, parameters));
    const sizes = given.map(([name, value]) => [name, sizeOfParameter(CALL, name, value, 'maps')] as const);
    const defaults = given.map(([name, value]) => [name, toNumbers(value)]);
    this.vertex = vertex;
    this.surface = surface;
    this.color = color;
    this.parameters = Object.freeze(
      Object.fromEntries(given.map(([name, value]) => [name, typeof value === 'object' ? toNumbers(value) : value])),
    );
    this.maps = Object.freeze({ ...requireOptions(`${CALL} maps`, maps) });
    const flow = readVertexFlow(CALL, options);
    this.attributes = flow.attributes;
    this.varyings = flow.varyings;
    const recipe = { code: { vertex, surface, color }, parameters: sizes, maps: this.maps, flow };
    this.#definitions = intern(recipe, () => new HookedDefinitions(recipe));
    this.#inputs = { name: 'MaterialHook', parameters: Object.fromEntries(defaults), maps: this.maps };
    // It refuses a default that is not finite.
    createLayout(this.#inputs);
  }

  /** @internal The definition with this hook's code. */
  [$extend](definition: MaterialDefinition): MaterialDefinition {
    return this.#definitions.extend(definition);
  }

  /** @internal Gives a material rows for the hooks that it is about to have. If they do not fit it, nothing changes. */
  [$relayOut](material: Material, unhooked: MaterialDefinition, hooks: readonly MaterialHook[]): void {
    requireAlive('material.hooks', material);
    const { properties } = schemaOf(material) as Schema;
    if (!properties.has('hooks')) refuseHook(material, 'it takes no hooks. Put their code in its own functions.');
    let definition = unhooked;
    let layout = layoutOf(unhooked);
    for (const hook of hooks) {
      const names = hook.#listNames();
      const isTaken = (name: string, index: number): boolean =>
        properties.has(name) || layout.parameters.has(name) || layout.maps.has(name) || names.indexOf(name) < index;
      const taken = names.find(isTaken);
      if (taken) refuseHook(material, `it has "${taken}" already. Give the hook's parameter or map another name.`);
      definition = hook[$extend](definition);
      layout = createLayout(hook.#inputs, layout);
    }

    const old = material[$layout];
    const leaving = material.hooks.filter((hook) => !hooks.includes(hook)).flatMap((hook) => hook.#listNames());
    for (const name of leaving) {
      if (old.maps.has(name)) material.setMap(name, null);
      delete material[$mapTransforms][name];
    }
    const values = layout.defaults.slice();
    const move = (from: number, to: number, size: number): void =>
      values.set(material[$values].subarray(from, from + size), to);
    move(0, 0, layoutOf(unhooked).defaults.length);
    for (const [name, { offset, size }] of old.parameters) {
      if (!leaving.includes(name)) move(offset, layout.parameters.get(name)?.offset as number, size);
    }
    for (const [name, offset] of old.maps)
      if (!leaving.includes(name)) move(offset, layout.maps.get(name) as number, 8);
    material[$layout] = layout;
    material[$values] = values;
  }

  #listNames(): string[] {
    return [...Object.keys(this.parameters), ...Object.keys(this.maps)];
  }
}

function toNumbers(value: ShaderParameter): readonly number[] {
  if (typeof value === 'number') return [value];
  return Object.freeze(typeof value === 'string' ? Array.from(parseColor(value)).slice(0, 3) : Array.from(value));
}

function refuseHook(material: Material, problem: string): never {
  throw new TickworkError('INVALID_ARGUMENT', `${material.definition.name}: ${problem}`);
}
