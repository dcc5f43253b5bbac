import { describe, requireInstance, requireInteger, requireOptions, running, TickworkError } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { Resource, requireAlive, type ShaderSource } from '@tickwork/scene';
import { ComputeBuffer } from './compute-buffer.js';
import type { Program } from './gpu/program.js';
import type { Queue } from './gpu/queue.js';
import { $beginDispatch } from './keys.js';
import type { ParameterDefaults, Parameters, ParameterValues } from './parameters.js';
import { requireIdentifier } from './wgsl.js';

/** Every GPU that can compute binds this many. */
const MOST_BUFFERS = 8;

/** What kernels and compute shaders are both made with. */
export interface ComputeProgramOptions<P extends ParameterDefaults = ParameterDefaults> {
  /** WGSL, or `{ name, code }` to have errors cite a file. */
  code: string | ShaderSource;
  /** Buffers that it only reads, by the names that the code knows them by. */
  inputs?: Readonly<Record<string, ComputeBuffer>>;
  /** The fields of the code's `parameters`, with their first values. */
  parameters?: P;
  /** For messages and GPU debuggers. */
  name?: string;
}

/** What a `Kernel` and a `ComputeShader` share. It holds its buffers. */
export abstract class ComputeProgram<P extends ParameterDefaults = ParameterDefaults> extends Resource {
  /** Each dispatch keeps the values that these have at that moment. */
  readonly parameters: ParameterValues<P>;

  readonly #buffers: readonly ComputeBuffer[];
  readonly #parameters: Parameters;
  readonly #queue: Queue | null;
  readonly #program: Program | null;

  /** @internal */
  constructor(name: string, buffers: ComputeBuffer[], parameters: Parameters, program: Program | null) {
    super();
    this.name = name;
    this.parameters = parameters.values as ParameterValues<P>;
    this.#buffers = buffers.map((buffer) => retain(buffer, this));
    this.#parameters = parameters;
    this.#queue = queueOf(buffers);
    this.#program = program;
    if (program !== null) this.#queue?.admit(program);
  }

  /** Resolves when it has compiled, or rejects with the reason. Without this, dispatches wait for that by themselves. */
  async prepare(): Promise<void> {
    requireAlive('prepare', this);
    await this.#program?.prepare('prepare');
  }

  /** @internal Throws if it cannot be dispatched, and returns null if a dispatch is to do nothing. */
  [$beginDispatch](): Program | null {
    requireAlive('dispatch', this);
    for (let index = 0; index < this.#buffers.length; index++) requireAlive('dispatch', this.#buffers[index]);
    this.#parameters.check('dispatch');
    // No snapshot holds the buffers, so they have been through these steps already.
    return running.resimulating ? null : this.#program;
  }

  protected override onDispose(): void {
    if (this.#program !== null) this.#queue?.dismiss(this.#program);
    for (const buffer of this.#buffers) release(buffer, this);
    super.onDispose();
  }
}

export function queueOf(buffers: readonly ComputeBuffer[]): Queue | null {
  return buffers[0].operand.table?.queue ?? null;
}

export function listNamed(
  call: string,
  option: string,
  buffers: Readonly<Record<string, ComputeBuffer>> = {},
): [string, ComputeBuffer][] {
  if (buffers instanceof ComputeBuffer) {
    throw new TickworkError('INVALID_ARGUMENT', `${call}: ${option} is a buffer. Pass it by name, as in { cells }.`);
  }
  return Object.entries(requireOptions(call, buffers)).map(([name, buffer]) => {
    requireInstance(call, `${option}.${name}`, buffer, ComputeBuffer);
    return [requireIdentifier(call, `a name in ${option}`, name), buffer];
  });
}

/** Throws unless one program can bind all of these. */
export function requireBindable(call: string, buffers: readonly ComputeBuffer[]): void {
  requireInteger(call, 'the number of buffers', buffers.length, 1, MOST_BUFFERS);
  for (const buffer of buffers) {
    requireAlive(call, buffer);
    if (buffer.renderer === buffers[0].renderer) continue;
    const message = `${call}: ${describe(buffer)} and ${describe(buffers[0])} are on two renderers. Make them on one.`;
    throw new TickworkError('INVALID_ARGUMENT', message);
  }
}
