// Culling as a compute pass before the frame's first draw. It writes the visible slots, and the numbers of their draw.
import type { Batch } from '../batching/batch.js';
import type { Commands } from '../device/commands.js';
import type { BindGroupLayout } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { BindGroupHandle, BufferHandle, PipelineHandle } from '../device/handles.js';
import code from './cull.wgsl';

// As in cull.wgsl.
const LAYOUT: BindGroupLayout = ['uniform', 'table', 'table', 'storage', 'storage', 'storage'];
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
  readonly transforms: BufferHandle;
  readonly slots: BufferHandle;
  readonly tallies: BufferHandle;
  readonly visible: BufferHandle;
  readonly group: BindGroupHandle;
}

/** The culling of one batch for one view. */
export class CullJob {
  /** The numbers for `drawIndirect`. */
  readonly indirect: BufferHandle;

  readonly #device: Device;
  readonly #uniforms: BufferHandle;
  #bound: Bound | null = null;
  #workgroups = 0;

  constructor(device: Device) {
    this.#device = device;
    this.#uniforms = device.createBuffer({ label: 'culling job', usage: 'uniform', byteLength: jobFloats.byteLength });
    this.indirect = device.createBuffer({ label: 'culled draw', usage: 'storage', byteLength: 20 });
  }

  /**
   * Returns the instance buffer that will hold those of the batch's slots whose sphere is in view, in their order.
   * @param planes Six times a unit normal and an offset.
   */
  prepare(transforms: BufferHandle, slots: BufferHandle, batch: Batch, planes: Float64Array): BufferHandle {
    if (this.#bound?.transforms !== transforms || this.#bound.slots !== slots) this.#bind(transforms, slots);
    jobFloats.set(planes);
    jobFloats.set(batch.sphere, SPHERE);
    jobIntegers[COUNT] = batch.count;
    jobIntegers[FIRST_INDEX] = batch.geometry.first;
    jobIntegers[INDEX_COUNT] = batch.geometry.count;
    this.#device.writeBuffer(this.#uniforms, 0, jobFloats, 0, jobFloats.length);
    this.#workgroups = Math.ceil(batch.count / WORKGROUP_SIZE);
    return (this.#bound as Bound).visible;
  }

  dispatch(commands: Commands): void {
    commands.setBindGroup(0, (this.#bound as Bound).group);
    commands.dispatch(this.#workgroups, 1, 1);
  }

  dispose(): void {
    this.#unbind();
    this.#device.destroy(this.#uniforms);
    this.#device.destroy(this.indirect);
  }

  #bind(transforms: BufferHandle, slots: BufferHandle): void {
    this.#unbind();
    const device = this.#device;
    const { byteLength } = slots.descriptor;
    const tallyBytes = Math.ceil(byteLength / 4 / WORKGROUP_SIZE) * TALLY_BYTES;
    const tallies = device.createBuffer({ label: 'culling tallies', usage: 'storage', byteLength: tallyBytes });
    const visible = device.createBuffer({ label: 'visible slots', usage: 'storage', byteLength });
    const resources = [this.#uniforms, transforms, slots, tallies, visible, this.indirect];
    const group = device.createBindGroup({ label: 'culling', layout: LAYOUT, resources });
    this.#bound = { transforms, slots, tallies, visible, group };
  }

  #unbind(): void {
    if (this.#bound === null) return;
    const { group, tallies, visible } = this.#bound;
    for (const handle of [group, tallies, visible]) this.#device.destroy(handle);
    this.#bound = null;
  }
}

/** Runs a frame's jobs. */
export class CullingPass {
  /** One for each of the shader's two stages. They last as long as the device. */
  readonly #pipelines: readonly PipelineHandle[];
  /** It never shrinks, which would allocate. */
  readonly #jobs: (CullJob | null)[] = [];
  #jobCount = 0;

  private constructor(pipelines: readonly PipelineHandle[]) {
    this.#pipelines = pipelines;
  }

  /** Needs the ability `compute`. */
  static async create(device: Device): Promise<CullingPass> {
    const shader = [{ name: 'cull.wgsl', code }];
    const pipelines = ['tally', 'gather'].map((entryPoint) =>
      device.createComputePipeline({
        label: 'culling',
        shader,
        entryPoint,
        bindGroupLayouts: [LAYOUT],
        idempotent: true,
      }),
    );
    return new CullingPass(await Promise.all(pipelines));
  }

  add(job: CullJob): void {
    this.#jobs[this.#jobCount++] = job;
  }

  clear(): void {
    this.#jobs.fill(null);
    this.#jobCount = 0;
  }

  encode(commands: Commands): void {
    if (this.#jobCount === 0) return;
    commands.beginComputePass();
    for (let stage = 0; stage < this.#pipelines.length; stage++) {
      commands.setPipeline(this.#pipelines[stage]);
      for (let index = 0; index < this.#jobCount; index++) this.#jobs[index]?.dispatch(commands);
    }
    commands.endPass();
    this.clear();
  }
}
