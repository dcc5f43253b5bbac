import type { AlphaMode, BlendMode, MaterialDefinition } from '@tickwork/scene';
import type { BindGroupLayout, PipelineDescriptor, ShaderChunk } from '../device/descriptors.js';
import { composeMaterialShader, type MapUse } from '../shaders/material-shader.js';
import type { PassState } from '../shaders/shading-set.js';
import { BLEND_STATES, layoutOfInputs, VIEW_LAYOUT } from '../shaders/shared-shader.js';
import { type ResidentGeometry, VERTEX_TABLE_LAYOUT } from './geometry-residency.js';
import { identityOf } from './identity.js';
import type { Pipeline, PipelineCompiler } from './pipeline-compiler.js';

/** All about a material that a pipeline depends on. */
export interface VariantState {
  readonly alphaMode: AlphaMode;
  readonly blendMode: BlendMode;
  readonly doubleSided: boolean;
  readonly depthTest: boolean;
  readonly depthWrite: boolean;
  readonly maps: readonly MapUse[];
}

/** All about a mesh, besides its material, that a pipeline depends on. */
export interface Shape {
  readonly geometry: ResidentGeometry;
  readonly deform: readonly ShaderChunk[] | null;
}

/** Materials that can be drawn with the same pipelines, and those pipelines. */
export class MaterialVariant {
  readonly id: number = identityOf(this);
  readonly layout: BindGroupLayout;

  readonly #compiler: PipelineCompiler;
  readonly #pipelines = new Map<string, Pipeline>();

  constructor(
    compiler: PipelineCompiler,
    readonly definition: MaterialDefinition,
    readonly state: VariantState,
  ) {
    this.#compiler = compiler;
    this.layout = state.maps.flatMap(() => ['texture', 'sampler'] as const);
  }

  /** @param isFlipped Whether front faces appear clockwise, as in a mirror. */
  pipelineFor(shape: Shape, pass: PassState, isFlipped: boolean, inBackground: boolean): Pipeline {
    const isClockwise = isFlipped && !pass.isShadow;
    const key = `${pass.id} ${isClockwise} ${shape.deform && identityOf(shape.deform)} ${shape.geometry.pipelineKey}`;
    let pipeline = this.#pipelines.get(key);
    if (pipeline === undefined) {
      pipeline = this.#compiler.compile(this.#describe(shape, pass, isClockwise), inBackground);
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }

  dispose(): void {
    for (const pipeline of this.#pipelines.values()) this.#compiler.free(pipeline);
    this.#pipelines.clear();
  }

  #describe({ geometry, deform }: Shape, pass: PassState, isClockwise: boolean): PipelineDescriptor {
    const { format, inputs, outputs, isShadow } = pass;
    const { alphaMode, blendMode, doubleSided, depthTest, depthWrite, maps } = this.state;
    const { attributes } = geometry;
    const { topology } = geometry.primitive;
    const hasVertexTable = geometry.tableGroup !== null;
    const blend = outputs.blend ?? (alphaMode === 'blend' ? BLEND_STATES[blendMode] : null);
    const variant = { alphaMode, blendMode, maps, attributes, topology, hasVertexTable, deform, pass };
    return {
      label: this.definition.name,
      shader: composeMaterialShader(this.definition, variant),
      bindGroupLayouts: [
        VIEW_LAYOUT,
        this.layout,
        layoutOfInputs(inputs),
        ...(hasVertexTable ? [VERTEX_TABLE_LAYOUT] : []),
      ],
      vertexLayout: geometry.layout,
      instanced: true,
      topology,
      stripIndexFormat: geometry.stripIndexFormat,
      cullMode: doubleSided || isShadow ? 'none' : 'back',
      frontFace: isClockwise ? 'cw' : 'ccw',
      colors: format.colors.map((color) => ({ format: color, blend })),
      depth: {
        compare: depthTest || isShadow ? 'greater-equal' : 'always',
        write: (depthWrite && !outputs.blend) || isShadow,
      },
      samples: format.samples,
    };
  }
}
