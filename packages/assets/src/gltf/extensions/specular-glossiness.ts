import { SpecularGlossinessMaterial } from '@tickwork/scene';
import type { GltfExtension } from '../extension.js';

export const specularGlossiness: GltfExtension = {
  name: 'KHR_materials_pbrSpecularGlossiness',
  createMaterial(json, reader): SpecularGlossinessMaterial {
    const data = json.lenient;
    const material = reader.own(new SpecularGlossinessMaterial());
    reader.readColor(material, data.get('diffuseFactor'), data.get('diffuseTexture'));
    material.specular = data.get('specularFactor').fractions([1, 1, 1]);
    material.glossiness = data.get('glossinessFactor').fraction(1);
    reader.readMap(material, 'specularGlossinessMap', data.get('specularGlossinessTexture'));
    return material;
  },
};
