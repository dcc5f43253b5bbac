import type { PassInput } from '@tickwork/scene';
import type { Batch } from '../batching/batch.js';
import type { Commands } from '../device/commands.js';
import type { BindGroupHandle, PipelineHandle, TextureHandle } from '../device/handles.js';
import type { FrameContext } from '../frame/frame-context.js';
import { Step } from '../graph/step.js';
import type { MaterialVariant } from '../residency/material-variant.js';
import type { MeshOutputs, PassState, ShadingSet } from '../shaders/shading-set.js';
import { countInputs } from '../shaders/shared-shader.js';
import type { DrawList } from '../visibility/draw-list.js';
import { InputBinding } from './input-binding.js';

/**
 * Which meshes of a draw list a step draws. `plain` is the opaque ones whose material has no feature of its own, and
 * `depth` the opaque ones that write depth. A number is a sum of {@link BLENDED_KINDS}.
 */
export type MeshSelection = 'opaque' | 'plain' | 'depth' | 'shadow' | number;

/** The two that a `BlendedPass` can take, and the blended meshes that do not test depth. */
export const BLENDED_KINDS = { translucent: 1, ordered: 2, overlaid: 4 } as const;
export const ALL_BLENDED = 7;

/** A view's shading features so far, and their inputs. */
export interface Shading {
  /** What every material is shaded with. */
  common: ShadingSet;
  /** That, and what materials asked for. Only they use it, so glass coming into view recompiles nothing else. */
  full: ShadingSet;
  readonly inputs: (PassInput | null)[];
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
    super(context.device);
    this.#context = context;
    this.#commonInputs = new InputBinding(context.resources);
    this.#fullInputs = new InputBinding(context.resources);
  }

  /** After its attachments are set. */
  plan(
    draws: DrawList,
    selection: MeshSelection,
    shading: Shading,
    outputs: MeshOutputs,
    isMirrored: boolean,
    ownInputs: readonly PassInput[],
  ): void {
    const { format } = this.attachments;
    this.isMirrored = isMirrored;
    this.#draws = draws;
    this.#selection = selection;
    this.#commonState = shading.common.stateFor(format, outputs, selection === 'shadow');
    this.#fullState = shading.full.stateFor(format, outputs, selection === 'shadow');
    const { inputs } = this;
    const ownCount = outputs.inputs ? countInputs(outputs.inputs) : 0;
    const count = ownCount + shading.full.inputCount;
    for (let index = 0; index < count; index++)
      inputs[index] = index < ownCount ? ownInputs[index] : shading.inputs[index - ownCount];
    this.#context.graph.read(this, 'meshes', inputs, count);
  }

  override bind(): void {
    const { inputs, isMirrored } = this;
    const draws = this.#draws as DrawList;
    const common = this.#commonState as PassState;
    const full = this.#fullState as PassState;
    const picture = this.attachments.images[0]?.textures?.picture as TextureHandle;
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
  stateFor(variant: MaterialVariant): PassState | null {
    const hasFeature = variant.definition.viewFeature !== undefined;
    return isSelected(this.#selection, variant, hasFeature) ? (hasFeature ? this.#fullState : this.#commonState) : null;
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
    super.dispose();
    this.#commonInputs.dispose();
    this.#fullInputs.dispose();
  }
}

/** Which of {@link BLENDED_KINDS} a material is, or 0 if it is not blended. */
export function blendedKindOf({ state, definition }: MaterialVariant): number {
  if (state.alphaMode !== 'blend') return 0;
  if (!state.depthTest) return BLENDED_KINDS.overlaid;
  const isTranslucent = state.blendMode === 'normal' && definition.blending !== 'srgb';
  return isTranslucent ? BLENDED_KINDS.translucent : BLENDED_KINDS.ordered;
}

function isSelected(selection: MeshSelection, variant: MaterialVariant, hasFeature: boolean): boolean {
  const { state } = variant;
  if (typeof selection === 'number') return (selection & blendedKindOf(variant)) !== 0;
  if (state.alphaMode === 'blend') return selection === 'shadow' && state.blendMode === 'normal';
  if (selection === 'plain') return !hasFeature;
  return selection !== 'depth' || state.depthWrite;
}
