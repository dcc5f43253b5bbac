import { $isTranslucent } from '../keys.js';
import type { ColorInput } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import type { Texture } from '../textures/texture.js';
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

/** A material whose base colour is the product of a colour, a map and the primitive's vertex colours. */
export abstract class ColoredMaterial extends Material {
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
    this.setNumber('color', 3, requireFraction('opacity', opacity));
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

export function requireFraction(name: string, value: number): number {
  if (typeof value === 'number' && value >= 0 && value <= 1) return value;
  throw new RangeError(`Material: ${name} is ${value}. Pass a number from 0 to 1.`);
}
