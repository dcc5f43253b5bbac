// Generates the declarations that differ between the variants of a material's shader. All else is in .wgsl files.
import type { AlphaMode, AttributeName, BlendMode, MaterialDefinition, ShaderSource } from '@tickwork/scene';
import { ATTRIBUTE_NAMES, layoutOf, placeOf } from '@tickwork/scene/internal';
import { INSTANCE_LOCATION, type ShaderChunk, type Topology } from '../device/descriptors.js';
import { joinChunks } from '../wgsl/chunks.js';
import colorPassCode from './color-pass.wgsl';
import cutoutCode from './cutout.wgsl';
import depthPassCode from './depth-pass.wgsl';
import fragmentCode from './mesh-fragment.wgsl';
import vertexCode from './mesh-vertex.wgsl';
import { declareOwnValues, type OwnValues } from './own-values.js';
import type { PassState } from './shading-set.js';
import { declareFlags, declareFragmentMain, declareInputs, generatedChunk, viewChunks } from './shared-shader.js';

/** A map that has a texture. */
export interface MapUse {
  readonly name: string;
  readonly uvSet: 0 | 1;
  /** Whether its alpha says where its colour is. */
  readonly isCutout: boolean;
  readonly isPremultiplied: boolean;
}

export interface ShaderVariant {
  readonly alphaMode: AlphaMode;
  readonly blendMode: BlendMode;
  readonly maps: readonly MapUse[];
  readonly attributes: readonly string[];
  readonly topology: Topology;
  readonly hasVertexTable: boolean;
  readonly deform: readonly ShaderChunk[] | null;
  readonly pass: PassState;
}

/** Hooks that do nothing, until a deformer, a material or a feature fills them. */
const DEFAULT_HOOKS: readonly ShaderChunk[] = [
  { name: 'deform.wgsl', code: 'fn deform(model: Model) -> Model { return model; }' },
  { name: 'displace.wgsl', code: 'fn displace(model: Model, material: Material) -> Vertex { return model.vertex; }' },
  {
    name: 'place.wgsl',
    code: 'fn placeAtNode(model: Model, index: u32) -> Model { return withTransform(model, index); }',
  },
  { name: 'fog.wgsl', code: 'fn applyFog(color: vec3f, fragment: Fragment) -> vec3f { return color; }' },
];

/** The type of each field of `Vertex`, and its value in a primitive that lacks it. */
const VERTEX_FIELDS: Record<AttributeName, [type: string, fallback: number]> = {
  position: ['vec3f', 0],
  normal: ['vec3f', 0],
  tangent: ['vec4f', 0],
  uv: ['vec2f', 0],
  uv1: ['vec2f', 0],
  color: ['vec4f', 1],
  joints: ['vec4u', 0],
  weights: ['vec4f', 0],
};

export function composeMaterialShader(definition: MaterialDefinition, variant: ShaderVariant): ShaderChunk[] {
  const sources = new Map<string, ShaderChunk>();
  const include = (chunks: readonly ShaderSource[]): void => {
    // What fills a hook wins over the hook's default, wherever in the list that is.
    for (const chunk of [...chunks, ...chunks.filter(({ hook }) => hook)]) sources.set(placeOf(chunk), chunk);
  };
  include([...DEFAULT_HOOKS, ...(variant.deform ?? []), ...definition.shader]);
  const { shading, format, outputs, inputs } = variant.pass;
  const { features, toneMapping } = shading;
  const isDepthOnly = format.colors.length === 0;
  for (const { shader } of features) if (sources.has(placeOf(shader[0]))) include(shader);
  for (const { shader } of outputs.outputs) include(shader);
  include(outputs.picture?.shader ?? []);

  const code = joinChunks([...sources.values()]);
  const testsAlpha = variant.alphaMode === 'mask' || (variant.alphaMode === 'blend' && isDepthOnly);
  const hasNormals = variant.attributes.includes('normal');
  const varied = outputs.outputs.filter(({ hasVarying }) => hasVarying).map(({ name }) => name);
  const generated = generatedChunk(definition.name, [
    ...declareFlags({
      isTargetEncoded: format.isEncoded,
      hasNormals,
      hasTangents: hasNormals && variant.attributes.includes('tangent'),
      isTriangles: variant.topology.startsWith('triangle'),
      isMasked: variant.alphaMode === 'mask',
      isBlended: variant.alphaMode === 'blend',
      isShadowPass: variant.pass.isShadow,
      testsAlpha,
      placesAtNodes: /(?<!fn )placeAtNode\(/.test(code),
      mayDiscard: /\bdiscard\b/.test(code),
      isAdditive: ['additive', 'screen', 'lighten', 'exclusion'].includes(variant.blendMode),
      isMultiplied: variant.blendMode === 'multiply' || variant.blendMode === 'darken',
      isDarkened: variant.blendMode === 'darken',
    }),
    ...declareVertices(varied, variant.attributes, declareOwnValues(definition, variant.attributes)),
    ...(isDepthOnly ? [] : declareOutputs(variant.pass)),
    ...declareParameters(definition),
    ...declareMaps(definition, variant.maps, testsAlpha, code),
    ...declareInputs(2, inputs),
    ...features.map(
      ({ name }, index) => `fn ${name}Row() -> u32 { return u32(view.featureRows[${index >> 2}][${index % 4}]); }`,
    ),
    variant.hasVertexTable ? '@group(3) @binding(0) var<storage, read> vertexTable: array<vec4f>;' : '',
  ]);
  return [
    generated,
    ...viewChunks(toneMapping),
    { name: 'mesh-vertex.wgsl', code: vertexCode },
    { name: 'mesh-fragment.wgsl', code: fragmentCode },
    { name: 'cutout.wgsl', code: cutoutCode },
    { name: 'pass.wgsl', code: isDepthOnly ? depthPassCode : colorPassCode },
    ...sources.values(),
  ];
}

/** @param varied The outputs that have a varying. */
function declareVertices(varied: readonly string[], attributes: readonly string[], own: OwnValues): string[] {
  const inputs = attributes.includes('position') ? ATTRIBUTE_NAMES.filter((name) => attributes.includes(name)) : [];
  // Colour always reaches the fragment, since it carries the tint; joints and weights never do.
  const varyings = ATTRIBUTE_NAMES.filter(
    (name) =>
      name === 'position' || name === 'color' || (attributes.includes(name) && name !== 'joints' && name !== 'weights'),
  );
  const fields = (names: readonly AttributeName[]): string[] =>
    names.map((name) => `@location(${ATTRIBUTE_NAMES.indexOf(name)}) ${name}: ${VERTEX_FIELDS[name][0]}`);
  const read = (source: string, names: readonly AttributeName[]): string[] =>
    ATTRIBUTE_NAMES.map((name) => {
      const [type, fallback] = VERTEX_FIELDS[name];
      return names.includes(name) ? `${source}.${name}` : `${type}(${fallback})`;
    });
  const object = `@location(${ATTRIBUTE_NAMES.length}) @interpolate(flat) object: vec4f`;
  const covered = `@location(${ATTRIBUTE_NAMES.length + 1}) @interpolate(perspective, centroid) covered: vec3f`;
  // They take the places of joints and weights.
  const ofOutputs = varied.map(
    (name, index) => `@location(${ATTRIBUTE_NAMES.indexOf('joints') + index}) ${name}Varied: vec4f,`,
  );
  return [
    ...varied.map((name) => `var<private> ${name}Varied: vec4f;`),
    `fn varyOutputs(input: VertexInput) { ${varied.map((name) => `${name}Varied = ${name}Varying(input);`).join('')} }`,
    `struct VertexInput { @builtin(vertex_index) index: u32, @location(${INSTANCE_LOCATION}) slot: u32, ${own.inputFields} ${fields(inputs)} }`,
    `struct Varyings { @builtin(position) clip: vec4f, ${ofOutputs.join('')} ${object}, ${covered}, ${fields(varyings)}, ${own.varyingFields} }`,
    `fn readVertex(input: VertexInput) -> Vertex { ${own.readInputs} return Vertex(${read('input', inputs)}); }`,
    `fn readVaryings(input: Varyings) -> Vertex { ${own.readVaryings} return Vertex(${read('input', varyings)}); }`,
    'fn writeVaryings(clip: vec4f, object: vec4f, vertex: Vertex) -> Varyings {',
    `return Varyings(clip, ${varied.map((name) => `${name}Varied,`).join('')} object, vertex.position, ${varyings.map((name) => `vertex.${name}`)}, ${own.varyingValues}); }`,
    own.variables,
  ];
}

/** A pass's colours are the picture and its display copy, where it has them, and then its outputs. */
function declareOutputs({ format, outputs: { outputs, picture } }: PassState): string[] {
  const colors = ['color', 'finishDisplayCopy(shaded, fragment)'];
  const values = [
    ...colors
      .slice(0, format.colors.length - outputs.length)
      .map((color) => (picture ? `${picture.name}Output(fragment, ${color})` : color)),
    ...outputs.map(
      ({ name, displayed, hasVarying }) =>
        `${name}Output(fragment, ${colors[displayed ? 1 : 0]}${hasVarying ? `, varyings.${name}Varied` : ''})`,
    ),
  ];
  const statements = `let fragment = readFragment(varyings, facesFront); let shaded = shadeChecked(fragment);
    let color = finishColor(shaded, fragment);`;
  return declareFragmentMain('Varyings', statements, values);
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

/** @param code The shader's other sources. Functions that they never name are left out, to spare the compilers. */
function declareMaps(
  definition: MaterialDefinition,
  uses: readonly MapUse[],
  testsAlpha: boolean,
  code: string,
): string[] {
  const accessors = [...layoutOf(definition).maps].flatMap(([name, offset]) => {
    const use = uses.find((candidate) => candidate.name === name);
    const title = name[0].toUpperCase() + name.slice(1);
    const uv = `transformUv(fragment.${use?.uvSet ? 'uv1' : 'uv'}, fragment.materialRow + ${offset >> 2}u)`;
    const declare = (functionName: string, signature: string, result: string): string =>
      code.includes(functionName) ? `fn ${functionName}${signature} { return ${result}; }` : '';
    const read = (at: string, level?: string): string => (use ? readMap(use, testsAlpha, at, level) : 'vec4f(1)');
    return [
      `const has${title} = ${use !== undefined};`,
      declare(`sizeOf${title}`, '() -> vec2f', use ? `vec2f(textureDimensions(${name}))` : 'vec2f(1)'),
      declare(`uvOf${title}`, '(fragment: Fragment) -> vec2f', uv),
      declare(`sample${title}`, '(fragment: Fragment) -> vec4f', read(uv)),
      declare(`sample${title}At`, '(uv: vec2f) -> vec4f', read('uv')),
      declare(`sample${title}Level`, '(uv: vec2f, level: f32) -> vec4f', read('uv', 'level')),
    ];
  });
  return [...declareInputs(1, Object.fromEntries(uses.map(({ name }) => [name, 'linear']))), ...accessors];
}

/** The expression for a map's texel, with straight alpha. Without a level, the GPU chooses one. */
function readMap({ name, isCutout, isPremultiplied }: MapUse, testsAlpha: boolean, uv: string, level?: string): string {
  const place = `${name}, ${name}Sampler, ${uv}`;
  let texel = level ? `textureSampleLevel(${place}, ${level})` : `textureSample(${place})`;
  if (isPremultiplied) texel = `unpremultiply(${texel})`;
  else if (isCutout) texel = `weighEdge(${place}, ${texel})`;
  return isCutout && testsAlpha && !level ? `keepCover(${texel}, textureSampleLevel(${place}, 0.0).a)` : texel;
}
