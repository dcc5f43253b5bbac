import { requireFinite } from '@tickwork/core';
import { release } from '@tickwork/lifetime';
import { requireAlive, requireInstance, requireOneOf } from '../checks.js';
import { type ColorInput, parseColor } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { Resource, swapCount } from '../resource.js';
import { Texture } from '../textures/texture.js';
import {
  ALPHA_CUTOFF_OFFSET,
  layoutOf,
  type MaterialDefinition,
  type MaterialLayout,
  TONE_MAPPED_OFFSET,
} from './material-definition.js';

/** What alpha does: nothing, cut holes below `alphaCutoff`, or let what is behind show through. */
export type AlphaMode = 'opaque' | 'mask' | 'blend';

/** How a blended surface combines with what is behind it. */
export type BlendMode = 'normal' | 'additive' | 'multiply';

/** Where a map lies on a surface. Coordinates are scaled, then rotated, then offset, as in glTF. */
export interface MapTransform {
  /** 0 reads the `uv` attribute, and 1 reads `uv1`. */
  uvSet: 0 | 1;
  /** Added to u and v. */
  offset: readonly [number, number];
  /** Counter-clockwise, in radians. */
  rotation: number;
  /** How often the map repeats across and down. */
  scale: readonly [number, number];
}

/** What every material can be made with. Each is also a property. */
export interface MaterialOptions {
  /** For messages and GPU debuggers. */
  name?: string;
  /** Default `opaque`, or `blend` when the material is made with an opacity below 1 or a blend mode. */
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
}

interface DrawState {
  alphaMode: AlphaMode;
  blendMode: BlendMode;
  doubleSided: boolean;
  depthTest: boolean;
  depthWrite: boolean | null;
}

const UNTRANSFORMED: Readonly<MapTransform> = { uvSet: 0, offset: [0, 0], rotation: 0, scale: [1, 1] };
const colorScratch = [0, 0, 0, 1];

/**
 * How a surface looks: a {@link MaterialDefinition} with values and textures, which it holds. Changing a number or
 * colour uploads a few bytes; changing anything else may need a new pipeline.
 */
export class Material extends Resource {
  /** The kind of material. */
  readonly definition: MaterialDefinition;
  /** @internal */
  readonly layout: MaterialLayout;
  /** @internal The rows that shaders read. */
  readonly values: Float64Array;
  /** @internal Rises with each change that is more than a change of `values`. */
  structureVersion = 0;

  readonly #maps = new Map<string, Texture>();
  #mapTransforms: Record<string, Readonly<MapTransform> | undefined> = {};
  #state: DrawState = {
    alphaMode: 'opaque',
    blendMode: 'normal',
    doubleSided: false,
    depthTest: true,
    depthWrite: null,
  };

  constructor(definition: MaterialDefinition, options: MaterialOptions = {}) {
    super();
    this.definition = definition;
    this.layout = layoutOf(definition);
    this.values = this.layout.defaults.slice();
    this.applyOptions(options);
  }

  /** What alpha does. */
  get alphaMode(): AlphaMode {
    return this.#state.alphaMode;
  }
  set alphaMode(mode: AlphaMode) {
    this.#setState('alphaMode', requireOneOf('alphaMode', mode, ['opaque', 'mask', 'blend']));
  }

  /** The alpha below which a `mask` material has a hole. */
  get alphaCutoff(): number {
    return this.values[ALPHA_CUTOFF_OFFSET];
  }
  set alphaCutoff(cutoff: number) {
    this.values[ALPHA_CUTOFF_OFFSET] = requireFinite('Material', 'alphaCutoff', cutoff);
    this.notifyChange();
  }

  /** How a `blend` material combines with what is behind it, in linear light. */
  get blendMode(): BlendMode {
    return this.#state.blendMode;
  }
  set blendMode(mode: BlendMode) {
    this.#setState('blendMode', requireOneOf('blendMode', mode, ['normal', 'additive', 'multiply']));
  }

  /** Whether back faces are drawn, and lit from their own side. */
  get doubleSided(): boolean {
    return this.#state.doubleSided;
  }
  set doubleSided(doubleSided: boolean) {
    this.#setState('doubleSided', doubleSided);
  }

  /** Whether nearer surfaces hide this one. */
  get depthTest(): boolean {
    return this.#state.depthTest;
  }
  set depthTest(depthTest: boolean) {
    this.#setState('depthTest', depthTest);
  }

  /** Whether this surface hides farther ones that are drawn later. */
  get depthWrite(): boolean {
    return this.#state.depthWrite ?? this.#state.alphaMode !== 'blend';
  }
  set depthWrite(depthWrite: boolean) {
    this.#setState('depthWrite', depthWrite);
  }

  /** Whether the viewport's exposure and tone mapping apply. */
  get toneMapped(): boolean {
    return this.values[TONE_MAPPED_OFFSET] === 1;
  }
  set toneMapped(toneMapped: boolean) {
    this.values[TONE_MAPPED_OFFSET] = toneMapped ? 1 : 0;
    this.notifyChange();
  }

  /** One of the definition's parameters that is a number, or one component of a vector. */
  getNumber(name: string, component = 0): number {
    return this.values[this.#parameter(name).offset + component];
  }

  /** A copy of one of the definition's parameters that is a vector. */
  getVector(name: string): readonly number[] {
    const { offset, size } = this.#parameter(name);
    return Object.freeze([...this.values.subarray(offset, offset + size)]);
  }

  /** Sets one of the definition's parameters. */
  setParameter(name: string, value: number | ReadonlyNumberArray): this {
    const { offset, size } = this.#parameter(name);
    const isNumber = typeof value !== 'object';
    if ((isNumber ? 1 : value.length) !== size) {
      throw new RangeError(`${this.definition.name}: ${name} is given [${value}]. Pass ${size} numbers.`);
    }
    for (let index = 0; index < size; index++)
      requireFinite(this.definition.name, name, isNumber ? value : value[index]);
    if (isNumber) this.values[offset] = value;
    else this.values.set(value, offset);
    this.notifyChange();
    return this;
  }

  /** Sets a parameter of three or four numbers from a colour. Alpha stays as it was unless the colour states one. */
  setColor(name: string, color: ColorInput): this {
    const { offset, size } = this.#parameter(name);
    colorScratch[3] = this.values[offset + size - 1];
    parseColor(color, colorScratch);
    for (let index = 0; index < size; index++) this.values[offset + index] = colorScratch[index];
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
    if (texture !== null) requireInstance(name, texture, Texture);
    swapCount(this.#maps.get(name), texture);
    if (texture === null) this.#maps.delete(name);
    else this.#maps.set(name, texture);
    this.#restructure();
    return this;
  }

  /** Where a map lies on the surface. */
  getMapTransform(name: string): Readonly<MapTransform> {
    this.#mapOffset(name);
    return this.#mapTransforms[name] ?? UNTRANSFORMED;
  }

  /** Changes the given parts of where a map lies. All but `uvSet` are cheap enough to change in every frame. */
  setMapTransform(name: string, changes: Partial<MapTransform>): this {
    const previous = this.getMapTransform(name);
    const { uvSet = previous.uvSet, rotation = previous.rotation } = changes;
    const [offsetU, offsetV] = changes.offset ?? previous.offset;
    const [scaleU, scaleV] = changes.scale ?? previous.scale;
    requireOneOf('setMapTransform uvSet', uvSet, [0, 1]);
    requireFinite(
      'setMapTransform',
      'each of offset, rotation and scale',
      offsetU + offsetV + rotation + scaleU + scaleV,
    );
    const sine = Math.sin(rotation);
    const cosine = Math.cos(rotation);
    const rows = [cosine * scaleU, sine * scaleV, offsetU, 0, -sine * scaleU, cosine * scaleV, offsetV];
    this.values.set(rows, this.#mapOffset(name));
    this.#mapTransforms[name] = { uvSet, offset: [offsetU, offsetV], rotation, scale: [scaleU, scaleV] };
    if (uvSet !== previous.uvSet) this.structureVersion++;
    this.notifyChange();
    return this;
  }

  /** Makes a material with values of its own that shares the textures. */
  clone(): this {
    requireAlive('clone', this);
    const copy = this.createCopy();
    copy.name = this.name;
    copy.values.set(this.values);
    copy.#state = { ...this.#state };
    copy.#mapTransforms = { ...this.#mapTransforms };
    for (const name of this.#maps.keys()) copy.setMap(name, this.getMap(name));
    return copy as this;
  }

  /** Makes a material of the same kind for {@link clone}. Override it if your constructor needs arguments. */
  protected createCopy(): Material {
    if (this.constructor === Material) return new Material(this.definition);
    return new (this.constructor as new () => Material)();
  }

  /** Sets the property that each option names. For constructors: if one is refused, the material is disposed. */
  protected applyOptions(options: MaterialOptions & { color?: ColorInput; opacity?: number }): void {
    try {
      // Opacity goes last, so that it wins over a colour's own alpha.
      for (const [name, value] of [...Object.entries(options), ['opacity', options.opacity] as const]) {
        if (value === undefined) continue;
        if (!(name in this)) requireOneOf(`new ${this.constructor.name}`, name, this.#optionNames());
        Object.assign(this, { [name]: value });
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
    const isTranslucent = 'opacity' in this && (this.opacity as number) < 1;
    if (options.alphaMode === undefined && (isTranslucent || options.blendMode)) this.alphaMode = 'blend';
  }

  protected override onDispose(): void {
    for (const texture of this.#maps.values()) release(texture);
    this.#maps.clear();
    super.onDispose();
  }

  #optionNames(): string[] {
    const names = [
      ...this.layout.parameters.keys(),
      ...this.layout.maps.keys(),
      'opacity',
      ...Object.keys(this.#state),
    ];
    return [...names, 'alphaCutoff', 'toneMapped', 'name'].filter((name) => name in this);
  }

  #parameter(name: string): { offset: number; size: number } {
    const { parameters } = this.layout;
    if (!parameters.has(name)) requireOneOf(`${this.definition.name} parameter`, name, [...parameters.keys()]);
    return parameters.get(name) as { offset: number; size: number };
  }

  #mapOffset(name: string): number {
    const { maps } = this.layout;
    if (!maps.has(name)) requireOneOf(`${this.definition.name} map`, name, [...maps.keys()]);
    return maps.get(name) as number;
  }

  #setState<Key extends keyof DrawState>(key: Key, value: DrawState[Key]): void {
    if (this.#state[key] === value) return;
    this.#state[key] = value;
    this.#restructure();
  }

  #restructure(): void {
    this.structureVersion++;
    this.notifyChange();
  }
}
