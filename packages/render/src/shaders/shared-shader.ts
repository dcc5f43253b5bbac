// What the shaders of materials and of screen passes have in common.
import type { PassInputs, ToneMapping } from '@tickwork/scene';
import type { BindGroupLayout, BlendState, ShaderChunk } from '../device/descriptors.js';
import { TONE_CURVES } from './tone-curves.js';
import viewCode from './view.wgsl';

export const VIEW_LAYOUT: BindGroupLayout = ['uniform', 'table', 'table', 'table', 'table'];

export function viewChunks(toneMapping: ToneMapping): ShaderChunk[] {
  return [
    { name: 'view.wgsl', code: viewCode },
    { name: 'tone-curve.wgsl', code: TONE_CURVES[toneMapping] },
  ];
}

/** Shaders return premultiplied colour. */
export const BLEND_STATES = {
  normal: { color: ['one', 'one-minus-src-alpha'], alpha: ['one', 'one-minus-src-alpha'] },
  additive: { color: ['one', 'one'], alpha: ['zero', 'one'] },
  multiply: { color: ['dst', 'one-minus-src-alpha'], alpha: ['zero', 'one'] },
  screen: { color: ['one', 'one-minus-src'], alpha: ['zero', 'one'] },
  darken: { color: ['one', 'one', 'min'], alpha: ['zero', 'one'] },
  lighten: { color: ['one', 'one', 'max'], alpha: ['zero', 'one'] },
  exclusion: { color: ['one-minus-dst', 'one-minus-src'], alpha: ['zero', 'one'] },
} as const satisfies Record<string, BlendState>;

/** The entry point that runs `statements`, and returns a value for each colour of the target. */
export function declareFragmentMain(varyings: string, statements: string, values: readonly string[]): string[] {
  return [
    `struct PassColors { ${values.map((_, index) => `@location(${index}) color${index}: vec4f`)} }`,
    `@fragment fn fragmentMain(varyings: ${varyings}, @builtin(front_facing) facesFront: bool) -> PassColors {`,
    `${statements} return PassColors(${values}); }`,
  ];
}

const inputCounts = /* @__PURE__ */ new WeakMap<PassInputs, number>();

/** Allocates only the first time. */
export function countInputs(inputs: PassInputs): number {
  if (!inputCounts.has(inputs)) inputCounts.set(inputs, Object.keys(inputs).length);
  return inputCounts.get(inputs) as number;
}

/** Each input is a texture and then its sampler. */
export function layoutOfInputs(inputs: PassInputs): BindGroupLayout {
  return Object.values(inputs).flatMap<BindGroupLayout[number]>((kind) =>
    kind === 'depth' ? ['depth-texture', 'comparison-sampler'] : ['texture', 'sampler'],
  );
}

export function declareInputs(group: number, inputs: PassInputs): string[] {
  return Object.entries(inputs).flatMap(([name, kind], index) => [
    `@group(${group}) @binding(${2 * index}) var ${name}: ${kind === 'depth' ? 'texture_depth_2d' : 'texture_2d<f32>'};`,
    `@group(${group}) @binding(${2 * index + 1}) var ${name}Sampler: sampler${kind === 'depth' ? '_comparison' : ''};`,
  ]);
}

export function declareFlags(flags: Record<string, boolean>): string[] {
  return Object.entries(flags).map(([name, value]) => `const ${name} = ${value};`);
}

/** The chunk that must come first. Shaders sample in branches on values that are the same across a triangle. */
export function generatedChunk(name: string, lines: readonly string[]): ShaderChunk {
  return { name: `${name} (generated)`, code: ['diagnostic(off, derivative_uniformity);', ...lines].join('\n') };
}
