import type { ScreenShader, ToneMapping } from '@tickwork/scene';
import type { Commands } from '../device/commands.js';
import type { BindGroupHandle, PipelineHandle } from '../device/handles.js';
import type { FrameContext } from '../frame/frame-context.js';
import { Step } from '../graph/step.js';
import { InputBinding } from './input-binding.js';

/** Runs a screen shader over its rectangle. */
export class ScreenStep extends Step {
  shader: ScreenShader | null = null;
  /** Stands in if the shader does not compile, or one of its textures cannot be used. */
  fallback: ScreenShader | null = null;
  row = 0;
  toneMapping: ToneMapping = 'none';

  readonly #context: FrameContext;
  readonly #inputs: InputBinding;
  #pipeline: PipelineHandle | null = null;
  #group: BindGroupHandle | null = null;
  #instance = 0;

  constructor(context: FrameContext) {
    super(context.device);
    this.#context = context;
    this.#inputs = new InputBinding(context.resources);
  }

  override bind(): void {
    const { instances } = this.#context;
    if (!this.#bindShader(this.shader as ScreenShader) && this.fallback !== null) this.#bindShader(this.fallback);
    this.#instance = instances.length;
    instances.reserve(1)[instances.length++] = this.row;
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
    super.dispose();
    this.#inputs.dispose();
  }

  #bindShader(shader: ScreenShader): boolean {
    const { screenPipelines, frame } = this.#context;
    this.#pipeline = screenPipelines.get(shader, this.attachments.format, this.toneMapping, frame).handle;
    this.#group = this.#pipeline && this.#inputs.bind(shader.inputs, this.inputs);
    return this.#group !== null;
  }
}
