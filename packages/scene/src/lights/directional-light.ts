import { $writeRows } from '../keys.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
import { LIGHT_KIND, Light, LightKind, type LightOptions } from './light.js';

const PROPERTIES = { castShadow: property.boolean(true) };

/** Parallel rays along the node's -Z axis, like the sun's. An intensity near 3 shows a facing surface in its own colour. */
export class DirectionalLight extends Light {
  static override readonly schema: Schema = defineSchema(this, 'DirectionalLight', PROPERTIES);

  constructor(options: LightOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
  }

  /** @internal */
  override [$writeRows](table: Float32Array, at: number): void {
    super[$writeRows](table, at);
    table[at + LIGHT_KIND] = LightKind.directional;
  }
}
