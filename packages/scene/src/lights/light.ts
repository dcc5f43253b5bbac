import { requireAtLeast } from '@tickwork/core';
import type { ViewFeature } from '../features/view-planner.js';
import { type ColorInput, parseColor } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { SceneNode, type SceneNodeOptions } from '../nodes/scene-node.js';

// A light is four of a frame's rows; lights.wgsl reads them.
//   position from the eye | kind
//   colour x intensity    | 1 / range
//   direction of the rays | unused
//   as the kind needs
export const LIGHT_LENGTH = 16;
export const LIGHT_POSITION = 0;
export const LIGHT_KIND = 3;
export const LIGHT_COLOR = 4;
export const LIGHT_INVERSE_RANGE = 7;
export const LIGHT_DIRECTION = 8;
export const LIGHT_EXTRA = 12;

export const LightKind = { directional: 0, point: 1, spot: 2, ambient: 3 } as const;

/** What every light can be made with. */
export interface LightOptions extends SceneNodeOptions {
  /** Default white. */
  color?: ColorInput;
  /** Default 1. */
  intensity?: number;
}

/** A node that lights the viewports that share a layer with it. Adding, removing or hiding one compiles nothing. */
export abstract class Light extends SceneNode {
  readonly #color = [1, 1, 1, 1];
  #intensity = 1;

  constructor(options: LightOptions = {}) {
    super(options);
    if (options.color !== undefined) this.color = options.color;
    this.intensity = options.intensity ?? 1;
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
    this.#intensity = requireAtLeast('Light', 'intensity', intensity, 0);
  }

  /** @internal What a view runs once if it has any light of this kind. */
  get viewFeature(): ViewFeature | null {
    return null;
  }

  /** @internal Writes its rows, which start as zeros, less the position and direction. */
  writeRows(table: Float32Array, at: number): void {
    for (let channel = 0; channel < 3; channel++) {
      table[at + LIGHT_COLOR + channel] = this.#color[channel] * this.#intensity;
    }
  }

  /** A light's properties are also its options. */
  protected override createCopy(): SceneNode {
    return new (this.constructor as new (options: LightOptions) => Light)(this);
  }
}
