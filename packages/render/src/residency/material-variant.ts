import { log } from '@tickwork/core';
import type { AlphaMode, BlendMode, MaterialDefinition } from '@tickwork/scene';
import type { BindGroupLayout, BlendState, PipelineDescriptor } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { PipelineHandle } from '../device/handles.js';
import { composeMaterialShader, type MapUse, VIEW_LAYOUT } from '../shaders/material-shader.js';
import type { ResidentGeometry } from './geometry-residency.js';
import type { TargetFormat } from './render-target.js';

/** All about a material that a pipeline depends on. */
export interface VariantState {
  readonly alphaMode: AlphaMode;
  readonly blendMode: BlendMode;
  readonly doubleSided: boolean;
  readonly depthTest: boolean;
  readonly depthWrite: boolean;
  readonly maps: readonly MapUse[];
}

/** A pipeline that may still be compiling, or may have failed; either way its handle is null and its draws are left out. */
export interface Pipeline {
  handle: PipelineHandle | null;
  compiling: Promise<void> | null;
}

// Shaders return premultiplied colour.
const BLEND_STATES: Record<BlendMode, BlendState> = {
  normal: { color: ['one', 'one-minus-src-alpha'], alpha: ['one', 'one-minus-src-alpha'] },
  additive: { color: ['one', 'one'], alpha: ['zero', 'one'] },
  multiply: { color: ['dst', 'one-minus-src-alpha'], alpha: ['zero', 'one'] },
};

/** Materials that can be drawn with the same pipelines, and those pipelines. */
export class MaterialVariant {
  readonly layout: BindGroupLayout;

  readonly #device: Device;
  readonly #pipelines = new Map<string, Pipeline>();
  #isDisposed = false;
  #hasFailed = false;

  constructor(
    device: Device,
    readonly id: number,
    readonly definition: MaterialDefinition,
    readonly state: VariantState,
  ) {
    this.#device = device;
    this.layout = state.maps.flatMap(() => ['texture', 'sampler'] as const);
  }

  /** @param isFlipped Whether front faces appear clockwise, as in a mirror. */
  pipelineFor(geometry: ResidentGeometry, target: TargetFormat, isFlipped: boolean, inBackground: boolean): Pipeline {
    const key = `${target.colorFormat} ${target.samples} ${isFlipped} ${geometry.pipelineKey}`;
    let pipeline = this.#pipelines.get(key);
    if (pipeline === undefined) {
      pipeline = this.#compile(this.#describe(geometry, target, isFlipped), inBackground);
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const { handle } of this.#pipelines.values()) if (handle !== null) this.#device.destroy(handle);
    this.#pipelines.clear();
  }

  #compile(descriptor: PipelineDescriptor, inBackground: boolean): Pipeline {
    const pipeline: Pipeline = { handle: null, compiling: null };
    if (inBackground) {
      pipeline.compiling = this.#device
        .createPipelineAsync(descriptor)
        .then((handle) => {
          if (this.#isDisposed) this.#device.destroy(handle);
          else pipeline.handle = handle;
        }, this.#report)
        .finally(() => {
          pipeline.compiling = null;
        });
      return pipeline;
    }
    try {
      pipeline.handle = this.#device.createPipeline(descriptor);
    } catch (error) {
      this.#report(error);
    }
    return pipeline;
  }

  readonly #report = (error: unknown): void => {
    const { code, message } = error as { code?: string; message?: string };
    if (this.#hasFailed || this.#isDisposed || code === 'DEVICE_LOST') return;
    this.#hasFailed = true;
    log.error(`Meshes with the material "${this.definition.name}" are left out: ${message}`, error);
  };

  #describe(geometry: ResidentGeometry, target: TargetFormat, isFlipped: boolean): PipelineDescriptor {
    const { alphaMode, blendMode, doubleSided, depthTest, depthWrite, maps } = this.state;
    const { topology } = geometry.primitive;
    return {
      label: this.definition.name,
      shader: composeMaterialShader(this.definition, { alphaMode, maps, attributes: geometry.attributes, topology }),
      bindGroupLayouts: [VIEW_LAYOUT, this.layout],
      vertexLayout: geometry.layout,
      instanced: true,
      topology,
      stripIndexFormat: geometry.stripIndexFormat,
      cullMode: doubleSided ? 'none' : 'back',
      frontFace: isFlipped ? 'cw' : 'ccw',
      colorFormat: target.colorFormat,
      blend: alphaMode === 'blend' ? BLEND_STATES[blendMode] : null,
      depth: { compare: depthTest ? 'greater-equal' : 'always', write: depthWrite },
      samples: target.samples,
    };
  }
}
