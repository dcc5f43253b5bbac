import { FrameRowStream } from '../buffers/frame-rows.js';
import { FrameStream } from '../buffers/frame-stream.js';
import type { Device } from '../device/device.js';
import type { Faults } from '../faults.js';
import { GpuResources } from '../residency/gpu-resources.js';
import { createPlainShadings } from '../shaders/shading-set.js';
import { ScreenPipelines } from '../steps/screen-pipelines.js';
import { StepList } from '../steps/step-list.js';
import { Culler } from '../visibility/culler.js';
import { PassImages } from './pass-images.js';
import type { Surface } from './surface.js';

/**
 * What the views of a frame share. A frame is planned, then uploaded, then encoded: all that can throw comes before the
 * first command, so a frame is either whole or never begun.
 */
export class FrameContext {
  /** The number of the frame in progress. */
  frame = 0;
  readonly resources: GpuResources;
  /** The slots of every step's meshes, in the order of drawing. */
  readonly instances: FrameStream<Uint32Array>;
  readonly rows: FrameRowStream;
  readonly culler: Culler;
  readonly images: PassImages;
  readonly screenPipelines: ScreenPipelines;
  readonly plainShadings = createPlainShadings();
  readonly steps: StepList;

  constructor(
    readonly device: Device,
    readonly surface: Surface,
    readonly counts: { drawCalls: number; triangles: number; instances: number },
    readonly compilesInBackground: boolean,
    faults: Faults,
  ) {
    this.resources = new GpuResources(device, faults);
    this.instances = new FrameStream(device, 'instances', 'vertex', new Uint32Array(256));
    this.rows = new FrameRowStream(device);
    this.culler = new Culler(this.instances, this.resources);
    this.images = new PassImages(device);
    this.screenPipelines = new ScreenPipelines(this.resources.compiler);
    this.steps = new StepList(this);
  }

  begin(): void {
    this.frame++;
    this.instances.length = 0;
    this.rows.length = 0;
    this.resources.flush();
    this.images.flush();
  }

  /** Draws the steps that were planned. */
  submit(isTimed: boolean): void {
    if (this.steps.count === 0) return;
    this.resources.materials.rows.upload();
    this.instances.upload();
    this.rows.upload();
    this.steps.upload();
    this.device.beginFrame(isTimed);
    this.steps.encode();
    this.surface.present(this.frame);
    this.device.endFrame();
  }

  /** Follows every {@link begin}, whether or not the frame was submitted. */
  end(wasSubmitted: boolean): void {
    this.steps.reset();
    this.images.endFrame(this.frame, wasSubmitted);
    this.screenPipelines.endFrame(this.frame);
    this.resources.sweep();
  }

  dispose(): void {
    this.steps.reset();
    this.screenPipelines.freeUnusedSince(Infinity);
    this.images.dispose();
    this.instances.dispose();
    this.rows.dispose();
    this.resources.dispose();
    this.surface.dispose();
  }
}
