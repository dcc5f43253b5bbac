import { requireInstance, requireInteger, requireOptions } from '@tickwork/core';
import type { Renderer } from '@tickwork/render';
import { ComputeBuffer } from './compute-buffer.js';
import { ComputeProgram, type ComputeProgramOptions, listNamed, queueOf, requireBindable } from './compute-program.js';
import { Queue } from './gpu/queue.js';
import { canRunKernels, checkKernel, createKernelProgram, dispatchKernel, type KernelPlan } from './kernel-plan.js';
import { $beginDispatch } from './keys.js';
import { type ParameterDefaults, Parameters } from './parameters.js';
import { toSource } from './wgsl.js';

/** What a {@link Kernel} is made with. */
export interface KernelOptions<P extends ParameterDefaults = ParameterDefaults> extends ComputeProgramOptions<P> {
  /** The buffer whose elements it replaces. List it in `inputs` too, to read its other elements. */
  output: ComputeBuffer;
}

/**
 * A WGSL function, `fn update(element: T, index: u32) -> T`, that gives each element of a buffer its next value. It runs
 * on every backend. The input `cells` gives it `readCells(index)` and `cellsCount`.
 */
export class Kernel<P extends ParameterDefaults = ParameterDefaults> extends ComputeProgram<P> {
  /** The buffer whose elements it replaces. */
  readonly output: ComputeBuffer;

  readonly #parameters: Parameters;

  constructor(options: KernelOptions<P>) {
    const call = 'new Kernel';
    requireOptions(call, options, ['output', 'inputs', 'parameters', 'code', 'name']);
    const { output, name = 'kernel' } = options;
    requireInstance(call, 'output', output, ComputeBuffer);
    const inputs = listNamed(call, 'inputs', options.inputs);
    const buffers = [output, ...inputs.map(([, buffer]) => buffer)];
    requireBindable(call, buffers);
    const plan: KernelPlan = {
      label: name,
      source: toSource(call, 'code', options.code, name),
      entry: 'update',
      output: output.operand,
      inputs: inputs.map(([key, buffer]) => [key, buffer.operand]),
      parameters: new Parameters(call, options.parameters),
    };
    const queue = queueOf(buffers);
    checkKernel(call, plan, queue);
    super(name, buffers, plan.parameters, queue && createKernelProgram(call, plan, queue));
    this.output = output;
    this.#parameters = plan.parameters;
  }

  /** Whether a renderer's GPU can run kernels: it can compute, or draw 32-bit floats. False for null. */
  static isSupported(renderer: Renderer | null): boolean {
    return renderer !== null && canRunKernels(Queue.of('Kernel.isSupported', renderer));
  }

  /** Runs it for `count` elements from `first`, by default all, before the next frame is drawn or a buffer is read. */
  dispatch(first = 0, count: number = this.output.count - first): void {
    const program = this[$beginDispatch]();
    requireInteger('kernel.dispatch', 'first', first, 0, this.output.count);
    requireInteger('kernel.dispatch', 'count', count, 0, this.output.count - first);
    if (program !== null && count > 0) dispatchKernel(program, this.#parameters, first, count);
  }
}
