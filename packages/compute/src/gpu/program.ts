// A kernel or a compute shader on the device: its pipeline, and how one dispatch of it is encoded.
import { TickworkError } from '@tickwork/core';
import type {
  BindGroupHandle,
  BindGroupLayout,
  BufferHandle,
  Device,
  GpuAccess,
  PipelineHandle,
  ShaderChunk,
} from '@tickwork/render/internal';
import type { Job, Queue, Resident, Runnable } from './queue.js';
import type { Table } from './table.js';

const NO_COLORS = /* @__PURE__ */ new Float32Array(0);

/** Binding 0 is the parameters, and the outputs and then the inputs follow. */
export interface ProgramDescriptor {
  readonly label: string;
  readonly outputs: readonly Table[];
  /** One that is an output too is read as it was before the dispatch. */
  readonly inputs: readonly Table[];
  /** The parameters, which each dispatch copies. */
  readonly words: Uint32Array;
  readonly entryPoint: string;
  readonly computeShader: readonly ShaderChunk[];
  /** Draws the one output's rows, where the device cannot compute. */
  readonly fragmentShader?: (tableWidth: number) => readonly ShaderChunk[];
}

interface Slot {
  readonly uniforms: BufferHandle;
  readonly group: BindGroupHandle;
}

export class Program implements Resident, Runnable {
  isCompiling = false;

  readonly #queue: Queue;
  readonly #descriptor: ProgramDescriptor;
  readonly #tables: readonly Table[];
  readonly #slots: Slot[] = [];
  #slotsInUse = 0;
  #gpu: GpuAccess | null = null;
  #computes = false;
  #layout: BindGroupLayout = [];
  /** The outputs that are inputs too. */
  #copied: readonly Table[] = [];
  #pipeline: PipelineHandle | null = null;
  #failure: Error | null = null;

  constructor(queue: Queue, descriptor: ProgramDescriptor) {
    this.#queue = queue;
    this.#descriptor = descriptor;
    this.#tables = [...descriptor.outputs, ...descriptor.inputs];
  }

  open(gpu: GpuAccess): void {
    if (this.#gpu === gpu) return;
    const { outputs, inputs, label } = this.#descriptor;
    const { device, compiler } = gpu.resources;
    this.#gpu = gpu;
    this.#failure = null;
    this.#computes = device.supports('compute');
    this.#copied = this.#computes ? outputs.filter((table) => inputs.includes(table)) : [];
    const written = this.#computes ? 'storage' : 'table';
    this.#layout = ['uniform', ...outputs.map(() => written), ...inputs.map(() => 'table' as const)];
    this.isCompiling = true;
    // Among the renderer's own, so that `prepare` and `readPixels` wait for it.
    const compiling: Promise<void> = this.#compile(device)
      .then(
        (pipeline) => {
          if (this.#gpu === gpu) this.#pipeline = pipeline;
          else device.destroy(pipeline);
        },
        (cause) => {
          if (this.#gpu !== gpu || device.isLost) return;
          const message = `"${label}" does not run: ${cause.message}`;
          this.#failure = new TickworkError(cause.code ?? 'SHADER_INVALID', message, { cause });
          gpu.faults.report(this.#failure as TickworkError);
        },
      )
      .finally(() => {
        compiler.pending.delete(compiling);
        if (this.#gpu !== gpu) return;
        this.isCompiling = false;
        this.#queue.flush();
      });
    compiler.pending.add(compiling);
  }

  close(): void {
    const device = this.#gpu?.resources.device;
    for (const { group, uniforms } of this.#slots.splice(0)) {
      device?.destroy(group);
      device?.destroy(uniforms);
    }
    if (this.#pipeline !== null) device?.destroy(this.#pipeline);
    this.#gpu = this.#pipeline = null;
    this.#slotsInUse = 0;
    this.isCompiling = false;
  }

  dispatch(x: number, y: number, z: number): void {
    const { outputs, words } = this.#descriptor;
    this.#queue.dispatch(this, words, x, y, z);
    for (let index = 0; index < outputs.length; index++) outputs[index].noteComputed();
  }

  /** Resolves when it can run, and all that was queued before has been submitted. */
  async prepare(call: string): Promise<void> {
    const queue = this.#queue;
    const gpu = queue.connect();
    await Promise.all(gpu?.resources.compiler.pending ?? []);
    queue.flush();
    if (this.#failure !== null) throw this.#failure;
    if (queue.renderer.disposed) throw queue.explainAbsence(call);
  }

  stage(job: Job): boolean {
    const { outputs, words } = this.#descriptor;
    const tables = this.#tables;
    let failure = this.#failure;
    for (let index = 0; index < tables.length; index++) {
      if (tables[index].handle === null) failure ??= tables[index].failure;
    }
    if (failure !== null || this.#pipeline === null) {
      for (let index = 0; index < outputs.length; index++) outputs[index].failure ??= failure;
      return false;
    }
    const { device } = (this.#gpu as GpuAccess).resources;
    job.slot = this.#slotsInUse++;
    this.#slots[job.slot] ??= this.#createSlot(device);
    device.writeBuffer(this.#slots[job.slot].uniforms, 0, job.words, 0, words.length);
    return true;
  }

  encode(device: Device, job: Job): void {
    this.#slotsInUse = 0;
    const canvas = this.#computes ? null : this.#descriptor.outputs[0].canvas;
    for (let index = 0; index < this.#copied.length; index++) {
      const table = this.#copied[index];
      device.copyBuffer(table.handle as BufferHandle, 0, table.spare, 0, table.byteLength);
    }
    if (canvas) device.beginPass(canvas.target, 0, NO_COLORS);
    else device.beginComputePass();
    device.setPipeline(this.#pipeline as PipelineHandle);
    device.setBindGroup(0, this.#slots[job.slot].group);
    if (canvas) device.draw(0, 3, 0, 1);
    else device.dispatch(job.x, job.y, job.z);
    device.endPass();
    if (canvas) device.copyTexture(canvas.copyBack);
  }

  async #compile(device: Device): Promise<PipelineHandle> {
    const { label, outputs, entryPoint, computeShader, fragmentShader } = this.#descriptor;
    const bindGroupLayouts = [this.#layout];
    if (this.#computes || !fragmentShader) {
      return device.createComputePipeline({ label, shader: computeShader, entryPoint, bindGroupLayouts });
    }
    return device.createPipelineAsync({
      label,
      shader: fragmentShader(outputs[0].canvas.copyBack.width),
      bindGroupLayouts,
      vertexLayout: [],
      instanced: false,
      topology: 'triangle-list',
      stripIndexFormat: null,
      cullMode: 'none',
      frontFace: 'ccw',
      colors: [{ format: 'rgba32float' }],
      depth: null,
      samples: 1,
    });
  }

  #createSlot(device: Device): Slot {
    const { label, outputs, inputs, words } = this.#descriptor;
    const uniforms = device.createBuffer({ label, usage: 'uniform', byteLength: words.byteLength });
    const resources = [
      uniforms,
      ...outputs.map((table) => table.handle as BufferHandle),
      ...inputs.map((table) => (this.#copied.includes(table) ? table.spare : (table.handle as BufferHandle))),
    ];
    return { uniforms, group: device.createBindGroup({ label, layout: this.#layout, resources }) };
  }
}
