import type { ViewFeature, ViewPlanner } from '../features/view-planner.js';
import { $isAmbient, $lighting, $writeRows } from '../keys.js';
import { type ColorInput, parseColor } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { SceneNode, type SceneNodeOptions } from '../nodes/scene-node.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, createFromOptions, defineSchema, type Schema } from '../schema/schema.js';

// A light is four of a frame's rows; the shaders beside this file read them.
//   position from the eye | kind
//   colour x intensity    | 1 / range
//   direction of the rays | the first of its shadow's rows, or 0
//   as the kind needs
// A view's lights follow four header rows, laid out alike, into which its ambient lights are summed.
export const LIGHT_LENGTH = 16;
export const LIGHT_POSITION = 0;
export const LIGHT_KIND = 3;
export const LIGHT_COLOR = 4;
export const LIGHT_INVERSE_RANGE = 7;
export const LIGHT_DIRECTION = 8;
export const LIGHT_SHADOW_ROW = 11;
export const LIGHT_EXTRA = 12;

export const LightKind = { directional: 0, point: 1, spot: 2 } as const;

/** Where in the frame's numbers one of a view's lights starts. */
export function lightOffset(planner: ViewPlanner, index: number): number {
  return planner.lightHeaderRow * 4 + (index + 1) * LIGHT_LENGTH;
}

/** What every light can be made with. */
export interface LightOptions extends SceneNodeOptions {
  /** Default white. */
  color?: ColorInput;
  /** Default 1. */
  intensity?: number;
  /** Default: true for a directional light, and false for others. */
  castShadow?: boolean;
}

const PROPERTIES = {
  color: property.color('#fff'),
  intensity: property.number(1, { min: 0 }),
  castShadow: property.boolean(false),
};

/** A node that lights the viewports that share a layer with it. Showing or hiding one compiles nothing. */
export abstract class Light extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Light', PROPERTIES, { create: createFromOptions });

  /** Whether meshes block it, in a scene that has `shadows`. Ambient light has no shadows. */
  castShadow = false;

  readonly #color = [1, 1, 1, 1];
  #intensity = 1;

  constructor(options: LightOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
  }

  /** The colour. It reads back as linear RGBA. */
  get color(): ReadonlyNumberArray {
    return this.#color;
  }
  set color(color: ColorInput) {
    parseColor(color, this.#color);
  }

  /** The strength, in glTF's units: lux for a directional light, candela for point and spot lights. */
  get intensity(): number {
    return this.#intensity;
  }
  set intensity(intensity: number) {
    this.#intensity = PROPERTIES.intensity.check(intensity);
  }

  /** @internal Whether it adds to the view's header rows instead of having its own. */
  get [$isAmbient](): boolean {
    return false;
  }

  /** @internal What makes a scene with many of its kind fast. */
  get [$lighting](): ViewFeature | null {
    return null;
  }

  /** @internal Adds itself to rows that start as zeros, less the position and direction. */
  [$writeRows](table: Float32Array, at: number): void {
    for (let channel = 0; channel < 3; channel++) {
      table[at + LIGHT_COLOR + channel] += this.#color[channel] * this.#intensity;
    }
  }
}
