import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { Texture } from '../textures/texture.js';
import { defineLitMaterial, LitMaterial, type LitMaterialOptions } from './lit-material.js';
import type { MaterialDefinition } from './material-definition.js';
import code from './shaders/metallic-roughness.wgsl';

/** What a {@link PbrMaterial} is made with. */
export interface PbrMaterialOptions extends LitMaterialOptions {
  /** Default 0, or 1 when the material is made with a metallic-roughness map. */
  metallic?: number;
  /** Default 0.5, or 1 when the material is made with a metallic-roughness map. */
  roughness?: number;
  /** Green multiplies roughness, and blue metallic. */
  metallicRoughnessMap?: Texture | null;
}

export const PBR: MaterialDefinition = /* @__PURE__ */ defineLitMaterial({
  name: 'PbrMaterial',
  parameters: { metallic: 0, roughness: 0.5 },
  maps: { metallicRoughnessMap: 'linear' },
  shader: [{ name: 'metallic-roughness.wgsl', code }],
});

const PROPERTIES = {
  metallic: property.fraction(0),
  roughness: property.fraction(0.5),
  metallicRoughnessMap: property.reference(() => Texture),
};

/** glTF's metallic-roughness material. */
export class PbrMaterial extends LitMaterial {
  static override readonly schema: Schema = defineSchema(this, 'PbrMaterial', PROPERTIES);

  /** @param definition For subclasses: one that has at least this material's parameters and maps. */
  constructor(options: PbrMaterialOptions = {}, definition: MaterialDefinition = PBR) {
    super(definition, options);
    if (!options.metallicRoughnessMap) return;
    this.metallic = options.metallic ?? 1;
    this.roughness = options.roughness ?? 1;
  }

  /** From 0 for plastic, wood or stone to 1 for bare metal. */
  get metallic(): number {
    return this.getNumber('metallic');
  }
  set metallic(metallic: number) {
    this.setParameter('metallic', PROPERTIES.metallic.check(metallic));
  }

  /** From 0 for a mirror to 1 for chalk. */
  get roughness(): number {
    return this.getNumber('roughness');
  }
  set roughness(roughness: number) {
    this.setParameter('roughness', PROPERTIES.roughness.check(roughness));
  }

  /** Green multiplies roughness, and blue metallic. */
  get metallicRoughnessMap(): Texture | null {
    return this.getMap('metallicRoughnessMap');
  }
  set metallicRoughnessMap(texture: Texture | null) {
    this.setMap('metallicRoughnessMap', texture);
  }
}
