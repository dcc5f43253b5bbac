import { ColoredMaterial, type ColoredMaterialOptions } from './colored-material.js';
import type { MaterialDefinition } from './material-definition.js';
import code from './shaders/unlit.wgsl';

const UNLIT: MaterialDefinition = {
  name: 'UnlitMaterial',
  parameters: { color: [1, 1, 1, 1] },
  maps: { colorMap: 'srgb' },
  shader: [{ name: 'unlit.wgsl', code }],
};

/** A surface that shows its base colour exactly, whatever the lights. */
export class UnlitMaterial extends ColoredMaterial {
  constructor(options: ColoredMaterialOptions = {}) {
    super(UNLIT, { toneMapped: false });
    this.applyOptions(options);
  }
}
