// How a sibling package keeps objects of its own on a renderer's GPU.
import type { Device } from './device/device.js';
import type { OnDemandList } from './device/on-demand.js';
import type { Faults } from './faults.js';
import type { ResidentBuffer } from './residency/buffer-residency.js';
import type { GpuResources } from './residency/gpu-resources.js';

/** Stays with one device, as `resources.guest`. */
export interface GpuGuest {
  /** Called before each frame is planned. */
  flush(): void;
  /** Called when the device is lost, or its renderer disposed. */
  dispose(): void;
}

/** What a guest may use, until it is disposed. */
export interface GpuAccess {
  readonly resources: GpuResources;
  readonly faults: Faults;
  readonly onDemand: OnDemandList | null;
  /** Draws the last frame again, unless the host does so first. */
  redraw(): void;
}

/** A `DataBuffer` that may be on the GPU already. */
export interface Lender {
  /** Null to have its `data` uploaded, as any buffer's is. */
  lend(device: Device, asTable: boolean): Pick<ResidentBuffer, 'handle' | 'onMissing'> | null;
}
