// WebGPU's flag values. Its own namespaces (GPUBufferUsage and the like) are globals that Node does not have.

export const BUFFER_MAP_READ = 0x1;
export const BUFFER_COPY_SOURCE = 0x4;
export const BUFFER_COPY_DESTINATION = 0x8;
export const BUFFER_INDEX = 0x10;
export const BUFFER_VERTEX = 0x20;
export const BUFFER_UNIFORM = 0x40;
export const BUFFER_STORAGE = 0x80;
export const BUFFER_INDIRECT = 0x100;
export const BUFFER_QUERY_RESOLVE = 0x200;

export const TEXTURE_COPY_SOURCE = 0x1;
export const TEXTURE_COPY_DESTINATION = 0x2;
export const TEXTURE_BINDING = 0x4;
export const TEXTURE_RENDER_ATTACHMENT = 0x10;

export const STAGE_VERTEX = 0x1;
export const STAGE_FRAGMENT = 0x2;
export const STAGE_COMPUTE = 0x4;

export const MAP_MODE_READ = 0x1;
