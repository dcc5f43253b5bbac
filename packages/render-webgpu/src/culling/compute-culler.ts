import type { DeviceCuller } from '@tickwork/render/internal';
import { STAGE_COMPUTE } from '../constants.js';
import { type Allocate, ComputeJob } from './compute-job.js';
import code from './cull.wgsl';

const BINDINGS: readonly GPUBufferBindingType[] = [
  'uniform',
  'read-only-storage',
  'read-only-storage',
  'storage',
  'storage',
  'storage',
];

/** Runs a frame's culling jobs in one compute pass. */
export class ComputeCuller implements DeviceCuller {
  readonly #device: GPUDevice;
  readonly #allocate: Allocate;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines: readonly GPUComputePipeline[];
  readonly #pass: GPUComputePassDescriptor = { label: 'culling' };
  /** It never shrinks, which would allocate. */
  readonly #scheduled: (ComputeJob | null)[] = [];
  #scheduledCount = 0;

  private constructor(
    device: GPUDevice,
    allocate: Allocate,
    layout: GPUBindGroupLayout,
    pipelines: readonly GPUComputePipeline[],
  ) {
    this.#device = device;
    this.#allocate = allocate;
    this.#layout = layout;
    this.#pipelines = pipelines;
  }

  static async create(device: GPUDevice, allocate: Allocate): Promise<ComputeCuller> {
    const entries = BINDINGS.map((type, binding) => ({ binding, visibility: STAGE_COMPUTE, buffer: { type } }));
    const groupLayout = device.createBindGroupLayout({ entries });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [groupLayout] });
    const module = device.createShaderModule({ label: 'culling', code });
    const pipelines = ['tally', 'gather'].map((entryPoint) =>
      device.createComputePipelineAsync({ label: 'culling', layout, compute: { module, entryPoint } }),
    );
    return new ComputeCuller(device, allocate, groupLayout, await Promise.all(pipelines));
  }

  createJob(): ComputeJob {
    return new ComputeJob(this.#device, this.#allocate, this.#layout, (job) => {
      this.#scheduled[this.#scheduledCount++] = job;
    });
  }

  cancel(): void {
    this.#scheduled.fill(null);
    this.#scheduledCount = 0;
  }

  /** Returns whether there was anything to do. */
  encode(encoder: GPUCommandEncoder, timestampWrites: GPUComputePassTimestampWrites | undefined): boolean {
    if (this.#scheduledCount === 0) return false;
    this.#pass.timestampWrites = timestampWrites;
    const pass = encoder.beginComputePass(this.#pass);
    for (let stage = 0; stage < this.#pipelines.length; stage++) {
      pass.setPipeline(this.#pipelines[stage]);
      for (let index = 0; index < this.#scheduledCount; index++) this.#scheduled[index]?.dispatch(pass);
    }
    pass.end();
    this.cancel();
    return true;
  }
}
