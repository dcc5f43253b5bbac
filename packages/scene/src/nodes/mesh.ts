import { requireFinite } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { Primitive } from '../geometry/primitive.js';
import { $markChanged, $tintAlpha, $values } from '../keys.js';
import { Material } from '../materials/material.js';
import type { Bounds } from '../math/bounds.js';
import { type ColorInput, parseColor } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { requireAlive } from '../require-alive.js';
import { swapCount } from '../resource.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import type { Deformer } from './deformer.js';
import { SceneNode, type SceneNodeOptions } from './scene-node.js';

const CASTS_SHADOW = 1;
const RECEIVES_SHADOW = 2;

const tintScratch = /* @__PURE__ */ new Float32Array(4);
/** A white tint, and then the custom values. */
const DEFAULT_VALUES: readonly number[] = [1, 1, 1, 1, 0, 0, 0, 0];
const CUSTOM_VALUES = 4;
const WHITE = /* @__PURE__ */ Object.freeze([1, 1, 1, 1]);
const ZEROS = /* @__PURE__ */ Object.freeze([0, 0, 0, 0]);

const readFour = (values: Float32Array | null, at: number): readonly number[] | null =>
  values && Object.freeze([values[at], values[at + 1], values[at + 2], values[at + 3]]);

const PROPERTIES = {
  primitive: property.reference(() => Primitive, { nullable: false }),
  material: property.reference(() => Material, { nullable: false }),
  renderOrder: property.number(0, { integer: true, min: -(2 ** 31), max: 2 ** 31 - 1 }),
  castShadow: property.boolean(true),
  receiveShadow: property.boolean(true),
  tint: property.color('#fff'),
  customValues: property.vector([0, 0, 0, 0], {
    set: (mesh: Mesh, values) => mesh.setCustomValues(values[0], values[1], values[2], values[3]),
  }),
};

/**
 * A primitive drawn with a material; it holds both. Meshes that share a primitive, and whose materials differ only in
 * their numbers and colours, are drawn together in one call.
 */
export class Mesh<M extends Material = Material> extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Mesh', PROPERTIES, {
    create: (type: typeof Mesh, { primitive, material }: Mesh) => new type(primitive, material),
  });

  #primitive: Primitive;
  #material: M;
  #renderOrder = 0;
  #shadowFlags = CASTS_SHADOW | RECEIVES_SHADOW;
  #values: Float32Array | null = null;
  #deformer: Deformer | null = null;

  constructor(primitive: Primitive, material: M, options?: SceneNodeOptions) {
    super(options);
    PROPERTIES.primitive.check(primitive, 'new Mesh: primitive');
    PROPERTIES.material.check(material, 'new Mesh: material');
    // Counting a disposed material throws, which must happen before the primitive is counted.
    if (material.disposed) retain(material);
    this.#primitive = retain(primitive);
    this.#material = retain(material);
  }

  /** The geometry. */
  get primitive(): Primitive {
    return this.#primitive;
  }
  set primitive(primitive: Primitive) {
    requireAlive('mesh.primitive', this);
    PROPERTIES.primitive.check(primitive, 'mesh.primitive');
    swapCount(this.#primitive, primitive);
    this.#primitive = primitive;
    this[$markChanged]();
  }

  /** How the geometry looks. */
  get material(): M {
    return this.#material;
  }
  set material(material: M) {
    requireAlive('mesh.material', this);
    PROPERTIES.material.check(material, 'mesh.material');
    swapCount(this.#material, material);
    this.#material = material;
    this[$markChanged]();
  }

  /** Lower orders are drawn first: among opaque meshes, and then, ahead of distance, among blended ones. */
  get renderOrder(): number {
    return this.#renderOrder;
  }
  set renderOrder(order: number) {
    this.#renderOrder = PROPERTIES.renderOrder.check(order);
    this[$markChanged]();
  }

  /** Whether it throws shadows, in a scene that has them. Default true. */
  get castShadow(): boolean {
    return (this.#shadowFlags & CASTS_SHADOW) !== 0;
  }
  set castShadow(casts: boolean) {
    this.#setShadowFlag(CASTS_SHADOW, casts);
  }

  /** Whether shadows fall on it. Default true. */
  get receiveShadow(): boolean {
    return (this.#shadowFlags & RECEIVES_SHADOW) !== 0;
  }
  set receiveShadow(receives: boolean) {
    this.#setShadowFlag(RECEIVES_SHADOW, receives);
  }

  /**
   * Multiplies the base colour and opacity of this mesh alone, and reads back as linear RGBA. With an alpha below 1 the
   * mesh blends, unless its material's `alphaMode` was set.
   */
  get tint(): ReadonlyNumberArray {
    return readFour(this.#values, 0) ?? WHITE;
  }
  set tint(color: ColorInput) {
    parseColor(color, tintScratch.fill(1));
    this.#editValues().set(tintScratch);
  }

  /** The four numbers that a shader of your own reads as `custom`. Default zeros. */
  get customValues(): ReadonlyNumberArray {
    return readFour(this.#values, CUSTOM_VALUES) ?? ZEROS;
  }

  /** Sets {@link customValues}. The mesh stays in its batch. */
  setCustomValues(x: number, y = 0, z = 0, w = 0): this {
    requireFinite('setCustomValues', 'each value', x + y + z + w);
    const values = this.#editValues();
    values[CUSTOM_VALUES] = x;
    values[CUSTOM_VALUES + 1] = y;
    values[CUSTOM_VALUES + 2] = z;
    values[CUSTOM_VALUES + 3] = w;
    return this;
  }

  /** @internal */
  get [$tintAlpha](): number {
    return this.#values === null ? 1 : this.#values[3];
  }

  /** @internal The tint and custom values; null while both are the defaults. */
  get [$values](): Float32Array | null {
    return this.#values;
  }

  /** What moves its vertices on the GPU, such as a skin. The mesh holds it. */
  get deformer(): Deformer | null {
    return this.#deformer;
  }
  set deformer(deformer: Deformer | null) {
    requireAlive('mesh.deformer', this);
    swapCount(this.#deformer, deformer);
    this.#deformer = deformer;
    this[$markChanged]();
  }

  override get localBounds(): Readonly<Bounds> {
    return this.#primitive.bounds;
  }

  protected override finishCopy(original: SceneNode, copies: ReadonlyMap<SceneNode, SceneNode>): void {
    this.deformer = (original as Mesh).#deformer?.clone(copies) ?? null;
  }

  protected override onDispose(): void {
    release(this.#primitive);
    release(this.#material);
    swapCount(this.#deformer, null);
    super.onDispose();
  }

  #setShadowFlag(flag: number, isSet: boolean): void {
    this.#shadowFlags = isSet ? this.#shadowFlags | flag : this.#shadowFlags & ~flag;
    this[$markChanged]();
  }

  #editValues(): Float32Array {
    this.#values ??= Float32Array.from(DEFAULT_VALUES);
    this[$markChanged]();
    return this.#values;
  }
}
