import { requireOptions } from '@tickwork/core';
import { $checkRanges } from '../../keys.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import { RowStruct } from '../row-struct.js';
import type {
  PassImage,
  PassImageKind,
  ScreenShader,
  ShadingFeature,
  ViewFeature,
  ViewPlanner,
} from '../view-planner.js';
import code from './ambient-occlusion.wgsl';
import depthCode from './depth.wgsl';
import blurCode from './occlusion-blur.wgsl';
import searchCode from './occlusion-search.wgsl';

/** What {@link AmbientOcclusion} is made with. Each is also a property. */
export interface AmbientOcclusionOptions {
  /** Default true. */
  enabled?: boolean;
  /** How far away, in metres, a surface still darkens another. Default 0.5. */
  radius?: number;
  /** The power to which the share of open sky is raised. More is darker. Default 2. */
  strength?: number;
}

/** Materials are shaded with the result, so it cannot wait for the scene's own depth. */
const DEPTH: PassImageKind = { name: 'early depth', format: 'depth' };
/** At half the view's size. A texel is the open share, and the distance as a half float and what that left over. */
const OCCLUSION: PassImageKind = { name: 'ambient occlusion', format: 'hdr' };
const SETTINGS = /* @__PURE__ */ new RowStruct('OcclusionSettings', {
  radius: 'f32',
  // Each of the two blurs raises its result to this.
  blurPower: 'f32',
  // At a distance of 1.
  pixelsPerMetre: 'f32',
});
const SEARCH: ScreenShader = {
  name: 'occlusion search',
  shader: [{ name: 'depth.wgsl', code: depthCode }, { name: 'occlusion-search.wgsl', code: searchCode }, SETTINGS],
  inputs: { viewDepth: 'depth' },
};
const BLUR: ScreenShader = {
  name: 'occlusion blur',
  shader: [{ name: 'occlusion-blur.wgsl', code: blurCode }, SETTINGS],
  inputs: { noisy: 'linear' },
};
const SHADING: ShadingFeature = {
  name: 'screenOcclusion',
  shader: [{ name: 'ambient-occlusion.wgsl', hook: 'ambient-occlusion', code }, SETTINGS],
  inputs: { screenOcclusionImage: 'linear' },
};

const PROPERTIES = {
  enabled: property.boolean(true),
  radius: property.number(0.5, { above: 0 }),
  strength: property.number(2, { min: 0 }),
};

/** Darkens ambient and environment light in creases and where things touch. Direct and emitted light stay as they are. */
export class AmbientOcclusion implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'AmbientOcclusion', PROPERTIES);

  /** Whether it is applied. Lit materials have one pipeline with it and one without. */
  enabled!: boolean;
  /** How far away, in metres, a surface still darkens another. */
  radius!: number;
  /** The power to which the share of open sky is raised. More is darker. */
  strength!: number;

  readonly #inputs: PassImage[] = [];

  constructor(options: AmbientOcclusionOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new AmbientOcclusion', options, Object.keys(PROPERTIES)));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    this[$checkRanges]();
    if (!this.enabled) return;
    const depth = planner.createImage(DEPTH);
    planner.drawDepth(depth);
    const { width, height } = planner.output;
    const { fields } = SETTINGS;
    fields.radius[0] = this.radius;
    fields.blurPower[0] = Math.sqrt(this.strength);
    fields.pixelsPerMetre[0] = (Math.abs(planner.camera.projection[5]) * height) / 2;
    const row = SETTINGS.append(planner.rows);

    const inputs = this.#inputs;
    const image = planner.createImage(OCCLUSION, (width + 1) >> 1, (height + 1) >> 1);
    const between = planner.createImage(OCCLUSION, image.width, image.height);
    inputs[0] = depth;
    planner.drawScreen(SEARCH, image, row, inputs);
    // One blur takes out the pattern, and a second the faint copies of outlines that single samples leave.
    inputs[0] = image;
    planner.drawScreen(BLUR, between, row, inputs);
    inputs[0] = between;
    planner.drawScreen(BLUR, image, row, inputs);
    inputs[0] = image;
    planner.shadeWith(SHADING, row, inputs);
  }

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    PROPERTIES.radius.check(this.radius);
    PROPERTIES.strength.check(this.strength);
  }
}
