import type { CullJob } from '@tickwork/render/internal';
import { createBuffer } from '../buffers.js';
import { BUFFER_INDIRECT, BUFFER_STORAGE } from '../constants.js';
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
  readonly #layout: GPUBindGroupLayout;
  readonly #enqueue: (job: ComputeJob) => void;
  readonly #uniforms: GPUBuffer;
  readonly #drawArguments: GPUBuffer;
  #bound: Bound | null = null;
  #workgroups = 0;

  constructor(device: GPUDevice, layout: GPUBindGroupLayout, enqueue: (job: ComputeJob) => void) {
    this.#device = device;
    this.#layout = layout;
    this.#enqueue = enqueue;
    this.#uniforms = createBuffer(device, {
      label: 'culling job',
      usage: 'uniform',
      byteLength: jobFloats.byteLength,
    }).native;
    this.#drawArguments = device.createBuffer({
      label: 'culled draw',
      size: 20,
      usage: BUFFER_STORAGE | BUFFER_INDIRECT,
    });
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
    const device = this.#device;
    const byteLength = slots.native.size;
    const talliesSize = Math.ceil(byteLength / 4 / WORKGROUP_SIZE) * TALLY_BYTES;
    const tallies = device.createBuffer({ label: 'culling tallies', size: talliesSize, usage: BUFFER_STORAGE });
    const list = createBuffer(device, { label: 'visible slots', usage: 'instances', byteLength });
    const buffers = [this.#uniforms, transforms.native, slots.native, tallies, list.native, this.#drawArguments];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const group = device.createBindGroup({ label: 'culling', layout: this.#layout, entries });
    this.#bound = { transforms, slots, tallies, visible: { ...list, drawArguments: this.#drawArguments }, group };
  }

  #unbind(): void {
    this.#bound?.tallies.destroy();
    this.#bound?.visible.native.destroy();
    this.#bound = null;
  }
}
