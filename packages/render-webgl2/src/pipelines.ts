import { TickworkError } from '@tickwork/core';
import type { ColorTarget, PipelineDescriptor, StencilState } from '@tickwork/render/internal';
import { constantOf } from './constants.js';
import type { Context } from './context.js';
import type { GlColorState, GlPipeline, GlStencil } from './handles.js';
import { ProgramCache, type SharedProgram } from './programs.js';

function toColorState(gl: WebGL2RenderingContext, { blend, writeMask = 15 }: Partial<ColorTarget> = {}): GlColorState {
  if (!blend) return { blend: null, writeMask };
  const { color, alpha } = blend;
  const words = [color[0], color[1], alpha[0], alpha[1], color[2] ?? 'add', alpha[2] ?? 'add'];
  return { blend: words.map((word) => constantOf(gl, word)), writeMask };
}

/** Targets that are not written are taken out of the draw buffers, so only the others need to agree. */
function toColorStates(context: Context, { colors, label }: PipelineDescriptor): GlColorState[] {
  if (colors.some(({ format, blend }) => blend && format.endsWith('32float'))) context.require('float32-blend', label);
  const states = colors.map((color) => toColorState(context.gl, color));
  const written = states.filter(({ writeMask }) => writeMask !== 0);
  if (new Set(written.map(({ blend, writeMask }) => `${blend} ${writeMask}`)).size < 2) {
    return [written[0] ?? states[0] ?? toColorState(context.gl)];
  }
  context.require('independent-blend', label);
  return states;
}

function toStencil(
  gl: WebGL2RenderingContext,
  { front, back = front, readMask = 255, writeMask = 255 }: StencilState,
): GlStencil {
  const faces = [front, back].map(({ compare = 'always', failOp = 'keep', depthFailOp = 'keep', passOp = 'keep' }) =>
    [compare, failOp, depthFailOp, passOp].map((word) => constantOf(gl, word)),
  );
  return { faces, readMask, writeMask };
}

/** A pipeline is a shared program and a record of GL states. */
export class PipelineFactory {
  readonly #context: Context;
  readonly #programs: ProgramCache;

  constructor(context: Context) {
    this.#context = context;
    this.#programs = new ProgramCache(context);
  }

  create(descriptor: PipelineDescriptor): GlPipeline {
    return this.#finish(descriptor, this.#programs.acquire(descriptor.shader));
  }

  async createAsync(descriptor: PipelineDescriptor): Promise<GlPipeline> {
    const program = this.#programs.acquire(descriptor.shader);
    await this.#programs.whenCompiled(program);
    const pipeline = this.#finish(descriptor, program);
    if (!this.#context.lost) return pipeline;
    throw new TickworkError('DEVICE_LOST', `The GPU was lost while "${descriptor.label}" was compiling.`);
  }

  #finish(descriptor: PipelineDescriptor, program: SharedProgram): GlPipeline {
    let colors: GlColorState[];
    try {
      colors = toColorStates(this.#context, descriptor);
      this.#programs.finishLinking(program, descriptor.label);
    } catch (error) {
      this.#programs.release(program);
      throw error;
    }
    const { gl } = this.#context;
    const { depth } = descriptor;
    const pipeline: GlPipeline = {
      kind: 'pipeline',
      program,
      mode: constantOf(gl, descriptor.topology),
      readsGeometry: descriptor.instanced || descriptor.vertexLayout.length > 0,
      instanced: descriptor.instanced,
      cullFace: constantOf(gl, descriptor.cullMode),
      counterClockwise: descriptor.frontFace === 'ccw',
      colors,
      drawnColors: descriptor.colors.reduce(
        (bits, { writeMask }, index) => (writeMask === 0 ? bits : bits | (1 << index)),
        0,
      ),
      depthCompare: depth ? constantOf(gl, depth.compare) : 0,
      depthWrite: depth?.write ?? true,
      depthBias: depth?.bias ?? null,
      stencil: depth?.stencil ? toStencil(gl, depth.stencil) : null,
    };
    return this.#context.own(pipeline, () => this.#programs.release(program));
  }
}
