import { release, retain } from '@tickwork/lifetime';
import { describe, requireAlive, requireInstance } from '../checks.js';
import { Primitive } from '../geometry/primitive.js';
import { Material } from '../materials/material.js';
import type { Bounds } from '../math/bounds.js';
import { swapCount } from '../resource.js';
import { SceneNode, type SceneNodeOptions } from './scene-node.js';

/**
 * A primitive drawn with a material; it holds both. Meshes that share a primitive, and whose materials differ only in
 * their numbers and colours, are drawn together in one call.
 */
export class Mesh<M extends Material = Material> extends SceneNode {
  #primitive: Primitive;
  #material: M;
  #renderOrder = 0;

  constructor(primitive: Primitive, material: M, options?: SceneNodeOptions) {
    super(options);
    requireInstance('new Mesh', primitive, Primitive);
    requireInstance('new Mesh', material, Material);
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
    requireInstance('mesh.primitive', primitive, Primitive);
    swapCount(this.#primitive, primitive);
    this.#primitive = primitive;
    this.markChanged();
  }

  /** How the geometry looks. */
  get material(): M {
    return this.#material;
  }
  set material(material: M) {
    requireAlive('mesh.material', this);
    requireInstance('mesh.material', material, Material);
    swapCount(this.#material, material);
    this.#material = material;
    this.markChanged();
  }

  /** Lower orders are drawn first: among opaque meshes, and then, ahead of distance, among blended ones. */
  get renderOrder(): number {
    return this.#renderOrder;
  }
  set renderOrder(order: number) {
    if ((order | 0) !== order)
      throw new RangeError(`renderOrder of ${describe(this)}: got ${order}. Pass a 32-bit integer.`);
    this.#renderOrder = order;
    this.markChanged();
  }

  override get localBounds(): Readonly<Bounds> {
    return this.#primitive.bounds;
  }

  protected override createCopy(): SceneNode {
    const Kind = this.constructor as typeof Mesh<M>;
    const copy = new Kind(this.#primitive, this.#material);
    // A subclass's constructor may choose its own.
    copy.primitive = this.#primitive;
    copy.material = this.#material;
    copy.#renderOrder = this.#renderOrder;
    return copy;
  }

  protected override onDispose(): void {
    release(this.#primitive);
    release(this.#material);
    super.onDispose();
  }
}
