// Writes a checked WGSL program as GLSL ES 3.00. All that can be refused has been refused by the checker.
import { analyzeShader, type ShaderChunk } from '@tickwork/render/internal';
import { writeStage } from './entry-point.js';
import type { GlslResources } from './resources.js';

export { CLIP_UNIFORM, type GlslBinding, type GlslTexture, TABLE_WIDTH } from './resources.js';

/** A shader's two stages, and the resources that they reach. */
export interface GlslProgram extends GlslResources {
  vertex: string;
  fragment: string;
}

/** Translates the entry points `vertexMain` and `fragmentMain`. Throws `SHADER_INVALID`. */
export function translateToGlsl(chunks: readonly ShaderChunk[]): GlslProgram {
  const { vertex, fragment } = analyzeShader(chunks);
  const resources: GlslResources = { uniformBlocks: [], tables: [], textures: [] };
  return { vertex: writeStage(vertex, resources), fragment: writeStage(fragment, resources), ...resources };
}
