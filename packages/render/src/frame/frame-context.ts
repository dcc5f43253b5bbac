import { FrameStream } from '../buffers/frame-stream.js';
import type { Device } from '../device/device.js';
import { GpuResources } from '../residency/gpu-resources.js';
import { CpuCuller } from '../visibility/cpu-culler.js';
import { ClearPipelines } from './clear-pipelines.js';
import type { Surface } from './surface.js';

/** What the views of a frame share. */
export class FrameContext {
  /** The number of the frame in progress. */
  frame = 0;
  readonly resources: GpuResources;
  /** The slots of every view's visible meshes, in the order of drawing. */
  readonly instances: FrameStream<Uint32Array>;
  /** Every view's lights. */
  readonly lights: FrameStream<Float32Array>;
  readonly culler: CpuCuller;
  readonly clearPipelines: ClearPipelines;

  constructor(
    readonly device: Device,
    readonly surface: Surface,
    readonly counts: { drawCalls: number; triangles: number; instances: number },
  ) {
    this.resources = new GpuResources(device);
    this.instances = new FrameStream(device, 'instances', 'vertex', new Uint32Array(256));
    this.lights = new FrameStream(device, 'lights', 'table', new Float32Array(256));
    this.culler = new CpuCuller(this.instances);
    this.clearPipelines = new ClearPipelines(device);
  }

  begin(): void {
    this.frame++;
    this.instances.length = 0;
    this.lights.length = 0;
    this.resources.flush();
  }

  upload(): void {
    this.resources.materials.upload();
    this.instances.upload();
    this.lights.upload();
  }

  dispose(): void {
    this.clearPipelines.dispose();
    this.instances.dispose();
    this.lights.dispose();
    this.resources.dispose();
    this.surface.dispose();
  }
}
