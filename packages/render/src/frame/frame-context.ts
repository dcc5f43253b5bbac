import { log } from '@tickwork/core';
import { FrameRowStream } from '../buffers/frame-rows.js';
import { FrameStream } from '../buffers/frame-stream.js';
import type { CommandList } from '../device/command-list.js';
import type { Commands } from '../device/commands.js';
import type { Device } from '../device/device.js';
import type { Faults } from '../faults.js';
import { FrameGraph } from '../graph/frame-graph.js';
import { ImagePool } from '../graph/image-pool.js';
import { GpuResources } from '../residency/gpu-resources.js';
import { createPlainShadings } from '../shaders/shading-set.js';
import { ScreenPipelines } from '../steps/screen-pipelines.js';
import { StepPools } from '../steps/step-pools.js';
import { Culler } from '../visibility/culler.js';
import type { Surface } from './surface.js';

/** Frames with fewer draws gain too little from render bundles to fetch the code that records them. */
const FEWEST_DRAWS_TO_BUNDLE = 256;

/**
 * What the views of a frame share. A frame is planned, then uploaded, then encoded: all that can throw comes before the
 * first command, so a frame is either whole or never begun.
 */
export class FrameContext {
  /** The number of the frame in progress. */
  frame = 0;
  /** The last one that was left out, because it repeated the one before. */
  lastLeftOut = -1;
  /** How many frames the views of this one need after a change. */
  framesToSettle = 0;
  readonly resources: GpuResources;
  /** The slots of every step's meshes, in the order of drawing. */
  readonly instances: FrameStream<Uint32Array>;
  readonly rows: FrameRowStream;
  readonly culler: Culler;
  readonly images: ImagePool;
  readonly graph: FrameGraph;
  readonly screenPipelines: ScreenPipelines;
  readonly plainShadings = createPlainShadings();
  readonly steps: StepPools;

  /** Null while commands go straight to the device, since nothing would compare them. */
  #list: CommandList | null;
  #wantsList = false;

  constructor(
    readonly device: Device,
    readonly surface: Surface,
    readonly counts: { drawCalls: number; triangles: number; instances: number },
    readonly compilesInBackground: boolean,
    faults: Faults,
    list: CommandList | null,
  ) {
    this.#list = list;
    this.resources = new GpuResources(device, faults);
    this.instances = new FrameStream(device, 'instances', 'vertex', new Uint32Array(256));
    this.rows = new FrameRowStream(device);
    this.culler = new Culler(this.instances, this.resources);
    this.images = new ImagePool(device);
    this.graph = new FrameGraph(this.images);
    this.screenPipelines = new ScreenPipelines(this.resources.compiler);
    this.steps = new StepPools(this);
  }

  begin(): void {
    this.frame++;
    this.framesToSettle = 0;
    this.instances.length = 0;
    this.rows.length = 0;
    this.resources.flush();
    this.images.beginFrame(this.frame);
  }

  /** Draws the steps that were planned. */
  submit(isTimed: boolean): void {
    if (this.graph.count === 0) return;
    this.resources.materials.rows.upload();
    this.instances.upload();
    this.rows.upload();
    this.steps.upload();
    this.surface.prepare(this.frame);
    const { device, counts } = this;
    const list = this.#list;
    if (list !== null) {
      list.begin();
      this.#encode(list);
      list.framesToSettle = this.framesToSettle;
      if (list.submit(device, isTimed)) return;
      counts.drawCalls = counts.triangles = counts.instances = 0;
      this.lastLeftOut = this.frame;
      return;
    }
    device.beginFrame(isTimed);
    this.#encode(device);
    device.endFrame();
    if (counts.drawCalls >= FEWEST_DRAWS_TO_BUNDLE && device.drawRepeated && !this.#wantsList) this.#loadList();
  }

  /** Follows every {@link begin}, whether or not the frame was submitted. */
  end(wasSubmitted: boolean): void {
    this.graph.reset();
    this.steps.reset();
    this.images.endFrame(wasSubmitted);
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

  #encode(commands: Commands): void {
    this.resources.shortcuts?.encode(commands);
    this.graph.encode(commands);
    this.surface.present(commands, this.frame);
  }

  #loadList(): void {
    this.#wantsList = true;
    import('../device/command-list.js').then(
      ({ CommandList }) => {
        this.#list = new CommandList();
      },
      (error) => log.warn('Frames with many draws are slow: their code did not load.', error),
    );
  }
}
