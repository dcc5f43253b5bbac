import { PhysicalMaterial } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension } from '../extension.js';

/**
 * One extension that sets properties of a PhysicalMaterial.
 * @param maps Each is filled from `<map>Texture` into `<map>Map`.
 */
function layer(
  name: string,
  maps: string[],
  read: (data: JsonValue, material: PhysicalMaterial) => void,
): GltfExtension {
  return {
    name: `KHR_materials_${name}`,
    createMaterial: () => new PhysicalMaterial(),
    extendMaterial(data, reader, material): void {
      // Unlit and specular-glossiness come first, and exclude these.
      if (!(material instanceof PhysicalMaterial)) return;
      read(data.lenient, material);
      for (const map of maps) reader.readMap(material, `${map}Map`, data.lenient.get(`${map}Texture`));
    },
  };
}

const atLeast = (lowest: number, json: JsonValue, fallback: number): number => Math.max(lowest, json.number(fallback));

export function createPhysicalExtensions(): GltfExtension[] {
  return [
    layer('ior', [], (data, material) => {
      // 0 stands for an infinite index, which converted specular-glossiness materials have.
      material.ior = data.get('ior').value === 0 ? 0 : atLeast(1, data.get('ior'), 1.5);
    }),
    layer('specular', ['specular', 'specularColor'], (data, material) => {
      material.specular = data.get('specularFactor').fraction(1);
      const color = data.get('specularColorFactor').numbers([1, 1, 1]);
      material.specularColor = color.map((channel) => Math.max(0, channel));
    }),
    layer('clearcoat', ['clearcoat', 'clearcoatRoughness', 'clearcoatNormal'], (data, material) => {
      material.clearcoat = data.get('clearcoatFactor').fraction(0);
      material.clearcoatRoughness = data.get('clearcoatRoughnessFactor').fraction(0);
      material.clearcoatNormalScale = data.get('clearcoatNormalTexture').get('scale').number(1);
    }),
    layer('sheen', ['sheenColor', 'sheenRoughness'], (data, material) => {
      material.sheenColor = data.get('sheenColorFactor').fractions([0, 0, 0]);
      material.sheenRoughness = data.get('sheenRoughnessFactor').fraction(0);
    }),
    layer('transmission', ['transmission'], (data, material) => {
      material.transmission = data.get('transmissionFactor').fraction(0);
    }),
    layer('volume', ['thickness'], (data, material) => {
      material.thickness = atLeast(0, data.get('thicknessFactor'), 0);
      material.attenuationColor = data.get('attenuationColor').fractions([1, 1, 1]);
      // Exporters write 0, or the largest double, for no attenuation.
      const distance = data.get('attenuationDistance');
      material.attenuationDistance = (distance.value as number) > 1e38 ? Infinity : atLeast(0, distance, 0) || Infinity;
    }),
    layer('anisotropy', ['anisotropy'], (data, material) => {
      material.anisotropy = data.get('anisotropyStrength').fraction(0);
      material.anisotropyRotation = data.get('anisotropyRotation').number(0);
    }),
    layer('iridescence', ['iridescence', 'iridescenceThickness'], (data, material) => {
      material.iridescence = data.get('iridescenceFactor').fraction(0);
      material.iridescenceIor = atLeast(1, data.get('iridescenceIor'), 1.3);
      material.iridescenceThicknessMinimum = atLeast(0, data.get('iridescenceThicknessMinimum'), 100);
      material.iridescenceThicknessMaximum = atLeast(0, data.get('iridescenceThicknessMaximum'), 400);
    }),
  ];
}
