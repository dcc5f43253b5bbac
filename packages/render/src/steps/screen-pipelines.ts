import type { ScreenShader, ToneMapping } from '@tickwork/scene';
import type { PipelineDescriptor } from '../device/descriptors.js';
import type { TargetFormat } from '../graph/attachments.js';
import type { Pipeline, PipelineCompiler } from '../residency/pipeline-compiler.js';
import screenCode from '../shaders/screen.wgsl';
import {
  BLEND_STATES,
  declareFlags,
  declareFragmentMain,
  declareInputs,
  generatedChunk,
  layoutOfInputs,
  VIEW_LAYOUT,
  viewChunks,
} from '../shaders/shared-shader.js';
import { TONE_MAPPINGS } from '../shaders/tone-curves.js';

/** Shaders are plain data that nobody disposes, so a pipeline goes once it has been idle for this many frames. */
const IDLE_FRAMES = 3600;

/** The parts of a pipeline that draws one triangle over its viewport. */
export const FULLSCREEN = {
  vertexLayout: [],
  topology: 'triangle-list',
  stripIndexFormat: null,
  cullMode: 'none',
  frontFace: 'ccw',
} as const satisfies Partial<PipelineDescriptor>;

interface Entry {
  readonly variants: Map<number, Pipeline>;
  lastFrame: number;
}

export class ScreenPipelines {
  readonly #compiler: PipelineCompiler;
  readonly #byShader = new Map<ScreenShader, Entry>();
  #oldestKept = 0;

  constructor(compiler: PipelineCompiler) {
    this.#compiler = compiler;
  }

  get(shader: ScreenShader, format: TargetFormat, toneMapping: ToneMapping, frame: number): Pipeline {
    let entry = this.#byShader.get(shader);
    if (entry === undefined) {
      entry = { variants: new Map(), lastFrame: frame };
      this.#byShader.set(shader, entry);
    }
    entry.lastFrame = frame;
    const key = format.key * TONE_MAPPINGS.length + TONE_MAPPINGS.indexOf(toneMapping);
    // Never in the background: a pass that is left out could leave a retained image blank for good.
    if (!entry.variants.has(key))
      entry.variants.set(key, this.#compiler.compile(describe(shader, format, toneMapping), false));
    return entry.variants.get(key) as Pipeline;
  }

  endFrame(frame: number): void {
    if (frame % IDLE_FRAMES === 0 && this.#byShader.size > 0) this.freeUnusedSince(frame - IDLE_FRAMES);
  }

  freeUnusedSince(frame: number): void {
    this.#oldestKept = frame;
    // An iterator would allocate.
    this.#byShader.forEach(this.#freeIfOld);
  }

  readonly #freeIfOld = ({ variants, lastFrame }: Entry, shader: ScreenShader): void => {
    if (lastFrame >= this.#oldestKept) return;
    for (const pipeline of variants.values()) this.#compiler.free(pipeline);
    this.#byShader.delete(shader);
  };
}

function describe(
  { name, shader, inputs, blend }: ScreenShader,
  format: TargetFormat,
  toneMapping: ToneMapping,
): PipelineDescriptor {
  return {
    ...FULLSCREEN,
    label: name,
    shader: [
      generatedChunk(name, [
        ...declareFlags({ isTargetEncoded: format.isEncoded }),
        ...declareInputs(1, inputs),
        ...declareFragmentMain(
          'ScreenVaryings',
          '',
          format.colors.map((_, index) => `paintForTarget(varyings, ${index > 0})`),
        ),
      ]),
      ...viewChunks(toneMapping),
      { name: 'screen.wgsl', code: screenCode },
      ...shader,
    ],
    bindGroupLayouts: [VIEW_LAYOUT, layoutOfInputs(inputs)],
    instanced: true,
    colors: format.colors.map((color) => ({ format: color, blend: blend ? BLEND_STATES[blend] : null })),
    // At the far plane, it shows only where nothing has been drawn since depth was cleared.
    depth: format.hasDepth ? { compare: 'greater-equal', write: false } : null,
    samples: format.samples,
  };
}
