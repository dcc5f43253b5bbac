import { log, refuseArgument, requireInteger, requireOptions, Signal, TickworkError } from '@tickwork/core';
import type { Renderer } from '@tickwork/render';
import type { BufferHandle, Device } from '@tickwork/render/internal';
import { DataBuffer, requireAlive, type ShaderSource } from '@tickwork/scene';
import type { Program } from './gpu/program.js';
import { Queue } from './gpu/queue.js';
import { Table } from './gpu/table.js';
import { checkKernel, createKernelProgram, dispatchKernel, type KernelPlan, type Operand } from './kernel-plan.js';
import { type ElementOf, type Fields, Layout } from './layout.js';
import { Parameters } from './parameters.js';
import { capitalize, toSource } from './wgsl.js';

const CALL = 'new ComputeBuffer';
/** What a buffer may have without a renderer to ask: 2 GiB. */
const MOST_ROWS = 2 ** 27;

/** What a {@link ComputeBuffer} is made with. */
export interface ComputeBufferOptions<F extends Fields = Fields> {
  /** The WGSL name of an element's type, such as `Particle`. */
  struct: string;
  /** The struct's fields, in order. */
  fields: F;
  /** How many elements there are, for the buffer's life. */
  count: number;
  /**
   * The first contents: an array for each field, or all the floats as the buffer lays them out; both are copied. What is
   * not given is 0.
   */
  values?: Float32Array | { readonly [Name in keyof F]?: ArrayLike<number> };
  /** In place of `values`: WGSL that declares `fn seed(index: u32)`, which returns the struct. */
  seed?: string | ShaderSource;
  /** For messages and GPU debuggers. Default: `struct`. */
  name?: string;
}

/**
 * An array of structs on one renderer's GPU, which kernels write and meshes read as their `vertexTable`. Its `data` is
 * the CPU's copy: the first values, with all that was written or saved since.
 */
export class ComputeBuffer<const F extends Fields = Fields> extends DataBuffer<Float32Array> {
  /** Null on a machine that draws nothing. Dispatches then do nothing. */
  readonly renderer: Renderer | null;
  /** How many elements there are. */
  readonly count: number;
  /** Floats from one element to the next, a multiple of four. */
  readonly stride: number;
  /** Where each field starts in an element, in floats. */
  readonly offsets: Readonly<Record<keyof F, number>>;
  /** Sent after a lost GPU, when each buffer holds what it last saved, or else its first contents. */
  readonly onReset: Signal<[]> = new Signal();
  /** @internal */
  readonly operand: Operand;

  readonly #stopListening: (() => void) | undefined;
  readonly #seed: { program: Program; parameters: Parameters } | null = null;
  /** For {@link reset}, if values were given. */
  readonly #firstValues: Float32Array | null;
  /** Whether only running the seed can give the contents again. */
  #needsSeed = false;
  /** The table's version that `data` holds. */
  #savedVersion = 0;
  /** For each save that is under way, oldest first: the ranges that were written since it began. */
  readonly #saves: [first: number, count: number][][] = [];
  #isFollowing = false;

  constructor(renderer: Renderer | null, options: ComputeBufferOptions<F>) {
    const { queue, layout, data, seed } = planBuffer(renderer, options);
    super(data, { name: options.name ?? options.struct });
    this.renderer = renderer;
    this.count = options.count;
    this.stride = layout.stride;
    this.offsets = Object.fromEntries(layout.fields.map(({ name, offset }) => [name, offset])) as this['offsets'];
    this.#firstValues = options.values === undefined ? null : data.slice();
    const owner = { onOpen: () => this.#fill(), onComputed: () => this.#followIfWatched() };
    const table = queue && new Table(queue, this.name, data.byteLength, owner);
    this.operand = { layout, count: this.count, table };
    if (queue === null || table === null) return;
    if (seed) {
      const program = createKernelProgram(CALL, { ...seed, output: this.operand }, queue);
      this.#seed = { program, parameters: seed.parameters };
      this.#needsSeed = true;
    }
    queue.admit(table);
    if (this.#seed) queue.admit(this.#seed.program);
    this.#stopListening = queue.onRestored.add(() => this.onReset.dispatch());
  }

  /**
   * For a mesh's shader: declares the struct and, for `Particle`, `fn readParticle(index: u32)`, which reads the
   * primitive's `vertexTable`. It has no line break, so the code that follows it keeps its line numbers.
   */
  get wgsl(): string {
    const { layout } = this.operand;
    return `${layout.declare()} ${layout.declareReader(`read${capitalize(layout.struct)}`, 'vertexTable')} `;
  }

  /** Takes an element apart: from what {@link read} gave, or by default from `data`. */
  get(index: number, from: Float32Array = this.data): ElementOf<F> {
    requireInteger('computeBuffer.get', 'index', index, 0, from.length / this.stride - 1);
    return this.operand.layout.unpack(from, index) as ElementOf<F>;
  }

  /** Replaces a whole element, after the dispatches so far. A field that is not given becomes 0. */
  set(index: number, element: { readonly [Name in keyof F]?: number | ArrayLike<number> }): void {
    const call = 'computeBuffer.set';
    requireInteger(call, 'index', index, 0, this.count - 1);
    const columns = Object.entries(requireOptions(call, element)).map(([name, value]) => [
      name,
      typeof value === 'number' ? [value] : value,
    ]);
    const floats = new Float32Array(this.stride);
    this.operand.layout.fill(call, floats, Object.fromEntries(columns));
    this.write(floats, index * this.stride);
  }

  /** Copies floats in from float `first` on, after the dispatches so far. They must be whole rows of four. */
  override write(values: ArrayLike<number>, first = 0): void {
    requireRows('write', first, values.length);
    super.write(values, first);
  }

  /** Uploads floats of `data` that were written directly, by default all. They must be whole rows of four. */
  override markChanged(first = 0, count: number = this.data.length - first): void {
    requireRows('markChanged', first, count);
    super.markChanged(first, count);
    for (let index = 0; index < this.#saves.length; index++) this.#saves[index].push([first, count]);
    this.operand.table?.write(this.data, first, count);
  }

  /** Fetches elements as they are after the dispatches so far. The page does not wait for the GPU meanwhile. */
  async read(first = 0, count: number = this.count - first): Promise<Float32Array> {
    const call = 'computeBuffer.read';
    requireAlive(call, this);
    requireInteger(call, 'first', first, 0, this.count);
    requireInteger(call, 'count', count, 0, this.count - first);
    const { table } = this.operand;
    if (table !== null) return table.read(call, first * this.stride, count * this.stride);
    const message = `${call}: "${this.name}" was made without a renderer, so nothing was computed. Give it one.`;
    throw new TickworkError('NO_RENDERER', message);
  }

  /** Brings `data` up to the dispatches so far, which makes it what a lost GPU goes back to. */
  async save(): Promise<void> {
    const call = 'computeBuffer.save';
    requireAlive(call, this);
    const { table } = this.operand;
    if (table === null || (table.version === this.#savedVersion && !this.#needsSeed)) return;
    const { version } = table;
    const written: [number, number][] = [];
    const saves = this.#saves;
    saves.push(written);
    try {
      const floats = await table.read(call, 0, this.data.length);
      if (this.disposed || !saves.includes(written)) return;
      // An older save that ends later must not undo this one.
      saves.splice(0, saves.indexOf(written));
      for (const [first, count] of written) floats.set(this.data.subarray(first, first + count), first);
      this.data.set(floats);
      this.#savedVersion = version;
      this.#needsSeed = false;
      super.markChanged(0, floats.length);
    } finally {
      if (saves.includes(written)) saves.splice(saves.indexOf(written), 1);
    }
  }

  /** Goes back to the `values` that it was made with, or runs its `seed` again. What was saved is forgotten. */
  reset(): void {
    requireAlive('computeBuffer.reset', this);
    const { table } = this.operand;
    this.#saves.length = 0;
    this.#needsSeed = this.#seed !== null;
    if (this.#firstValues) this.data.set(this.#firstValues);
    else this.data.fill(0);
    if (!this.#needsSeed) super.markChanged(0, this.data.length);
    table?.queue.inTurn(() => {
      if (table.handle !== null) table.failure = null;
    });
    this.#fill();
  }

  /** Makes a buffer that holds what this one does after the dispatches so far. */
  override clone(): ComputeBuffer<F> {
    requireAlive('computeBuffer.clone', this);
    const { layout, table } = this.operand;
    const fields = Object.fromEntries(layout.fields.map(({ name, type }) => [name, type])) as F;
    const { count, name, data: values } = this;
    const copy = new ComputeBuffer(this.renderer, { struct: layout.struct, fields, count, name, values });
    if (table !== null) copy.operand.table?.copy(table);
    return copy;
  }

  /** @internal */
  lend(device: Device, asTable: boolean): { handle: BufferHandle; onMissing: Signal<[]> } | null {
    const { table } = this.operand;
    table?.queue.connect();
    if (asTable && table?.device === device && table.handle)
      return { handle: table.handle, onMissing: table.onMissing };
    void this.#follow();
    return null;
  }

  protected override onDispose(): void {
    const { table } = this.operand;
    this.#stopListening?.();
    this.onReset.destroy();
    if (this.#seed) table?.queue.dismiss(this.#seed.program);
    table?.queue.dismiss(table);
    super.onDispose();
  }

  #fill(): void {
    const { table } = this.operand;
    const gpu = table?.queue.connect();
    if (!table || !gpu) return;
    if (this.#seed === null || !this.#needsSeed) {
      table.write(this.data, 0, this.data.length);
      this.#savedVersion = ++table.version;
      return;
    }
    this.#seed.program.open(gpu);
    dispatchKernel(this.#seed.program, this.#seed.parameters, 0, this.count);
  }

  #followIfWatched(): void {
    if (!this.#isFollowing && this.onWrite.count > 0) void this.#follow();
  }

  /** Keeps `data` up to date while something shows it: another renderer, or a vertex attribute. */
  async #follow(): Promise<void> {
    const { table } = this.operand;
    if (this.#isFollowing || table === null) return;
    this.#isFollowing = true;
    try {
      // The rest of this frame's dispatches come first.
      await null;
      while (!this.disposed && this.onWrite.count > 0 && table.version !== this.#savedVersion) await this.save();
    } catch {
      // The renderer has reported the loss or the fault, and the next dispatch tries again.
    } finally {
      this.#isFollowing = false;
    }
  }
}

function requireRows(call: string, first: number, count: number): void {
  if (first % 4 === 0 && count % 4 === 0) return;
  throw new RangeError(`computeBuffer.${call}: ${count} floats from ${first} are not whole rows. Pass multiples of 4.`);
}

/** Does all that can throw, so that a refused buffer leaves nothing behind. */
function planBuffer(
  renderer: Renderer | null,
  options: ComputeBufferOptions,
): { queue: Queue | null; layout: Layout; data: Float32Array; seed: KernelPlan | null } {
  const queue = renderer === null ? null : Queue.of(CALL, renderer);
  requireOptions(CALL, options, ['struct', 'fields', 'count', 'values', 'seed', 'name']);
  const { count, values, struct, name = struct } = options;
  const layout = new Layout(CALL, struct, options.fields);
  const most = Math.floor((queue?.connect()?.resources.device.limits.maxTableRows ?? MOST_ROWS) / layout.rows);
  if (requireInteger(CALL, 'count', count, 1) > most) {
    throw new TickworkError('GPU_LIMIT', `${CALL}: count is ${count}. This GPU takes at most ${most} of "${struct}".`);
  }

  let seed: KernelPlan | null = null;
  if (options.seed !== undefined) {
    if (values !== undefined) refuseArgument(CALL, 'values', values, 'either values or a seed');
    const source = toSource(CALL, 'seed', options.seed, `${name}'s seed`);
    const output = { layout, count, table: null };
    seed = { label: source.name, source, entry: 'seed', output, inputs: [], parameters: new Parameters(CALL) };
    checkKernel(CALL, seed, queue);
  }

  const data = new Float32Array(count * layout.stride);
  if (values instanceof Float32Array && values.length === data.length) data.set(values);
  else if (Array.isArray(values) || ArrayBuffer.isView(values)) {
    const expected = `a Float32Array of ${data.length} (${layout.stride} for each element), or an array for each field`;
    refuseArgument(CALL, 'values', values, expected);
  } else if (values !== undefined) layout.fill(CALL, data, values);

  if (__DEV__ && renderer === null && 'document' in globalThis) {
    log.warn(`${CALL}: "${name}" has no renderer, so nothing is computed. Await app.initialize() first.`);
  }
  return { queue, layout, data, seed };
}
