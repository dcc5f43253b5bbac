import type { wgsl } from '@tickwork/render/internal';
import { defineSizeFunction, defineTexture } from './resources.js';
import type { Context } from './stage.js';
import { writeCall } from './types.js';

export function isHandle({ type }: { type: wgsl.Type }): boolean {
  return type.kind === 'texture' || type.kind === 'sampler';
}

/** The global texture or sampler that an argument names, directly or through a parameter. */
export function resolveHandle(context: Context, argument: wgsl.Expression): wgsl.Variable {
  const variable = argument.root as wgsl.Variable;
  return context.handles.get(variable) ?? variable;
}

/** @param values The arguments after the texture and the sampler, which are taken from the front as they are used. */
export function writeTextureCall(context: Context, { name, args }: wgsl.Expression, values: string[]): string {
  const { stage } = context;
  const [texture, sampler] = args.filter(isHandle).map((handle) => resolveHandle(context, handle));
  const { dimension, texel } = texture.type as wgsl.TextureType;
  if (name === 'textureDimensions' || name === 'textureNumLayers') {
    const size = `${defineSizeFunction(stage, texture)}(int(${values[0] ?? 0}))`;
    return name === 'textureNumLayers' ? `uint(${size}.z)` : `uvec${dimension === '3d' ? 3 : 2}(${size})`;
  }

  const uniform = defineTexture(stage, texture, sampler);
  const compares = name.includes('Compare');
  const swizzle = texel.count === 1 && !compares ? '.r' : '';
  // GLSL takes the layer and the depth to compare with as further coordinates.
  const coordinateCount = (dimension === '2d' ? 2 : 3) + Number(compares);
  const coordinateParts = values.splice(0, 1 + Number(dimension === '2d_array') + Number(compares));
  const coordinates = writeCall(`${sampler ? '' : 'i'}vec${coordinateCount}`, coordinateParts);
  if (!sampler) return `texelFetch(${uniform}, ${coordinates}, int(${values[0]}))${swizzle}`;

  const last = args[args.length - 1].type;
  const offset = last.kind === 'vector' && last.scalar === 'i32' ? values.splice(-1) : [];
  let variant = '';
  let detail: string[] = [];
  if (name === 'textureSampleGrad') {
    [variant, detail] = ['Grad', values.splice(0)];
  } else if (compares && dimension !== '2d' && (name.endsWith('Level') || offset.length > 0)) {
    // Only the gradient forms exist for these samplers, and no gradient means the largest level.
    [variant, detail] = ['Grad', Array(2).fill(dimension === 'cube' ? 'vec3(0)' : 'vec2(0)')];
  } else if (name.endsWith('Level')) {
    [variant, detail] = ['Lod', [`float(${values.pop() ?? 0})`]];
  }
  const glslFunction = `texture${variant}${offset.length > 0 ? 'Offset' : ''}`;
  // All that can be left of the values is a bias.
  return writeCall(glslFunction, [uniform, coordinates, ...detail, ...offset, ...values]) + swizzle;
}
