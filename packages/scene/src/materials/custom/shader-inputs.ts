// What a ShaderMaterial and a PostEffect have in common: their parameters and textures are the user's to name.
import { refuseArgument } from '@tickwork/core';
import { parseColor } from '../../math/color.js';
import type { Properties } from '../../schema/compound-properties.js';
import * as property from '../../schema/property-makers.js';
import { Texture } from '../../textures/texture.js';
import type { ShaderParameter } from './shader-material.js';

/** What has them. */
export interface ShaderInputs {
  parameters: Record<string, ShaderParameter>;
  textures: Record<string, Texture | null>;
}

export const describeShaderInputs = (): Properties => ({
  parameters: property.dictionary(property.data(), {
    get: (owner: ShaderInputs) => ({ ...owner.parameters }),
    set: (owner: ShaderInputs, values) => Object.assign(owner.parameters, values),
  }),
  textures: property.dictionary(
    property.reference(() => Texture),
    {
      get: (owner: ShaderInputs) => ({ ...owner.textures }),
      set: (owner: ShaderInputs, textures) => Object.assign(owner.textures, textures),
    },
  ),
});

/** The parameters whose first value is a colour. They read back as numbers, which do not say so. */
export function listColors(parameters: ShaderInputs['parameters']): string[] {
  return Object.keys(parameters).filter((name) => typeof parameters[name] === 'string');
}

/** First values that give each parameter its type. */
export function declareParameters(
  parameters: ShaderInputs['parameters'],
  colors: readonly string[],
): ShaderInputs['parameters'] {
  return { ...parameters, ...Object.fromEntries(colors.map((name) => [name, '#fff'])) };
}

/** How many numbers a material's parameter has, given its first value. */
export function sizeOfParameter(call: string, name: string, value: ShaderParameter, mapsOption: string): number {
  if (typeof value === 'number') return 1;
  if (typeof value === 'string' ? parseColor(value)[3] === 1 : value?.length >= 2 && value.length <= 4) {
    return typeof value === 'string' ? 3 : value.length;
  }
  const expected = `a number, 2 to 4 numbers, or a colour string without alpha; a Texture goes in "${mapsOption}"`;
  return refuseArgument(call, `parameter "${name}"`, value, expected);
}
