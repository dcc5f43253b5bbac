import lightList from '../lights/light-list.wgsl';
import lights from '../lights/lights.wgsl';
import type { ColorInput } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { Texture } from '../textures/texture.js';
import { ColoredMaterial, type ColoredMaterialOptions } from './colored-material.js';
import type { MaterialDefinition, ShaderSource } from './material-definition.js';
import lighting from './shaders/lighting.wgsl';
import litMaterial from './shaders/lit-material.wgsl';
import microfacet from './shaders/microfacet.wgsl';
import surface from './shaders/surface.wgsl';

/** What a material that takes light is made with. */
export interface LitMaterialOptions extends ColoredMaterialOptions {
  /** Default black, or white when the material is made with an emissive map. */
  emissive?: ColorInput;
  /** Default 1. */
  emissiveIntensity?: number;
  /** Multiplies the emissive colour. */
  emissiveMap?: Texture | null;
  /** A tangent-space normal map with green pointing up. */
  normalMap?: Texture | null;
  /** Default 1. */
  normalScale?: number;
  /** Its red channel darkens ambient light. */
  occlusionMap?: Texture | null;
  /** Default 1. */
  occlusionStrength?: number;
}

/** Declares `Surface`, `createSurface` and `lightSurface`, with which any material can take the scene's lights. */
export const LIGHTING_SHADER: readonly ShaderSource[] = [
  { name: 'surface.wgsl', code: surface },
  { name: 'microfacet.wgsl', code: microfacet },
  { name: 'lighting.wgsl', code: lighting },
  { name: 'lights.wgsl', code: lights },
  // The defaults of the hooks that a view's features fill.
  { name: 'light-list.wgsl', code: lightList },
  {
    name: 'shadows.wgsl',
    code: 'fn shadowAt(lightRow: u32, fragment: Fragment, toLight: vec3f) -> f32 { return 1.0; }',
  },
  { name: 'ambient-occlusion.wgsl', code: 'fn screenOcclusion(fragment: Fragment) -> f32 { return 1.0; }' },
  {
    name: 'environment.wgsl',
    code:
      'fn environmentDiffuse(normal: vec3f) -> vec3f { return vec3f(); }' +
      'fn environmentSpecular(direction: vec3f, roughness: f32) -> vec3f { return vec3f(); }',
  },
];

/** Adds what all lit materials share to a definition whose shader declares `describeReflectance`. */
export function defineLitMaterial(own: MaterialDefinition): MaterialDefinition {
  return {
    name: own.name,
    parameters: {
      color: [1, 1, 1, 1],
      emissive: [0, 0, 0],
      ...own.parameters,
      emissiveIntensity: 1,
      normalScale: 1,
      occlusionStrength: 1,
    },
    maps: { colorMap: 'srgb', normalMap: 'linear', occlusionMap: 'linear', emissiveMap: 'srgb', ...own.maps },
    shader: [...LIGHTING_SHADER, { name: 'lit-material.wgsl', code: litMaterial }, ...own.shader],
  };
}

const PROPERTIES = {
  emissive: property.color('#000'),
  emissiveIntensity: property.number(1, { min: 0 }),
  emissiveMap: property.reference(() => Texture),
  normalMap: property.reference(() => Texture),
  normalScale: property.number(1),
  occlusionMap: property.reference(() => Texture),
  occlusionStrength: property.fraction(1),
};

/** A material that takes light, with glTF's emissive, normal and occlusion maps. */
export abstract class LitMaterial extends ColoredMaterial {
  static override readonly schema: Schema = defineSchema(this, 'LitMaterial', PROPERTIES);

  constructor(definition: MaterialDefinition, options: LitMaterialOptions) {
    super(definition);
    // Times the default black, a map would show nothing.
    if (options?.emissiveMap) this.emissive = [1, 1, 1];
    this.applyOptions(options);
  }

  /** Light that the surface gives off. It lights nothing else, and reads back as linear RGB. */
  get emissive(): ReadonlyNumberArray {
    return this.getVector('emissive');
  }
  set emissive(color: ColorInput) {
    this.setColor('emissive', color);
  }

  /** Multiplies the emissive colour. */
  get emissiveIntensity(): number {
    return this.getNumber('emissiveIntensity');
  }
  set emissiveIntensity(intensity: number) {
    this.setParameter('emissiveIntensity', PROPERTIES.emissiveIntensity.check(intensity));
  }

  /** Multiplies the emissive colour. */
  get emissiveMap(): Texture | null {
    return this.getMap('emissiveMap');
  }
  set emissiveMap(texture: Texture | null) {
    this.setMap('emissiveMap', texture);
  }

  /** A tangent-space normal map with green pointing up. Without tangents, they are worked out for each pixel. */
  get normalMap(): Texture | null {
    return this.getMap('normalMap');
  }
  set normalMap(texture: Texture | null) {
    this.setMap('normalMap', texture);
  }

  /** How strongly the normal map tilts the surface. */
  get normalScale(): number {
    return this.getNumber('normalScale');
  }
  set normalScale(scale: number) {
    this.setParameter('normalScale', scale);
  }

  /** Its red channel darkens ambient light. */
  get occlusionMap(): Texture | null {
    return this.getMap('occlusionMap');
  }
  set occlusionMap(texture: Texture | null) {
    this.setMap('occlusionMap', texture);
  }

  /** How much of the occlusion map applies, from 0 to 1. */
  get occlusionStrength(): number {
    return this.getNumber('occlusionStrength');
  }
  set occlusionStrength(strength: number) {
    this.setParameter('occlusionStrength', PROPERTIES.occlusionStrength.check(strength));
  }
}
