import { $writeRows } from '../keys.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
import { LIGHT_EXTRA, LIGHT_KIND, LightKind } from './light.js';
import { PointLight, type PointLightOptions } from './point-light.js';

/** What a {@link SpotLight} is made with. */
export interface SpotLightOptions extends PointLightOptions {
  /** Default 0. */
  innerConeAngle?: number;
  /** Default: 45 degrees. */
  outerConeAngle?: number;
}

// Exporters round a quarter turn up to float32.
const CONE = { min: 0, max: Math.fround(Math.PI / 2), unit: 'in radians' };
const PROPERTIES = { innerConeAngle: property.number(0, CONE), outerConeAngle: property.number(Math.PI / 4, CONE) };

/** A point light that shines in a cone along the node's -Z axis. */
export class SpotLight extends PointLight {
  static override readonly schema: Schema = defineSchema(this, 'SpotLight', PROPERTIES);

  #innerConeAngle = 0;
  #outerConeAngle = 0;

  constructor(options: SpotLightOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
  }

  /** The angle from the axis at which the light starts to fade. At or past the outer angle, the edge is hard. */
  get innerConeAngle(): number {
    return this.#innerConeAngle;
  }
  set innerConeAngle(angle: number) {
    this.#innerConeAngle = Math.min(PROPERTIES.innerConeAngle.check(angle), Math.PI / 2);
  }

  /** The angle from the axis at which the light ends, at most a quarter turn. */
  get outerConeAngle(): number {
    return this.#outerConeAngle;
  }
  set outerConeAngle(angle: number) {
    this.#outerConeAngle = Math.min(PROPERTIES.outerConeAngle.check(angle), Math.PI / 2);
  }

  /** @internal */
  override [$writeRows](table: Float32Array, at: number): void {
    super[$writeRows](table, at);
    table[at + LIGHT_KIND] = LightKind.spot;
    const outerCosine = Math.cos(this.#outerConeAngle);
    const scale = 1 / Math.max(0.001, Math.cos(this.#innerConeAngle) - outerCosine);
    table[at + LIGHT_EXTRA] = scale;
    table[at + LIGHT_EXTRA + 1] = -outerCosine * scale;
  }
}
