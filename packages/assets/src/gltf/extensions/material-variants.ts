import { Disposable, release, retain } from '@tickwork/lifetime';
import { Mesh, type SceneNode } from '@tickwork/scene';
import type { VariantNode } from '../../model-instance.js';
import type { GltfExtension, GltfLook, GltfReader } from '../extension.js';
import type { JsonValue } from '../json-value.js';

const NAME = 'KHR_materials_variants';
/** What a mapping is reckoned to cost, so that many nodes times many variants cannot run for ever. */
const BYTES_PER_MAPPING = 64;

/** How one mesh looks in each variant, under null by default. It is counted, and holds all that it lists. */
class Looks extends Disposable {
  readonly variants: readonly string[];
  readonly byName: ReadonlyMap<string | null, GltfLook>;

  constructor(variants: readonly string[], byName: ReadonlyMap<string | null, GltfLook>) {
    super();
    this.variants = variants;
    this.byName = byName;
    for (const { primitive, material } of byName.values()) {
      retain(primitive);
      retain(material);
    }
  }

  protected override onDispose(): void {
    for (const { primitive, material } of this.byName.values()) {
      release(primitive);
      release(material);
    }
  }
}

class VariantMesh extends Mesh implements VariantNode {
  #looks: Looks | null = null;

  setLooks(looks: Looks | null): this {
    this.#looks = looks && retain(looks);
    return this;
  }

  showVariant(variants: readonly string[], name: string | null): void {
    if (this.#looks?.variants !== variants) return;
    const { byName } = this.#looks;
    Object.assign(this, byName.get(name) ?? byName.get(null));
  }

  protected override createCopy(): SceneNode {
    return (super.createCopy() as VariantMesh).setLooks(this.#looks);
  }

  protected override onDispose(): void {
    if (this.#looks) release(this.#looks);
    super.onDispose();
  }
}

const listOf = (reader: GltfReader): JsonValue => reader.json.get('extensions').get(NAME).get('variants');

export const materialVariants: GltfExtension = {
  name: NAME,
  prepare(reader): void {
    const taken = new Set<string>();
    // A variant is chosen by name, so each needs one of its own.
    for (const variant of listOf(reader).items()) {
      let name = variant.name || `variant ${variant.index}`;
      while (taken.has(name)) name += ` (${variant.index})`;
      taken.add(name);
      reader.variants.push(name);
    }
  },
  createMesh(data, reader, readLook): Mesh {
    const look = readLook();
    const byName = new Map<string | null, GltfLook>([[null, look]]);
    for (const mapping of data.get('mappings').items()) {
      const variants = mapping.get('variants');
      reader.spend((variants.length + 1) * BYTES_PER_MAPPING, mapping);
      const mapped = readLook(mapping.get('material'));
      for (const variant of variants.items()) byName.set(reader.variants[variant.follow(listOf(reader)).index], mapped);
    }
    return new VariantMesh(look.primitive, look.material).setLooks(reader.own(new Looks(reader.variants, byName)));
  },
};
