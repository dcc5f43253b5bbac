import type { Rectangle } from '@tickwork/scene';
import { type Commands, PassFlags } from '../device/commands.js';
import type { BindGroupHandle } from '../device/handles.js';
import type { FrameContext } from '../frame/frame-context.js';
import { FramePool } from '../frame/frame-pool.js';
import type { RenderTarget } from '../frame/render-target.js';
import { DrawList } from '../visibility/draw-list.js';
import { MeshStep } from './mesh-step.js';
import { ScreenStep } from './screen-step.js';
import { type Step, setRectangle } from './step.js';
import { ViewBinding } from './view-binding.js';

/** A frame's steps in order, and the objects they are made of. */
export class StepList {
  readonly meshSteps: FramePool<MeshStep>;
  readonly screenSteps: FramePool<ScreenStep>;
  readonly bindings: FramePool<ViewBinding>;
  readonly drawLists = new FramePool(() => new DrawList());
  count = 0;

  /** It never shrinks, which would allocate. */
  readonly #steps: (Step | null)[] = [];

  constructor(context: FrameContext) {
    this.meshSteps = new FramePool(() => new MeshStep(context));
    this.screenSteps = new FramePool(() => new ScreenStep(context));
    this.bindings = new FramePool(() => new ViewBinding(context));
  }

  /** Appends a step. The first one to draw into a target clears it. */
  add<S extends Step>(step: S, target: RenderTarget, { x, y, width, height }: Rectangle, binding: ViewBinding): S {
    step.target = target;
    step.binding = binding;
    setRectangle(step.rectangle, x, y, width, height);
    step.clears = target.drawn ? 0 : PassFlags.clearColor | PassFlags.clearDepth;
    step.clearColor.fill(0);
    target.drawn = true;
    this.#steps[this.count++] = step;
    return step;
  }

  upload(): void {
    for (let index = 0; index < this.bindings.count; index++) this.bindings.items[index].upload();
  }

  encode(commands: Commands): void {
    const steps = this.#steps;
    for (let first = 0, end = 0; first < this.count; first = end) {
      const opening = steps[first] as Step;
      const target = opening.target as RenderTarget;
      end = first + 1;
      while (end < this.count && steps[end]?.target === target && steps[end]?.clears === 0) end++;
      const finishesTarget = end === this.count || steps[end]?.target !== target;

      commands.beginPass(target.handle, opening.clears | (finishesTarget ? PassFlags.resolve : 0), opening.clearColor);

      for (let index = first; index < end; index++) {
        const step = steps[index] as Step;
        const { x, y, width, height } = step.rectangle;
        commands.setViewport(x, y, width, height);
        commands.setBindGroup(0, step.binding?.group as BindGroupHandle);
        step.encode(commands);
      }
      commands.endPass();
      if (finishesTarget && target.hasMipmaps) commands.generateMipmaps(target.picture);
    }
  }

  /** Frees what this frame did without, and lets go of what it drew, so that an idle renderer keeps nothing alive. */
  reset(): void {
    this.#steps.fill(null);
    this.count = 0;
    for (let index = 0; index < this.drawLists.count; index++) this.drawLists.items[index].dispose();
    this.drawLists.reset();
    this.meshSteps.reset();
    this.screenSteps.reset();
    this.bindings.reset();
  }
}
