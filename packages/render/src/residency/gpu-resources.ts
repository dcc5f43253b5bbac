import type { Device } from '../device/device.js';
import { FrameBufferResidency } from './frame-buffer-residency.js';
import { GeometryResidency } from './geometry-residency.js';
import { ImageResidency } from './image-residency.js';
import { MaterialResidency } from './material-residency.js';

/** One device's copies of scene resources. */
export class GpuResources {
  readonly geometries: GeometryResidency;
  readonly images: ImageResidency;
  readonly materials: MaterialResidency;
  readonly frameBuffers: FrameBufferResidency;

  constructor(readonly device: Device) {
    this.geometries = new GeometryResidency(device);
    this.images = new ImageResidency(device);
    this.materials = new MaterialResidency(device, this.images);
    this.frameBuffers = new FrameBufferResidency(device, this.images);
  }

  /** Uploads what changed. Images go before materials, which must regroup if one is replaced. */
  flush(): void {
    this.geometries.flush();
    this.images.flush();
    this.frameBuffers.flush();
    this.materials.flush();
  }

  dispose(): void {
    this.frameBuffers.dispose();
    this.materials.dispose();
    this.images.dispose();
    this.geometries.dispose();
  }
}
