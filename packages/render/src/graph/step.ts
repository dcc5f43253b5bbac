import type { PassInput, Rectangle } from '@tickwork/scene';
import type { Commands } from '../device/commands.js';
import type { Device } from '../device/device.js';
import type { BindGroupHandle } from '../device/handles.js';
import { Attachments, TargetBinding } from './attachments.js';

/** A pass of the frame graph: some draws into one rectangle. Neighbours share a pass of the GPU where they can. */
export abstract class Step {
  readonly attachments = new Attachments();
  /** What it reads, up to the first null. */
  readonly inputs: (PassInput | null)[] = [null];
  readonly rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** Has its group 0 by the time it is encoded. */
  binding: { readonly group: BindGroupHandle | null } | null = null;
  /** What it clears first, as a sum of PassFlags. */
  clears = 0;
  /** Premultiplied, for the first two colours. The others are cleared to zeros. */
  readonly clearColor: Float32Array = new Float32Array(8);

  // What the graph finds out.
  /** A bit for each attachment that is read before anything else draws into it. */
  resolves = 0;
  /** Has a handle if this step is the last of a pass of the GPU. */
  readonly target: TargetBinding;

  constructor(device: Device) {
    this.target = new TargetBinding(device);
  }

  /** Gets its pipelines and bind groups, once its images have textures. */
  abstract bind(): void;
  /** Issues the draws, with the viewport and group 0 set. */
  abstract encode(commands: Commands): void;

  dispose(): void {
    this.target.dispose();
  }
}

export function setRectangle(out: Rectangle, x: number, y: number, width: number, height: number): Rectangle {
  out.x = x;
  out.y = y;
  out.width = width;
  out.height = height;
  return out;
}
