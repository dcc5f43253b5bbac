import { requireOptions } from '@tickwork/core';
import * as property from '../../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../../schema/schema.js';
import type {
  PassImageKind,
  PassInput,
  ScreenShader,
  ShadingFeature,
  ViewFeature,
  ViewPlanner,
} from '../../view-planner.js';
import depthCode from '../depth.wgsl';
import { NORMAL_OUTPUT, NORMAL_SHADER } from '../normal-output.js';
import addCode from './add-change.wgsl';
import mirrorCode from './mirror.wgsl';
import replaceCode from './replace.wgsl';
import traceCode from './trace.wgsl';

/** What {@link ScreenSpaceReflections} is made with. Each is also a property, and changing one compiles nothing. */
export interface ScreenSpaceReflectionsOptions {
  /** Default true. */
  enabled?: boolean;
  /** The roughness at which they have faded into the environment's reflection, from 0 to 1. Default 0.6. */
  maxRoughness?: number;
  /** How deep things are taken to be, as a share of the view's height at their distance. Default 0.05. */
  thickness?: number;
  /** The most steps that a ray takes across the view, from 4 to 512. More find thinner things. Default 48. */
  steps?: number;
}

const LIGHT: PassImageKind = { name: 'reflected scene', format: 'hdr', mipmaps: true };
const HITS: PassImageKind = { name: 'reflection hits', format: 'hdr' };
const CHANGES: PassImageKind = { name: 'reflection changes', format: 'hdr' };

const DEPTH = { name: 'depth.wgsl', code: depthCode };
const MIRROR = { name: 'mirror.wgsl', code: mirrorCode };
const COPY: ScreenShader = {
  name: 'reflections: copy',
  shader: [
    {
      name: 'copy.wgsl',
      code: 'fn paint(pixel: Pixel) -> vec4f { return textureLoad(source, vec2i(pixel.position), 0); }',
    },
  ],
  inputs: { source: 'linear' },
};
const TRACE: ScreenShader = {
  name: 'reflections: trace',
  shader: [NORMAL_SHADER, DEPTH, MIRROR, { name: 'trace.wgsl', code: traceCode }],
  inputs: { sceneLight: 'linear', normals: 'linear', viewDepth: 'depth' },
};
const ADD: ScreenShader = {
  name: 'reflections: add',
  shader: [MIRROR, { name: 'add-change.wgsl', code: addCode }],
  inputs: { sceneLight: 'linear', normals: 'linear', changes: 'linear' },
  blend: 'additive',
};
const NO_ENVIRONMENT: ShadingFeature = {
  name: 'environment',
  shader: [
    {
      name: 'environment.wgsl',
      code: 'fn environmentSpecular(direction: vec3f, roughness: f32) -> vec3f { return vec3f(); }',
    },
  ],
  inputs: {},
};

const replacers = /* @__PURE__ */ new WeakMap<ShadingFeature, ScreenShader>();
const inputs: PassInput[] = [];

/** The pass that takes the environment's reflection out works it out again, with the code that the materials ran. */
function replacerFor(environment: ShadingFeature): ScreenShader {
  if (!replacers.has(environment)) {
    replacers.set(environment, {
      name: 'reflections: replace',
      shader: [NORMAL_SHADER, DEPTH, MIRROR, ...environment.shader, { name: 'replace.wgsl', code: replaceCode }],
      inputs: { ...TRACE.inputs, hits: 'linear', ...environment.inputs },
    });
  }
  return replacers.get(environment) as ScreenShader;
}

const PROPERTIES = {
  enabled: property.boolean(true),
  maxRoughness: property.fraction(0.6),
  thickness: property.number(0.05, { min: 0 }),
  steps: property.number(48, { min: 4, max: 512 }),
};

/** Has smooth, lit surfaces mirror the opaque meshes that are in view, in place of the environment. */
export class ScreenSpaceReflections implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'ScreenSpaceReflections', PROPERTIES);

  /** Whether it is applied. Opaque materials have one pipeline with it and one without. */
  enabled!: boolean;

  #maxRoughness = 0;
  #thickness = 0;
  #steps = 0;

  constructor(options: ScreenSpaceReflectionsOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new ScreenSpaceReflections', options, Object.keys(PROPERTIES)));
  }

  /** The roughness at which they have faded into the environment's reflection, from 0 to 1. */
  get maxRoughness(): number {
    return this.#maxRoughness;
  }
  set maxRoughness(roughness: number) {
    this.#maxRoughness = PROPERTIES.maxRoughness.check(roughness);
  }

  /** How deep things are taken to be, as a share of the view's height at their distance. */
  get thickness(): number {
    return this.#thickness;
  }
  set thickness(thickness: number) {
    this.#thickness = PROPERTIES.thickness.check(thickness);
  }

  /** The most steps that a ray takes across the view, from 4 to 512. More find thinner things. */
  get steps(): number {
    return this.#steps;
  }
  set steps(steps: number) {
    this.#steps = PROPERTIES.steps.check(steps);
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    if (!this.enabled || !planner.hasHalfFloats || planner.blending === 'srgb') return;
    planner.obtainOutput(NORMAL_OUTPUT);
    planner.insert('opaque', this);
  }

  /** The renderer calls it in its phase. */
  draw(planner: ViewPlanner): void {
    const environment = planner.findShading('environment');
    const row = planner.rows.append(1);
    const { data } = planner.rows;
    data[row * 4] = this.#maxRoughness;
    data[row * 4 + 1] = this.#thickness;
    data[row * 4 + 2] = Math.round(this.#steps);
    data[row * 4 + 3] = environment === null ? 0 : environment.row;

    const light = planner.createImage(LIGHT);
    const hits = planner.createImage(HITS);
    const changes = planner.createImage(CHANGES);
    inputs[0] = planner.picture;
    planner.drawScreen(COPY, light, row, inputs);
    inputs[0] = light;
    inputs[1] = planner.obtainOutput(NORMAL_OUTPUT);
    inputs[2] = planner.obtainDepth();
    planner.drawScreen(TRACE, hits, row, inputs);
    inputs[3] = hits;
    for (let index = 0; environment !== null && index < environment.inputs.length; index++)
      inputs[4 + index] = environment.inputs[index];
    planner.drawScreen(replacerFor(environment?.feature ?? NO_ENVIRONMENT), changes, row, inputs);
    // The environment's image would keep its renderer's device alive.
    inputs.fill(changes, 2);
    planner.drawScreen(ADD, planner.picture, row, inputs);
  }
}
