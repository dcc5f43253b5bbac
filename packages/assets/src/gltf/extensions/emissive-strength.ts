import { LitMaterial } from '@tickwork/scene';
import type { GltfExtension } from '../extension.js';

export const emissiveStrength: GltfExtension = {
  name: 'KHR_materials_emissive_strength',
  extendMaterial(data, _reader, material): void {
    if (!(material instanceof LitMaterial)) return;
    material.emissiveIntensity = Math.max(0, data.lenient.get('emissiveStrength').number(1));
  },
};
