// A frame's passes, in the order in which they were declared. Each says what it reads and what it draws into. From that
// the graph drops those that nothing shown depends on, gives images textures only from their first use to their last,
// resolves only what is read, and joins neighbours into one pass of the GPU.
import { TickworkError } from '@tickwork/core';
import type { PassInput, Rectangle } from '@tickwork/scene';
import { type Commands, PassFlags } from '../device/commands.js';
import type { BindGroupHandle, TextureHandle } from '../device/handles.js';
import { type Attachments, DEPTH } from './attachments.js';
import { GraphImage } from './graph-image.js';
import type { ImagePool } from './image-pool.js';
import { type Step, setRectangle } from './step.js';

export class FrameGraph {
  count = 0;

  readonly #images: ImagePool;
  /** It never shrinks, which would allocate. */
  readonly #steps: (Step | null)[] = [];
  /** The steps before this one have been through {@link compile}. */
  #compiledCount = 0;

  constructor(images: ImagePool) {
    this.#images = images;
  }

  /** The step that was declared last. */
  get last(): Step | null {
    return this.count > this.#compiledCount ? this.#steps[this.count - 1] : null;
  }

  add<S extends Step>(step: S, attachments: Attachments, rectangle: Rectangle, binding: Step['binding']): S {
    step.binding = binding;
    step.inputs[0] = null;
    this.attach(step, attachments, rectangle);
    this.#steps[this.count++] = step;
    return step;
  }

  /** Says what a step draws into. The first one to draw into an image clears it. */
  attach(step: Step, { images }: Attachments, { x, y, width, height }: Rectangle): void {
    setRectangle(step.rectangle, x, y, width, height);
    step.clears = 0;
    step.clearColor.fill(0);
    for (let index = 0; index <= DEPTH; index++) {
      const image = images[index];
      step.attachments.images[index] = image;
      if (image === null || image.drawn) continue;
      step.clears |= index === DEPTH ? PassFlags.clearDepth : PassFlags.clearColor;
      image.drawn = true;
    }
  }

  /** Says what a step reads: the first `count` of `inputs`. */
  read(step: Step, name: string, inputs: readonly (PassInput | null)[], count: number): void {
    for (let index = 0; index < count; index++) {
      const input = inputs[index];
      if (!input) refuseInput(name, `gets no input ${index}. Pass one for each that its shader declares`);
      if (input instanceof GraphImage) {
        if (step.attachments.images.includes(input))
          refuseInput(name, `reads "${input.name}", which it draws into. Draw into another image`);
        if (!input.drawn && input.leaveOut === null)
          refuseInput(name, `reads "${input.name}", which nothing has drawn yet. Read it in a later pass`);
      }
      step.inputs[index] = input;
    }
    step.inputs[count] = null;
  }

  /** Makes the steps since the last call ready to encode. Their transient images are then free for later ones. */
  compile(): void {
    const steps = this.#steps;
    const first = this.#compiledCount;
    for (let index = this.count - 1; index >= first; index--) if (!this.#trace(index)) steps[index] = null;
    let count = first;
    for (let index = first; index < this.count; index++) {
      const step = steps[index];
      if (step === null) continue;
      this.#allocate(step, index);
      steps[index] = null;
      steps[count++] = step;
    }
    this.#images.releaseTransients();
    this.count = this.#compiledCount = count;
    for (let index = first; index < count; index++) {
      const step = steps[index] as Step;
      const next = index + 1 < count ? steps[index + 1] : null;
      if (next?.clears === 0 && next.attachments.equals(step.attachments)) step.target.dispose();
      else step.target.bind(step.attachments, step.resolves);
      step.bind();
    }
  }

  encode(commands: Commands): void {
    const steps = this.#steps;
    for (let first = 0, end = 0; first < this.count; first = end) {
      const opening = steps[first] as Step;
      let closing = steps[end++] as Step;
      while (closing.target.handle === null) closing = steps[end++] as Step;
      const color = closing.attachments.images[0];
      // The next view of a split screen leaves the resolving to the last.
      const goesOn = color?.isResult === true && end < this.count && steps[end]?.attachments.images[0] === color;
      const resolves = goesOn ? 0 : closing.resolves;

      commands.beginPass(
        closing.target.handle,
        opening.clears | (resolves ? PassFlags.resolve : 0),
        opening.clearColor,
      );
      for (let index = first; index < end; index++) {
        const step = steps[index] as Step;
        const { x, y, width, height } = step.rectangle;
        commands.setViewport(x, y, width, height);
        commands.setBindGroup(0, step.binding?.group as BindGroupHandle);
        step.encode(commands);
      }
      commands.endPass();
      for (let index = 0; index < DEPTH; index++) {
        const image = closing.attachments.images[index];
        if (resolves & (1 << index) && image !== null && image.mipLevels > 1)
          commands.generateMipmaps(image.textures?.picture as TextureHandle);
      }
    }
  }

  reset(): void {
    this.#steps.fill(null);
    this.count = this.#compiledCount = 0;
  }

  /** Returns whether a step draws something that is needed, and if so notes that what it reads is needed too. */
  #trace(at: number): boolean {
    const step = this.#steps[at] as Step;
    const { images } = step.attachments;
    let isLive = false;
    for (let index = 0; index <= DEPTH; index++) isLive ||= images[index]?.isResult || images[index]?.isNeeded || false;
    if (!isLive) return false;

    step.resolves = 0;
    for (let index = 0; index <= DEPTH; index++) {
      const image = images[index];
      if (image === null) continue;
      if (image.wantsResolve || image.isResult) step.resolves |= 1 << index;
      image.wantsResolve = false;
      image.isNeeded = (step.clears & (index === DEPTH ? PassFlags.clearDepth : PassFlags.clearColor)) === 0;
      image.lastUse = Math.max(image.lastUse, at);
    }
    for (let index = 0; step.inputs[index] !== null; index++) {
      const input = step.inputs[index];
      if (!(input instanceof GraphImage)) continue;
      input.isNeeded = input.wantsResolve = true;
      input.lastUse = Math.max(input.lastUse, at);
    }
    return true;
  }

  #allocate({ attachments, inputs }: Step, at: number): void {
    for (let index = 0; index <= DEPTH; index++) {
      const image = attachments.images[index];
      if (image !== null) this.#images.allocate(image, at);
    }
    for (let index = 0; inputs[index] !== null; index++) {
      const input = inputs[index];
      if (input instanceof GraphImage) this.#images.allocate(input, at);
    }
  }
}

function refuseInput(name: string, fault: string): never {
  throw new TickworkError('INVALID_PASS', `The pass "${name}" ${fault}.`);
}
