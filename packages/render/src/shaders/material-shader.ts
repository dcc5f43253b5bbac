// Generates the declarations that differ between the variants of a material's shader. All else is in .wgsl files.
import type { AlphaMode, AttributeName, MaterialDefinition } from '@tickwork/scene';
import { ATTRIBUTE_NAMES, layoutOf } from '@tickwork/scene/internal';
import { type BindGroupLayout, INSTANCE_LOCATION, type ShaderChunk, type Topology } from '../device/descriptors.js';
import meshCode from './mesh.wgsl';
import toneMappingCode from './tone-mapping.wgsl';
import viewCode from './view.wgsl';

export const VIEW_SHADER: ShaderChunk = { name: 'view.wgsl', code: viewCode };
export const VIEW_LAYOUT: BindGroupLayout = ['uniform', 'table', 'table', 'table', 'table'];

/** A map that has a texture. */
export interface MapUse {
  readonly name: string;
  readonly uvSet: 0 | 1;
  readonly isPremultiplied: boolean;
}

export interface ShaderVariant {
  readonly alphaMode: AlphaMode;
  readonly maps: readonly MapUse[];
  readonly attributes: readonly AttributeName[];
  readonly topology: Topology;
}

/** The type of each field of `Vertex`, and its value in a primitive that lacks it. */
const VERTEX_FIELDS: Record<AttributeName, [type: string, fallback: number]> = {
  position: ['vec3f', 0],
  normal: ['vec3f', 0],
  tangent: ['vec4f', 0],
  uv: ['vec2f', 0],
  uv1: ['vec2f', 0],
  color: ['vec4f', 1],
};

export function composeMaterialShader(definition: MaterialDefinition, variant: ShaderVariant): ShaderChunk[] {
  const hasNormals = variant.attributes.includes('normal');
  const flags = {
    hasNormals,
    hasTangents: hasNormals && variant.attributes.includes('tangent'),
    isTriangles: variant.topology.startsWith('triangle'),
    isMasked: variant.alphaMode === 'mask',
    isBlended: variant.alphaMode === 'blend',
  };
  const lines = [
    // Materials sample maps in branches on their own numbers, which are the same across a triangle.
    'diagnostic(off, derivative_uniformity);',
    ...Object.entries(flags).map(([name, value]) => `const ${name} = ${value};`),
    ...declareVertices(variant.attributes),
    ...declareParameters(definition),
    ...declareMaps(definition, variant.maps),
  ];
  return [
    { name: `${definition.name} (generated)`, code: lines.join('\n') },
    VIEW_SHADER,
    { name: 'mesh.wgsl', code: meshCode },
    { name: 'tone-mapping.wgsl', code: toneMappingCode },
    ...definition.shader,
  ];
}

function declareVertices(attributes: readonly AttributeName[]): string[] {
  const fields = attributes.map(
    (name) => `@location(${ATTRIBUTE_NAMES.indexOf(name)}) ${name}: ${VERTEX_FIELDS[name][0]}`,
  );
  const read = (source: string): string[] =>
    ATTRIBUTE_NAMES.map((name) => {
      const [type, fallback] = VERTEX_FIELDS[name];
      return attributes.includes(name) ? `${source}.${name}` : `${type}(${fallback})`;
    });
  const materialRow = `@location(${ATTRIBUTE_NAMES.length}) @interpolate(flat) materialRow: u32`;
  return [
    `struct VertexInput { @location(${INSTANCE_LOCATION}) slot: u32, ${fields} }`,
    `struct Varyings { @builtin(position) clip: vec4f, ${materialRow}, ${fields} }`,
    `fn readVertex(input: VertexInput) -> Vertex { return Vertex(${read('input')}); }`,
    `fn readVaryings(varyings: Varyings) -> Vertex { return Vertex(${read('varyings')}); }`,
    'fn writeVaryings(clip: vec4f, materialRow: u32, vertex: Vertex) -> Varyings {',
    `return Varyings(clip, materialRow, ${attributes.map((name) => `vertex.${name}`)}); }`,
  ];
}

function declareParameters(definition: MaterialDefinition): string[] {
  const parameters = [...layoutOf(definition).parameters];
  // WGSL has no empty struct.
  if (parameters.length === 0) parameters.push(['unused', { offset: 0, size: 1 }]);
  const fields = parameters.map(([name, { size }]) => `${name}: ${size === 1 ? 'f32' : `vec${size}f`}`);
  const rows = new Set(parameters.map(([, { offset }]) => offset >> 2));
  const values = parameters.map(
    ([, { offset, size }]) => `row${offset >> 2}.${'xyzw'.slice(offset % 4, (offset % 4) + size)}`,
  );
  return [
    `struct Material { ${fields} }`,
    'fn readMaterial(firstRow: u32) -> Material {',
    ...[...rows].map((row) => `let row${row} = materials[firstRow + ${row}u];`),
    `return Material(${values}); }`,
  ];
}

function declareMaps(definition: MaterialDefinition, uses: readonly MapUse[]): string[] {
  return [...layoutOf(definition).maps].flatMap(([name, offset]) => {
    const index = uses.findIndex((use) => use.name === name);
    const use: MapUse | undefined = uses[index];
    const title = name[0].toUpperCase() + name.slice(1);
    const uv = `transformUv(fragment.${use?.uvSet ? 'uv1' : 'uv'}, fragment.materialRow + ${offset >> 2}u)`;
    const texel = `textureSample(${name}, ${name}Sampler, uvOf${title}(fragment))`;
    const value = use === undefined ? 'vec4f(1)' : use.isPremultiplied ? `unpremultiply(${texel})` : texel;
    const bindings = [
      `@group(1) @binding(${2 * index}) var ${name}: texture_2d<f32>;`,
      `@group(1) @binding(${2 * index + 1}) var ${name}Sampler: sampler;`,
    ];
    return [
      ...(use ? bindings : []),
      `const has${title} = ${use !== undefined};`,
      `fn uvOf${title}(fragment: Fragment) -> vec2f { return ${uv}; }`,
      `fn sample${title}(fragment: Fragment) -> vec4f { return ${value}; }`,
    ];
  });
}
