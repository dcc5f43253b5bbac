import { log } from '@tickwork/core';
import type { PipelineDescriptor } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { PipelineHandle } from '../device/handles.js';

/** A pipeline that may be compiling or may have failed; either way its handle is null and its draws are left out. */
export interface Pipeline {
  handle: PipelineHandle | null;
  isFreed: boolean;
}

/** Makes pipelines, and keeps one that fails from taking anything else down. */
export class PipelineCompiler {
  /** Compilations in the background. None rejects. */
  readonly pending = new Set<Promise<void>>();

  readonly #device: Device;
  readonly #reported = new Set<string>();

  constructor(device: Device) {
    this.#device = device;
  }

  compile(descriptor: PipelineDescriptor, inBackground: boolean): Pipeline {
    const pipeline: Pipeline = { handle: null, isFreed: false };
    const report = (error: unknown): void => {
      const { code, message } = error as { code?: string; message?: string };
      const text = `What "${descriptor.label}" draws is left out: ${message}`;
      if (pipeline.isFreed || code === 'DEVICE_LOST' || this.#reported.has(text)) return;
      this.#reported.add(text);
      log.error(text, error);
    };
    if (inBackground) {
      const compiling = this.#device
        .createPipelineAsync(descriptor)
        .then((handle) => {
          pipeline.handle = handle;
          if (pipeline.isFreed) this.free(pipeline);
        }, report)
        .finally(() => this.pending.delete(compiling));
      this.pending.add(compiling);
      return pipeline;
    }
    try {
      pipeline.handle = this.#device.createPipeline(descriptor);
    } catch (error) {
      report(error);
    }
    return pipeline;
  }

  free(pipeline: Pipeline): void {
    if (pipeline.handle !== null) this.#device.destroy(pipeline.handle);
    pipeline.handle = null;
    pipeline.isFreed = true;
  }
}
