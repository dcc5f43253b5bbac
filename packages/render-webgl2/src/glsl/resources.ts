// The uniforms through which the device feeds a program.
import type { wgsl } from '@tickwork/render/internal';
import { define, defineNamed, glslName, type Stage } from './stage.js';
import { typePrefix, writeDeclaration } from './types.js';

/** Texels in each row of a table's texture. Row `i` of the table is texel (i % TABLE_WIDTH, i / TABLE_WIDTH). */
export const TABLE_WIDTH = 2048;

/**
 * The name of the `vec4` (ySign, zScale, zOffset, yOrigin) that maps WebGPU's conventions to the current target:
 * clip y is multiplied by ySign, clip z becomes z * zScale + w * zOffset, and a fragment's y is
 * yOrigin - ySign * gl_FragCoord.y.
 */
export const CLIP_UNIFORM = 'tickworkClip';

/** A uniform block or sampler uniform, and the WGSL binding that it stands for. */
export interface GlslBinding {
  name: string;
  group: number;
  binding: number;
}

/** GLSL has one uniform for a texture and a sampler, so a texture is listed once for each way in which it is read. */
export interface GlslTexture extends GlslBinding {
  /** Null where texels are loaded, or only the size is asked for. */
  sampler: { group: number; binding: number } | null;
}

export interface GlslResources {
  uniformBlocks: GlslBinding[];
  tables: GlslBinding[];
  textures: GlslTexture[];
}

const SAMPLER_DIMENSIONS: Readonly<Record<string, string>> = {
  '2d': '2D',
  '2d_array': '2DArray',
  '3d': '3D',
  cube: 'Cube',
};

export function clipUniform(stage: Stage): string {
  return defineNamed(stage, CLIP_UNIFORM, () => `uniform highp vec4 ${CLIP_UNIFORM};`);
}

/** Returns the name of a uniform's value. */
export function defineUniformBlock(stage: Stage, variable: wgsl.Variable): string {
  const name = glslName(variable);
  return defineNamed(stage, name, () => {
    list(stage.resources.uniformBlocks, { name: `block_${name}`, ...bindingOf(variable) });
    return `layout(std140) uniform block_${name} { ${writeDeclaration(stage, variable)}; };`;
  });
}

/** Returns the name of the function that reads a row. */
export function defineTable(stage: Stage, variable: wgsl.Variable): string {
  const name = glslName(variable);
  return define(stage, name, variable.name, (reader) => {
    list(stage.resources.tables, { name, ...bindingOf(variable) });
    return `uniform highp sampler2D ${name};
vec4 ${reader}(uint row) { return texelFetch(${name}, ivec2(row & ${TABLE_WIDTH - 1}u, row >> ${Math.log2(TABLE_WIDTH)}), 0); }`;
  });
}

export function defineTexture(stage: Stage, texture: wgsl.Variable, sampler?: wgsl.Variable): string {
  const name = `${glslName(texture)}with${sampler ? glslName(sampler) : ''}`;
  return defineNamed(stage, name, () => {
    list(stage.resources.textures, { name, ...bindingOf(texture), sampler: sampler ? bindingOf(sampler) : null });
    const { texel, dimension } = texture.type as wgsl.TextureType;
    const shadow = sampler?.type.name === 'sampler_comparison' ? 'Shadow' : '';
    return `uniform highp ${typePrefix(texel.scalar)}sampler${SAMPLER_DIMENSIONS[dimension]}${shadow} ${name};`;
  });
}

/** Returns a function that gives the size of a level. Its body waits for {@link finishSizeFunctions}. */
export function defineSizeFunction(stage: Stage, texture: wgsl.Variable): string {
  const { dimension } = texture.type as wgsl.TextureType;
  return define(stage, `size ${texture.at}`, 'size', (name) => {
    const head = `ivec${dimension === '2d' || dimension === 'cube' ? 2 : 3} ${name}(int level)`;
    stage.sizeFunctions.set(texture, head);
    return `${head};`;
  });
}

/** Lets each size function use a uniform that the stage has anyway, so that it takes no texture unit of its own. */
export function finishSizeFunctions(stage: Stage): void {
  for (const [texture, head] of stage.sizeFunctions) {
    const prefix = `${glslName(texture)}with`;
    const uniform = [...stage.namesByKey.keys()].find((key) => key.startsWith(prefix)) ?? defineTexture(stage, texture);
    stage.definitions.push(`${head} { return textureSize(${uniform}, level); }`);
  }
}

function bindingOf(resource: wgsl.Variable): wgsl.BindingPoint {
  return resource.bindingPoint as wgsl.BindingPoint;
}

/** Both stages may reach one resource. */
function list<Entry extends GlslBinding>(entries: Entry[], entry: Entry): void {
  if (!entries.some(({ name }) => name === entry.name)) entries.push(entry);
}
