import { $isAmbient, $writeRows } from '../keys.js';
import { type ColorInput, parseColor } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
import { LIGHT_EXTRA, Light, type LightOptions } from './light.js';

/** What an {@link AmbientLight} is made with. */
export interface AmbientLightOptions extends LightOptions {
  /** The colour from below, if it differs from that from above. */
  groundColor?: ColorInput | null;
}

const PROPERTIES = { groundColor: property.color(null) };

/** Light from all around, which metals reflect too. White at intensity 1 shows a surface in its own colour. */
export class AmbientLight extends Light {
  static override readonly schema: Schema = defineSchema(this, 'AmbientLight', PROPERTIES);

  #groundColor: ReadonlyNumberArray | null = null;

  constructor(options: AmbientLightOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
  }

  /** The colour from below, with `color` coming from above; null for the same all around. */
  get groundColor(): ReadonlyNumberArray | null {
    return this.#groundColor;
  }
  set groundColor(color: ColorInput | null) {
    this.#groundColor = color === null ? null : parseColor(color);
  }

  /** @internal */
  override get [$isAmbient](): boolean {
    return true;
  }

  /** @internal */
  override [$writeRows](table: Float32Array, at: number): void {
    super[$writeRows](table, at);

    const ground = this.#groundColor ?? this.color;
    for (let channel = 0; channel < 3; channel++) table[at + LIGHT_EXTRA + channel] += ground[channel] * this.intensity;
  }
}
