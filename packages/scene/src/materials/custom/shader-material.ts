import { refuseArgument, requireInstance, requireOptions } from '@tickwork/core';
import type { ColorInput } from '../../math/color.js';
import type { ReadonlyNumberArray } from '../../math/types.js';
import type { RayHit } from '../../picking/ray.js';
import { requireAlive } from '../../require-alive.js';
import * as property from '../../schema/property-makers.js';
import { defineSchema, type Schema } from '../../schema/schema.js';
import { Texture } from '../../textures/texture.js';
import { Material, type MaterialOptions } from '../material.js';
import type { ShaderSource, VertexValues } from '../material-definition.js';
import { definitionOf } from './shader-definitions.js';
import { declareParameters, describeShaderInputs, listColors, sizeOfParameter } from './shader-inputs.js';
import { readVertexFlow } from './user-code.js';

/** A parameter's first value, which gives its type: a number is an `f32`, 2 to 4 numbers a vector, a colour string a `vec3f`. */
export type ShaderParameter =
  | number
  | string
  | readonly [number, number]
  | readonly [number, number, number]
  | readonly [number, number, number, number]
  | ReadonlyNumberArray;

/** What a parameter can be set to, given its first value. */
export type ShaderParameterValue<First> = First extends number
  ? number
  : First extends string
    ? ColorInput
    : First extends readonly number[]
      ? { readonly [Index in keyof First]: number }
      : ReadonlyNumberArray;

/** Whether a surface is drawn at a point that a ray has met. Keep nothing of the hit. */
export type HitTest = (hit: Readonly<RayHit>) => boolean;

/** What a {@link ShaderMaterial} is made with. */
export interface ShaderMaterialOptions<
  Parameters extends Record<string, ShaderParameter> = Record<string, ShaderParameter>,
  TextureName extends string = string,
> extends Omit<MaterialOptions, 'hooks'> {
  /** WGSL that declares `fn surface(fragment: Fragment, material: Material) -> Surface`. With a name, errors cite that. */
  surface: string | ShaderSource;
  /** WGSL that declares `fn vertex(model: Model, material: Material) -> Vertex`. Set `boundsMargin` if it moves vertices. */
  vertex?: string | ShaderSource;
  /** The fields of the shader's `material`, with their first values. */
  parameters?: Parameters;
  /** For `noise` the shader gets `sampleNoise(fragment)`. Each is read as sRGB unless its `colorSpace` says otherwise. */
  textures?: Record<TextureName, Texture | null>;
  /** Attributes of your own, with their types. For `sway`, the vertex function reads `attributes.sway`. */
  attributes?: VertexValues;
  /** Up to four values that the vertex function assigns, as `varyings.height`, and the others read. */
  varyings?: VertexValues;
  /** Whether the scene's lights apply. Default true; without them it shows its colour exactly. */
  lit?: boolean;
  /** See {@link ShaderMaterial.hitTest}. */
  hitTest?: HitTest | null;
}

type Kind = Pick<ShaderMaterialOptions, 'surface' | 'vertex'> & { lit: boolean; colors: string[] };

/**
 * A material from WGSL functions of your own, with the engine's lights, shadows, skinning and instancing. Materials with
 * the same code and the same kinds of parameters share pipelines, and a draw if their textures are the same too.
 */
export class ShaderMaterial<
  Parameters extends Record<string, ShaderParameter> = Record<never, never>,
  TextureName extends string = never,
> extends Material {
  static override readonly schema: Schema = defineSchema(
    this,
    'ShaderMaterial',
    {
      surface: property.data(null, { readOnly: true, get: (material: ShaderMaterial) => material.#kind.surface }),
      vertex: property.data(null, { readOnly: true, get: (material: ShaderMaterial) => material.#kind.vertex ?? null }),
      lit: property.boolean(true, { readOnly: true, get: (material: ShaderMaterial) => material.#kind.lit }),
      colors: property.list(property.string(), {
        readOnly: true,
        get: (material: ShaderMaterial) => material.#kind.colors,
      }),
      attributes: property.dictionary(property.string(), {
        readOnly: true,
        get: (material: ShaderMaterial) => material.definition.attributes ?? {},
      }),
      varyings: property.dictionary(property.string(), {
        readOnly: true,
        get: (material: ShaderMaterial) => material.definition.varyings ?? {},
      }),
      ...describeShaderInputs(),
    },
    {
      omit: ['hooks'],
      create: (
        type: typeof ShaderMaterial,
        {
          surface,
          vertex,
          lit,
          colors,
          parameters,
          textures,
          attributes,
          varyings,
        }: Required<ShaderMaterialOptions> & Kind,
      ) =>
        new type({
          surface,
          vertex: vertex ?? undefined,
          lit,
          parameters: declareParameters(parameters, colors),
          textures,
          attributes,
          varyings,
        }),
    },
  );

  /** The parameters, to read and assign. Vectors and colours read back as frozen copies, colours in linear RGB. */
  readonly parameters: { -readonly [Name in keyof Parameters]: ShaderParameterValue<Parameters[Name]> };
  /** The textures, to read and assign. An empty one samples as white. */
  readonly textures: Record<TextureName, Texture | null>;

  /** What makes another of the same kind. */
  readonly #kind: Kind;
  #hitTest: HitTest | null;

  constructor(options: ShaderMaterialOptions<Parameters, TextureName>) {
    const call = 'new ShaderMaterial';
    const {
      surface,
      vertex,
      lit = true,
      parameters = {},
      textures = {},
      attributes,
      varyings,
      hitTest,
      ...common
    } = requireOptions(call, options);
    const test = checkHitTest(hitTest ?? null);
    const values = Object.entries<ShaderParameter>(requireOptions(`${call} parameters`, parameters));
    const maps = Object.entries<Texture | null>(requireOptions(`${call} textures`, textures));
    for (const [name, texture] of maps) {
      if (texture === null) continue;
      requireInstance(call, name, texture, Texture);
      requireAlive(`${call} ${name}`, texture);
    }
    const sizes = values.map(([name, value]) => [name, sizeOfParameter(call, name, value, 'textures')] as const).sort();
    const names = maps.map(([name]) => name).sort();
    const flow = readVertexFlow(call, { attributes, varyings });
    super(definitionOf({ surface, vertex, lit: Boolean(lit), parameters: sizes, textures: names, ...flow }), {
      ...common,
      toneMapped: common.toneMapped ?? lit,
    });

    this.#hitTest = test;
    this.parameters = Object.seal(this.#exposeParameters(values)) as this['parameters'];
    this.textures = Object.seal(this.#exposeTextures(names)) as this['textures'];
    // Textures go last, so that none is left held if a value is refused.
    Object.assign(this.parameters, parameters);
    Object.assign(this.textures, textures);
    this.#kind = { surface, vertex, lit: Boolean(lit), colors: listColors(parameters) };
  }

  /**
   * Tells `pick` and `pickAll` where the shader leaves holes, since they cannot run it: where it returns false, they see
   * through. Clones share it; like all functions, it is not saved in a scene file.
   */
  get hitTest(): HitTest | null {
    return this.#hitTest;
  }

  set hitTest(test: HitTest | null) {
    this.#hitTest = checkHitTest(test);
  }

  override clone(): this {
    const copy = super.clone();
    copy.#hitTest = this.#hitTest;
    return copy;
  }

  #exposeParameters(firstValues: readonly [string, ShaderParameter][]): object {
    const parameters = {};
    for (const [name, first] of firstValues) {
      Object.defineProperty(parameters, name, {
        enumerable: true,
        get: () => (typeof first === 'number' ? this.getNumber(name) : this.getVector(name)),
        set: (value) => (typeof first === 'string' ? this.setColor(name, value) : this.setParameter(name, value)),
      });
    }
    return parameters;
  }

  #exposeTextures(names: readonly string[]): object {
    const textures = {};
    for (const name of names) {
      Object.defineProperty(textures, name, {
        enumerable: true,
        get: () => this.getMap(name),
        set: (texture) => this.setMap(name, texture),
      });
    }
    return textures;
  }
}

function checkHitTest(test: HitTest | null): HitTest | null {
  if (test === null || typeof test === 'function') return test;
  return refuseArgument('ShaderMaterial', 'hitTest', test, 'a function of a hit, or null');
}
