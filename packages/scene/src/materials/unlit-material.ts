import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { ColoredMaterial, type ColoredMaterialOptions } from './colored-material.js';
import type { MaterialDefinition } from './material-definition.js';
import code from './shaders/unlit.wgsl';

const UNLIT: MaterialDefinition = {
  name: 'UnlitMaterial',
  blending: 'either',
  parameters: { color: [1, 1, 1, 1] },
  maps: { colorMap: 'srgb' },
  shader: [{ name: 'unlit.wgsl', code }],
};

const PROPERTIES = {
  toneMapped: property.boolean(false),
};

/** A surface that shows its base colour exactly, whatever the lights. */
export class UnlitMaterial extends ColoredMaterial {
  static override readonly schema: Schema = defineSchema(this, 'UnlitMaterial', PROPERTIES);

  constructor(options: ColoredMaterialOptions = {}) {
    super(UNLIT, { toneMapped: false });
    this.applyOptions(options);
  }
}
