import type { CullJob } from '@tickwork/render/internal';
import {
  BUFFER_COPY_DESTINATION,
  BUFFER_INDIRECT,
  BUFFER_STORAGE,
  BUFFER_UNIFORM,
  BUFFER_VERTEX,
} from '../constants.js';
import type { GpuBuffer } from '../handles.js';

// As in cull.wgsl.
const WORKGROUP_SIZE = 256;
const TALLY_BYTES = 36;
const SPHERE = 24;
const COUNT = 28;
const FIRST_INDEX = 29;
const INDEX_COUNT = 30;

const jobFloats = /* @__PURE__ */ new Float32Array(32);
const jobIntegers = /* @__PURE__ */ new Uint32Array(jobFloats.buffer);

/** Makes a buffer, and tells the renderer later if it got no memory. */
export type Allocate = (descriptor: GPUBufferDescriptor & { label: string }) => GPUBuffer;

/** What depends on the buffers that a job reads. */
interface Bound {
  readonly transforms: GpuBuffer;
  readonly slots: GpuBuffer;
  readonly tallies: GPUBuffer;
  readonly visible: GpuBuffer;
  readonly group: GPUBindGroup;
}

export class ComputeJob implements CullJob {
  readonly #device: GPUDevice;
  readonly #allocate: Allocate;
  readonly #layout: GPUBindGroupLayout;
  readonly #enqueue: (job: ComputeJob) => void;
  readonly #uniforms: GPUBuffer;
  readonly #drawArguments: GPUBuffer;
  #bound: Bound | null = null;
  #workgroups = 0;

  constructor(device: GPUDevice, allocate: Allocate, layout: GPUBindGroupLayout, enqueue: (job: ComputeJob) => void) {
    this.#device = device;
    this.#allocate = allocate;
    this.#layout = layout;
    this.#enqueue = enqueue;
    this.#uniforms = allocate({
      label: 'culling job',
      size: jobFloats.byteLength,
      usage: BUFFER_UNIFORM | BUFFER_COPY_DESTINATION,
    });
    this.#drawArguments = allocate({ label: 'culled draw', size: 20, usage: BUFFER_STORAGE | BUFFER_INDIRECT });
  }

  schedule(
    transforms: GpuBuffer,
    slots: GpuBuffer,
    count: number,
    sphere: Float64Array,
    planes: Float64Array,
    range: { readonly first: number; readonly count: number },
  ): GpuBuffer {
    if (this.#bound?.transforms !== transforms || this.#bound.slots !== slots) this.#bind(transforms, slots);
    jobFloats.set(planes);
    jobFloats.set(sphere, SPHERE);
    jobIntegers[COUNT] = count;
    jobIntegers[FIRST_INDEX] = range.first;
    jobIntegers[INDEX_COUNT] = range.count;
    this.#device.queue.writeBuffer(this.#uniforms, 0, jobFloats);
    this.#workgroups = Math.ceil(count / WORKGROUP_SIZE);
    this.#enqueue(this);
    return (this.#bound as Bound).visible;
  }

  dispatch(pass: GPUComputePassEncoder): void {
    pass.setBindGroup(0, (this.#bound as Bound).group);
    pass.dispatchWorkgroups(this.#workgroups);
  }

  dispose(): void {
    this.#unbind();
    this.#uniforms.destroy();
    this.#drawArguments.destroy();
  }

  #bind(transforms: GpuBuffer, slots: GpuBuffer): void {
    this.#unbind();
    const { size } = slots.native;
    const talliesSize = Math.ceil(size / 4 / WORKGROUP_SIZE) * TALLY_BYTES;
    const tallies = this.#allocate({ label: 'culling tallies', size: talliesSize, usage: BUFFER_STORAGE });
    const list = this.#allocate({ label: 'visible slots', size, usage: BUFFER_VERTEX | BUFFER_STORAGE });
    const buffers = [this.#uniforms, transforms.native, slots.native, tallies, list, this.#drawArguments];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const group = this.#device.createBindGroup({ label: 'culling', layout: this.#layout, entries });
    const visible: GpuBuffer = {
      kind: 'buffer',
      native: list,
      binding: { buffer: list },
      drawArguments: this.#drawArguments,
    };
    this.#bound = { transforms, slots, tallies, visible, group };
  }

  #unbind(): void {
    this.#bound?.tallies.destroy();
    this.#bound?.visible.native.destroy();
    this.#bound = null;
  }
}
