import { TickworkError } from '@tickwork/core';
import type { PipelineDescriptor } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import { isLoss } from '../device/device-link.js';
import type { PipelineHandle } from '../device/handles.js';
import type { Faults } from '../faults.js';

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
  readonly #faults: Faults;

  constructor(device: Device, faults: Faults) {
    this.#faults = faults;
    this.#device = device;
  }

  compile(descriptor: PipelineDescriptor, inBackground: boolean): Pipeline {
    const pipeline: Pipeline = { handle: null, isFreed: false };
    const explain = (cause: unknown): TickworkError => {
      const message = `What "${descriptor.label}" draws is left out: ${(cause as Error).message}`;
      return new TickworkError('SHADER_INVALID', message, { cause });
    };
    const report = (error: unknown): void => {
      if (!pipeline.isFreed && !isLoss(error) && !this.#device.isLost) this.#faults.report(explain(error));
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
      pipeline.handle = this.#device.createPipeline(descriptor, (error) => {
        this.free(pipeline);
        this.#faults.reportLate(explain(error));
      });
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
