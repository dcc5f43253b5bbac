import type { Device } from '../device/device.js';
import type { PipelineHandle } from '../device/handles.js';
import { formatIndex, type TargetFormat } from '../residency/render-target.js';
import clearCode from '../shaders/clear.wgsl';
import { describeFullscreenPipeline } from '../shaders/fullscreen-pipeline.js';
import { VIEW_LAYOUT, VIEW_SHADER } from '../shaders/material-shader.js';

/** Pipelines that paint a viewport with its clear colour, one for each kind of target. */
export class ClearPipelines {
  readonly #device: Device;
  readonly #pipelines = new Map<number, PipelineHandle>();

  constructor(device: Device) {
    this.#device = device;
  }

  get(target: TargetFormat): PipelineHandle {
    let pipeline = this.#pipelines.get(formatIndex(target));
    if (pipeline === undefined) {
      const { colorFormat, samples } = target;
      const shader = [VIEW_SHADER, { name: 'clear.wgsl', code: clearCode }];
      const state = { colorFormat, samples, depth: { compare: 'always', write: false } } as const;
      pipeline = this.#device.createPipeline(describeFullscreenPipeline('clear', shader, VIEW_LAYOUT, state));
      this.#pipelines.set(formatIndex(target), pipeline);
    }
    return pipeline;
  }

  dispose(): void {
    for (const pipeline of this.#pipelines.values()) this.#device.destroy(pipeline);
    this.#pipelines.clear();
  }
}
