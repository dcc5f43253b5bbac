// What a ShaderMaterial and a PostEffect have in common: their parameters and textures are the user's to name.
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
