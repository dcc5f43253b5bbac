// Builds the shader around a PostEffect's function.
import { refuseArgument, TickworkError } from '@tickwork/core';
import { isolateNames } from '../../materials/custom/user-code.js';
import type { ShaderSource } from '../../materials/material-definition.js';
import type { PassInputs, ScreenFilter } from '../view-planner.js';
import depthCode from './depth.wgsl';
import userDepthCode from './post-effect-depth.wgsl';

const DEPTH_SOURCES: readonly ShaderSource[] = [
  { name: 'depth.wgsl', code: depthCode },
  { name: 'post-effect-depth.wgsl', code: userDepthCode },
];

/** Each parameter takes one row, in order. The inputs after the picture are the textures, and then the depth. */
export function defineUserFilter(
  given: string | ShaderSource,
  parameters: readonly { name: string; size: number }[],
  textures: readonly string[],
  readsDepth: boolean,
): ScreenFilter {
  const source = readSource(given);
  for (const name of [...parameters.map((parameter) => parameter.name), ...textures]) {
    if (!/^[A-Za-z]\w*$/.test(name)) {
      refuseArgument('new PostEffect', 'name', name, 'names of a letter and then letters, digits or underscores');
    }
  }
  // WGSL has no empty struct.
  const fields = parameters.length > 0 ? parameters : [{ name: 'unused', size: 1 }];
  const inputs: Record<string, PassInputs[string]> = {};
  const lines = [
    `struct Parameters { ${fields.map(({ name, size }) => `${name}: ${size === 1 ? 'f32' : `vec${size}f`}`)} }`,
    'fn filterPixel(pixel: Pixel) -> vec4f {',
    `return effect_(pixel, Parameters(${fields.map(({ size }, row) => `frameRows[pixel.row + ${row}u].${'xyzw'.slice(0, size)}`)})); }`,
  ];
  for (const name of textures) {
    const input = `${name}Texture`;
    inputs[input] = 'srgb';
    lines.push(
      `fn sample${name[0].toUpperCase()}${name.slice(1)}At(uv: vec2f) -> vec4f {`,
      `return textureSample(${input}, ${input}Sampler, uv); }`,
    );
  }
  if (readsDepth) inputs.viewDepth = 'depth';
  const sources = [{ name: 'PostEffect (generated)', code: lines.join('\n') }, ...isolateNames([source])];
  return { name: source.name, shader: readsDepth ? [...DEPTH_SOURCES, ...sources] : sources, inputs };
}

function readSource(given: string | ShaderSource): ShaderSource {
  const source = typeof given === 'string' ? { name: 'effect', code: given } : given;
  if (typeof source?.code !== 'string')
    refuseArgument('new PostEffect', 'effect', given, 'WGSL as a string or { name, code }');
  // Any other mismatch would be reported in the generated code that calls it.
  const code = source.code.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => comment.replace(/./g, ''));
  if (/\bfn\s+effect\s*\([^:]+:\s*Pixel\s*,[^:]+:\s*Parameters[\s,]*\)\s*->\s*vec4\s*(f|<\s*f32\s*>)/.test(code))
    return source;
  const line = code.slice(0, Math.max(0, code.search(/\bfn\s+effect\b/))).split('\n').length;
  throw new TickworkError(
    'SHADER_INVALID',
    `${source.name}:${line}: new PostEffect needs this code to declare "fn effect(pixel: Pixel, parameters: Parameters) -> vec4f".`,
  );
}
