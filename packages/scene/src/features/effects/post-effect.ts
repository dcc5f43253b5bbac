import { refuseArgument, requireFinite, requireInstance, requireOptions } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { declareParameters, describeShaderInputs, listColors } from '../../materials/custom/shader-inputs.js';
import type { ShaderParameter, ShaderParameterValue } from '../../materials/custom/shader-material.js';
import type { ShaderSource } from '../../materials/material-definition.js';
import { parseColor } from '../../math/color.js';
import { requireAlive } from '../../require-alive.js';
import { Resource, swapCount } from '../../resource.js';
import * as property from '../../schema/property-makers.js';
import { defineSchema, type Schema } from '../../schema/schema.js';
import { Texture } from '../../textures/texture.js';
import type { PassInput, ScreenFilter, ViewFeature, ViewPlanner } from '../view-planner.js';
import { defineUserFilter } from './post-effect-filter.js';

/** What an effect works on: `light` of any brightness, before tone mapping, or the picture for `display`, after it. */
export type EffectStage = 'light' | 'display';

/** What a {@link PostEffect} is made with. */
export interface PostEffectOptions<
  Parameters extends Record<string, ShaderParameter> = Record<string, ShaderParameter>,
  TextureName extends string = string,
> {
  /** WGSL that declares `fn effect(pixel: Pixel, parameters: Parameters) -> vec4f`. With a name, errors cite that. */
  effect: string | ShaderSource;
  /** The fields of the shader's `parameters`, with their first values. */
  parameters?: Parameters;
  /** For `noise` the shader gets `sampleNoiseAt(uv)`. Each is read as sRGB unless its `colorSpace` says otherwise. */
  textures?: Record<TextureName, Texture>;
  /** Whether the shader gets `readDepth(uv)` and `readPosition(uv)`, for which opaque meshes are drawn once more. Default false. */
  depth?: boolean;
  /** Before tone mapping (`light`) or after it. Default `display`. */
  stage?: EffectStage;
  /** Default true. */
  enabled?: boolean;
  /** For messages. */
  name?: string;
}

const STAGE = property.choice(['display', 'light'], { readOnly: true });
const OPTION_NAMES = ['effect', 'parameters', 'textures', 'depth', 'stage', 'enabled', 'name'];
/** A stage is promised 16 textures. The picture, the depth and a table take some of the rest. */
const MOST_TEXTURES = 12;

/**
 * An effect from one WGSL function, which reads the picture with `readColor(uv)` and returns a pixel; both are
 * premultiplied linear light. It holds its textures. A viewport does not hold it, so keep it or dispose of it.
 */
export class PostEffect<
    Parameters extends Record<string, ShaderParameter> = Record<never, never>,
    TextureName extends string = never,
  >
  extends Resource
  implements ViewFeature
{
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(
    this,
    'PostEffect',
    {
      name: property.string(''),
      enabled: property.boolean(true),
      effect: property.data(null, { readOnly: true, get: (effect: PostEffect) => effect.#source }),
      stage: STAGE,
      depth: property.boolean(false, { readOnly: true, get: (effect: PostEffect) => effect.#readsDepth }),
      colors: property.list(property.string(), { readOnly: true, get: (effect: PostEffect) => effect.#colors }),
      ...describeShaderInputs(),
    },
    {
      create: (
        type: typeof PostEffect,
        { effect, stage, depth, colors, parameters, textures }: Required<PostEffectOptions> & { colors: string[] },
      ) => new type({ effect, stage, depth, parameters: declareParameters(parameters, colors), textures }),
    },
  );

  /** Whether it is applied. */
  enabled: boolean;
  /** Whether it runs before tone mapping or after it. */
  readonly stage: EffectStage;
  /** The parameters, to read and assign. Vectors and colours read back as frozen copies, colours in linear RGB. */
  readonly parameters: { -readonly [Name in keyof Parameters]: ShaderParameterValue<Parameters[Name]> };
  /** The textures, to read and assign. */
  readonly textures: Record<TextureName, Texture>;

  readonly #source: string | ShaderSource;
  readonly #colors: string[];
  readonly #filter: ScreenFilter;
  readonly #inputs: PassInput[] = [];
  readonly #readsDepth: boolean;
  /** A row for each parameter. */
  readonly #values: Float64Array;
  readonly #textures: Texture[];

  constructor(options: PostEffectOptions<Parameters, TextureName>) {
    super();
    const call = 'new PostEffect';
    const { parameters = {}, textures = {} } = requireOptions(call, options, OPTION_NAMES);
    this.name = options.name ?? '';
    this.enabled = options.enabled ?? true;
    this.stage = STAGE.check(options.stage ?? 'display');
    this.#source = options.effect;
    this.#colors = listColors(requireOptions(`${call} parameters`, parameters));
    this.#readsDepth = options.depth ?? false;

    const firstValues = Object.entries<ShaderParameter>(parameters);
    this.#values = new Float64Array(4 * firstValues.length);
    this.parameters = {} as this['parameters'];
    const fields = firstValues.map(([name, first], row) => ({ name, size: this.#addParameter(name, first, 4 * row) }));
    Object.assign(Object.seal(this.parameters), parameters);

    const firstTextures = Object.entries<Texture>(requireOptions(`${call} textures`, textures));
    if (firstTextures.length > MOST_TEXTURES) {
      throw new RangeError(`${call}: got ${firstTextures.length} textures. Pass at most ${MOST_TEXTURES}.`);
    }
    this.textures = {} as this['textures'];
    for (const [index, [name, texture]] of firstTextures.entries()) this.#addTexture(name, texture, index);
    Object.seal(this.textures);
    this.#filter = defineUserFilter(options.effect, fields, Object.keys(textures), this.#readsDepth);
    // Last, so that none is left held if something is refused.
    this.#textures = firstTextures.map(([, texture]) => retain(texture));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    if (this.enabled && !this.disposed) planner.insert(this.stage, this);
  }

  /** The renderer calls it in its phase. */
  draw(planner: ViewPlanner): void {
    const textures = this.#textures;
    const inputs = this.#inputs;
    const row = planner.rows.append(this.#values.length / 4);
    planner.rows.data.set(this.#values, row * 4);
    for (let index = 0; index < textures.length; index++) inputs[index] = textures[index];
    if (this.#readsDepth) inputs[textures.length] = planner.obtainDepth();
    planner.filter(this.#filter, row, inputs);
  }

  protected override onDispose(): void {
    for (const texture of this.#textures) release(texture);
    super.onDispose();
  }

  /** Returns how many numbers it has. */
  #addParameter(name: string, first: ShaderParameter, at: number): number {
    const values = this.#values;
    const isNumber = typeof first === 'number';
    const size = isNumber ? 1 : typeof first === 'string' ? 3 : first?.length;
    if (!(isNumber || (size >= 2 && size <= 4))) {
      const expected = 'a number, 2 to 4 numbers, or a colour string; a Texture goes in "textures"';
      refuseArgument('new PostEffect', `parameter "${name}"`, first, expected);
    }
    const setNumber = (value: number): void => {
      values[at] = requireFinite('PostEffect', name, value);
    };
    const setColor = (color: string): void => values.set(parseColor(color), at);
    const setVector = (vector: ArrayLike<number>): void => {
      if (vector?.length !== size)
        throw new RangeError(`PostEffect: ${name} is given [${vector}]. Pass ${size} numbers.`);
      for (let index = 0; index < size; index++) requireFinite('PostEffect', name, vector[index]);
      values.set(vector, at);
    };
    Object.defineProperty(this.parameters, name, {
      enumerable: true,
      get: () => (isNumber ? values[at] : Object.freeze([...values.subarray(at, at + size)])),
      set: isNumber ? setNumber : typeof first === 'string' ? setColor : setVector,
    });
    return size;
  }

  #addTexture(name: string, first: Texture, index: number): void {
    const call = `PostEffect texture "${name}"`;
    const check = (texture: Texture): void => {
      requireAlive(call, this);
      requireInstance(call, 'texture', texture, Texture);
      requireAlive(call, texture);
    };
    check(first);
    Object.defineProperty(this.textures, name, {
      enumerable: true,
      get: () => this.#textures[index],
      set: (texture: Texture) => {
        check(texture);
        swapCount(this.#textures[index], texture);
        this.#textures[index] = texture;
      },
    });
  }
}
