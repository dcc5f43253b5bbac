// What a frame is made of. A Device carries these calls out at once; a CommandList records them.
// They take handles and numbers, and allocate nothing.
import type { TextureCopy } from './descriptors.js';
import type {
  BindGroupHandle,
  BufferHandle,
  GeometryHandle,
  PipelineHandle,
  RenderTargetHandle,
  TextureHandle,
} from './handles.js';

/** What a pass does to its target before and after drawing. Add the flags that apply. */
export const PassFlags = {
  /** Starts from the pass's clear colours instead of what the target held. */
  clearColor: 1,
  /** Starts from depth 0 (which is far: the renderer reverses depth) instead of what the target held. */
  clearDepth: 2,
  /** Ends by filling the `resolve` texture of each attachment that has one. */
  resolve: 4,
  /** Starts from stencil 0. */
  clearStencil: 8,
} as const;

/**
 * The commands of a frame. `setViewport`, `setScissor`, `setStencilReference` and `setBlendConstant` forget the
 * pipeline, groups, geometry and instance buffer, as the end of a render bundle does: set those after them.
 */
export interface Commands {
  /**
   * Starts with the viewport covering the target, a stencil reference and blend constant of 0, and nothing else set.
   * @param target Null for the canvas, which has no depth and stores what the shader returns unconverted.
   * @param flags A sum of {@link PassFlags}.
   * @param clearColors Linear RGBA for each colour in turn. Those past its end are cleared to zeros.
   */
  beginPass(target: RenderTargetHandle | null, flags: number, clearColors: Float32Array): void;
  /** Starts a pass of dispatches, each of which sees what those before it wrote. Needs `compute`. */
  beginComputePass(): void;
  endPass(): void;

  /** Whole pixels that may overhang the target by up to its size. It sets the scissor to the same. */
  setViewport(x: number, y: number, width: number, height: number): void;
  /** Nothing is drawn outside these whole pixels. */
  setScissor(x: number, y: number, width: number, height: number): void;
  /** From 0 to 255. */
  setStencilReference(reference: number): void;
  /** The RGBA of the blend factor `constant`, each from 0 to 1. */
  setBlendConstant(color: Float32Array): void;

  /** Groups, geometry and the instance buffer stay set across a change of pipeline. */
  setPipeline(pipeline: PipelineHandle): void;
  setBindGroup(index: number, group: BindGroupHandle): void;
  setGeometry(geometry: GeometryHandle): void;
  /** A vertex buffer of one `u32` for each instance. */
  setInstanceBuffer(buffer: BufferHandle): void;
  /**
   * Draws `count` indices from `first` (vertices, if the geometry has no indices) once for each of `instanceCount`
   * entries of the instance buffer, starting at entry `firstInstance`.
   */
  draw(first: number, count: number, firstInstance: number, instanceCount: number): void;
  /** Draws with five `u32` from a `storage` buffer: count, instance count, first, 0 and 0. Needs `compute`. */
  drawIndirect(buffer: BufferHandle, byteOffset: number): void;
  /** Runs this many workgroups of the compute pipeline along each axis. */
  dispatch(x: number, y: number, z: number): void;
  /** Dispatches with three `u32` from a `storage` buffer that the pipeline does not write. */
  dispatchIndirect(buffer: BufferHandle, byteOffset: number): void;

  /**
   * Between passes: copies between two buffers, of which both or neither hold indices. Offsets and length are multiples
   * of 4, or of 16 if either is a table. To copy from a table takes `float32-targets`.
   */
  copyBuffer(source: BufferHandle, from: number, destination: BufferHandle, to: number, byteLength: number): void;
  /** Between passes. The format must be one that can be drawn into. */
  copyTexture(copy: TextureCopy): void;
  /** Between passes or frames: fills each smaller level from the one above, in linear light. */
  generateMipmaps(texture: TextureHandle): void;
}

/** Recorded draws, with all that they set, which have stayed the same for some frames. */
export interface RepeatedDraws {
  /** What a device has made of them. It goes back to null when they change. */
  bundle: object | null;
  replay(commands: Commands): void;
}
