import { log } from '@tickwork/core';
import type { Device } from '../device/device.js';
import type { Faults } from '../faults.js';
import type { GpuGuest } from '../guest.js';
import type { Shortcuts } from '../shortcuts/shortcuts.js';
import { FrameBufferResidency } from './frame-buffer-residency.js';
import { GeometryResidency } from './geometry-residency.js';
import { ImageResidency } from './image-residency.js';
import { MaterialResidency } from './material-residency.js';
import { PipelineCompiler } from './pipeline-compiler.js';
import { Samplers } from './samplers.js';

/** One device's copies of scene resources. */
export class GpuResources {
  readonly compiler: PipelineCompiler;
  readonly samplers: Samplers;
  readonly geometries: GeometryResidency;
  readonly images: ImageResidency;
  readonly materials: MaterialResidency;
  readonly frameBuffers: FrameBufferResidency;

  guest: GpuGuest | null = null;
  /** Null until a scene has needed them and they have arrived. */
  shortcuts: Shortcuts | null = null;
  #wantsShortcuts = false;

  constructor(
    readonly device: Device,
    faults: Faults,
  ) {
    this.compiler = new PipelineCompiler(device, faults);
    this.samplers = new Samplers(device);
    this.geometries = new GeometryResidency(device, faults);
    this.images = new ImageResidency(device, faults);
    this.materials = new MaterialResidency(this);
    this.frameBuffers = new FrameBufferResidency(device, this.images);
  }

  /** Fetches the code for large batches and levels of detail, which small scenes do without. */
  loadShortcuts(): void {
    if (this.#wantsShortcuts) return;
    this.#wantsShortcuts = true;
    const loading = import('../shortcuts/shortcuts.js')
      .then(({ Shortcuts }) => {
        this.shortcuts = new Shortcuts(this);
      })
      .catch((error) => log.warn('Large scenes draw slowly: their code did not load.', error))
      .finally(() => this.compiler.pending.delete(loading));
    this.compiler.pending.add(loading);
  }

  /** Uploads what changed. Images go before materials, which must regroup if one is replaced. */
  flush(): void {
    this.guest?.flush();
    this.shortcuts?.beginFrame();
    this.geometries.flush();
    this.images.flush();
    this.frameBuffers.flush();
    this.materials.flush();
  }

  /** Frees what was shared and is now unused. */
  sweep(): void {
    this.materials.sweep();
    this.samplers.sweep();
  }

  dispose(): void {
    this.frameBuffers.dispose();
    this.materials.dispose();
    this.images.dispose();
    this.geometries.dispose();
    this.guest?.dispose();
    this.sweep();
  }
}
