import type { PassInput } from '@tickwork/scene';
import type { Batch } from '../batching/batch.js';
import type { Commands } from '../device/commands.js';
import type { BindGroupHandle, PipelineHandle } from '../device/handles.js';
import type { FrameContext } from '../frame/frame-context.js';
import type { RenderTarget } from '../frame/render-target.js';
import type { MaterialVariant } from '../residency/material-variant.js';
import type { PassState, ShadingSet } from '../shaders/shading-set.js';
import type { DrawList } from '../visibility/draw-list.js';
import { InputBinding } from './input-binding.js';
import { Step } from './step.js';

/**
 * Which meshes of a draw list a step draws. `plain` is the opaque ones whose material has no feature of its own, and
 * `depth` the opaque ones that write depth.
 */
export type MeshSelection = 'opaque' | 'blended' | 'plain' | 'depth' | 'shadow';

/** A view's shading features so far, and their inputs. */
export interface Shading {
  /** What every material is shaded with. */
  common: ShadingSet;
  /** That, and what materials asked for. Only they use it, so glass coming into view recompiles nothing else. */
  full: ShadingSet;
  readonly inputs: PassInput[];
}

/** Draws some of a list of batches. */
export class MeshStep extends Step {
  /** Whether front faces appear clockwise. */
  isMirrored = false;

  readonly #context: FrameContext;
  readonly #commonInputs: InputBinding;
  readonly #fullInputs: InputBinding;
  /** By the index of the draw; null for one that is left out. */
  readonly #pipelines: (PipelineHandle | null)[] = [];
  #draws: DrawList | null = null;
  #selection: MeshSelection = 'opaque';
  #commonState: PassState | null = null;
  #fullState: PassState | null = null;
  #commonGroup: BindGroupHandle | null = null;
  #fullGroup: BindGroupHandle | null = null;

  constructor(context: FrameContext) {
    super();
    this.#context = context;
    this.#commonInputs = new InputBinding(context.resources);
    this.#fullInputs = new InputBinding(context.resources);
  }

  /** After its target is set. */
  plan(draws: DrawList, selection: MeshSelection, { common, full, inputs }: Shading, isMirrored: boolean): void {
    const { format, picture } = this.target as RenderTarget;
    this.isMirrored = isMirrored;
    this.#draws = draws;
    this.#selection = selection;
    this.#commonState = common.stateFor(format, selection === 'shadow');
    this.#fullState = full.stateFor(format, selection === 'shadow');
    this.#commonGroup = this.#commonInputs.bind(common.inputs, inputs);
    this.#fullGroup = full === common ? this.#commonGroup : this.#fullInputs.bind(full.inputs, inputs);
    const canDraw = this.#commonGroup !== null && this.#fullGroup !== null;

    for (let index = 0; index < draws.count; index++) {
      const batch = draws.batches[index] as Batch;
      const { geometry, group } = batch;
      const state = canDraw && geometry.handle !== null && geometry.count > 0 ? this.stateFor(group.variant) : null;
      // A screen that its own camera sees is left out of that view: no GPU can read what it is drawing into.
      const isDrawn = state !== null && !group.textures.includes(picture);
      this.#pipelines[index] = isDrawn
        ? batch.pipelineFor(state, isMirrored, this.#context.compilesInBackground).handle
        : null;
    }
  }

  /** How this step draws a material; null if it leaves it out. */
  stateFor({ state, definition }: MaterialVariant): PassState | null {
    const selection = this.#selection;
    const hasFeature = definition.viewFeature !== undefined;
    const isBlended = state.alphaMode === 'blend';
    const isSelected =
      selection === 'shadow'
        ? !isBlended || state.blendMode === 'normal'
        : isBlended === (selection === 'blended') &&
          (selection !== 'plain' || !hasFeature) &&
          (selection !== 'depth' || state.depthWrite);
    return isSelected ? (hasFeature ? this.#fullState : this.#commonState) : null;
  }

  override encode(commands: Commands): void {
    const { counts, instances } = this.#context;
    const { batches, slotBuffers, indirectBuffers, firstInstances, instanceCounts, count } = this.#draws as DrawList;
    let lastPipeline: PipelineHandle | null = null;
    let last: Batch | null = null;
    for (let index = 0; index < count; index++) {
      const pipeline = this.#pipelines[index];
      const batch = batches[index] as Batch;
      const { geometry, group } = batch;
      if (pipeline === null || geometry.handle === null) continue;
      if (pipeline !== lastPipeline) {
        commands.setPipeline(pipeline);
        const features = group.variant.definition.viewFeature ? this.#fullGroup : this.#commonGroup;
        commands.setBindGroup(2, features as BindGroupHandle);
      }
      if (group !== last?.group) commands.setBindGroup(1, group.bindGroup);
      if (geometry !== last?.geometry) {
        commands.setGeometry(geometry.handle);
        if (geometry.tableGroup !== null) commands.setBindGroup(3, geometry.tableGroup);
      }
      commands.setInstanceBuffer(slotBuffers[index] ?? instances.buffer);
      const indirect = indirectBuffers[index];
      if (indirect !== null) commands.drawIndirect(indirect, 0);
      else commands.draw(geometry.first, geometry.count, firstInstances[index], instanceCounts[index]);
      counts.drawCalls++;
      counts.instances += instanceCounts[index];
      counts.triangles += instanceCounts[index] * geometry.triangles;
      lastPipeline = pipeline;
      last = batch;
    }
  }

  override dispose(): void {
    this.#commonInputs.dispose();
    this.#fullInputs.dispose();
  }
}
