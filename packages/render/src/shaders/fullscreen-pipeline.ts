import type { BindGroupLayout, PipelineDescriptor, ShaderChunk } from '../device/descriptors.js';
import code from './fullscreen.wgsl';

/** A pipeline that runs a fragment shader over the viewport, drawn as three vertices. */
export function describeFullscreenPipeline(
  label: string,
  fragment: readonly ShaderChunk[],
  layout: BindGroupLayout,
  target: Pick<PipelineDescriptor, 'colorFormat' | 'samples' | 'depth'>,
): PipelineDescriptor {
  return {
    label,
    shader: [{ name: 'fullscreen.wgsl', code }, ...fragment],
    bindGroupLayouts: [layout],
    vertexLayout: [],
    instanced: false,
    topology: 'triangle-list',
    stripIndexFormat: null,
    cullMode: 'none',
    frontFace: 'ccw',
    blend: null,
    ...target,
  };
}
