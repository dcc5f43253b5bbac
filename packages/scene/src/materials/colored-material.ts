import { $isTranslucent } from '../keys.js';
import type { ColorInput } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { Texture } from '../textures/texture.js';
import { Material, type MaterialOptions } from './material.js';

/** What a material with a base colour is made with. */
export interface ColoredMaterialOptions extends MaterialOptions {
  /** Default white. */
  color?: ColorInput;
  /** Default 1. */
  opacity?: number;
  /** Multiplies colour and opacity. */
  colorMap?: Texture | null;
}

const PROPERTIES = {
  color: property.color('#fff', {
    get: (material: ColoredMaterial): number[] => material.getVector('color').slice(0, 3),
  }),
  opacity: property.fraction(1),
  colorMap: property.reference(() => Texture),
};

/** A material whose base colour is the product of a colour, a map and the primitive's vertex colours. */
export abstract class ColoredMaterial extends Material {
  static override readonly schema: Schema = defineSchema(this, 'ColoredMaterial', PROPERTIES);

  /** The base colour. It reads back as linear RGBA, and keeps the opacity unless it states an alpha. */
  get color(): ReadonlyNumberArray {
    return this.getVector('color');
  }
  set color(color: ColorInput) {
    this.setColor('color', color);
  }

  /** The base colour's alpha. Below 1 the material blends, unless `alphaMode` was set. */
  get opacity(): number {
    return this.getNumber('color', 3);
  }
  set opacity(opacity: number) {
    this.setNumber('color', 3, PROPERTIES.opacity.check(opacity));
  }

  /** Multiplies colour and opacity. */
  get colorMap(): Texture | null {
    return this.getMap('colorMap');
  }
  set colorMap(texture: Texture | null) {
    this.setMap('colorMap', texture);
  }

  /** @internal */
  protected override get [$isTranslucent](): boolean {
    return this.opacity < 1;
  }
}
