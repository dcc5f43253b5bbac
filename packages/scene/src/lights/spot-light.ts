import { LIGHT_EXTRA, LIGHT_KIND, LightKind } from './light.js';
import { PointLight, type PointLightOptions } from './point-light.js';

/** What a {@link SpotLight} is made with. */
export interface SpotLightOptions extends PointLightOptions {
  /** Default 0. */
  innerConeAngle?: number;
  /** Default: 45 degrees. */
  outerConeAngle?: number;
}

/** A point light that shines in a cone along the node's -Z axis. */
export class SpotLight extends PointLight {
  #innerConeAngle = 0;
  #outerConeAngle = 0;

  constructor(options: SpotLightOptions = {}) {
    super(options);
    this.innerConeAngle = options.innerConeAngle ?? 0;
    this.outerConeAngle = options.outerConeAngle ?? Math.PI / 4;
  }

  /** The angle from the axis at which the light starts to fade. At or past the outer angle, the edge is hard. */
  get innerConeAngle(): number {
    return this.#innerConeAngle;
  }
  set innerConeAngle(angle: number) {
    this.#innerConeAngle = requireConeAngle('innerConeAngle', angle);
  }

  /** The angle from the axis at which the light ends, at most a quarter turn. */
  get outerConeAngle(): number {
    return this.#outerConeAngle;
  }
  set outerConeAngle(angle: number) {
    this.#outerConeAngle = requireConeAngle('outerConeAngle', angle);
  }

  /** @internal */
  override writeRows(table: Float32Array, at: number): void {
    super.writeRows(table, at);
    table[at + LIGHT_KIND] = LightKind.spot;
    const outerCosine = Math.cos(this.#outerConeAngle);
    const scale = 1 / Math.max(0.001, Math.cos(this.#innerConeAngle) - outerCosine);
    table[at + LIGHT_EXTRA] = scale;
    table[at + LIGHT_EXTRA + 1] = -outerCosine * scale;
  }
}

function requireConeAngle(name: string, angle: number): number {
  // Exporters round a quarter turn up to float32.
  if (angle >= 0 && angle <= Math.fround(Math.PI / 2)) return angle;
  throw new RangeError(`SpotLight: ${name} is ${angle}. Pass radians from 0 to Math.PI / 2.`);
}
