export { ComputeBuffer, type ComputeBufferOptions } from './compute-buffer.js';
export { ComputeProgram, type ComputeProgramOptions } from './compute-program.js';
export { ComputeShader, type ComputeShaderOptions } from './compute-shader.js';
export { Kernel, type KernelOptions } from './kernel.js';
export type { ElementOf, Fields, FieldType } from './layout.js';
export type { ParameterDefault, ParameterDefaults, ParameterValues } from './parameters.js';
