// The definitions of PhysicalMaterial: one for each set of layers, all with the same rows.
import type { Material } from '../material.js';
import { type MaterialDefinition, shareLayout } from '../material-definition.js';
import { PBR } from '../pbr-material.js';

interface Layer {
  /** The parameter that switches it on by being above 0. */
  readonly factor: string;
  readonly parameters: MaterialDefinition['parameters'];
  readonly maps: MaterialDefinition['maps'];
}

const LAYERS: readonly Layer[] = [
  {
    factor: 'transmission',
    parameters: { transmission: 0, thickness: 0, attenuationColor: [1, 1, 1], attenuationDistance: 0 },
    maps: { transmissionMap: 'linear', thicknessMap: 'linear' },
  },
  {
    factor: 'clearcoat',
    parameters: { clearcoat: 0, clearcoatRoughness: 0, clearcoatNormalScale: 1 },
    maps: { clearcoatMap: 'linear', clearcoatNormalMap: 'linear', clearcoatRoughnessMap: 'linear' },
  },
  {
    factor: 'sheenColor',
    parameters: { sheenColor: [0, 0, 0], sheenRoughness: 0 },
    maps: { sheenColorMap: 'srgb', sheenRoughnessMap: 'linear' },
  },
  {
    factor: 'anisotropy',
    parameters: { anisotropy: 0, anisotropyRotation: 0 },
    maps: { anisotropyMap: 'linear' },
  },
  {
    factor: 'iridescence',
    parameters: {
      iridescence: 0,
      iridescenceIor: 1.3,
      iridescenceThicknessMinimum: 100,
      iridescenceThicknessMaximum: 400,
    },
    maps: { iridescenceMap: 'linear', iridescenceThicknessMap: 'linear' },
  },
];

/** By the bits of their layers. */
const definitions: MaterialDefinition[] = [];

/** The definition with the layers whose bits are set. */
export function definitionWith(layerBits: number): MaterialDefinition {
  const allBits = 2 ** LAYERS.length - 1;
  definitions[allBits] ??= define(LAYERS);
  definitions[layerBits] ??= shareLayout(define(layersOf(layerBits)), definitions[allBits]);
  return definitions[layerBits];
}

/** The definition with the layers that a material's values call for. */
export function definitionFor({ layout, values }: Material): MaterialDefinition {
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
    shader: PBR.shader,
  };
}
