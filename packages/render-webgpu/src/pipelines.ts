import { log, TickworkError } from '@tickwork/core';
import {
  type BindGroupLayout,
  type BlendState,
  checkShader,
  INSTANCE_LOCATION,
  joinChunks,
  locateLine,
  type PipelineDescriptor,
} from '@tickwork/render/internal';
import { STAGE_FRAGMENT, STAGE_VERTEX } from './constants.js';
import type { GpuPipeline } from './handles.js';
import type { Verdicts } from './verdicts.js';

const BINDING_TYPES: Record<BindGroupLayout[number], Partial<GPUBindGroupLayoutEntry>> = {
  uniform: { buffer: {} },
  table: { buffer: { type: 'read-only-storage' } },
  texture: { texture: {} },
  sampler: { sampler: {} },
  'depth-texture': { texture: { sampleType: 'depth' } },
  'comparison-sampler': { sampler: { type: 'comparison' } },
};

function toBlendComponent([srcFactor, dstFactor]: BlendState['color']): GPUBlendComponent {
  return { srcFactor, dstFactor };
}

function ignore(): void {}

function logError({ message }: Error): void {
  log.error(message);
}

/** Prefers the compiler's message, which has a line, to the pipeline's, which says only that the module is invalid. */
async function explainFailure(
  { label, shader }: PipelineDescriptor,
  module: GPUShaderModule,
  failure: { message: string },
): Promise<TickworkError> {
  const info = await module.getCompilationInfo().catch(ignore);
  const error = info?.messages.find(({ type }) => type === 'error');
  const place = error?.lineNum ? locateLine(shader, error.lineNum) : null;
  const where = place ? `${place.name}:${place.line}: ` : '';
  return new TickworkError('SHADER_INVALID', `"${label}" does not compile: ${where}${(error ?? failure).message}`);
}

/** Makes pipelines, and the bind group layouts that they share with bind groups. */
export class PipelineFactory {
  readonly #device: GPUDevice;
  readonly #surfaceFormat: GPUTextureFormat;
  readonly #verdicts: Verdicts;
  readonly #groupLayouts = new Map<string, GPUBindGroupLayout>();

  constructor(device: GPUDevice, surfaceFormat: GPUTextureFormat, verdicts: Verdicts) {
    this.#verdicts = verdicts;
    this.#device = device;
    this.#surfaceFormat = surfaceFormat;
  }

  getGroupLayout(layout: BindGroupLayout): GPUBindGroupLayout {
    const key = layout.join();
    const native =
      this.#groupLayouts.get(key) ??
      this.#device.createBindGroupLayout({
        entries: layout.map((type, binding) => ({
          binding,
          visibility: STAGE_VERTEX | STAGE_FRAGMENT,
          ...BINDING_TYPES[type],
        })),
      });
    this.#groupLayouts.set(key, native);
    return native;
  }

  /** WebGPU's verdict comes later. After a bad one the pipeline's draws are skipped. */
  create(descriptor: PipelineDescriptor, onInvalid = logError): GpuPipeline {
    const translated = this.#translate(descriptor);
    const refuse = async (failure: GPUError): Promise<void> => {
      pipeline.native = null;
      onInvalid(await explainFailure(descriptor, translated.vertex.module, failure));
    };
    const make = (): GPURenderPipeline => this.#device.createRenderPipeline(translated);
    const pipeline: GpuPipeline = {
      kind: 'pipeline',
      // A valid shader that is too much for the driver is an internal error.
      native: this.#verdicts.watch('internal', () => this.#verdicts.watch('validation', make, refuse), refuse),
      readsGeometry: descriptor.instanced || descriptor.vertexLayout.length > 0,
    };
    return pipeline;
  }

  async createAsync(descriptor: PipelineDescriptor): Promise<GpuPipeline> {
    const translated = this.#translate(descriptor);
    try {
      const native = await this.#device.createRenderPipelineAsync(translated);
      return { kind: 'pipeline', native, readsGeometry: descriptor.instanced || descriptor.vertexLayout.length > 0 };
    } catch (failure) {
      throw await explainFailure(descriptor, translated.vertex.module, failure as Error);
    }
  }

  #translate(descriptor: PipelineDescriptor): GPURenderPipelineDescriptor {
    const device = this.#device;
    const { label, shader, topology, cullMode, frontFace, colorFormat, blend, depth } = descriptor;
    // WebGPU accepts more than WebGL2 can be given, and the author should learn that here.
    if (__DEV__) checkShader(shader);

    // A bad module fails its pipeline too, and is reported there.
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ label, code: zeroVariables(joinChunks(shader)) });
    device.popErrorScope().catch(ignore);

    // The instance buffer has slot 0, so that it stays set whatever number of streams follows.
    const instances: GPUVertexBufferLayout = {
      arrayStride: 4,
      stepMode: 'instance',
      attributes: [{ shaderLocation: INSTANCE_LOCATION, format: 'uint32', offset: 0 }],
    };
    const streams = descriptor.vertexLayout.map(({ stride, attributes }) => ({
      arrayStride: stride,
      attributes: attributes.map(({ location, format, offset }) => ({ shaderLocation: location, format, offset })),
    }));
    const target: GPUColorTargetState | null = colorFormat && {
      format: colorFormat === 'surface' ? this.#surfaceFormat : colorFormat,
      blend: blend ? { color: toBlendComponent(blend.color), alpha: toBlendComponent(blend.alpha) } : undefined,
    };
    return {
      label,
      layout: device.createPipelineLayout({
        bindGroupLayouts: descriptor.bindGroupLayouts.map((layout) => this.getGroupLayout(layout)),
      }),
      vertex: { module, entryPoint: 'vertexMain', buffers: [descriptor.instanced ? instances : null, ...streams] },
      fragment: { module, entryPoint: 'fragmentMain', targets: target ? [target] : [] },
      primitive: { topology, cullMode, frontFace, stripIndexFormat: descriptor.stripIndexFormat ?? undefined },
      depthStencil: depth
        ? { format: 'depth32float', depthCompare: depth.compare, depthWriteEnabled: depth.write }
        : undefined,
      multisample: { count: descriptor.samples },
    };
  }
}

/** Chromium zeroes a loop's `var sum: f32;` only on the first turn. Textures and samplers follow an attribute. */
function zeroVariables(code: string): string {
  return code.replace(/([;{}]\s*(?:\/\/.*\n\s*)*var\s+\w+\s*:\s*([\w<>, ]+))(?=;)/g, '$1 = $2()');
}
