// Reads the WGSL subset that docs/shaders.md describes: text, then syntax/, then check/, then a typed Program.
// It refuses what WGSL refuses and what GLSL ES 3.00 cannot express, and knows nothing else of either backend.
export { analyzeShader, checkShader } from './analyze.js';
export { joinChunks, locateLine } from './chunks.js';
export type * as wgsl from './program.js';
