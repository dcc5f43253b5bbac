import { Disposable, release, retain } from '@tickwork/lifetime';
import { Mesh, type Primitive, type SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import { $showVariant, type VariantNode } from '../../model-instance.js';
import type { GltfExtension, GltfLook, GltfReader } from '../extension.js';
import { followPart } from '../slips.js';

const NAME = 'KHR_materials_variants';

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
  /** @internal No step changes its private fields, as far as snapshots need know. */
  static readonly hasTransientPrivates = true;

  #looks: Looks | null = null;

  setLooks(looks: Looks | null): this {
    this.#looks = looks && retain(looks);
    return this;
  }

  [$showVariant](variants: readonly string[], name: string | null): void {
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

const listOf = (reader: GltfReader): JsonValue => reader.json.lenient.get('extensions').get(NAME).get('variants');

/** By the default primitive, which is one load's own, so that the nodes of one mesh share them. */
const knownLooks = /* @__PURE__ */ new WeakMap<Primitive, Looks>();

function readLooks(data: JsonValue, reader: GltfReader, readLook: (material?: JsonValue) => GltfLook): Looks {
  const byName = new Map<string | null, GltfLook>([[null, readLook()]]);
  const loss = 'The mesh keeps its own material in that variant.';
  for (const mapping of data.lenient.get('mappings').items()) {
    if (!followPart(mapping.get('material'), 'materials', loss)) continue;
    const mapped = readLook(mapping.get('material'));
    for (const reference of mapping.get('variants').items()) {
      const variant = followPart(reference, listOf(reader), loss);
      if (variant) byName.set(reader.variants[variant.index], mapped);
    }
  }
  return reader.own(new Looks(reader.variants, byName));
}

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
    const looks = knownLooks.get(look.primitive) ?? readLooks(data, reader, readLook);
    knownLooks.set(look.primitive, looks);
    return new VariantMesh(look.primitive, look.material).setLooks(looks);
  },
};
