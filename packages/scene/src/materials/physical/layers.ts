// The definitions of PhysicalMaterial: one for each set of layers, all with the same rows.

import { TRANSMISSION_FEATURE, TRANSMISSION_SHADER } from '../../features/transmission/transmission.js';
import { $layout, $values } from '../../keys.js';
import type { Material } from '../material.js';
import { layoutOf, type MaterialDefinition, shareLayout } from '../material-definition.js';
import { PBR } from '../pbr-material.js';
import anisotropy from './shaders/anisotropy.wgsl';
import clearcoat from './shaders/clearcoat.wgsl';
import iridescence from './shaders/iridescence.wgsl';
import layeredLighting from './shaders/layered-lighting.wgsl';
import reflectance from './shaders/reflectance.wgsl';
import sheen from './shaders/sheen.wgsl';
import transmission from './shaders/transmission.wgsl';

interface Layer {
  readonly name: string;
  /** The parameter that switches it on by being above 0. */
  readonly factor: string;
  readonly parameters: MaterialDefinition['parameters'];
  readonly maps: MaterialDefinition['maps'];
  readonly code: string;
  /** The same functions, for a material without the layer. */
  readonly absent: string;
}

const LAYERS: readonly Layer[] = [
  {
    name: 'transmission.wgsl',
    factor: 'transmission',
    parameters: { transmission: 0, thickness: 0, attenuationColor: [1, 1, 1], attenuationDistance: 0 },
    maps: { transmissionMap: 'linear', thicknessMap: 'linear' },
    code: transmission,
    absent: `
      fn readTransmission(surface: Surface, fragment: Fragment, material: Material) {}
      fn transmitAmbient(gathered: vec3f, fragment: Fragment, ambient: Ambient) -> vec3f { return gathered; }
      fn transmitDirect(scattered: f32, surface: Surface, boundary: Boundary, toEye: vec3f, toLight: vec3f) -> f32 {
        return scattered;
      }`,
  },
  {
    name: 'clearcoat.wgsl',
    factor: 'clearcoat',
    parameters: { clearcoat: 0, clearcoatRoughness: 0, clearcoatNormalScale: 1 },
    maps: { clearcoatMap: 'linear', clearcoatNormalMap: 'linear', clearcoatRoughnessMap: 'linear' },
    code: clearcoat,
    absent: `
      fn readClearcoat(fragment: Fragment, material: Material) {}
      fn coatAmbient(under: vec3f, toEye: vec3f, ambient: Ambient, occlusion: f32) -> vec3f { return under; }
      fn coatDirect(under: vec3f, toEye: vec3f, toLight: vec3f) -> vec3f { return under; }`,
  },
  {
    name: 'sheen.wgsl',
    factor: 'sheenColor',
    parameters: { sheenColor: [0, 0, 0], sheenRoughness: 0 },
    maps: { sheenColorMap: 'srgb', sheenRoughnessMap: 'linear' },
    code: sheen,
    absent: `
      fn readSheen(surface: Surface, fragment: Fragment, material: Material) {}
      fn sheenAmbient(under: vec3f, gathered: vec3f) -> vec3f { return under; }
      fn sheenDirect(under: vec3f, normal: vec3f, toEye: vec3f, toLight: vec3f) -> vec3f { return under; }`,
  },
  {
    name: 'anisotropy.wgsl',
    factor: 'anisotropy',
    parameters: { anisotropy: 0, anisotropyRotation: 0 },
    maps: { anisotropyMap: 'linear' },
    code: anisotropy,
    absent: `
      fn readAnisotropy(surface: Surface, fragment: Fragment, material: Material) {}
      fn bendNormal(surface: Surface, toEye: vec3f) -> vec3f { return surface.normal; }
      fn baseLobe(surface: Surface, toEye: vec3f, toLight: vec3f) -> f32 {
        return specularLobe(surface.normal, surface.roughness, toEye, toLight);
      }`,
  },
  {
    name: 'iridescence.wgsl',
    factor: 'iridescence',
    parameters: {
      iridescence: 0,
      iridescenceIor: 1.3,
      iridescenceThicknessMinimum: 100,
      iridescenceThicknessMaximum: 400,
    },
    maps: { iridescenceMap: 'linear', iridescenceThicknessMap: 'linear' },
    code: iridescence,
    absent: `
      fn readFilm(surface: Surface, fragment: Fragment, material: Material) -> Film { return Film(); }`,
  },
];

/** By the bits of their layers. */
const definitions: MaterialDefinition[] = [];

/** The definition with the layers whose bits are set. */
export function definitionWith(layerBits: number): MaterialDefinition {
  const allBits = 2 ** LAYERS.length - 1;
  definitions[allBits] ??= define(LAYERS);
  definitions[layerBits] ??= shareLayout(define(layersOf(layerBits)), layoutOf(definitions[allBits]));
  return definitions[layerBits];
}

/** The definition with the layers that a material's values call for. */
export function definitionFor({ [$layout]: layout, [$values]: values }: Material): MaterialDefinition {
  let layerBits = 0;
  for (let index = 0; index < LAYERS.length; index++) {
    const { offset, size } = layout.parameters.get(LAYERS[index].factor) as { offset: number; size: number };
    for (let at = offset; at < offset + size; at++) if (values[at] > 0) layerBits |= 1 << index;
  }
  return definitionWith(layerBits);
}

function layersOf(layerBits: number): Layer[] {
  return LAYERS.filter((_, index) => layerBits & (1 << index));
}

function define(layers: readonly Layer[]): MaterialDefinition {
  const isTransmissive = layers.some((layer) => layer.factor === 'transmission');
  return {
    name: 'PhysicalMaterial',
    parameters: Object.assign(
      { ...PBR.parameters, ior: 1.5, specularColor: [1, 1, 1], specular: 1 },
      ...LAYERS.map((layer) => layer.parameters),
    ),
    // When there are too many maps to bind, the last go first.
    maps: Object.assign({ ...PBR.maps }, ...layers.map((layer) => layer.maps), {
      specularColorMap: 'srgb',
      specularMap: 'linear',
    }),
    shader: [
      ...PBR.shader,
      { name: 'metallic-roughness.wgsl', code: reflectance },
      { name: 'lighting.wgsl', code: layeredLighting },
      ...LAYERS.map((layer) => ({ name: layer.name, code: layers.includes(layer) ? layer.code : layer.absent })),
      ...(isTransmissive ? [TRANSMISSION_SHADER] : []),
    ],
    viewFeature: isTransmissive ? TRANSMISSION_FEATURE : undefined,
  };
}
