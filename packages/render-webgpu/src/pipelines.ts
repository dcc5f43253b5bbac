import { log, TickworkError } from '@tickwork/core';
import {
  type BindGroupLayout,
  type BlendComponent,
  type ComputePipelineDescriptor,
  checkShader,
  type DepthState,
  INSTANCE_LOCATION,
  joinChunks,
  locateLine,
  type PipelineDescriptor,
  type ShaderChunk,
} from '@tickwork/render/internal';
import { STAGE_COMPUTE, STAGE_FRAGMENT, STAGE_VERTEX } from './constants.js';
import type { GpuPipeline } from './handles.js';
import type { Verdicts } from './verdicts.js';

/** Without `-array`. */
const BINDING_TYPES: Record<string, Partial<GPUBindGroupLayoutEntry>> = {
  uniform: { buffer: {} },
  table: { buffer: { type: 'read-only-storage' } },
  storage: { buffer: { type: 'storage' }, visibility: STAGE_COMPUTE },
  sampler: { sampler: {} },
  'comparison-sampler': { sampler: { type: 'comparison' } },
  texture: { texture: {} },
  'depth-texture': { texture: { sampleType: 'depth' } },
  'data-texture': { texture: { sampleType: 'unfilterable-float' } },
  'uint-texture': { texture: { sampleType: 'uint' } },
  'sint-texture': { texture: { sampleType: 'sint' } },
};

function toLayoutEntry(type: BindGroupLayout[number], binding: number): GPUBindGroupLayoutEntry {
  const entry = {
    binding,
    visibility: STAGE_VERTEX | STAGE_FRAGMENT | STAGE_COMPUTE,
    ...BINDING_TYPES[type.replace('-array', '')],
  };
  if (type.endsWith('-array')) entry.texture = { ...entry.texture, viewDimension: '2d-array' };
  return entry;
}

function toBlendComponent([srcFactor, dstFactor, operation]: BlendComponent): GPUBlendComponent {
  return { srcFactor, dstFactor, operation };
}

function toDepthStencil(depth: DepthState, drawsTriangles: boolean): GPUDepthStencilState {
  const { format = 'depth32float', stencil } = depth;
  // WebGL2 ignores the bias of lines and points; here it would be an error.
  const bias = drawsTriangles ? depth.bias : undefined;
  return {
    format,
    depthCompare: depth.compare,
    depthWriteEnabled: depth.write,
    depthBias: bias?.constant,
    depthBiasSlopeScale: bias?.slope,
    stencilFront: stencil?.front,
    stencilBack: stencil?.back ?? stencil?.front,
    stencilReadMask: stencil?.readMask,
    stencilWriteMask: stencil?.writeMask,
  };
}

function ignore(): void {}

function logError({ message }: Error): void {
  log.error(message);
}

/** Prefers the compiler's message, which has a line, to the pipeline's, which says only that the module is invalid. */
async function explainFailure(
  { label, shader }: PipelineDescriptor | ComputePipelineDescriptor,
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
      this.#groupLayouts.get(key) ?? this.#device.createBindGroupLayout({ entries: layout.map(toLayoutEntry) });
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

  async createCompute(descriptor: ComputePipelineDescriptor): Promise<GpuPipeline> {
    const { label, shader, entryPoint } = descriptor;
    const module = this.#createModule(label, shader);
    const layout = this.#createLayout(descriptor.bindGroupLayouts);
    try {
      const native = await this.#device.createComputePipelineAsync({ label, layout, compute: { module, entryPoint } });
      return { kind: 'pipeline', native, readsGeometry: false, advancesState: !descriptor.idempotent };
    } catch (failure) {
      throw await explainFailure(descriptor, module, failure as Error);
    }
  }

  #createModule(label: string, shader: readonly ShaderChunk[]): GPUShaderModule {
    const device = this.#device;
    // A bad module fails its pipeline too, and is reported there.
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ label, code: zeroVariables(joinChunks(shader)) });
    device.popErrorScope().catch(ignore);
    return module;
  }

  #createLayout(groups: readonly BindGroupLayout[]): GPUPipelineLayout {
    return this.#device.createPipelineLayout({ bindGroupLayouts: groups.map((layout) => this.getGroupLayout(layout)) });
  }

  #translate(descriptor: PipelineDescriptor): GPURenderPipelineDescriptor {
    const { label, shader, topology, cullMode, frontFace, colors, depth } = descriptor;
    // WebGPU accepts more than WebGL2 can be given, and the author should learn that here.
    if (__DEV__) checkShader(shader);
    const module = this.#createModule(label, shader);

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
    const targets = colors.map(({ format, blend, writeMask }) => ({
      format: format === 'surface' ? this.#surfaceFormat : format,
      blend: blend ? { color: toBlendComponent(blend.color), alpha: toBlendComponent(blend.alpha) } : undefined,
      writeMask,
    }));
    return {
      label,
      layout: this.#createLayout(descriptor.bindGroupLayouts),
      vertex: { module, entryPoint: 'vertexMain', buffers: [descriptor.instanced ? instances : null, ...streams] },
      fragment: { module, entryPoint: 'fragmentMain', targets },
      primitive: { topology, cullMode, frontFace, stripIndexFormat: descriptor.stripIndexFormat ?? undefined },
      depthStencil: depth ? toDepthStencil(depth, topology.startsWith('triangle')) : undefined,
      multisample: { count: descriptor.samples },
    };
  }
}

/** Chromium zeroes a loop's `var sum: f32;` only on the first turn. Textures and samplers follow an attribute. */
function zeroVariables(code: string): string {
  return code.replace(/([;{}]\s*(?:\/\/.*\n\s*)*var\s+\w+\s*:\s*([\w<>, ]+))(?=;)/g, '$1 = $2()');
}
