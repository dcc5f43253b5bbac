import { TickworkError } from '@tickwork/core';
import type { PipelineDescriptor } from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlPipeline } from './handles.js';
import { ProgramCache, type SharedProgram } from './programs.js';

const MODES = {
  'point-list': 'POINTS',
  'line-list': 'LINES',
  'line-strip': 'LINE_STRIP',
  'triangle-list': 'TRIANGLES',
  'triangle-strip': 'TRIANGLE_STRIP',
} as const;

const CULL_FACES = { none: 'NONE', back: 'BACK', front: 'FRONT' } as const;

export const COMPARE_FUNCTIONS = {
  always: 'ALWAYS',
  equal: 'EQUAL',
  less: 'LESS',
  'less-equal': 'LEQUAL',
  greater: 'GREATER',
  'greater-equal': 'GEQUAL',
} as const;

const BLEND_FACTORS = {
  zero: 'ZERO',
  one: 'ONE',
  src: 'SRC_COLOR',
  'one-minus-src': 'ONE_MINUS_SRC_COLOR',
  'src-alpha': 'SRC_ALPHA',
  'one-minus-src-alpha': 'ONE_MINUS_SRC_ALPHA',
  dst: 'DST_COLOR',
} as const;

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
    try {
      this.#programs.finishLinking(program, descriptor.label);
    } catch (error) {
      this.#programs.release(program);
      throw error;
    }
    const { gl } = this.#context;
    const { blend, depth } = descriptor;
    const pipeline: GlPipeline = {
      kind: 'pipeline',
      program,
      mode: gl[MODES[descriptor.topology]],
      readsGeometry: descriptor.instanced || descriptor.vertexLayout.length > 0,
      instanced: descriptor.instanced,
      cullFace: gl[CULL_FACES[descriptor.cullMode]],
      counterClockwise: descriptor.frontFace === 'ccw',
      blend: blend && [
        gl[BLEND_FACTORS[blend.color[0]]],
        gl[BLEND_FACTORS[blend.color[1]]],
        gl[BLEND_FACTORS[blend.alpha[0]]],
        gl[BLEND_FACTORS[blend.alpha[1]]],
      ],
      depthCompare: depth ? gl[COMPARE_FUNCTIONS[depth.compare]] : 0,
      depthWrite: depth?.write ?? true,
    };
    return this.#context.own(pipeline, () => this.#programs.release(program));
  }
}
