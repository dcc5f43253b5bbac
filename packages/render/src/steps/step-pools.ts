import type { FrameContext } from '../frame/frame-context.js';
import { FramePool } from '../frame/frame-pool.js';
import { DrawList } from '../visibility/draw-list.js';
import { MeshStep } from './mesh-step.js';
import { ScreenStep } from './screen-step.js';
import { ViewBinding } from './view-binding.js';

/** The records that a frame's passes are made of. */
export class StepPools {
  readonly meshSteps: FramePool<MeshStep>;
  readonly screenSteps: FramePool<ScreenStep>;
  readonly bindings: FramePool<ViewBinding>;
  readonly drawLists = new FramePool(() => new DrawList());

  constructor(context: FrameContext) {
    this.meshSteps = new FramePool(() => new MeshStep(context));
    this.screenSteps = new FramePool(() => new ScreenStep(context));
    this.bindings = new FramePool(() => new ViewBinding(context));
  }

  upload(): void {
    for (let index = 0; index < this.bindings.count; index++) this.bindings.items[index].upload();
  }

  /** Frees what this frame did without, and lets go of what it drew, so that an idle renderer keeps nothing alive. */
  reset(): void {
    for (let index = 0; index < this.drawLists.count; index++) this.drawLists.items[index].dispose();
    for (let index = 0; index < this.meshSteps.count; index++) this.meshSteps.items[index].inputs.fill(null);
    for (let index = 0; index < this.screenSteps.count; index++) this.screenSteps.items[index].inputs.fill(null);
    this.drawLists.reset();
    this.meshSteps.reset();
    this.screenSteps.reset();
    this.bindings.reset();
  }
}
