import { refuseArgument, requireFinite, requireInstance, requireOneOf, requireOptions } from '@tickwork/core';
import { release } from '@tickwork/lifetime';
import {
  $alphaModeUnder,
  $depthWriteUnder,
  $drawState,
  $extend,
  $isTranslucent,
  $layout,
  $mapTransforms,
  $redefine,
  $relayOut,
  $structureVersion,
  $values,
} from '../keys.js';
import { type ColorInput, parseColor } from '../math/color.js';
import { readNumbers } from '../math/trs.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { requireAlive } from '../require-alive.js';
import { Resource, swapCount } from '../resource.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { Texture } from '../textures/texture.js';
import type { MaterialHook } from './custom/material-hook.js';
import { DEFINITION_PROPERTIES } from './definition-properties.js';
import { createMapTransform, type MapTransform, updateMapTransform } from './map-transform.js';
import {
  ALPHA_CUTOFF_OFFSET,
  layoutOf,
  type MaterialDefinition,
  type MaterialLayout,
  TONE_MAPPED_OFFSET,
} from './material-definition.js';

/** What alpha does: nothing, cut holes below `alphaCutoff`, or let what is behind show through. */
export type AlphaMode = 'opaque' | 'mask' | 'blend';

/** How a blended surface combines with what is behind it. `darken` and `lighten` fade it to white and black by its alpha. */
export type BlendMode = 'normal' | 'additive' | 'multiply' | 'screen' | 'darken' | 'lighten' | 'exclusion';

/** What every material can be made with. Each is also a property. */
export interface MaterialOptions {
  /** For messages and GPU debuggers. */
  name?: string;
  /** Default: `blend` while there is an opacity below 1 or a blend mode, and otherwise `opaque`. */
  alphaMode?: AlphaMode;
  /** Default 0.5. */
  alphaCutoff?: number;
  /** Default `normal`. */
  blendMode?: BlendMode;
  /** Default false. */
  doubleSided?: boolean;
  /** Default true. */
  depthTest?: boolean;
  /** Default: true unless blended. */
  depthWrite?: boolean;
  /** Default true, but false for an unlit material, so that it shows its exact colour. */
  toneMapped?: boolean;
  /** Default 0. */
  boundsMargin?: number;
  /** Default none. */
  hooks?: readonly MaterialHook[];
}

interface DrawState {
  alphaMode: AlphaMode | null;
  blendMode: BlendMode;
  doubleSided: boolean;
  depthTest: boolean;
  depthWrite: boolean | null;
  boundsMargin: number;
}

const colorScratch = [0, 0, 0, 1];
const NO_HOOKS: readonly MaterialHook[] = /* @__PURE__ */ Object.freeze([]);

const PROPERTIES = {
  name: property.string(''),
  // Null while they follow the other properties.
  alphaMode: property.choice(['opaque', 'mask', 'blend'], {
    nullable: true,
    get: (material: Material): AlphaMode | null => material[$drawState].alphaMode,
  }),
  depthWrite: property.boolean(null, { get: (material: Material): boolean | null => material[$drawState].depthWrite }),
  alphaCutoff: property.number(0.5),
  blendMode: property.choice(['normal', 'additive', 'multiply', 'screen', 'darken', 'lighten', 'exclusion']),
  doubleSided: property.boolean(false),
  depthTest: property.boolean(true),
  toneMapped: property.boolean(true),
  boundsMargin: property.number(0, { min: 0 }),
  // It names no class, so that only a program with hooks carries their code. Their parameters are written after it.
  hooks: property.list(property.reference(() => Object, { nullable: false })),
};

/**
 * How a surface looks: a {@link MaterialDefinition} with values and textures, which it holds. Changing a number or
 * colour uploads a few bytes; changing anything else may need a new pipeline.
 */
export class Material extends Resource {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Material', { ...PROPERTIES, ...DEFINITION_PROPERTIES });

  /** @internal */
  [$layout]: MaterialLayout;
  /** @internal The rows that shaders read. */
  [$values]: Float64Array;
  /** @internal Rises with each change that is more than a change of `values`. */
  [$structureVersion] = 0;

  #definition: MaterialDefinition;
  #unhooked: MaterialDefinition;
  #hooks = NO_HOOKS;
  readonly #maps = new Map<string, Texture>();
  /** @internal Made for each map on first use, and changed in place. */
  readonly [$mapTransforms]: Record<string, MapTransform | undefined> = {};
  /** @internal */
  readonly [$drawState]: DrawState = {
    alphaMode: null,
    blendMode: 'normal',
    doubleSided: false,
    depthTest: true,
    depthWrite: null,
    boundsMargin: 0,
  };

  constructor(definition: MaterialDefinition, options: MaterialOptions = {}) {
    super();
    if (!definition?.shader) refuseArgument(`new ${new.target.name}`, 'definition', definition, 'a MaterialDefinition');
    this.#definition = this.#unhooked = definition;
    this[$layout] = layoutOf(definition);
    this[$values] = this[$layout].defaults.slice();
    this.applyOptions(options);
  }

  /** The kind of material, with what its hooks add. */
  get definition(): MaterialDefinition {
    return this.#definition;
  }

  /** Code of your own in its shader, which runs in this order. A hook that stays in the list keeps its values. */
  get hooks(): readonly MaterialHook[] {
    return this.#hooks;
  }
  set hooks(hooks: readonly MaterialHook[]) {
    if (!Array.isArray(hooks) || !hooks.every((hook) => hook?.[$extend]))
      refuseArgument(this.definition.name, 'hooks', hooks, 'an array of MaterialHook');
    (hooks[0] ?? this.#hooks[0])?.[$relayOut](this, this.#unhooked, hooks);
    this.#hooks = Object.freeze([...hooks]);
    this[$redefine](this.#unhooked);
    this.notifyChange();
  }

  /** What alpha does. Until it is set, or after null, the material blends while it has an opacity below 1 or a blend mode. */
  get alphaMode(): AlphaMode {
    return this[$alphaModeUnder](1);
  }
  set alphaMode(mode: AlphaMode | null) {
    this.#setState('alphaMode', PROPERTIES.alphaMode.check(mode));
  }

  /** The alpha below which a `mask` material has a hole. */
  get alphaCutoff(): number {
    return this[$values][ALPHA_CUTOFF_OFFSET];
  }
  set alphaCutoff(cutoff: number) {
    PROPERTIES.alphaCutoff.check(cutoff);
    // A mask that cuts nothing shows the colour of invisible texels, so its maps are read in another way.
    if (cutoff > 0 !== this.alphaCutoff > 0) this[$structureVersion]++;
    this[$values][ALPHA_CUTOFF_OFFSET] = cutoff;
    this.notifyChange();
  }

  /** How a `blend` material combines with what is behind it, in linear light. */
  get blendMode(): BlendMode {
    return this[$drawState].blendMode;
  }
  set blendMode(mode: BlendMode) {
    this.#setState('blendMode', PROPERTIES.blendMode.check(mode));
  }

  /** Whether back faces are drawn, and lit from their own side. */
  get doubleSided(): boolean {
    return this[$drawState].doubleSided;
  }
  set doubleSided(doubleSided: boolean) {
    this.#setState('doubleSided', Boolean(doubleSided));
  }

  /** Whether nearer surfaces hide this one. */
  get depthTest(): boolean {
    return this[$drawState].depthTest;
  }
  set depthTest(depthTest: boolean) {
    this.#setState('depthTest', Boolean(depthTest));
  }

  /** Whether this surface hides farther ones that are drawn later. Null follows `alphaMode`. */
  get depthWrite(): boolean {
    return this[$depthWriteUnder](1);
  }
  set depthWrite(depthWrite: boolean | null) {
    this.#setState('depthWrite', depthWrite === null ? null : Boolean(depthWrite));
  }

  /** How far its shader can move a vertex, in the mesh's own space, so that culling allows for it. */
  get boundsMargin(): number {
    return this[$drawState].boundsMargin;
  }
  set boundsMargin(margin: number) {
    this.#setState('boundsMargin', PROPERTIES.boundsMargin.check(margin));
  }

  /** Whether the viewport's exposure and tone mapping apply. */
  get toneMapped(): boolean {
    return this[$values][TONE_MAPPED_OFFSET] === 1;
  }
  set toneMapped(toneMapped: boolean) {
    this[$values][TONE_MAPPED_OFFSET] = toneMapped ? 1 : 0;
    this.notifyChange();
  }

  /** @internal The alpha mode of a mesh whose tint has this alpha. */
  [$alphaModeUnder](tintAlpha: number): AlphaMode {
    const { alphaMode, blendMode } = this[$drawState];
    return alphaMode ?? (tintAlpha < 1 || this[$isTranslucent] || blendMode !== 'normal' ? 'blend' : 'opaque');
  }

  /** @internal Whether a mesh whose tint has this alpha writes depth. */
  [$depthWriteUnder](tintAlpha: number): boolean {
    return this[$drawState].depthWrite ?? this[$alphaModeUnder](tintAlpha) !== 'blend';
  }

  /** @internal Whether it has an opacity below 1. */
  protected get [$isTranslucent](): boolean {
    return false;
  }

  /** One of the definition's parameters that is a number, or one component of a vector. */
  getNumber(name: string, component = 0): number {
    return this[$values][this.#componentOffset(name, component)];
  }

  /** A copy of one of the definition's parameters that is a vector. */
  getVector(name: string): readonly number[] {
    const { offset, size } = this.#parameter(name);
    return Object.freeze(readNumbers<number[]>(undefined, this[$values], offset, size));
  }

  /** Sets one of the definition's parameters. */
  setParameter(name: string, value: number | ReadonlyNumberArray): this {
    const { offset, size } = this.#parameter(name);
    const isNumber = typeof value !== 'object' || value === null;
    if ((isNumber ? 1 : value.length) !== size) {
      throw new RangeError(`${this.definition.name}: ${name} is given [${value}]. Pass ${size} numbers.`);
    }
    for (let index = 0; index < size; index++) {
      requireFinite(this.definition.name, name, isNumber ? value : value[index]);
    }
    if (isNumber) this[$values][offset] = value;
    else this[$values].set(value, offset);
    this.notifyChange();
    return this;
  }

  /** Sets one component of a parameter. */
  setNumber(name: string, component: number, value: number): this {
    this[$values][this.#componentOffset(name, component)] = requireFinite(this.definition.name, name, value);
    this.notifyChange();
    return this;
  }

  /** Sets a parameter of three or four numbers from a colour. Alpha stays as it was unless the colour states one. */
  setColor(name: string, color: ColorInput): this {
    const { offset, size } = this.#parameter(name);
    if (size < 3)
      throw new RangeError(`${this.definition.name}: ${name} has ${size} numbers. Use setParameter for it.`);
    colorScratch[3] = this[$values][offset + size - 1];
    parseColor(color, colorScratch);
    for (let index = 0; index < size; index++) this[$values][offset + index] = colorScratch[index];
    this.notifyChange();
    return this;
  }

  /** The texture in one of the definition's maps, if any. */
  getMap(name: string): Texture | null {
    this.#mapOffset(name);
    const texture = this.#maps.get(name);
    return texture === undefined || texture.disposed ? null : texture;
  }

  /** Puts a texture in one of the definition's maps, or empties it. */
  setMap(name: string, texture: Texture | null): this {
    this.#mapOffset(name);
    requireAlive(name, this);
    if (texture === (this.#maps.get(name) ?? null)) return this;
    if (texture !== null) requireInstance(name, 'texture', texture, Texture);
    swapCount(this.#maps.get(name), texture);
    if (texture === null) this.#maps.delete(name);
    else this.#maps.set(name, texture);
    this.#restructure();
    return this;
  }

  /** Where a map lies on the surface. The record follows later changes. */
  getMapTransform(name: string): Readonly<MapTransform> {
    this.#mapOffset(name);
    this[$mapTransforms][name] ??= createMapTransform();
    return this[$mapTransforms][name];
  }

  /** Changes the given parts of where a map lies. All but `uvSet` are cheap enough to change in every frame. */
  setMapTransform(name: string, changes: Partial<MapTransform>): this {
    const transform = this.getMapTransform(name);
    const { uvSet } = transform;
    updateMapTransform(transform, changes, this[$values], this.#mapOffset(name));
    if (transform.uvSet !== uvSet) this[$structureVersion]++;
    this.notifyChange();
    return this;
  }

  /** Makes a material with values of its own that shares the textures. */
  clone(): this {
    requireAlive('clone', this);
    const copy = this.createCopy();
    (this.constructor as typeof Material).schema.copy(this, copy);
    copy.notifyChange();
    return copy as this;
  }

  /** Makes a material of the same kind for {@link clone}. By default the schema says how. */
  protected createCopy(): Material {
    if (this.constructor === Material) return new Material(this.#unhooked);
    return (this.constructor as typeof Material).schema.constructLike(this, Material.schema) as Material;
  }

  /** @internal Changes to a definition with the same layout. The caller notifies. */
  protected [$redefine](unhooked: MaterialDefinition): void {
    this.#unhooked = unhooked;
    let definition = unhooked;
    for (let index = 0; index < this.#hooks.length; index++) definition = this.#hooks[index][$extend](definition);
    if (definition !== this.#definition) this[$structureVersion]++;
    this.#definition = definition;
  }

  /** Sets the property that each option names. For constructors: if one is refused, no texture is left held. */
  protected applyOptions(options: MaterialOptions & { color?: ColorInput; opacity?: number }): void {
    const call = `new ${this.constructor.name}`;
    const textures: Record<string, Texture> = {};
    // Opacity goes last, so that it wins over a colour's own alpha.
    for (const [name, value] of [
      ...Object.entries(requireOptions(call, options)),
      ['opacity', options.opacity] as const,
    ]) {
      if (value === undefined) continue;
      if (!(name in this)) requireOneOf(call, 'an option', name, this.#optionNames());
      if (value === null || !this[$layout].maps.has(name)) {
        Object.assign(this, { [name]: value });
        continue;
      }
      requireInstance(call, name, value, Texture);
      requireAlive(`${call} ${name}`, value);
      textures[name] = value;
    }
    // Only now: a texture that was held and let go again would be freed under its maker.
    Object.assign(this, textures);
    // A picture that is made translucent keeps its own holes when it has faded in.
    if (options.blendMode || (this[$isTranslucent] && textures.colorMap)) this[$drawState].alphaMode ??= 'blend';
  }

  protected override onDispose(): void {
    for (const texture of this.#maps.values()) release(texture);
    this.#maps.clear();
    super.onDispose();
  }

  #optionNames(): string[] {
    const { parameters, maps } = this[$layout];
    const names = [
      ...(this.constructor as typeof Material).schema.properties.keys(),
      ...parameters.keys(),
      ...maps.keys(),
    ];
    return [...new Set(names)].filter((name) => name in this);
  }

  #parameter(name: string): { offset: number; size: number } {
    const { parameters } = this[$layout];
    if (!parameters.has(name)) requireOneOf(this.definition.name, 'the parameter', name, [...parameters.keys()]);
    return parameters.get(name) as { offset: number; size: number };
  }

  #componentOffset(name: string, component: number): number {
    const { offset, size } = this.#parameter(name);
    if (component >>> 0 === component && component < size) return offset + component;
    throw new RangeError(`${this.definition.name}: ${name} has no component ${component}. Pass 0 to ${size - 1}.`);
  }

  #mapOffset(name: string): number {
    const { maps } = this[$layout];
    if (!maps.has(name)) requireOneOf(this.definition.name, 'the map', name, [...maps.keys()]);
    return maps.get(name) as number;
  }

  #setState<Key extends keyof DrawState>(key: Key, value: DrawState[Key]): void {
    if (this[$drawState][key] === value) return;
    this[$drawState][key] = value;
    this.#restructure();
  }

  #restructure(): void {
    this[$structureVersion]++;
    this.notifyChange();
  }
}
