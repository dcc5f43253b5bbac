import { requireAtLeast } from '@tickwork/core';
import { $redefine } from '../../keys.js';
import type { ColorInput } from '../../math/color.js';
import type { ReadonlyNumberArray } from '../../math/types.js';
import * as property from '../../schema/property-makers.js';
import { defineSchema, type Schema } from '../../schema/schema.js';
import { Texture } from '../../textures/texture.js';
import { PbrMaterial } from '../pbr-material.js';
import { definitionFor, definitionWith } from './layers.js';
import type { PhysicalMaterialOptions } from './physical-options.js';

/** Times their default of 0, the maps of these would show nothing. */
const ZERO_FACTORS = [
  'clearcoat',
  'clearcoatRoughness',
  'sheenRoughness',
  'transmission',
  'thickness',
  'anisotropy',
  'iridescence',
] as const;

const PROPERTIES = {
  ior: property.number(1.5, { min: 0 }),
  specular: property.fraction(1),
  specularMap: property.reference(() => Texture),
  specularColor: property.color('#fff'),
  specularColorMap: property.reference(() => Texture),
  clearcoat: property.fraction(0),
  clearcoatMap: property.reference(() => Texture),
  clearcoatRoughness: property.fraction(0),
  clearcoatRoughnessMap: property.reference(() => Texture),
  clearcoatNormalMap: property.reference(() => Texture),
  clearcoatNormalScale: property.number(1),
  sheenColor: property.color('#000'),
  sheenColorMap: property.reference(() => Texture),
  sheenRoughness: property.fraction(0),
  sheenRoughnessMap: property.reference(() => Texture),
  transmission: property.fraction(0),
  transmissionMap: property.reference(() => Texture),
  thickness: property.number(0, { min: 0 }),
  thicknessMap: property.reference(() => Texture),
  attenuationColor: property.color('#fff'),
  attenuationDistance: property.number(Infinity, { above: 0, max: Infinity }),
  anisotropy: property.fraction(0),
  anisotropyRotation: property.number(0),
  anisotropyMap: property.reference(() => Texture),
  iridescence: property.fraction(0),
  iridescenceMap: property.reference(() => Texture),
  iridescenceIor: property.number(1.3, { min: 1 }),
  iridescenceThicknessMinimum: property.number(100, { min: 0 }),
  iridescenceThicknessMaximum: property.number(400, { min: 0 }),
  iridescenceThicknessMap: property.reference(() => Texture),
};

/**
 * A {@link PbrMaterial} with glTF's extra layers: clearcoat, sheen, transmission, volume, anisotropy and iridescence.
 * Its shader holds only the layers whose factor is above 0, so the first use of another one compiles a pipeline.
 */
export class PhysicalMaterial extends PbrMaterial {
  static override readonly schema: Schema = defineSchema(this, 'PhysicalMaterial', PROPERTIES);

  constructor(options: PhysicalMaterialOptions = {}) {
    super(options, definitionWith(0));
    for (const name of ZERO_FACTORS) if (options[`${name}Map`] && options[name] === undefined) this[name] = 1;
    if (options.sheenColorMap && options.sheenColor === undefined) this.sheenColor = [1, 1, 1];
  }

  /** The index of refraction: 1.33 for water, 1.5 for glass, 2.42 for diamond. It is at least 1, or 0 for a full mirror. */
  get ior(): number {
    return this.getNumber('ior');
  }
  set ior(value: number) {
    this.setParameter('ior', value === 0 ? 0 : requireAtLeast('Material', 'ior', value, 1));
  }

  /** How much of a non-metal's reflection there is, from 0 to 1. */
  get specular(): number {
    return this.getNumber('specular');
  }
  set specular(value: number) {
    this.setParameter('specular', PROPERTIES.specular.check(value));
  }

  /** Its alpha multiplies `specular`. */
  get specularMap(): Texture | null {
    return this.getMap('specularMap');
  }
  set specularMap(texture: Texture | null) {
    this.setMap('specularMap', texture);
  }

  /** Tints a non-metal's head-on reflection. It may exceed 1, and reads back as linear RGB. */
  get specularColor(): ReadonlyNumberArray {
    return this.getVector('specularColor');
  }
  set specularColor(color: ColorInput) {
    this.setColor('specularColor', color);
  }

  /** Multiplies `specularColor`. */
  get specularColorMap(): Texture | null {
    return this.getMap('specularColorMap');
  }
  set specularColorMap(texture: Texture | null) {
    this.setMap('specularColorMap', texture);
  }

  /** The strength of a clear varnish over everything else, from 0 to 1. */
  get clearcoat(): number {
    return this.getNumber('clearcoat');
  }
  set clearcoat(value: number) {
    this.setParameter('clearcoat', PROPERTIES.clearcoat.check(value));
  }

  /** Its red channel multiplies `clearcoat`. */
  get clearcoatMap(): Texture | null {
    return this.getMap('clearcoatMap');
  }
  set clearcoatMap(texture: Texture | null) {
    this.setMap('clearcoatMap', texture);
  }

  /** The varnish's roughness, from 0 to 1. */
  get clearcoatRoughness(): number {
    return this.getNumber('clearcoatRoughness');
  }
  set clearcoatRoughness(value: number) {
    this.setParameter('clearcoatRoughness', PROPERTIES.clearcoatRoughness.check(value));
  }

  /** Its green channel multiplies `clearcoatRoughness`. */
  get clearcoatRoughnessMap(): Texture | null {
    return this.getMap('clearcoatRoughnessMap');
  }
  set clearcoatRoughnessMap(texture: Texture | null) {
    this.setMap('clearcoatRoughnessMap', texture);
  }

  /** The varnish's own normal map. Without one it is as smooth as the geometry. */
  get clearcoatNormalMap(): Texture | null {
    return this.getMap('clearcoatNormalMap');
  }
  set clearcoatNormalMap(texture: Texture | null) {
    this.setMap('clearcoatNormalMap', texture);
  }

  /** How strongly that map tilts the varnish. */
  get clearcoatNormalScale(): number {
    return this.getNumber('clearcoatNormalScale');
  }
  set clearcoatNormalScale(value: number) {
    this.setParameter('clearcoatNormalScale', value);
  }

  /** The colour of the glow that fibres give cloth near its outline. It reads back as linear RGB. */
  get sheenColor(): ReadonlyNumberArray {
    return this.getVector('sheenColor');
  }
  set sheenColor(color: ColorInput) {
    this.setColor('sheenColor', color);
  }

  /** Multiplies `sheenColor`. */
  get sheenColorMap(): Texture | null {
    return this.getMap('sheenColorMap');
  }
  set sheenColorMap(texture: Texture | null) {
    this.setMap('sheenColorMap', texture);
  }

  /** How far the sheen spreads from the outline, from 0 to 1. */
  get sheenRoughness(): number {
    return this.getNumber('sheenRoughness');
  }
  set sheenRoughness(value: number) {
    this.setParameter('sheenRoughness', PROPERTIES.sheenRoughness.check(value));
  }

  /** Its alpha multiplies `sheenRoughness`. */
  get sheenRoughnessMap(): Texture | null {
    return this.getMap('sheenRoughnessMap');
  }
  set sheenRoughnessMap(texture: Texture | null) {
    this.setMap('sheenRoughnessMap', texture);
  }

  /** The share of unreflected light that passes through, from 0 to 1. `color` tints it and `roughness` blurs it. */
  get transmission(): number {
    return this.getNumber('transmission');
  }
  set transmission(value: number) {
    this.setParameter('transmission', PROPERTIES.transmission.check(value));
  }

  /** Its red channel multiplies `transmission`. */
  get transmissionMap(): Texture | null {
    return this.getMap('transmissionMap');
  }
  set transmissionMap(texture: Texture | null) {
    this.setMap('transmissionMap', texture);
  }

  /** How far transmitted light travels inside, in the mesh's own space. At 0 the mesh is a thin wall that bends nothing. */
  get thickness(): number {
    return this.getNumber('thickness');
  }
  set thickness(value: number) {
    this.setParameter('thickness', PROPERTIES.thickness.check(value));
  }

  /** Its green channel multiplies `thickness`. */
  get thicknessMap(): Texture | null {
    return this.getMap('thicknessMap');
  }
  set thicknessMap(texture: Texture | null) {
    this.setMap('thicknessMap', texture);
  }

  /** What white light becomes after `attenuationDistance` inside. It reads back as linear RGB. */
  get attenuationColor(): ReadonlyNumberArray {
    return this.getVector('attenuationColor');
  }
  set attenuationColor(color: ColorInput) {
    this.setColor('attenuationColor', color);
  }

  /** In world units, and above 0. At `Infinity` nothing is absorbed. */
  get attenuationDistance(): number {
    return this.getNumber('attenuationDistance') || Number.POSITIVE_INFINITY;
  }
  set attenuationDistance(value: number) {
    PROPERTIES.attenuationDistance.check(value);
    // Rows hold finite numbers only.
    this.setParameter('attenuationDistance', value === Number.POSITIVE_INFINITY ? 0 : value);
  }

  /** How far reflections are stretched along the tangent, as on brushed metal, from 0 to 1. */
  get anisotropy(): number {
    return this.getNumber('anisotropy');
  }
  set anisotropy(value: number) {
    this.setParameter('anisotropy', PROPERTIES.anisotropy.check(value));
  }

  /** Turns that direction counter-clockwise, in radians. */
  get anisotropyRotation(): number {
    return this.getNumber('anisotropyRotation');
  }
  set anisotropyRotation(value: number) {
    this.setParameter('anisotropyRotation', value);
  }

  /** Red and green are a direction in tangent space, and blue multiplies `anisotropy`. */
  get anisotropyMap(): Texture | null {
    return this.getMap('anisotropyMap');
  }
  set anisotropyMap(texture: Texture | null) {
    this.setMap('anisotropyMap', texture);
  }

  /** The strength of a thin film that colours reflections, as on a soap bubble, from 0 to 1. */
  get iridescence(): number {
    return this.getNumber('iridescence');
  }
  set iridescence(value: number) {
    this.setParameter('iridescence', PROPERTIES.iridescence.check(value));
  }

  /** Its red channel multiplies `iridescence`. */
  get iridescenceMap(): Texture | null {
    return this.getMap('iridescenceMap');
  }
  set iridescenceMap(texture: Texture | null) {
    this.setMap('iridescenceMap', texture);
  }

  /** The film's index of refraction, at least 1. */
  get iridescenceIor(): number {
    return this.getNumber('iridescenceIor');
  }
  set iridescenceIor(value: number) {
    this.setParameter('iridescenceIor', PROPERTIES.iridescenceIor.check(value));
  }

  /** The film's thickness where its map is 0, in nanometres. */
  get iridescenceThicknessMinimum(): number {
    return this.getNumber('iridescenceThicknessMinimum');
  }
  set iridescenceThicknessMinimum(value: number) {
    this.setParameter('iridescenceThicknessMinimum', PROPERTIES.iridescenceThicknessMinimum.check(value));
  }

  /** The film's thickness where its map is 1, or everywhere without one, in nanometres. */
  get iridescenceThicknessMaximum(): number {
    return this.getNumber('iridescenceThicknessMaximum');
  }
  set iridescenceThicknessMaximum(value: number) {
    this.setParameter('iridescenceThicknessMaximum', PROPERTIES.iridescenceThicknessMaximum.check(value));
  }

  /** Its green channel chooses between the two thicknesses. */
  get iridescenceThicknessMap(): Texture | null {
    return this.getMap('iridescenceThicknessMap');
  }
  set iridescenceThicknessMap(texture: Texture | null) {
    this.setMap('iridescenceThicknessMap', texture);
  }

  /** Every change passes through here, so the layers follow `setParameter` and animations too. */
  protected override notifyChange(): void {
    this[$redefine](definitionFor(this));
    super.notifyChange();
  }
}
