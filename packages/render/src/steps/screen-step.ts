import type { PassInput, ScreenShader, ToneMapping } from '@tickwork/scene';
import type { Commands } from '../device/commands.js';
import type { BindGroupHandle, PipelineHandle } from '../device/handles.js';
import type { FrameContext } from '../frame/frame-context.js';
import type { RenderTarget } from '../frame/render-target.js';
import { InputBinding } from './input-binding.js';
import { Step } from './step.js';

/** Runs a screen shader over its rectangle. */
export class ScreenStep extends Step {
  readonly #context: FrameContext;
  readonly #inputs: InputBinding;
  #pipeline: PipelineHandle | null = null;
  #group: BindGroupHandle | null = null;
  #instance = 0;

  constructor(context: FrameContext) {
    super();
    this.#context = context;
    this.#inputs = new InputBinding(context.resources);
  }

  /** After its target is set. Returns whether it can be drawn. */
  plan(shader: ScreenShader, row: number, inputs: readonly PassInput[], toneMapping: ToneMapping): boolean {
    const { screenPipelines, instances, frame } = this.#context;
    this.#pipeline = screenPipelines.get(shader, (this.target as RenderTarget).format, toneMapping, frame).handle;
    this.#group = this.#inputs.bind(shader.inputs, inputs);
    this.#instance = instances.length;
    instances.reserve(1)[instances.length++] = row;
    return this.#pipeline !== null && this.#group !== null;
  }

  override encode(commands: Commands): void {
    if (this.#pipeline === null || this.#group === null) return;
    const { instances } = this.#context;
    commands.setInstanceBuffer(instances.buffer);
    commands.setPipeline(this.#pipeline);
    commands.setBindGroup(1, this.#group);
    commands.draw(0, 3, this.#instance, 1);
  }

  override dispose(): void {
    this.#inputs.dispose();
  }
}
