import { UnlitMaterial } from '@tickwork/scene';
import type { GltfExtension } from '../extension.js';

export const unlit: GltfExtension = {
  name: 'KHR_materials_unlit',
  createMaterial(_data, reader, json): UnlitMaterial {
    const material = reader.own(new UnlitMaterial());
    const base = json.get('pbrMetallicRoughness');
    reader.readColor(material, base.get('baseColorFactor'), base.get('baseColorTexture'));
    return material;
  },
};
