import { TickworkError } from '@tickwork/core';
import { PassFlags } from '@tickwork/render/internal';
import type { Context } from './context.js';
import { FrameTimer } from './frame-timer.js';
import { noteDepthFilled, setDrawnColors } from './framebuffers.js';
import type { GlBindGroup, GlBuffer, GlGeometry, GlPipeline, GlProgram, GlRenderTarget, GlTexture } from './handles.js';
import type { SharedSurface } from './shared-context.js';
import type { VertexArrays } from './vertex-arrays.js';

const ZEROS = /* @__PURE__ */ new Float32Array(4);
const signed = /* @__PURE__ */ new Int32Array(4);
const unsigned = /* @__PURE__ */ new Uint32Array(signed.buffer);

/**
 * The half of the Device that draws a frame. The setters only take note, and `draw` applies what has changed.
 *
 * GL's rows run from the bottom up. Textures are drawn upside down, which leaves their rows in WebGPU's order and
 * reverses the winding; the canvas is drawn upright, so there it is the viewport that is turned over.
 */
export class FrameEncoder {
  readonly #context: Context;
  readonly #vertexArrays: VertexArrays;
  readonly #hasCanvas: boolean;
  readonly #shared: SharedSurface | null;
  #hasDrawnCanvas = false;
  #timer: FrameTimer | null = null;

  #target: GlRenderTarget | null = null;
  #resolves = false;
  /** The canvas's height in a pass on the canvas; 0 in one on a texture. */
  #yOrigin = 0;
  #pipeline: GlPipeline | null = null;
  #appliedPipeline: GlPipeline | null = null;
  #geometry: GlGeometry | null = null;
  #instanceBuffer: GlBuffer | null = null;
  readonly #groups: GlBindGroup[] = [];
  #bindingsChanged = false;
  #stencilReference = 0;
  #hasBlendConstant = false;

  constructor(context: Context, vertexArrays: VertexArrays, hasCanvas: boolean, shared: SharedSurface | null) {
    this.#shared = shared;
    this.#context = context;
    this.#vertexArrays = vertexArrays;
    this.#hasCanvas = hasCanvas;
  }

  get gpuFrameTime(): number {
    return this.#timer ? this.#timer.seconds : Number.NaN;
  }

  beginFrame(timed: boolean): void {
    // A frame that threw has left its query running.
    this.#timer?.end();
    if (!timed) return;
    this.#timer ??= new FrameTimer(this.#context);
    this.#timer.begin();
  }

  beginPass(target: GlRenderTarget | null, flags: number, clearColors: Float32Array): void {
    const context = this.#context;
    const { gl } = context;
    if (!target && !this.#hasCanvas) {
      throw new TickworkError('NO_CANVAS', 'beginPass: there is no canvas. Draw into a target.');
    }
    this.#target = target;
    this.#hasDrawnCanvas ||= !target;
    this.#resolves = (flags & PassFlags.resolve) !== 0;
    this.#yOrigin = target ? 0 : gl.drawingBufferHeight;
    this.#pipeline = null;
    this.#appliedPipeline = null;
    this.#geometry = null;
    this.#instanceBuffer = null;
    this.#stencilReference = 0;

    context.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target ? target.native : null);
    if (target) context.setViewport(0, 0, target.width, target.height);
    else this.setViewport(0, 0, this.#shared?.width ?? gl.drawingBufferWidth, this.#shared?.height ?? this.#yOrigin);
    if (flags & PassFlags.clearColor) {
      context.setWriteMask(15);
      if (target) setDrawnColors(context, target, (1 << target.colors.length) - 1);
    }
    for (let index = 0; index < (target ? target.colors.length : 1); index++) {
      const color = target?.colors[index];
      if (color) context.unbindTexture(color.native, color.target);
      if (flags & PassFlags.clearColor) this.#clearColor(index, color?.texel?.kind, clearColors);
    }

    if (!target?.depth) return;
    const depth = target.depth.texture as GlTexture;
    context.unbindTexture(depth.native, depth.target);
    if (noteDepthFilled(depth, target.depth) || flags & PassFlags.clearDepth) {
      context.setDepthWrite(true);
      gl.clearBufferfv(gl.DEPTH, 0, ZEROS);
    }
    if (flags & PassFlags.clearStencil) {
      gl.stencilMask(255);
      gl.clear(gl.STENCIL_BUFFER_BIT);
    }
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    this.#context.setViewport(x, this.#target ? y : this.#yOrigin - y - height, width, height);
  }

  setScissor(x: number, y: number, width: number, height: number): void {
    this.#context.setScissor(x, this.#target ? y : this.#yOrigin - y - height, width, height);
  }

  setStencilReference(reference: number): void {
    this.#stencilReference = reference;
    this.forgetPipeline();
  }

  setBlendConstant(color: Float32Array): void {
    this.#hasBlendConstant = color !== ZEROS;
    this.#context.gl.blendColor(color[0], color[1], color[2], color[3]);
  }

  beginComputePass(): void {
    this.#context.require('compute', 'a compute pass');
  }

  // There is never a compute pass to be in.
  dispatch(): void {}
  dispatchIndirect(): void {}

  drawIndirect(): void {
    this.#context.require('compute', 'an indirect draw');
  }

  setPipeline(pipeline: GlPipeline): void {
    this.#pipeline = pipeline;
  }

  setBindGroup(index: number, group: GlBindGroup): void {
    if (this.#groups[index] === group) return;
    this.#groups[index] = group;
    this.#bindingsChanged = true;
  }

  setGeometry(geometry: GlGeometry): void {
    this.#geometry = geometry;
  }

  setInstanceBuffer(buffer: GlBuffer): void {
    this.#instanceBuffer = buffer;
  }

  draw(first: number, count: number, firstInstance: number, instanceCount: number): void {
    const pipeline = this.#pipeline;
    if (!pipeline || count === 0 || instanceCount === 0) return;
    const context = this.#context;
    const { gl } = context;
    if (pipeline !== this.#appliedPipeline) this.#applyPipeline(pipeline);
    if (this.#bindingsChanged) this.#applyBindings(pipeline.program);

    const geometry = (pipeline.readsGeometry && this.#geometry) || this.#vertexArrays.empty;
    context.bindVertexArray(geometry.native);
    if (pipeline.instanced) this.#vertexArrays.pointAtInstances(geometry, this.#instanceBuffer, firstInstance);

    const { indexBytes } = geometry;
    if (indexBytes === 0) {
      gl.drawArraysInstanced(pipeline.mode, first, count, instanceCount);
    } else {
      const indexType = indexBytes === 2 ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
      gl.drawElementsInstanced(pipeline.mode, count, indexType, first * indexBytes, instanceCount);
    }
  }

  endPass(): void {
    const target = this.#target;
    if (this.#hasBlendConstant) this.setBlendConstant(ZEROS);
    if (!this.#resolves || !target) return;
    const context = this.#context;
    const { gl } = context;
    const { width, height, resolveFramebuffers } = target;
    for (let index = 0; index < resolveFramebuffers.length; index++) {
      const resolve = resolveFramebuffers[index];
      if (!resolve) continue;
      context.bindFramebuffer(gl.READ_FRAMEBUFFER, target.native);
      context.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolve);
      const isColor = index < target.colors.length;
      if (isColor && target.colors.length > 1) gl.readBuffer(gl.COLOR_ATTACHMENT0 + index);
      context.setScissor(0, 0, width, height);
      gl.blitFramebuffer(
        0,
        0,
        width,
        height,
        0,
        0,
        width,
        height,
        isColor ? gl.COLOR_BUFFER_BIT : gl.DEPTH_BUFFER_BIT,
        gl.NEAREST,
      );
    }
  }

  endFrame(): void {
    this.#timer?.end();
    if (this.#hasDrawnCanvas && this.#shared && !this.#context.lost) this.#shared.present();
    this.#hasDrawnCanvas = false;
  }

  /** Call after changing the program or a texture unit from outside, which may happen in mid-pass. */
  protected forgetPipeline(): void {
    this.#appliedPipeline = null;
  }

  #clearColor(index: number, kind: string | undefined, clearColors: Float32Array): void {
    const { gl } = this.#context;
    const colors = index * 4 < clearColors.length ? clearColors : ZEROS;
    const at = colors === ZEROS ? 0 : index * 4;
    if (kind !== 'uint' && kind !== 'sint') {
      gl.clearBufferfv(gl.COLOR, index, colors, at);
      return;
    }
    for (let channel = 0; channel < 4; channel++) signed[channel] = colors[at + channel];
    if (kind === 'uint') gl.clearBufferuiv(gl.COLOR, index, unsigned);
    else gl.clearBufferiv(gl.COLOR, index, signed);
  }

  #applyPipeline(pipeline: GlPipeline): void {
    const context = this.#context;
    const { gl } = context;
    const { program } = pipeline;
    const upright = this.#target === null;
    if (program !== this.#appliedPipeline?.program) {
      context.useProgram(program.native);
      this.#bindingsChanged = true;
    }
    this.#appliedPipeline = pipeline;

    if (program.clipOrigin !== this.#yOrigin) {
      program.clipOrigin = this.#yOrigin;
      const zScale = context.hasClipControl ? 1 : 2;
      gl.uniform4f(program.clipLocation, upright ? 1 : -1, zScale, 1 - zScale, this.#yOrigin);
    }
    context.setFrontFace(pipeline.counterClockwise === upright ? gl.CCW : gl.CW);
    context.setCullFace(pipeline.cullFace);
    const { colors } = pipeline;
    if (this.#target) setDrawnColors(context, this.#target, pipeline.drawnColors);
    if (colors.length > 1) {
      context.setColorStates(colors);
    } else {
      context.setBlend(colors[0].blend);
      context.setWriteMask(colors[0].writeMask);
    }
    context.setDepthBias(pipeline.depthBias);
    context.setStencil(pipeline.stencil, this.#stencilReference);
    context.setDepthCompare(pipeline.depthCompare);
    context.setDepthWrite(pipeline.depthWrite);
  }

  #applyBindings({ blocks, units }: GlProgram): void {
    const context = this.#context;
    const groups = this.#groups;
    for (let slot = 0; slot < blocks.length; slot++) {
      const { group, binding } = blocks[slot];
      context.bindUniformBuffer(slot, groups[group].natives[binding]);
    }
    for (let unit = 0; unit < units.length; unit++) {
      const { group, binding, sampler } = units[unit];
      context.bindTexture(unit, groups[group].natives[binding], groups[group].targets[binding]);
      context.bindSampler(unit, sampler && groups[sampler.group].natives[sampler.binding]);
    }
    this.#bindingsChanged = false;
  }
}
