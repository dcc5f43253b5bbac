import type { ViewFeature } from '../features/view-planner.js';
import { $lighting, $writeRows } from '../keys.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
import { LIGHT_INVERSE_RANGE, LIGHT_KIND, Light, LightKind, type LightOptions } from './light.js';
import { CLUSTERED_LIGHTING } from './light-bins.js';

/** What a {@link PointLight} is made with. */
export interface PointLightOptions extends LightOptions {
  /** The distance at which the light has faded to nothing. Default `Infinity`; with many lights, give each one, so that a pixel pays only for those that reach it. */
  range?: number;
}

const PROPERTIES = { range: property.number(Infinity, { above: 0, max: Infinity }) };

/** Light from a point in all directions. It falls with the square of the distance. */
export class PointLight extends Light {
  static override readonly schema: Schema = defineSchema(this, 'PointLight', PROPERTIES);

  #range = Infinity;

  constructor(options: PointLightOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
  }

  /** The distance at which the light has faded to nothing. The node's scale does not affect it. */
  get range(): number {
    return this.#range;
  }
  set range(range: number) {
    this.#range = PROPERTIES.range.check(range);
  }

  /** @internal */
  override get [$lighting](): ViewFeature {
    return CLUSTERED_LIGHTING;
  }

  /** @internal */
  override [$writeRows](table: Float32Array, at: number): void {
    super[$writeRows](table, at);
    table[at + LIGHT_KIND] = LightKind.point;
    table[at + LIGHT_INVERSE_RANGE] = 1 / this.#range;
  }
}
