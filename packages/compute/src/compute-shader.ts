import { describe, requireInteger, requireOptions, TickworkError } from '@tickwork/core';
import type { Renderer } from '@tickwork/render';
import type { ComputeBuffer } from './compute-buffer.js';
import { ComputeProgram, type ComputeProgramOptions, listNamed, queueOf, requireBindable } from './compute-program.js';
import { Program } from './gpu/program.js';
import { Queue } from './gpu/queue.js';
import type { Table } from './gpu/table.js';
import { $beginDispatch } from './keys.js';
import { declareStructs } from './layout.js';
import { type ParameterDefaults, Parameters } from './parameters.js';
import { requireIdentifier, toSource } from './wgsl.js';

/** Along one axis, on every GPU. */
const MOST_WORKGROUPS = 65_535;

/** What a {@link ComputeShader} is made with. */
export interface ComputeShaderOptions<P extends ParameterDefaults = ParameterDefaults>
  extends ComputeProgramOptions<P> {
  /** Buffers that it reads and writes, by the names that the code knows them by. */
  outputs: Readonly<Record<string, ComputeBuffer>>;
  /** The name of the `@compute` function. Default `main`. */
  entryPoint?: string;
}

/**
 * A compute shader in all of WGSL, with scattered writes, atomics and workgroups. Its buffers are declared for it, as
 * storage arrays of their structs. It needs a GPU that can compute, which is WebGPU.
 */
export class ComputeShader<P extends ParameterDefaults = ParameterDefaults> extends ComputeProgram<P> {
  constructor(options: ComputeShaderOptions<P>) {
    const call = 'new ComputeShader';
    requireOptions(call, options, ['outputs', 'inputs', 'parameters', 'code', 'entryPoint', 'name']);
    const { name = 'compute shader', entryPoint = 'main' } = options;
    const outputs = listNamed(call, 'outputs', options.outputs);
    const named = [...outputs, ...listNamed(call, 'inputs', options.inputs)];
    const buffers = named.map(([, buffer]) => buffer);
    requireInteger(call, 'the number of outputs', outputs.length, 1);
    requireBindable(call, buffers);
    const twice = outputs.find(([, buffer], index) => buffers.indexOf(buffer) < index);
    if (twice)
      throw new TickworkError('INVALID_ARGUMENT', `${call}: ${describe(twice[1])} is two outputs. List it once.`);
    requireIdentifier(call, 'entryPoint', entryPoint);
    const source = toSource(call, 'code', options.code, name);
    const parameters = new Parameters(call, options.parameters);
    const layouts = buffers.map(({ operand }) => operand.layout);
    const bindings = named.map(([key, { operand }], index) => {
      const access = index < outputs.length ? 'read_write' : 'read';
      return `@group(0) @binding(${index + 1}) var<storage, ${access}> ${key}: array<${operand.layout.struct}>;`;
    });
    const code = [declareStructs(call, layouts, (each) => each.declareStored()), parameters.wgsl, ...bindings].join(
      '\n',
    );
    const declarations = { name: `the buffers and parameters of ${source.name}`, code };

    const queue = queueOf(buffers);
    if (queue !== null && !queue.supports('compute')) {
      throw new TickworkError(
        'GPU_UNSUPPORTED',
        `${call}: "${name}" needs a GPU that can compute, which WebGPU has and ${queue.renderer.backend} has not. ` +
          'Use a Kernel, which runs on both, or ask ComputeShader.isSupported(renderer) first.',
      );
    }
    const tables = buffers.map(({ operand }) => operand.table as Table);
    // Directives must come first. Otherwise the user's code is last, so that a brace left open is reported in it.
    const hasDirective = /^\s*(enable|requires|diagnostic)\b/m.test(source.code);
    const program =
      queue &&
      new Program(queue, {
        label: name,
        outputs: tables.slice(0, outputs.length),
        inputs: tables.slice(outputs.length),
        words: parameters.words,
        entryPoint,
        computeShader: hasDirective ? [source, declarations] : [declarations, source],
      });
    super(name, buffers, parameters, program);
  }

  /** Whether a renderer's GPU can compute. False for null. */
  static isSupported(renderer: Renderer | null): boolean {
    return renderer !== null && Queue.of('ComputeShader.isSupported', renderer).supports('compute');
  }

  /** Runs this many workgroups along each axis, before the next frame is drawn or a buffer is read. */
  dispatch(x: number, y = 1, z = 1): void {
    const program = this[$beginDispatch]();
    requireInteger('computeShader.dispatch', 'x', x, 0, MOST_WORKGROUPS);
    requireInteger('computeShader.dispatch', 'y', y, 0, MOST_WORKGROUPS);
    requireInteger('computeShader.dispatch', 'z', z, 0, MOST_WORKGROUPS);
    if (x > 0 && y > 0 && z > 0) program?.dispatch(x, y, z);
  }
}
