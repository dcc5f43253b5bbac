import { fail } from '../fault.js';
import type { Expression, TextureType, Type } from '../program.js';
import type { Site } from '../syntax/tree.js';
import { scalarType, VOID, vectorType } from './types.js';
import { convertArguments, failOverload, mapComponents, operation } from './values.js';

export const TEXTURE_FUNCTION = /^texture(Sample(Level|Bias|Grad|Compare(Level)?)?|Load|Dimensions|NumLayers)$/;

export function samplerType(name: string): Type {
  return { ...VOID, kind: 'sampler', name };
}

export function checkTextureCall(site: Site, given: readonly Expression[]): Expression {
  const texture = given[0]?.type;
  if (texture?.kind !== 'texture' || (__DEV__ && !supports(texture, site.text))) failOverload(site, given);
  const { dimension, texel } = texture;
  const axes = dimension.startsWith('2d') ? 2 : 3;
  const types: Type[] = [texture];
  /** Coordinates, layers and levels may be signed or not. */
  const addInteger = (count = 1): void => {
    types.push(vectorType(count, given[types.length]?.type.scalar === 'u32' ? 'u32' : 'i32'));
  };
  let result = texel;
  if (site.text === 'textureNumLayers') {
    result = scalarType('u32');
  } else if (site.text === 'textureDimensions') {
    if (given.length > 1) addInteger();
    result = vectorType(dimension === '3d' ? 3 : 2, 'u32');
  } else if (site.text === 'textureLoad') {
    addInteger(axes);
    if (dimension === '2d_array') addInteger();
    addInteger();
  } else {
    const variant = site.text.slice('textureSample'.length);
    const coordinates = vectorType(axes, 'f32');
    types.push(samplerType(variant.startsWith('Compare') ? 'sampler_comparison' : 'sampler'), coordinates);
    if (dimension === '2d_array') addInteger();
    if (variant === 'Grad') types.push(coordinates, coordinates);
    else if (variant === 'Level' && texel.count === 1) addInteger();
    else if (variant) types.push(scalarType('f32'));
    const offset = given[types.length];
    if (offset && dimension !== 'cube') {
      types.push(vectorType(axes, 'i32'));
      if (__DEV__)
        mapComponents([offset.value ?? NaN], (texels) =>
          texels >= -8 && texels <= 7 ? texels : fail(offset, 'an offset must be a constant from -8 to 7'),
        );
    }
  }
  return operation('texture', site, result, convertArguments(site, given, types));
}

function supports({ dimension, texel }: TextureType, functionName: string): boolean {
  const isDepth = texel.count === 1;
  if (functionName === 'textureDimensions') return true;
  if (functionName === 'textureNumLayers') return dimension === '2d_array';
  if (functionName === 'textureLoad') return dimension !== 'cube';
  return texel.scalar === 'f32' && !(isDepth ? /Bias|Grad/ : /Compare/).test(functionName);
}
