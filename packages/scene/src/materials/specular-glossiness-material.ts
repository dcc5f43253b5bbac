import type { ColorInput } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { Texture } from '../textures/texture.js';
import { defineLitMaterial, LitMaterial, type LitMaterialOptions } from './lit-material.js';
import code from './shaders/specular-glossiness.wgsl';

/** What a {@link SpecularGlossinessMaterial} is made with. */
export interface SpecularGlossinessMaterialOptions extends LitMaterialOptions {
  /** Default white. */
  specular?: ColorInput;
  /** Default 1. */
  glossiness?: number;
  /** Its colour multiplies specular, and its alpha glossiness. */
  specularGlossinessMap?: Texture | null;
}

const SPECULAR_GLOSSINESS = /* @__PURE__ */ defineLitMaterial({
  name: 'SpecularGlossinessMaterial',
  parameters: { specular: [1, 1, 1], glossiness: 1 },
  maps: { specularGlossinessMap: 'srgb' },
  shader: [{ name: 'specular-glossiness.wgsl', code }],
});

const PROPERTIES = {
  specular: property.color('#fff'),
  glossiness: property.fraction(1),
  specularGlossinessMap: property.reference(() => Texture),
};

/** The material of KHR_materials_pbrSpecularGlossiness, which older glTF files use. `color` is its diffuse colour. */
export class SpecularGlossinessMaterial extends LitMaterial {
  static override readonly schema: Schema = defineSchema(this, 'SpecularGlossinessMaterial', PROPERTIES);

  constructor(options: SpecularGlossinessMaterialOptions = {}) {
    super(SPECULAR_GLOSSINESS, options);
  }

  /** The share of light that is mirrored head-on. It reads back as linear RGB. */
  get specular(): ReadonlyNumberArray {
    return this.getVector('specular');
  }
  set specular(color: ColorInput) {
    this.setColor('specular', color);
  }

  /** From 0 for chalk to 1 for a mirror. */
  get glossiness(): number {
    return this.getNumber('glossiness');
  }
  set glossiness(glossiness: number) {
    this.setParameter('glossiness', PROPERTIES.glossiness.check(glossiness));
  }

  /** Its colour multiplies specular, and its alpha glossiness. */
  get specularGlossinessMap(): Texture | null {
    return this.getMap('specularGlossinessMap');
  }
  set specularGlossinessMap(texture: Texture | null) {
    this.setMap('specularGlossinessMap', texture);
  }
}
